//! The values that `match` and `except` take.

mod host;
mod lint;
mod method;
mod name;
mod path;
mod text;

pub use self::host::{HostPattern, canonical_host};
pub use self::lint::{advice, plain_names, plain_paths};
pub use self::method::parse_method;
pub use self::name::NamePattern;
pub use self::path::{PathPattern, canonical_path, without_format};
pub use self::text::{folded, loose_name, same_field};
