//! Recorded traffic: the file that `--learn` writes, and the drafts and replays that are made from it.

mod describe;
pub mod draft;
mod entry;
mod har;
mod paths;
mod reader;
mod redact;
pub mod replay;
mod writer;

pub use self::entry::{Action, Entry, HttpEntry, PolicyOutcome};
pub use self::reader::Traffic;
pub use self::redact::{MAX_BODY, RawContent};
pub use self::writer::{PendingEntry, TrafficWriter};
