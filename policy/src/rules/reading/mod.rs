//! The ways in which servers could read one request. The rules are tested under each.

pub mod body;
mod document;
mod encoding;
pub mod form;
pub mod git;
pub mod graphql;
pub mod hosted;
mod json;
mod limits;
pub mod mcp;
pub mod method;
mod multipart;
pub mod path;

pub use self::body::shown_body;
pub use self::encoding::decode as decode_content;
pub use self::{document::Document, encoding::decodes_within, json::parse_json, mcp::McpRequest};
