//! Three-valued logic, which lets the strictest reading decide.

use std::ops::Not;

/// Whether a rule applies. A deny or a hold acts unless it is `No`; only `Yes` grants anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tristate {
    No,
    /// Some servers would say so and some would not, or the fact cannot be known.
    Maybe,
    Yes,
}

impl Tristate {
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::No { self } else { self.min(other()) }
    }

    /// `Yes` if it holds exactly, and `Maybe` if it holds only for a lenient server.
    pub fn graded(exactly: impl FnOnce() -> bool, loosely: bool) -> Self {
        match loosely {
            false => Self::No,
            true if exactly() => Self::Yes,
            true => Self::Maybe,
        }
    }
}

impl From<bool> for Tristate {
    fn from(value: bool) -> Self {
        if value { Self::Yes } else { Self::No }
    }
}

impl Not for Tristate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}
