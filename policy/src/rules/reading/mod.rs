//! The ways in which servers could read one request. The rules are tested under each.

pub mod arguments;
pub mod body;
pub mod conversation;
mod encoding;
pub mod form;
pub mod git;
pub mod graphql;
mod json;
mod limits;
pub mod mcp;
pub mod method;
mod multipart;
pub mod path;
pub mod provider;

pub use self::body::{MEMORY_FACTOR, parse_memory, shown_body};
pub use self::conversation::may_be_conversation;
pub use self::encoding::{decode as decode_content, decodes_within, encode as encode_content};
pub use self::json::{parse_document, parse_json};
pub use self::mcp::{McpRequest, has_mcp_header};
