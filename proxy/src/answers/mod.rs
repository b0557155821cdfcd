//! The answers that are kept for retries. They hold bodies, so they live outside the ledger.
//!
//! Losing one is safe: the ledger still says that its request was sent, so it is not sent again.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use holdshort_policy::time::Timestamp;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use sqlx::{SqliteConnection, query, query_as};
use tokio::sync::Mutex;

use crate::body::Whole;
use crate::database;
use crate::ledger::Unavailable;
use crate::settings::Limits;

const MIGRATIONS: &[&str] = &[include_str!("sqlite-1.sql")];
const SWEEP: Duration = Duration::from_secs(60);

pub struct Stored {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Whole,
}

pub struct Answers {
    connection: Arc<Mutex<SqliteConnection>>,
    limits: Limits,
}

impl Answers {
    pub async fn open(path: &Path, limits: Limits) -> Result<Self> {
        let mut connection = database::open_for_writing(path, MIGRATIONS).await?;
        // This survives a crash of the process, and only a power cut can lose the latest answers.
        query("PRAGMA synchronous = NORMAL").execute(&mut connection).await?;
        let connection = Arc::new(Mutex::new(connection));
        tokio::spawn(forget_expired(connection.clone()));
        Ok(Self { connection, limits })
    }

    pub async fn put(&self, receipt: &str, answer: &Stored) {
        if let Err(error) = self.insert(receipt, answer).await {
            tracing::error!(
                error = format!("{error:#}"),
                "an answer could not be kept for retries"
            );
        }
    }

    async fn insert(&self, receipt: &str, answer: &Stored) -> Result<()> {
        let headers = encode(&answer.headers);
        let trailers = answer.body.trailers.as_ref().map(encode);
        let size = receipt.len() + headers.len() + answer.body.bytes.len();
        let expires = Timestamp::from(SystemTime::now()) + self.limits.idempotency_ttl;
        let sql = "INSERT INTO answers VALUES (
                       coalesce((SELECT position + size FROM answers ORDER BY position DESC LIMIT 1), 0),
                       ?1, ?2, ?3, ?4, ?5, ?6, ?7);
                   DELETE FROM answers WHERE position < (SELECT max(position) FROM answers) + ?1 - ?8";
        query(sql)
            .bind(i64::try_from(size)?)
            .bind(receipt)
            .bind(expires.0)
            .bind(answer.status.as_u16())
            .bind(headers)
            .bind(trailers)
            .bind(&*answer.body.bytes)
            .bind(i64::try_from(self.limits.max_stored_bytes).unwrap_or(i64::MAX))
            .execute(&mut *self.connection.lock().await)
            .await?;
        Ok(())
    }

    pub async fn get(&self, receipt: &str) -> Result<Option<Stored>, Unavailable> {
        self.select(receipt).await.map_err(|error| {
            tracing::error!(error = format!("{error:#}"), "a kept answer cannot be read");
            Unavailable
        })
    }

    async fn select(&self, receipt: &str) -> Result<Option<Stored>> {
        type Row = (u16, Vec<u8>, Option<Vec<u8>>, Vec<u8>);
        let sql = "SELECT status, headers, trailers, body FROM answers WHERE receipt = ?";
        let row: Option<Row> =
            query_as(sql).bind(receipt).fetch_optional(&mut *self.connection.lock().await).await?;
        let Some((status, headers, trailers, body)) = row else { return Ok(None) };
        let trailers = trailers.as_deref().map(decode).transpose()?;
        let body = Whole { bytes: body.into(), trailers };
        Ok(Some(Stored { status: status.try_into()?, headers: decode(&headers)?, body }))
    }
}

async fn forget_expired(connection: Arc<Mutex<SqliteConnection>>) {
    loop {
        let now = Timestamp::from(SystemTime::now());
        let delete = query("DELETE FROM answers WHERE expires <= ?").bind(now.0);
        // What a full disk keeps from going now goes at the next sweep.
        let _ = delete.execute(&mut *connection.lock().await).await;
        tokio::time::sleep(SWEEP).await;
    }
}

/// Names and values on lines of their own. Neither can hold a line feed.
fn encode(headers: &HeaderMap) -> Vec<u8> {
    let lines = headers.iter().flat_map(|(name, value)| [name.as_ref(), value.as_bytes()]);
    lines.collect::<Vec<&[u8]>>().join(&b'\n')
}

fn decode(bytes: &[u8]) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    let mut lines = bytes.split(|byte| *byte == b'\n');
    while let Some(name) = lines.next().filter(|name| !name.is_empty()) {
        let value = lines.next().context("a kept header has no value")?;
        headers.append(HeaderName::from_bytes(name)?, HeaderValue::from_bytes(value)?);
    }
    Ok(headers)
}
