//! The ledger's embedded store.

mod append;
mod read;

use std::path::Path;

pub(super) use self::append::Appender;
pub use self::read::Reader;
use crate::database;

const MIGRATIONS: &[&str] = &[include_str!("../migrations/sqlite-1.sql")];

/// Opens the ledger for writing, making it or bringing it up to date first.
pub(super) async fn open(path: &Path) -> anyhow::Result<(Appender, Reader)> {
    let appender = Appender::new(database::open_for_writing(path, MIGRATIONS).await?);
    Ok((appender, Reader::open(path).await?))
}
