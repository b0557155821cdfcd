//! Replicas tell one another which subjects they have changed, with LISTEN and NOTIFY.
//!
//! A notification is only a hint. If one is lost, the writer's next poll finds the change.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdshort_policy::gate::{Change, Subject};
use sqlx::AssertSqlSafe;
use sqlx::postgres::PgListener;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::database::{Location, Pool, on_connection, statement, with_timeout};
use crate::hooks::GateHooks;
use crate::postgres::IS_DIRECT;

const CHANNEL: &str = "holdshort";
/// A payload may have 8,000 bytes, and a subject has at most 259.
const SUBJECTS_IN_PAYLOAD: usize = 30;
/// A connection that has been silent for this long may be broken, so it is replaced.
const QUIET: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(500);

/// Returns the subject of a change that a request on another replica could be waiting for.
pub(super) fn subject_of(change: &Change) -> Option<Subject> {
    match change {
        Change::Spend { .. } | Change::Charge { .. } => None,
        Change::Attempt { attempt: Some(attempt), .. } if attempt.in_flight => None,
        _ => Some(change.subject()),
    }
}

/// Sends notifications outside the writer's commits, as PostgreSQL serialises commits that notify.
pub(super) async fn publish(pool: Pool, log: i64, mut changed: mpsc::Receiver<Subject>) {
    let mut subjects = Vec::new();
    while changed.recv_many(&mut subjects, SUBJECTS_IN_PAYLOAD).await > 0 {
        let lines: HashSet<_> = subjects.drain(..).map(|subject| format!("\n{subject}")).collect();
        let _ = notify(&pool, &format!("{log}{}", String::from_iter(lines))).await;
    }
}

async fn notify(pool: &Pool, payload: &str) -> Result<()> {
    on_connection!(pool, |connection| {
        statement!(query, "SELECT pg_notify($1, $2)", CHANNEL, payload).execute(connection).await?;
    })
}

pub(super) async fn listen(location: Location, log: i64, hooks: Arc<dyn GateHooks>) {
    while let Pool::Postgres(pool) = location.pool(1) {
        if let Err(error) = receive(&pool, &log.to_string(), &*hooks).await {
            tracing::debug!(error = format!("{error:#}"), "cannot listen to the database");
            sleep(RETRY).await;
        }
    }
}

async fn receive(pool: &sqlx::PgPool, own_log: &str, hooks: &dyn GateHooks) -> Result<()> {
    let is_direct = sqlx::query_scalar(AssertSqlSafe(format!("SELECT {IS_DIRECT}")));
    if !with_timeout::<bool, _>(is_direct.fetch_one(pool)).await? {
        // A pooler would deliver the notifications to whichever client has the session next.
        tracing::debug!("the database is behind a pooler, so other replicas' changes are polled");
        sleep(QUIET).await;
        return Ok(());
    }
    let mut listener = PgListener::connect_with(pool).await?;
    timeout(QUIET, listener.listen(CHANNEL)).await??;
    while let Ok(notification) = timeout(QUIET, listener.recv()).await {
        let notification = notification?;
        let mut lines = notification.payload().lines();
        if lines.next() != Some(own_log) {
            hooks.changed(lines.filter_map(|line| line.parse().ok()).collect());
        }
    }
    Ok(())
}
