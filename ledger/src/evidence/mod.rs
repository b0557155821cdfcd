//! Exports, archives, receipts, audits and timelines, all made from records that are on disk.
//!
//! No proxied request waits for this module, and it never writes a record.

pub mod archive;
pub mod archived_records;
pub mod audit;
mod entry;
pub mod export;
pub mod filter;
pub mod merge;
pub mod policies;
mod prefix;
pub mod receipt;
pub mod requests;
pub mod search;
pub mod timeline;
mod users;

pub use self::entry::Entry;
