//! Deletes archived records from a store, in steps short enough for the writer to keep running.

use std::time::Instant;

use anyhow::{Result, ensure};
use holdshort_policy::clearance::{Clearance, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::Timestamp;
use sqlx::Connection as _;

use crate::database::{self, Location, Pool, bigint, first_column, on_connection, rows, statement};
use crate::merkle::BLOCK;
use crate::reader::KeptRecord;

pub struct Pruner {
    pub(crate) pool: Pool,
    pub(crate) log: i64,
}

/// SQLite's write lock has no queue, so after each step the writer is left alone for as long.
async fn yield_to_writer(step_began: Instant) {
    tokio::time::sleep(step_began.elapsed()).await;
}

impl Pruner {
    pub fn new(location: &Location, log: i64) -> Self {
        let pool = match location {
            Location::File(path) => database::sqlite_pool(database::file_options(path), 1),
            Location::Postgres(_) => location.pool(1),
        };
        Self { pool, log }
    }

    /// Saves one block's leaves and kept records. Records under the `ended` terms expire at `time`.
    pub async fn keep(
        &self,
        block: u64,
        leaves: &[Digest],
        kept: &[KeptRecord],
        (ended, time): (&[i64], Timestamp),
    ) -> Result<()> {
        let save = "INSERT INTO pruned_leaves VALUES ($1, $2, $3)
                    ON CONFLICT (log, block) DO UPDATE SET hashes = excluded.hashes";
        let keep = "INSERT INTO kept_records VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        let expire = "UPDATE kept_records SET needed_until = $3 WHERE log = $1 AND term = $2";
        let leaves: Vec<u8> = leaves.iter().flat_map(|leaf| leaf.0).collect();
        let (began, log) = (Instant::now(), self.log);
        on_connection!(&self.pool, |connection| {
            let mut step = connection.begin().await?;
            statement!(query, save, log, bigint(block), &leaves).execute(&mut *step).await?;
            for KeptRecord { seq, term, record, needed_until } in kept {
                let insert = statement!(query, keep, log, seq, term, record, needed_until);
                insert.execute(&mut *step).await?;
            }
            for term in ended {
                statement!(query, expire, log, term, time.0).execute(&mut *step).await?;
            }
            step.commit().await?;
        })?;
        yield_to_writer(began).await;
        Ok(())
    }

    /// Moves the start of the log from `old` to `new`, unless another process has moved it.
    pub async fn move_start(&self, old: u64, new: u64, checkpoint: &str) -> Result<()> {
        let sql = "INSERT INTO pruned VALUES ($1, $2, $3) ON CONFLICT (log) DO UPDATE
                   SET size = $2, checkpoint = $3 WHERE pruned.size = $4 RETURNING size";
        let moved: Vec<i64> =
            first_column!(self, sql, self.log, bigint(new), checkpoint, bigint(old));
        ensure!(!moved.is_empty(), "another archive was made meanwhile; delete this one");
        Ok(())
    }

    /// Deletes the kept records that nothing after `time` needs, and the leaves that proved them.
    pub async fn delete_kept(&self, time: Timestamp, size: u64) -> Result<()> {
        let records = "DELETE FROM kept_records WHERE log = $1 AND seq IN (
                           SELECT seq FROM kept_records
                           WHERE log = $1 AND needed_until <= $2 LIMIT 2000) RETURNING seq";
        self.delete_all(records, time.0).await?;
        let leaves = "DELETE FROM pruned_leaves WHERE log = $1 AND block IN (
                          SELECT block FROM pruned_leaves WHERE log = $1 AND block < $2
                          AND NOT EXISTS (SELECT 1 FROM kept_records WHERE log = $1
                                          AND seq >= block * 256 AND seq < block * 256 + 256)
                          LIMIT 500) RETURNING block";
        self.delete_all(leaves, bigint(size / BLOCK)).await
    }

    /// Deletes this log's allows that had expired by `time`. A deny, an end or a start always stays.
    pub async fn delete_expired_allows(&self, time: Timestamp) -> Result<()> {
        let page = "SELECT subject, id, clearance FROM clearances
                      WHERE (subject, id) > ($2, $3) AND log = $1 ORDER BY subject, id LIMIT 500";
        let delete = "DELETE FROM clearances WHERE log = $1 AND subject = $2 AND id = $3";
        let (mut subject, mut id) = (String::new(), Vec::<u8>::new());
        loop {
            let began = Instant::now();
            let mut found: Vec<(String, Vec<u8>, String)> =
                rows!(self, page, self.log, &subject, &id);
            let Some(last) = found.last().cloned() else { return Ok(()) };
            (subject, id, _) = last;
            found.retain(|(_, _, json)| {
                let has_expired =
                    |it: Clearance| it.verdict == Verdict::Allow && it.expires <= time;
                serde_json::from_str(json).is_ok_and(has_expired)
            });
            on_connection!(&self.pool, |connection| {
                let mut step = connection.begin().await?;
                for (subject, id, _) in &found {
                    statement!(query, delete, self.log, subject, id).execute(&mut *step).await?;
                }
                step.commit().await?;
            })?;
            yield_to_writer(began).await;
        }
    }

    /// Deletes the records before `size`, and their rows in the index.
    pub async fn delete_before(&self, size: u64) -> Result<()> {
        let groups = "DELETE FROM record_groups WHERE log = $1 AND first_seq < $2 AND first_seq < (
                          SELECT first_seq + 8192 FROM record_groups WHERE log = $1
                          ORDER BY first_seq LIMIT 1) RETURNING first_seq";
        self.delete_all(groups, bigint(size)).await?;

        let step = "SELECT term FROM mentions WHERE term >= $1 ORDER BY term LIMIT 1 OFFSET 20000";
        let sql =
            "DELETE FROM mentions WHERE term BETWEEN $1 AND $2 AND log = $3 AND first_seq < $4";
        let mut next = Some(i64::MIN);
        while let Some(first) = next {
            let began = Instant::now();
            let last = first_column!(self, step, first).pop().unwrap_or(i64::MAX);
            let _: Vec<i64> = first_column!(self, sql, first, last, self.log, bigint(size));
            yield_to_writer(began).await;
            next = last.checked_add(1);
        }
        Ok(())
    }

    /// Repeats a statement that returns the rows it deletes, until it deletes none.
    async fn delete_all(&self, sql: &'static str, bound: i64) -> Result<()> {
        loop {
            let began = Instant::now();
            let deleted: Vec<i64> = first_column!(self, sql, self.log, bound);
            if deleted.is_empty() {
                return Ok(());
            }
            yield_to_writer(began).await;
        }
    }
}
