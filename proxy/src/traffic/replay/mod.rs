//! Shows what a policy would do to recorded traffic, and which outcomes would change.

mod compare;
mod engine;
mod labels;
mod report;

pub use self::compare::compare;
pub(super) use self::engine::replay;
pub use self::report::Report;
