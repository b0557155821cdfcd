//! Stores answers so that they can be replayed to retries. They have bodies, so they are
//! kept outside the ledger.
//!
//! Losing one is safe: the ledger still says that its request was sent, so it is not sent again.

use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use bytes::Bytes;
use holdshort_policy::time::Timestamp;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use sqlx::sqlite::SqliteSynchronous;
use sqlx::{AssertSqlSafe, Connection as _};

use crate::database::{self, FromRow, Location, Pool, bigint, on_connection, rows, statement};
use crate::expiry::ExpiryClock;
use crate::postgres::IS_DIRECT;
use crate::{Ledger, Unavailable};

const MIGRATIONS: &[&str] = &[include_str!("sqlite-1.sql")];
const IF_DAMAGED: &str = "If answers.db is damaged, stop the sidecar and delete it, with \
    answers.db-wal and answers.db-shm. That is safe: a retry whose answer was in it gets \
    answer_not_kept, and is not sent again.";
const SWEEP: Duration = Duration::from_secs(60);

pub struct Stored {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub trailers: Option<HeaderMap>,
}

#[derive(FromRow)]
struct AnswerRow {
    status: i64,
    headers: Vec<u8>,
    trailers: Option<Vec<u8>>,
    body: Vec<u8>,
}

#[derive(Clone)]
pub struct Answers {
    pool: Pool,
    log: i64,
    lifetime: Duration,
    max_bytes: usize,
}

impl Answers {
    /// Opens the store that goes with `ledger`. In PostgreSQL, the ledger has made the table.
    pub async fn open(
        location: &Location,
        ledger: &Ledger,
        lifetime: Duration,
        max_bytes: usize,
    ) -> Result<Self> {
        // With a single connection, no two answers can take the same position.
        let pool = match location {
            Location::File(path) => {
                let opened = async {
                    database::check_length(path)?;
                    anyhow::Ok(database::open_for_writing(path, MIGRATIONS).await?.close().await?)
                };
                opened.await.map_err(|error| anyhow::anyhow!("{error:#}. {IF_DAMAGED}"))?;
                // This survives a crash of the process. Only a power cut can lose the latest.
                let options = database::file_options(path).synchronous(SqliteSynchronous::Normal);
                database::sqlite_pool(options, 1)
            }
            // The commit of the request's outcome comes next, and takes this one to disk with it.
            Location::Postgres(options) => {
                let pool = database::postgres_pool(1).after_connect(|connection, _| {
                    let sql = format!(
                        "SELECT set_config('synchronous_commit', 'off', false) WHERE {IS_DIRECT}"
                    );
                    Box::pin(async {
                        sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.map(drop)
                    })
                });
                Pool::Postgres(pool.connect_lazy_with(*options.clone()))
            }
        };
        let answers = Self { pool, log: ledger.log(), lifetime, max_bytes };
        // The ledger's own clock lags by every stop so far, which is too long to keep bodies.
        tokio::spawn(answers.clone().sweep(ExpiryClock::new(ledger.0.resumed_from)));
        Ok(answers)
    }

    pub async fn put(&self, receipt: &str, answer: &Stored) {
        if let Err(error) = self.insert(receipt, answer).await {
            let error = format!("{error:#}");
            tracing::error!(error, "an answer could not be kept for retries");
        }
    }

    async fn insert(&self, receipt: &str, answer: &Stored) -> Result<()> {
        let (headers, trailers) = (encode(&answer.headers), answer.trailers.as_ref().map(encode));
        let (log, status, body) = (self.log, i64::from(answer.status.as_u16()), &*answer.body);
        let size = bigint((receipt.len() + headers.len() + body.len()) as u64);
        let expires = (Timestamp::from(SystemTime::now()) + self.lifetime).0;
        let insert = "INSERT INTO answers VALUES ($1,
                          coalesce((SELECT position + size FROM answers WHERE log = $1
                                    ORDER BY position DESC LIMIT 1), 0),
                          $2, $3, $4, $5, $6, $7, $8)
                      RETURNING position";
        let evict = "DELETE FROM answers WHERE log = $1 AND position < $2";
        on_connection!(&self.pool, |connection| {
            let row = statement!(query_scalar, insert, log, size, receipt, expires, status);
            let row = row.bind(&headers).bind(&trailers).bind(body).fetch_all(&mut *connection);
            let end = row.await?.pop().map_or(0, |position: i64| position + size);
            let oldest = end - bigint(self.max_bytes as u64);
            statement!(query, evict, log, oldest).execute(connection).await?;
        })
    }

    pub async fn get(&self, receipt: &str) -> Result<Option<Stored>, Unavailable> {
        self.select(receipt).await.map_err(|error| {
            let help = matches!(self.pool, Pool::Sqlite(_)).then_some(IF_DAMAGED);
            tracing::error!(error = format!("{error:#}"), help, "a kept answer cannot be read");
            Unavailable
        })
    }

    async fn select(&self, receipt: &str) -> Result<Option<Stored>> {
        let found = rows!(self, "SELECT * FROM answers WHERE receipt = $1", receipt).pop();
        let Some(AnswerRow { status, headers, trailers, body }) = found else { return Ok(None) };
        let (headers, trailers) = (decode(&headers)?, trailers.as_deref().map(decode).transpose()?);
        let status = u16::try_from(status)?.try_into()?;
        Ok(Some(Stored { status, headers, body: body.into(), trailers }))
    }

    async fn sweep(self, clock: ExpiryClock) {
        let sql = "DELETE FROM answers WHERE expires <= $1";
        loop {
            // If this fails, as on a full disk, the next sweep deletes the same rows.
            let now = clock.now().0;
            let _: Result<Vec<()>> = async { Ok(rows!(self, sql, now)) }.await;
            tokio::time::sleep(SWEEP).await;
        }
    }
}

/// Puts each name and each value on a line of its own. Neither can contain a line feed.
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
