//! What a session has read: its labels, and keyed hashes of the content that came with them.
//!
//! The rules turn each thing that is read into entries, the gate stores those in a [`LabelSet`] for
//! each session, and conditions look at a caller's sets through [`Labels`].

mod entry;
mod hashes;
mod set;
mod text;
mod view;

pub use self::entry::{CONTENT_LIFETIME, Content, LabelEntry, NewEntry, Source};
pub use self::hashes::{Echoes, HashKey, MAX_TEXT};
pub use self::set::LabelSet;
pub use self::text::texts_of;
pub use self::view::{LabelSources, Labels};

/// The label of what the user typed.
pub const USER: &str = "user";
