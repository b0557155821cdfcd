//! Parsed bodies, kept in a form that takes about as much memory as their text.
//!
//! A tree of maps and vectors can take a hundred times the size of the JSON that it was read from.
//! A [`Document`] is one string, in which each value is a tag, a length and a payload. The payload
//! of a list or an object is its members, one after another.

mod owned;
mod view;
mod writer;

pub use self::owned::Document;
pub use self::view::{JsonRef, Repeats, Tag};
pub use self::writer::Writer;
