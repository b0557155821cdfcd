//! Reads traffic that was recorded, for `policy draft` and `policy replay`.

mod decide;
mod outline;

pub use self::decide::{Missing, Unknown};
pub use self::outline::{Operation, Outline, Protocol};
