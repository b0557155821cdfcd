//! Connects to a SQLite file, or to the PostgreSQL database that replicas share.

use std::fs::{File, OpenOptions};
use std::io::{self, Read as _};
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use sqlx::migrate::{Migrate, MigrateError, Migration, MigrationType, Migrator};
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions as _, Connection as _, SqlSafeStr as _};
use sqlx::{PgPool, Postgres, SqliteConnection, SqlitePool};
// sqlx's own `derive` feature would compile both drivers, and SQLite's C source, a second time.
pub(crate) use sqlx_macros::FromRow;

pub use crate::postgres::client_key_file;

/// How long to wait for another process's lock, or for PostgreSQL to answer.
pub const TIMEOUT: Duration = Duration::from_secs(5);
const PAGE_BYTES: u64 = 4096;

#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

#[derive(Clone)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    /// A query for the items of the statement's first value, which is a JSON list of texts.
    pub(crate) fn items_of_json_list(&self) -> &'static str {
        match self {
            Self::Sqlite(_) => "SELECT value FROM json_each($1)",
            Self::Postgres(_) => "SELECT json_array_elements_text($1::json)",
        }
    }
}

/// Runs the same statements on a connection of either kind of [`Pool`]. They may use `?`.
macro_rules! on_connection {
    ($pool:expr, |$connection:ident| $work:expr) => {
        match $pool {
            $crate::database::Pool::Sqlite(pool) => {
                let $connection = &mut *pool.acquire().await?;
                async { anyhow::Ok($work) }.await
            }
            $crate::database::Pool::Postgres(pool) => {
                let $connection = &mut *pool.acquire().await.map_err($crate::database::cause)?;
                $crate::database::with_timeout(async { anyhow::Ok($work) }).await
            }
        }
    };
}

/// Builds a statement with the sqlx function `$kind`, and binds its values.
macro_rules! statement {
    ($kind:ident, $sql:expr $(, $value:expr)* $(,)?) => { sqlx::$kind($sql)$(.bind($value))* };
}

/// Runs a statement on the `pool` field of `$owner`, and maps its rows with [`sqlx::FromRow`].
macro_rules! rows {
    ($owner:expr, $($statement:tt)*) => {
        $crate::database::on_connection!(&$owner.pool, |connection| {
            $crate::database::statement!(query_as, $($statement)*).fetch_all(connection).await?
        })?
    };
}

/// Like [`rows`], for a statement that returns one column.
macro_rules! first_column {
    ($($arguments:tt)*) => {
        Vec::from_iter($crate::database::rows!($($arguments)*).into_iter().map(|(value,)| value))
    };
}
pub(crate) use {first_column, on_connection, rows, statement};

/// Neither store has unsigned integers.
pub(crate) fn bigint(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// Waits for PostgreSQL for at most [`TIMEOUT`].
pub async fn with_timeout<T, E: Into<anyhow::Error>>(
    work: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    let result = tokio::time::timeout(TIMEOUT, work).await;
    result.map_err(|_| anyhow!("the database did not answer in time"))?.map_err(cause)
}

/// Reduces an error to its cause, which sqlx would otherwise repeat in the message that wraps it.
pub(crate) fn cause(error: impl Into<anyhow::Error>) -> anyhow::Error {
    let error = error.into();
    match error.downcast_ref() {
        Some(sqlx::Error::Database(cause)) => anyhow!("{}", cause.message()),
        Some(sqlx::Error::Io(_)) => anyhow!("the connection failed: {}", error.root_cause()),
        Some(sqlx::Error::PoolTimedOut) => anyhow!("the database did not answer in time"),
        _ => error,
    }
}

impl Location {
    /// Chooses PostgreSQL if there is a `url`, and otherwise `file`.
    pub fn new(url: Option<&str>, file: PathBuf) -> Result<Self> {
        Ok(match url {
            Some(url) => Self::Postgres(crate::postgres::start(url.trim())?.into()),
            None => Self::File(file),
        })
    }

    /// Makes a pool that connects on first use. A file is opened read-only.
    pub fn pool(&self, connections: u32) -> Pool {
        match self {
            Self::File(path) => sqlite_pool(file_options(path).read_only(true), connections),
            Self::Postgres(options) => {
                Pool::Postgres(postgres_pool(connections).connect_lazy_with(*options.clone()))
            }
        }
    }
}

pub(crate) fn postgres_pool(connections: u32) -> PoolOptions<Postgres> {
    // The pool's own check of a returned connection would wait for minutes on a broken link.
    pool_options::<Postgres>(connections).after_release(|connection, _| {
        Box::pin(async {
            let pinged = tokio::time::timeout(TIMEOUT, connection.ping()).await;
            pinged.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map(|()| true)
        })
    })
}

fn pool_options<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(TIMEOUT)
}

