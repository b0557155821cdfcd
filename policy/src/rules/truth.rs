//! Three-valued logic, which is how the strictest reading comes to decide.

use std::ops::Not;

/// Whether a rule applies. A deny or a hold acts unless it is `No`; only `Yes` grants anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// Some servers would say so and some would not, or the fact cannot be known.
    Maybe,
    Yes,
}

impl Truth {
    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        truths.into_iter().max().unwrap_or(Self::No)
    }

    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::No { self } else { self.min(other()) }
    }

    /// `Yes` if it holds to the letter, and `Maybe` if it holds only for a lenient server.
    pub fn graded(exactly: impl FnOnce() -> bool, loosely: bool) -> Self {
        match loosely {
            false => Self::No,
            true if exactly() => Self::Yes,
            true => Self::Maybe,
        }
    }
}

impl From<bool> for Truth {
    fn from(value: bool) -> Self {
        if value { Self::Yes } else { Self::No }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}
