//! Stores changes to the gate's state.
//!
//! After a failed commit, a replica writes its changes late, when its locks are gone. No statement
//! here may therefore overwrite what another replica could have written in the meantime.

use anyhow::Result;
use holdshort_policy::gate::Change;
use holdshort_policy::time::Timestamp;
use serde_json::to_string as json;

use super::transaction::{Store, on_either};
use crate::database::statement;
use crate::labels;

macro_rules! execute {
    ($store:expr, $($statement:tt)*) => {
        on_either!($store, |connection| {
            statement!(query, $($statement)*).execute(connection).await?;
        })
    };
}

impl Store {
    pub async fn apply(&mut self, changes: &[&Change]) -> Result<()> {
        for change in changes {
            self.apply_one(change).await?;
        }
        Ok(())
    }

    async fn apply_one(&mut self, change: &Change) -> Result<()> {
        let (subject, log) = (change.subject().to_string(), self.log());
        let is_shared = matches!(self, Self::Postgres(_));
        match change {
            Change::Clearance(clearance, token) => execute!(
                self,
                "INSERT INTO clearances VALUES ($1, $2, $3, $4, NULL, $5, $6)
                 ON CONFLICT DO NOTHING",
                subject,
                clearance.id.0.as_slice(),
                json(clearance)?,
                clearance.forgettable_at().map(|time| time.0),
                log,
                is_shared.then_some(&**token),
            ),
            Change::Spend { clearance, spend, .. } => execute!(
                self,
                "UPDATE clearances SET spend = $3 WHERE subject = $1 AND id = $2 AND NOT EXISTS
                 (SELECT 1 FROM clearances WHERE subject = $1 AND id = $2 AND spend IS NOT NULL)",
                subject,
                clearance.0.as_slice(),
                json(spend)?,
            ),
            Change::Attempt { host, attempt: Some(attempt), replaces, .. } => execute!(
                self,
                "INSERT INTO attempts VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (subject, host) DO UPDATE
                 SET receipt = $3, attempt = $4, expires = $5, in_flight = $6
                 WHERE attempts.receipt = $7",
                subject,
                &**host,
                &*attempt.receipt,
                json(attempt)?,
                attempt.expires.0,
                attempt.in_flight.then_some(log),
                replaces.as_deref(),
            ),
            Change::Attempt { host, attempt: None, replaces, .. } => execute!(
                self,
                "DELETE FROM attempts WHERE subject = $1 AND host = $2 AND receipt = $3",
                subject,
                &**host,
                replaces.as_deref(),
            ),
            Change::Charge { returns, amount, .. } => execute!(
                self,
                "INSERT INTO charges VALUES ($1, $2, $3, $4)
                 ON CONFLICT (subject, expires, log) DO UPDATE SET amount = charges.amount + $4",
                subject,
                returns.0,
                log,
                *amount,
            ),
            Change::Label { new, .. } => execute!(
                self,
                "INSERT INTO labels VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
                subject,
                &*new.entry.source.label,
                new.entry.id.0.as_slice(),
                log,
                new.entry.expires().map(|time| time.0),
                json(&new.entry)?,
                labels::to_bytes(&new.hashes),
            ),
            Change::Halt { agent, halt: Some(halt) } => execute!(
                self,
                "INSERT INTO halts VALUES ($1, $2) ON CONFLICT (agent) DO UPDATE SET halt = $2",
                json(agent)?,
                json(halt)?,
            ),
            Change::Halt { agent, halt: None } => {
                execute!(self, "DELETE FROM halts WHERE agent = $1", json(agent)?);
            }
        }
        Ok(())
    }

    /// Deletes expired rows at the rate that new ones come, so that no commit has many to delete.
    /// It must follow every step that can wait for another replica, or the two could deadlock.
    pub async fn forget_expired(&mut self, changes: &[&Change], now: Timestamp) -> Result<()> {
        let attempts = changes.iter().filter(|it| matches!(it, Change::Attempt { .. })).count();
        let charges = changes.iter().filter(|it| matches!(it, Change::Charge { .. })).count();
        let (old_attempts, old_charges) = match self {
            Self::Sqlite(_) => (
                "DELETE FROM attempts WHERE (subject, host) IN (SELECT subject, host FROM attempts
                 WHERE expires <= $1 AND in_flight IS NULL LIMIT $2)",
                "DELETE FROM charges WHERE (subject, expires) IN
                 (SELECT subject, expires FROM charges WHERE expires <= $1 LIMIT $2)",
            ),
            // The database's clock must agree too, and replicas that are behind get a minute's grace.
            Self::Postgres(_) => (
                "DELETE FROM attempts WHERE ctid = ANY(ARRAY(SELECT ctid FROM attempts
                 WHERE expires <= least($1, extract(epoch FROM now())::bigint * 1000) - 60000
                 AND in_flight IS NULL LIMIT $2 FOR UPDATE SKIP LOCKED))",
                "DELETE FROM charges WHERE ctid = ANY(ARRAY(SELECT ctid FROM charges
                 WHERE expires <= least($1, extract(epoch FROM now())::bigint * 1000) - 60000
                 LIMIT $2 FOR UPDATE SKIP LOCKED))",
            ),
        };
        let labels = changes.iter().filter(|it| matches!(it, Change::Label { .. })).count();
        let old_labels = match self {
            Self::Sqlite(_) => {
                "DELETE FROM labels WHERE rowid IN
                 (SELECT rowid FROM labels WHERE expires <= $1 LIMIT $2)"
            }
            Self::Postgres(_) => {
                "DELETE FROM labels WHERE ctid = ANY(ARRAY(SELECT ctid FROM labels
                 WHERE expires <= least($1, extract(epoch FROM now())::bigint * 1000) - 60000
                 LIMIT $2 FOR UPDATE SKIP LOCKED))"
            }
        };
        for (sql, most) in [(old_attempts, attempts), (old_charges, charges), (old_labels, labels)]
        {
            if most > 0 {
                execute!(self, sql, now.0, most as i64);
            }
        }
        Ok(())
    }
}
