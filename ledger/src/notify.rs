//! How replicas wake one another: each says which subjects it has changed, over LISTEN and NOTIFY.
//!
//! News is only a hint. What a lost notification would have said, the writer's poll finds.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdshort_policy::gate::{Change, Subject};
use sqlx::postgres::PgListener;
use sqlx::{PgPool, query};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::ReplicaHooks;
use crate::database::{Pool, on_connection};

const CHANNEL: &str = "holdshort";
/// A payload may have 8,000 bytes, and a subject has at most 259.
const SUBJECTS_IN_PAYLOAD: usize = 30;
/// A link that has been this quiet may be cut, so it is made anew.
const QUIET: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(500);

/// The subject of a change that a request on another replica could be waiting for.
pub(super) fn of(change: &Change) -> Option<Subject> {
    match change {
        Change::Spend { .. } | Change::Charge { .. } => None,
        Change::Attempt { attempt: Some(attempt), .. } if attempt.in_flight => None,
        _ => Some(change.subject()),
    }
}

/// Sent apart from the commit, because PostgreSQL lets only one commit with a NOTIFY go at a time.
pub(super) async fn tell(pool: Pool, log: i64, mut news: mpsc::Receiver<Subject>) {
    let mut subjects = Vec::new();
    while news.recv_many(&mut subjects, SUBJECTS_IN_PAYLOAD).await > 0 {
        let lines: HashSet<_> = subjects.drain(..).map(|subject| format!("\n{subject}")).collect();
        let _ = notify(&pool, &format!("{log}{}", String::from_iter(lines))).await;
    }
}

async fn notify(pool: &Pool, payload: &str) -> Result<()> {
    on_connection!(pool, |connection| {
        query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(payload).execute(connection).await?;
    })
}

pub(super) async fn listen(pool: impl Fn() -> Pool, log: i64, tenant: Arc<dyn ReplicaHooks>) {
    while let Pool::Postgres(pool) = pool() {
        if let Err(error) = hear(&pool, &log.to_string(), &*tenant).await {
            tracing::debug!(error = format!("{error:#}"), "no news comes from the database");
            sleep(RETRY).await;
        }
    }
}

async fn hear(pool: &PgPool, own_log: &str, tenant: &dyn ReplicaHooks) -> Result<()> {
    let mut listener = PgListener::connect_with(pool).await?;
    timeout(QUIET, listener.listen(CHANNEL)).await??;
    while let Ok(notification) = timeout(QUIET, listener.recv()).await {
        let notification = notification?;
        let mut lines = notification.payload().lines();
        if lines.next() != Some(own_log) {
            tenant.hear(lines.filter_map(|line| line.parse().ok()).collect());
        }
    }
    Ok(())
}
