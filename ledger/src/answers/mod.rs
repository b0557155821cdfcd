//! The answers that are kept for retries. They hold bodies, so they live outside the ledger.
//!
//! Losing one is safe: the ledger still says that its request was sent, so it is not sent again.

use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use bytes::Bytes;
use holdshort_policy::time::Timestamp;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use sqlx::sqlite::SqliteSynchronous;
use sqlx::{Connection as _, query, query_as, query_scalar};

use crate::Unavailable;
use crate::database::{self, Location, Pool, on_connection};

const MIGRATIONS: &[&str] = &[include_str!("sqlite-1.sql")];
const SWEEP: Duration = Duration::from_secs(60);

pub struct Stored {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub trailers: Option<HeaderMap>,
}

pub struct Answers {
    pool: Pool,
    log: i64,
    lifetime: Duration,
    max_bytes: usize,
}

impl Answers {
    /// `log` is this sidecar's. With PostgreSQL, the ledger has made the table.
    pub async fn open(
        location: &Location,
        log: i64,
        lifetime: Duration,
        max_bytes: usize,
    ) -> Result<Self> {
        // One connection, so that positions are taken one at a time.
        let pool = match location {
            Location::File(path) => {
                database::open_for_writing(path, MIGRATIONS).await?.close().await?;
                // This survives a crash of the process. Only a power cut can lose the latest.
                let options = database::file_options(path).synchronous(SqliteSynchronous::Normal);
                database::sqlite_pool(options, 1)
            }
            // The commit of the request's outcome comes next, and takes this one to disk with it.
            Location::Postgres(options) => {
                database::postgres_pool(options.clone().options([("synchronous_commit", "off")]), 1)
            }
        };
        tokio::spawn(sweep(pool.clone()));
        Ok(Self { pool, log, lifetime, max_bytes })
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
        let trailers = answer.trailers.as_ref().map(encode);
        let size = receipt.len() + headers.len() + answer.body.len();
        let expires = Timestamp::from(SystemTime::now()) + self.lifetime;
        let size = i64::try_from(size)?;
        let room = i64::try_from(self.max_bytes).unwrap_or(i64::MAX);
        let insert = "INSERT INTO answers VALUES ($1,
                          coalesce((SELECT position + size FROM answers WHERE log = $1
                                    ORDER BY position DESC LIMIT 1), 0),
                          $2, $3, $4, $5, $6, $7, $8)
                      RETURNING position";
        on_connection!(&self.pool, |connection| {
            let positions: Vec<i64> = query_scalar(insert)
                .bind(self.log)
                .bind(size)
                .bind(receipt)
                .bind(expires.0)
                .bind(i64::from(answer.status.as_u16()))
                .bind(&headers)
                .bind(&trailers)
                .bind(&*answer.body)
                .fetch_all(&mut *connection)
                .await?;
            for position in positions {
                let evict = query("DELETE FROM answers WHERE log = $1 AND position < $2");
                evict.bind(self.log).bind(position + size - room).execute(&mut *connection).await?;
            }
        })
    }

    pub async fn get(&self, receipt: &str) -> Result<Option<Stored>, Unavailable> {
        self.select(receipt).await.map_err(|error| {
            tracing::error!(error = format!("{error:#}"), "a kept answer cannot be read");
            Unavailable
        })
    }

    async fn select(&self, receipt: &str) -> Result<Option<Stored>> {
        type Row = (i64, Vec<u8>, Option<Vec<u8>>, Vec<u8>);
        let sql = "SELECT status, headers, trailers, body FROM answers WHERE receipt = $1";
        let row: Option<Row> = on_connection!(&self.pool, |connection| {
            query_as(sql).bind(receipt).fetch_optional(connection).await?
        })?;
        let Some((status, headers, trailers, body)) = row else { return Ok(None) };
        let trailers = trailers.as_deref().map(decode).transpose()?;
        Ok(Some(Stored {
            status: u16::try_from(status)?.try_into()?,
            headers: decode(&headers)?,
            body: body.into(),
            trailers,
        }))
    }
}

async fn sweep(pool: Pool) {
    loop {
        // What a full disk keeps from going now goes at the next sweep.
        let _ = forget_expired(&pool).await;
        tokio::time::sleep(SWEEP).await;
    }
}

async fn forget_expired(pool: &Pool) -> Result<()> {
    let now = Timestamp::from(SystemTime::now());
    on_connection!(pool, |connection| {
        query("DELETE FROM answers WHERE expires <= $1").bind(now.0).execute(connection).await?;
    })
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
