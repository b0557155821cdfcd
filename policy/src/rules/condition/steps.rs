//! The limits on an evaluation's work and memory, and the ways in which an evaluation fails.

use std::cell::Cell;

use super::hidden::HiddenValues;

/// The steps that all the conditions on one action may take between them.
pub const STEP_LIMIT: i64 = 2_000_000;

/// The strings and lists that an expression has in use may take this many bytes, and a few times
/// the size of the body.
const BASE_MEMORY: usize = 16 << 20;
const MEMORY_FOR_EACH_BODY_BYTE: usize = 3;

pub struct Steps {
    /// It is negative once the limit has been passed.
    pub left: Cell<i64>,
    body_size: Cell<usize>,
    pub hidden: HiddenValues,
}

impl Default for Steps {
    fn default() -> Self {
        Self {
            left: STEP_LIMIT.into(),
            body_size: Cell::default(),
            hidden: HiddenValues::default(),
        }
    }
}

impl Steps {
    pub fn memory_limit(&self) -> usize {
        BASE_MEMORY + MEMORY_FOR_EACH_BODY_BYTE * self.body_size.get()
    }

    /// Pays for an evaluation on a body of `size` bytes, and sets the memory that it may take.
    pub fn spend_on_body(&self, size: usize, steps: usize) -> Result<(), Failure> {
        self.body_size.set(size);
        self.spend(steps)
    }

    pub fn spend(&self, steps: usize) -> Result<(), Failure> {
        self.left.update(|left| left.saturating_sub_unsigned(steps as u64));
        match self.left.get() {
            0.. => Ok(()),
            _ => Err(Failure::Error(format!("it takes more than {STEP_LIMIT} steps"))),
        }
    }
}

/// Why an expression has no value. The text quotes the policy, and never the request.
#[derive(Debug)]
pub enum Failure {
    /// The value depends on a variable that was not bound, or on how a server reads the request.
    Unbound,
    Ambiguous(String),
    Error(String),
}
