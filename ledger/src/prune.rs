//! Takes old records out of a store, in steps so short that its writer goes on beside them.

use std::time::Instant;

use anyhow::{Result, ensure};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::Timestamp;
use sqlx::{Connection as _, query, query_scalar};

use super::merkle::BLOCK;
use super::read::stored;
use crate::database::{self, Location, Pool, on_connection};

/// A pruned record that later ones may rest on.
pub struct Kept {
    pub seq: u64,
    pub term: i64,
    pub record: String,
    pub needed_until: Option<Timestamp>,
}

pub struct Pruner {
    pool: Pool,
    log: i64,
}

/// SQLite's lock has no queue, so the writer gets as long as this took.
async fn in_turn<T>(step: impl Future<Output = Result<T>>) -> Result<T> {
    let began = Instant::now();
    let done = step.await?;
    tokio::time::sleep(began.elapsed()).await;
    Ok(done)
}

impl Pruner {
    pub fn new(location: &Location, log: i64) -> Self {
        let pool = match location {
            Location::File(path) => database::sqlite_pool(database::file_options(path), 1),
            Location::Postgres(_) => location.pool(1),
        };
        Self { pool, log }
    }

    /// Saves one block's leaves and kept records. Those under `retired` terms get an end.
    pub async fn set_aside(
        &self,
        block: u64,
        leaves: &[Digest],
        kept: &[Kept],
        retired: &[(i64, Timestamp)],
    ) -> Result<()> {
        let save_leaves = "INSERT INTO pruned_leaves VALUES ($1, $2, $3)
                           ON CONFLICT (log, block) DO UPDATE SET hashes = excluded.hashes";
        let keep = "INSERT INTO kept_records VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        let retire = "UPDATE kept_records SET needed_until = $3 WHERE log = $1 AND term = $2";
        let leaves: Vec<u8> = leaves.iter().flat_map(|leaf| leaf.0).collect();
        let step = async {
            on_connection!(&self.pool, |connection| {
                let mut step = connection.begin().await?;
                let row = query(save_leaves).bind(self.log).bind(stored(block)).bind(&leaves);
                row.execute(&mut *step).await?;
                for Kept { seq, term, record, needed_until } in kept {
                    let row = query(keep).bind(self.log).bind(stored(*seq)).bind(term).bind(record);
                    row.bind(needed_until.map(|time| time.0)).execute(&mut *step).await?;
                }
                for (term, time) in retired {
                    query(retire)
                        .bind(self.log)
                        .bind(term)
                        .bind(time.0)
                        .execute(&mut *step)
                        .await?;
                }
                step.commit().await?;
            })
        };
        in_turn(step).await
    }

    /// Says that the log now begins at `size`, if it still began at `before`.
    pub async fn mark(&self, before: u64, size: u64, checkpoint: &str) -> Result<()> {
        let sql = "INSERT INTO pruned VALUES ($1, $2, $3) ON CONFLICT (log) DO UPDATE
                   SET size = excluded.size, checkpoint = excluded.checkpoint
                   WHERE pruned.size = $4";
        let marked = on_connection!(&self.pool, |connection| {
            let row = query(sql).bind(self.log).bind(stored(size)).bind(checkpoint);
            row.bind(stored(before)).execute(connection).await?.rows_affected()
        })?;
        ensure!(marked == 1, "another archive was made meanwhile; delete this one");
        Ok(())
    }

    /// Deletes the kept records that nothing after `time` needs, and the leaves that proved them.
    pub async fn forget_kept(&self, time: Timestamp, size: u64) -> Result<()> {
        let records = "DELETE FROM kept_records WHERE log = $1 AND seq IN (
                           SELECT seq FROM kept_records
                           WHERE log = $1 AND needed_until <= $2 LIMIT 2000)";
        self.delete_all(records, time.0).await?;
        let leaves = "DELETE FROM pruned_leaves WHERE log = $1 AND block IN (
                          SELECT block FROM pruned_leaves WHERE log = $1 AND block < $2
                          AND NOT EXISTS (SELECT 1 FROM kept_records WHERE log = $1
                                          AND seq >= block * 256 AND seq < block * 256 + 256)
                          LIMIT 500)";
        self.delete_all(leaves, stored(size / BLOCK)).await
    }

    /// Deletes the records before `size`, and their rows in the index.
    pub async fn delete_before(&self, size: u64) -> Result<()> {
        let groups = "DELETE FROM record_groups WHERE log = $1 AND first_seq < $2 AND first_seq < (
                          SELECT first_seq + 8192 FROM record_groups WHERE log = $1
                          ORDER BY first_seq LIMIT 1)";
        self.delete_all(groups, stored(size)).await?;

        let next = "SELECT term FROM mentions WHERE term >= $1 ORDER BY term LIMIT 1 OFFSET 20000";
        let sql =
            "DELETE FROM mentions WHERE term BETWEEN $1 AND $2 AND log = $3 AND first_seq < $4";
        let mut from = Some(i64::MIN);
        while let Some(first) = from {
            let step = async {
                on_connection!(&self.pool, |connection| {
                    let last = query_scalar(next).bind(first).fetch_optional(&mut *connection);
                    let last = last.await?.unwrap_or(i64::MAX);
                    let rows = query(sql).bind(first).bind(last).bind(self.log).bind(stored(size));
                    rows.execute(connection).await?;
                    last
                })
            };
            from = in_turn(step).await?.checked_add(1);
        }
        Ok(())
    }

    /// Runs a statement until it finds nothing more to delete.
    async fn delete_all(&self, sql: &'static str, bound: i64) -> Result<()> {
        let step = async || {
            on_connection!(&self.pool, |connection| {
                query(sql).bind(self.log).bind(bound).execute(connection).await?.rows_affected()
            })
        };
        while in_turn(step()).await? > 0 {}
        Ok(())
    }
}
