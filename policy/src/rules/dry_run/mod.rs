//! Decides on an action without sending it, for `policy test` and `policy explain`.

mod cases;
mod explain;
mod probe;

pub use self::cases::{CaseResult, TestReport};
pub use self::explain::Explanation;
pub use self::probe::Probe;
