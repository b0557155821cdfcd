//! How Holdshort opens its SQLite files.

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions as _, SqlSafeStr as _, SqliteConnection};

/// How long to wait for another process's lock.
const LOCK_WAIT: Duration = Duration::from_secs(5);

fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).busy_timeout(LOCK_WAIT).disable_statement_logging()
}

/// Opens a database whose commits are on disk when they return, and applies the `migrations` that
/// it lacks. A migration that has been released must never change: its checksum is stored.
pub async fn open_for_writing(
    path: &Path,
    migrations: &[&'static str],
) -> Result<SqliteConnection> {
    let context = || format!("cannot open {}", path.display());
    // SQLite would make it readable by everyone. It must not be opened here if it exists: closing
    // it would give up any lock that this process has on it.
    if !path.exists() {
        OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(path)
            .with_context(context)?;
    }
    let options =
        options(path).journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
    let mut connection = options.connect().await.with_context(context)?;
    let migrations = migrations.iter().zip(1..).map(|(sql, version)| {
        Migration::new(version, "".into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    let migrator = Migrator::with_migrations(migrations.collect());
    match migrator.run_direct(None, &mut connection, false).await {
        Err(MigrateError::VersionMissing(_)) => {
            bail!("{} was written by a later version of Holdshort; upgrade", path.display())
        }
        result => result.with_context(context).map(|()| connection),
    }
}

pub async fn open_for_reading(path: &Path) -> Result<SqliteConnection> {
    let connection = options(path).read_only(true).connect().await;
    connection.with_context(|| format!("cannot open {}", path.display()))
}
