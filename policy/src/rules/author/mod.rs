//! What `policy test` and `policy explain` do: try an action that someone wrote down.

mod cases;
mod explain;
mod probe;

pub use self::cases::{CaseResult, TestReport};
pub use self::explain::Explanation;
pub use self::probe::Probe;
