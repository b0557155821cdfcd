//! The limit on an evaluation's work, and the ways in which an evaluation fails.

use std::cell::Cell;

/// The steps that all the conditions on one action may take between them.
pub const STEP_LIMIT: i64 = 2_000_000;

/// The steps that are left. It is negative once the limit has been passed.
pub struct Steps(pub Cell<i64>);

impl Default for Steps {
    fn default() -> Self {
        Self(STEP_LIMIT.into())
    }
}

impl Steps {
    pub fn spend(&self, steps: usize) -> Result<(), Failure> {
        self.0.update(|left| left.saturating_sub_unsigned(steps as u64));
        match self.0.get() {
            0.. => Ok(()),
            _ => Err(Failure::Error(format!("it takes more than {STEP_LIMIT} steps"))),
        }
    }
}

/// Why an expression has no value. The text quotes the policy, and never the request.
#[derive(Debug)]
pub enum Failure {
    /// The value depends on a variable that was not bound.
    Unbound,
    Ambiguous(String),
    Error(String),
}
