//! Follows the ledger, and posts its records as spans to an OTLP/HTTP collector.
//!
//! The ledger is the queue: while the collector is away, nothing piles up in memory.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, Request, Uri};
use tokio_util::sync::CancellationToken;

use super::publish::{CALL_TIMEOUT, MAX_ANSWER_BYTES};
use super::spans;
use crate::net::InternalClient;
use holdshort_ledger::evidence::Entry;
use holdshort_ledger::{Ledger, Reader, stated_size};

const POLL: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const BATCH: u64 = 512;
/// Spans for records further behind than this are given up.
const BACKLOG: u64 = 100_000;

pub struct Exporter {
    url: Uri,
    headers: HeaderMap,
    ledger: Ledger,
    reader: Reader,
    client: Arc<InternalClient>,
    next: u64,
}

impl Exporter {
    pub fn new(
        endpoint: &Uri,
        mut headers: HeaderMap,
        ledger: &Ledger,
        client: Arc<InternalClient>,
    ) -> Result<Self> {
        let base = endpoint.to_string();
        let url =
            format!("{}/v1/traces", base.trim_end_matches('/').trim_end_matches("/v1/traces"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let next = stated_size(&ledger.checkpoint()).unwrap_or_default();
        let (ledger, reader) = (ledger.clone(), ledger.reader());
        Ok(Self { url: url.parse()?, headers, ledger, reader, client, next })
    }

    pub async fn run(mut self, stop: CancellationToken) {
        let mut pause = POLL;
        while !stop.is_cancelled() {
            stop.run_until_cancelled(tokio::time::sleep(pause)).await;
            let is_last = stop.is_cancelled();
            pause = match self.catch_up().await {
                Ok(()) if stop.is_cancelled() && !is_last => return drop(self.catch_up().await),
                Ok(()) => POLL,
                Err(error) => {
                    if pause == POLL {
                        tracing::warn!(error = format!("{error:#}"), "spans were not sent");
                    }
                    LONGEST_PAUSE.min(pause * 2)
                }
            };
        }
    }

    async fn catch_up(&mut self) -> Result<()> {
        let note = self.ledger.checkpoint();
        let size = stated_size(&note).unwrap_or_default();
        if let skipped @ 1.. = size.saturating_sub(self.next + BACKLOG) {
            tracing::warn!(
                records = skipped,
                "spans were given up: the collector is too far behind"
            );
            self.next += skipped;
        }
        while self.next < size {
            let (mut spans, until) = (Vec::new(), size.min(self.next + BATCH));
            let add = |_, record: &str| {
                spans.extend(spans::of(&Entry::parse(record)?));
                Ok(())
            };
            self.reader.scan(self.next, until, add).await?;
            if !spans.is_empty() {
                let body = spans::request(note.lines().next().unwrap_or_default(), &spans);
                let mut request = Request::post(&self.url).body(body.to_string().into())?;
                *request.headers_mut() = self.headers.clone();
                let answer = self.client.call_within(CALL_TIMEOUT, request, MAX_ANSWER_BYTES);
                let status = answer.await?.status();
                if !status.is_success() {
                    // OTLP allows another try after these alone.
                    if !matches!(status.as_u16(), 429 | 502..=504) {
                        self.next = until;
                    }
                    bail!("the collector answered {status}");
                }
            }
            self.next = until;
        }
        Ok(())
    }
}
