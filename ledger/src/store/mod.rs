//! The writer's connection, and the steps of one transaction on it, for either store.

mod changes;
mod postgres;
pub(super) mod sqlite;

use anyhow::Result;
use sqlx::{PgConnection, SqliteConnection, query, query_scalar};

pub(super) use self::postgres::{Replica, lock_id};
use super::LedgerKey;
use super::read::stored;
use super::writer::Sealed;
use crate::database::{Location, patiently};

pub(super) enum Store {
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
                $crate::database::patiently(async { anyhow::Ok($work) }).await?
            }
        }
    };
}
use on_either;

impl Store {
    /// Makes the store or brings it up to date. `is_new` says that `key` may have no log yet.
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
            Self::Postgres(replica) => patiently(replica.begin(size)).await?,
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

    /// Whether this very group was committed.
    pub async fn has(&mut self, group: &Sealed) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM record_groups
                                  WHERE log = $1 AND first_seq = $2 AND checkpoint = $3)";
        let log = self.log();
        Ok(on_either!(self, |connection| {
            let found = query_scalar(sql).bind(log).bind(stored(group.first_seq));
            found.bind(&group.checkpoint).fetch_one(connection).await?
        }))
    }

    pub async fn append(&mut self, group: &Sealed) -> Result<()> {
        match self {
            Self::Sqlite(connection) => sqlite::append(connection, group, &[]).await,
            Self::Postgres(replica) => {
                let log = replica.log;
                patiently(append_to_log(replica.connection().await?, log, group)).await
            }
        }
    }
}

async fn append_to_log(connection: &mut PgConnection, log: i64, group: &Sealed) -> Result<()> {
    let sql = "WITH records AS (INSERT INTO record_groups VALUES ($1, $2, $3, $4)),
                    terms AS (INSERT INTO mentions SELECT unnest($5), $1, $2),
                    size AS (UPDATE logs SET size = $9 WHERE id = $1)
               INSERT INTO tree_nodes SELECT $1, * FROM unnest($6, $7, $8)";
    let nodes = || group.nodes.iter();
    query(sql)
        .bind(log)
        .bind(stored(group.first_seq))
        .bind(&group.records)
        .bind(&group.checkpoint)
        .bind(&group.terms)
        .bind(nodes().map(|(subtree, _)| i64::from(subtree.level)).collect::<Vec<_>>())
        .bind(nodes().map(|(subtree, _)| stored(subtree.position)).collect::<Vec<_>>())
        .bind(nodes().map(|(_, hash)| hash.0.as_slice()).collect::<Vec<_>>())
        .bind(stored(group.tree.size()))
        .execute(connection)
        .await?;
    Ok(())
}
