//! Answers a question about requests with one row for each: its decision, joined to its outcome and
//! to the people who approved it.

mod join;
mod query;
mod row;
mod warnings;

pub use self::join::{Join, Rows};
pub use self::query::{Query, parse_condition};
pub use self::row::{Outcome, Row};
