//! The writer's connection, and the steps of one transaction on it, for either store.

use anyhow::Result;
use sqlx::{SqliteConnection, query};

use super::postgres::Replica;
use super::sqlite;
use crate::checkpoint::LedgerKey;
use crate::database::{Location, bigint, statement, with_timeout};
use crate::sealed::Sealed;

pub enum Store {
    Sqlite(SqliteConnection),
    Postgres(Box<Replica>),
}

/// Runs the same statement on the connection of either kind of [`Store`].
macro_rules! on_either {
    ($store:expr, |$connection:ident| $work:expr) => {
        match &mut *$store {
            Store::Sqlite($connection) => $work,
            Store::Postgres(replica) => {
                let $connection = replica.connection().await?;
                $crate::database::with_timeout(async { anyhow::Ok($work) }).await?
            }
        }
    };
}
pub(super) use on_either;

impl Store {
    /// Creates or migrates the store. `is_new` says that `key` may have no log yet.
    pub async fn open(location: &Location, key: &LedgerKey, is_new: bool) -> Result<Self> {
        Ok(match location {
            Location::File(path) => Self::Sqlite(sqlite::open(path).await?),
            Location::Postgres(options) => {
                Self::Postgres(Replica::join(options, key, is_new).await?.into())
            }
        })
    }

    pub fn log(&self) -> i64 {
        match self {
            Self::Sqlite(_) => 0,
            Self::Postgres(replica) => replica.log,
        }
    }

    /// Returns once any earlier transaction of this log has either committed or never will.
    /// `size` is how many records are known to have been committed.
    pub async fn begin(&mut self, size: u64) -> Result<()> {
        match self {
            Self::Sqlite(connection) => {
                query("BEGIN IMMEDIATE").execute(connection).await.map(drop)?
            }
            Self::Postgres(replica) => with_timeout(replica.begin(size)).await?,
        }
        Ok(())
    }

    pub async fn commit(&mut self) -> Result<()> {
        on_either!(self, |connection| query("COMMIT").execute(connection).await.map(drop)?);
        Ok(())
    }

    pub async fn abort(&mut self) {
        match self {
            // On a full disk SQLite may have rolled back by itself, which sqlx's own transactions
            // do not expect. Then this fails, and no harm is done.
            Self::Sqlite(connection) => drop(query("ROLLBACK").execute(connection).await),
            Self::Postgres(replica) => replica.disconnect(),
        }
    }

    /// Checks whether exactly this group was committed.
    pub async fn has(&mut self, group: &Sealed) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM record_groups
                                  WHERE log = $1 AND first_seq = $2 AND checkpoint = $3)";
        let (log, first_seq) = (self.log(), bigint(group.first_seq));
        Ok(on_either!(self, |connection| {
            statement!(query_scalar, sql, log, first_seq, &group.checkpoint)
                .fetch_one(connection)
                .await?
        }))
    }

    pub async fn append(&mut self, group: &Sealed) -> Result<()> {
        match self {
            Self::Sqlite(connection) => sqlite::append(connection, group, &[]).await,
            Self::Postgres(replica) => replica.append(group).await,
        }
    }
}
