//! Conditions, written in CEL. Nothing outside this module knows the `cel` crate.
//!
//! Plain CEL is too forgiving for a policy: `"500" == 500` is false, a misspelt name compiles, and
//! a loop may run for hours. So `compile` checks every name at load, and `interpret` does field
//! access, operators and loops itself, strictly and within limits. The `cel` crate parses
//! the text, and supplies the standard functions.

mod arithmetic;
mod compare;
mod compile;
mod expression;
mod field;
mod hidden;
mod interpret;
mod library;
mod lint;
mod re2;
mod row;
mod run;
mod seen;
mod steps;
mod tree;
mod value;
mod variable;

pub use self::compile::{CompileError, Condition};
pub use self::expression::Expression;
pub use self::hidden::HIDDEN;
pub use self::row::{RowCondition, RowValue};
pub use self::steps::{Failure, STEP_LIMIT, Steps};
pub use self::value::Value;
pub use self::variable::{Bindings, Variable};
