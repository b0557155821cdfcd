//! What is made from the ledger once it is on disk: exports, receipts, audits, timelines and spans.
//!
//! No request waits for anything here, and nothing here writes a record.

pub mod archive;
pub mod audit;
mod entry;
pub mod export;
pub mod filter;
pub mod frame;
pub mod receipt;
pub mod search;
pub mod timeline;

pub use self::entry::{Entry, Found};
