//! Stores questions to people. They show requests, so they are kept outside the ledger.
//!
//! Losing one is safe: no release rests on it, and the request's retry opens another.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use holdshort_policy::time::Timestamp;
use sqlx::sqlite::SqliteSynchronous;
use sqlx::{AssertSqlSafe, Connection as _};

use crate::database::{self, FromRow, Location, Pool, first_column, rows};

const MIGRATIONS: &[&str] = &[include_str!("sqlite-1.sql")];
const IF_DAMAGED: &str = "If questions.db is damaged, stop the sidecar and delete it, with \
    questions.db-wal and questions.db-shm. A request whose question was in it opens a new one \
    when it is sent again.";
/// At most this many questions that have ended are remembered.
const MAX_ENDED: i64 = 100_000;

/// A question without its content.
#[derive(Clone, FromRow)]
pub struct QuestionRow {
    pub id: String,
    pub version: i64,
    pub digest: String,
    pub slot: Option<i64>,
    pub run: String,
    pub holder: Option<i64>,
    pub expires: i64,
    pub active: bool,
    pub size: i64,
    pub question: String,
    pub summary: Option<String>,
}

/// What the pending questions take up.
#[derive(FromRow)]
pub struct Usage {
    pub pending: i64,
    pub pending_bytes: i64,
    /// The rest counts only those whose callers have gone.
    pub open: i64,
    pub open_bytes: i64,
    pub of_run: i64,
    pub bytes_of_run: i64,
}

#[derive(Clone)]
pub struct QuestionStore {
    pool: Pool,
    file: Option<PathBuf>,
}

fn select(condition: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT id, version, digest, slot, run, holder, expires, active, size, question, summary
         FROM questions WHERE {condition}"
    ))
}

impl QuestionStore {
    /// In PostgreSQL, the ledger has made the table.
    pub async fn open(location: &Location) -> Result<Self> {
        let Location::File(path) = location else {
            return Ok(Self { pool: location.pool(2), file: None });
        };
        let opened = async {
            database::check_length(path)?;
            anyhow::Ok(database::open_for_writing(path, MIGRATIONS).await?.close().await?)
        };
        opened.await.map_err(|error| anyhow!("{error:#}. {IF_DAMAGED}"))?;
        let options = database::file_options(path).synchronous(SqliteSynchronous::Full);
        let options = options.pragma("secure_delete", "ON").pragma("fullfsync", "ON");
        Ok(Self { pool: database::sqlite_pool(options, 1), file: Some(path.clone()) })
    }

    /// Returns false if another question has taken its slot.
    pub async fn insert(&self, row: &QuestionRow, content: &str) -> Result<bool> {
        let sql = "INSERT INTO questions VALUES ($1, 1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
                   ON CONFLICT DO NOTHING RETURNING version";
        let QuestionRow { id, digest, slot, run, holder, expires, active, size, .. } = row;
        let (question, summary) = (&row.question, &row.summary);
        let inserted: Vec<i64> = first_column!(
            self, sql, id, digest, slot, run, holder, expires, active, size, question, summary,
            content
        );
        Ok(!inserted.is_empty())
    }

    /// Returns false if the row has changed since it was read. A row with no summary loses its
    /// content too.
    pub async fn update(&self, row: &QuestionRow, content: Option<&str>) -> Result<bool> {
        let sql = "UPDATE questions SET version = version + 1, slot = $3, run = $4, holder = $5,
                       expires = $6, active = $7, size = $8, question = $9, summary = $10,
                       content = CASE WHEN $10 IS NOT NULL THEN coalesce($11, content) END
                   WHERE id = $1 AND version = $2 RETURNING version";
        let QuestionRow { id, version, slot, run, holder, expires, active, size, .. } = row;
        let (question, summary) = (&row.question, &row.summary);
        let updated: Vec<i64> = first_column!(
            self, sql, id, version, slot, run, holder, expires, active, size, question, summary,
            content
        );
        Ok(!updated.is_empty())
    }

    pub async fn get(&self, id: &str) -> Result<Option<QuestionRow>> {
        Ok(rows!(self, select("id = $1"), id).pop())
    }

    /// The pending questions about `digest`, and the others that have not passed `expires`.
    pub async fn about(&self, digest: &str, now: Timestamp) -> Result<Vec<QuestionRow>> {
        let condition = "digest = $1 AND (slot IS NOT NULL OR expires > $2) ORDER BY id";
        Ok(rows!(self, select(condition), digest, now.0))
    }

    /// The oldest pending questions.
    pub async fn pending(&self, most: u16, now: Timestamp) -> Result<Vec<QuestionRow>> {
        let condition = "slot IS NOT NULL AND expires > $1 ORDER BY id LIMIT $2";
        Ok(rows!(self, select(condition), now.0, i64::from(most)))
    }

    pub async fn pending_ids(&self) -> Result<Vec<String>> {
        Ok(first_column!(self, "SELECT id FROM questions WHERE slot IS NOT NULL"))
    }

    pub async fn active_after(&self, id: &str, most: u16) -> Result<Vec<QuestionRow>> {
        Ok(rows!(self, select("active AND id > $1 ORDER BY id LIMIT $2"), id, i64::from(most)))
    }

    /// The id and the content of each of these questions that is still pending.
    pub async fn contents(&self, ids: &[&str]) -> Result<Vec<(String, String)>> {
        let ids_given = self.pool.items_of_json_list();
        let sql = format!(
            "SELECT id, content FROM questions WHERE id IN ({ids_given}) AND content IS NOT NULL"
        );
        let (sql, ids) = (sql.as_str(), serde_json::to_string(ids)?);
        Ok(rows!(self, AssertSqlSafe(sql), &ids))
    }

    pub async fn usage(&self, run: &str, now: Timestamp) -> Result<Usage> {
        let sql = "SELECT count(*) AS pending,
                CAST(coalesce(sum(size), 0) AS BIGINT) AS pending_bytes,
                count(*) FILTER (WHERE holder IS NULL) AS open,
                CAST(coalesce(sum(size) FILTER (WHERE holder IS NULL), 0) AS BIGINT) AS open_bytes,
                count(*) FILTER (WHERE holder IS NULL AND run = $1) AS of_run,
                CAST(coalesce(sum(size) FILTER (WHERE holder IS NULL AND run = $1), 0) AS BIGINT)
                    AS bytes_of_run
            FROM questions WHERE slot IS NOT NULL AND expires > $2";
        rows!(self, sql, run, now.0).pop().ok_or_else(|| anyhow!("a count returned no row"))
    }

    /// The logs of the replicas that have been heard from lately.
    pub async fn live_replicas(&self) -> Result<Vec<i64>> {
        let Pool::Postgres(_) = self.pool else { return Ok(Vec::new()) };
        Ok(first_column!(
            self,
            "SELECT id FROM logs WHERE heartbeat > now() - interval '10 seconds'"
        ))
    }

    /// Deletes the ended questions that expired before `time`, and the oldest if there are too many.
    pub async fn forget(&self, time: Timestamp) -> Result<()> {
        let sql = "DELETE FROM questions WHERE NOT active AND (expires < $1 OR expires <= (
                       SELECT expires FROM questions WHERE NOT active
                       ORDER BY expires DESC LIMIT 1 OFFSET $2))";
        let _: Vec<()> = rows!(self, sql, time.0, MAX_ENDED);
        Ok(())
    }

    /// Empties SQLite's write-ahead log, which still has the contents that were erased.
    pub async fn scrub(&self) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        database::empty_write_ahead_log(file).await
    }
}
