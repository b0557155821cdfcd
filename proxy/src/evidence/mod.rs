//! What is made from the ledger once it is on disk: exports, receipts, audits, timelines and spans.
//!
//! No request waits for anything here, and nothing here writes a record.

pub mod archive;
pub mod audit;
mod entry;
pub mod export;
pub mod filter;
mod frame;
mod outlets;
pub mod receipt;
pub mod routes;
pub mod search;
pub mod timeline;

pub use self::entry::{Entry, Found};
pub use self::outlets::{Outlets, Settings};
pub use self::routes::Archivist;
