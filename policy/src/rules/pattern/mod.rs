//! The values that `match` and `except` take.

mod host;
mod name;
mod path;
mod text;

pub use self::host::{HostPattern, canonical_host};
pub use self::name::NamePattern;
pub use self::path::{PathPattern, canonical_path, without_format};
pub use self::text::{fold, folded, same_field};