pub fn sqlite_pool(options: SqliteConnectOptions, connections: u32) -> Pool {
    let pool = pool_options(connections).test_before_acquire(false);
    Pool::Sqlite(pool.idle_timeout(None).max_lifetime(None).connect_lazy_with(options))
}

pub fn file_options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).busy_timeout(TIMEOUT).disable_statement_logging()
}

/// Fails if a file ends within a page. SQLite would read the missing bytes as zeros.
///
/// A full disk or a power cut can also stop SQLite while it moves a page from the write-ahead log
/// into the file. That loses nothing, because the page is still in the log.
pub fn check_length(path: &Path) -> Result<()> {
    let length = path.metadata().map_or(0, |metadata| metadata.len());
    let is_whole = length.is_multiple_of(PAGE_BYTES)
        || has_page_in_log(path, length.div_ceil(PAGE_BYTES)).unwrap_or(false);
    ensure!(is_whole, "{} has been cut short", path.display());
    Ok(())
}

/// SQLite follows a symbolic link, and keeps its write-ahead log beside the real file.
pub(crate) fn write_ahead_log(database: &Path) -> io::Result<PathBuf> {
    let mut path = database.canonicalize()?.into_os_string();
    path.push("-wal");
    Ok(path.into())
}

/// Reads the format at <https://sqlite.org/fileformat.html#wal_file_format>. It fails at the log's end.
fn has_page_in_log(database: &Path, page: u64) -> io::Result<bool> {
    let mut log = File::open(write_ahead_log(database)?)?;
    let (mut header, mut frame) = ([0; 32], [0; 24 + PAGE_BYTES as usize]);
    log.read_exact(&mut header)?;
    loop {
        log.read_exact(&mut frame)?;
        // A frame with other salts than the header's is left over from an earlier use of the file.
        let is_current = frame[8..16] == header[16..24];
        if !is_current || frame[..4] == page.to_be_bytes()[4..] {
            return Ok(is_current);
        }
    }
}

/// Creates or migrates a file, and opens it so that each commit is on disk when it returns.
pub async fn open_for_writing(
    path: &Path,
    migrations: &[&'static str],
) -> Result<SqliteConnection> {
    let open = async {
        // SQLite would make it readable by everyone. It must not be opened here if it exists:
        // closing it would give up any lock that this process has on it.
        if !path.exists() {
            OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
        }
        let options = file_options(path).journal_mode(SqliteJournalMode::Wal);
        // Without the first, a commit on macOS stays in the drive's cache. Without the second, a
        // WAL that has grown during a long read keeps its size.
        let options = options.pragma("fullfsync", "ON").pragma("journal_size_limit", "16777216");
        let mut connection = options.synchronous(SqliteSynchronous::Full).connect().await?;
        migrate(&mut connection, "_sqlx_migrations", migrations).await?;
        anyhow::Ok(connection)
    };
    open.await.map_err(cause).with_context(|| format!("cannot open {}", path.display()))
}

/// Moves what is in a file's write-ahead log into the file. Another process can prevent it.
pub async fn empty_write_ahead_log(path: &Path) -> Result<()> {
    let mut connection = file_options(path).busy_timeout(Duration::ZERO).connect().await?;
    // SQLite reports no error when it is blocked. Both counts are -1 if it could not even begin.
    let (_busy, pages, moved): (bool, i64, i64) =
        sqlx::query_as("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut connection).await?;
    connection.close().await?;
    ensure!(pages >= 0 && moved == pages, "another process is using it");
    Ok(())
}

/// Applies the missing `migrations`. Their checksums are stored, so a released one must not change.
pub async fn migrate(
    connection: &mut impl Migrate,
    table: &'static str,
    migrations: &[&'static str],
) -> Result<()> {
    let migrations = migrations.iter().zip(1..).map(|(sql, version)| {
        Migration::new(version, "".into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    // sqlx's lock belongs to a session, which a pooler shares. The caller takes one of its own.
    migrator.set_locking(false).dangerous_set_table_name(table);
    match migrator.run_direct(None, connection, false).await {
        Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => {
            Err(cause(error))
        }
        Err(MigrateError::VersionMissing(_)) => {
            bail!("it was written by a later version of Holdshort; upgrade")
        }
        result => Ok(result?),
    }
}
