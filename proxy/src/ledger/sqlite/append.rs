//! Writes one group, and the changes to the gate's state that go with it, as one transaction.

use std::time::SystemTime;

use anyhow::Result;
use holdshort_policy::gate::{Change, Subject};
use holdshort_policy::time::Timestamp;
use sqlx::{SqliteConnection, query, query_scalar};

use crate::ledger::writer::Sealed;

pub(in crate::ledger) struct Appender {
    connection: SqliteConnection,
}

impl Appender {
    pub fn new(connection: SqliteConnection) -> Self {
        Self { connection }
    }

    /// Whether this very group was committed.
    pub async fn has(&mut self, group: &Sealed) -> Result<bool> {
        let sql = "SELECT count(*) FROM record_groups WHERE first_seq = ? AND checkpoint = ?";
        let found = query_scalar(sql).bind(i64::try_from(group.first_seq)?).bind(&group.checkpoint);
        Ok(found.fetch_one(&mut self.connection).await?)
    }

    pub async fn append(&mut self, group: &Sealed, changes: &[Change]) -> Result<()> {
        let result = self.transact(group, changes).await;
        if result.is_err() {
            // On a full disk SQLite may have rolled back by itself, which sqlx's own transactions
            // do not expect. Then this fails, and no harm is done.
            let _ = query("ROLLBACK").execute(&mut self.connection).await;
        }
        result
    }

    async fn transact(&mut self, group: &Sealed, changes: &[Change]) -> Result<()> {
        query("BEGIN IMMEDIATE").execute(&mut self.connection).await?;
        if !group.records.is_empty() {
            self.insert_records(group).await?;
        }
        for change in changes {
            self.apply(change).await?;
        }
        let attempts = changes.iter().filter(|change| matches!(change, Change::Attempt { .. }));
        if let count @ 1.. = attempts.count() {
            self.forget_attempts(count).await?;
        }
        query("COMMIT").execute(&mut self.connection).await?;
        Ok(())
    }

    async fn insert_records(&mut self, group: &Sealed) -> Result<()> {
        let sql = "INSERT INTO record_groups VALUES (?1, ?2, ?3);
                   INSERT INTO mentions SELECT value, ?1 FROM json_each(?4)";
        query(sql)
            .bind(i64::try_from(group.first_seq)?)
            .bind(&group.records)
            .bind(&group.checkpoint)
            .bind(serde_json::to_string(&group.terms)?)
            .execute(&mut self.connection)
            .await?;
        for (subtree, hash) in &group.nodes {
            query("INSERT INTO tree_nodes VALUES (?, ?, ?)")
                .bind(subtree.level)
                .bind(i64::try_from(subtree.position)?)
                .bind(hash.0.as_slice())
                .execute(&mut self.connection)
                .await?;
        }
        Ok(())
    }

    async fn apply(&mut self, change: &Change) -> Result<()> {
        let statement = match change {
            Change::Clearance(clearance) => {
                query("INSERT INTO clearances VALUES (?, ?, ?, ?, NULL) ON CONFLICT DO NOTHING")
                    .bind(Subject::of(&clearance.scope).to_string())
                    .bind(clearance.id.0.as_slice())
                    .bind(serde_json::to_string(clearance)?)
                    .bind(clearance.forgettable_at().map(|time| time.0))
            }
            Change::Spend { subject, clearance, spend } => {
                query("UPDATE clearances SET spend = ? WHERE subject = ? AND id = ?")
                    .bind(serde_json::to_string(spend)?)
                    .bind(subject.to_string())
                    .bind(clearance.0.as_slice())
            }
            Change::Attempt { key, host, attempt: Some(attempt) } => {
                query("INSERT OR REPLACE INTO attempts VALUES (?, ?, ?, ?, ?)")
                    .bind(&**key)
                    .bind(&**host)
                    .bind(serde_json::to_string(attempt)?)
                    .bind(attempt.expires.0)
                    .bind(attempt.in_flight)
            }
            Change::Attempt { key, host, attempt: None } => {
                query("DELETE FROM attempts WHERE key = ? AND host = ?").bind(&**key).bind(&**host)
            }
        };
        statement.execute(&mut self.connection).await?;
        Ok(())
    }

    /// Deletes expired attempts as fast as new ones can come, so no commit has many to delete.
    async fn forget_attempts(&mut self, most: usize) -> Result<()> {
        let sql = "DELETE FROM attempts WHERE (key, host) IN
                   (SELECT key, host FROM attempts WHERE expires <= ? AND NOT in_flight LIMIT ?)";
        let now = Timestamp::from(SystemTime::now());
        query(sql).bind(now.0).bind(i64::try_from(most)?).execute(&mut self.connection).await?;
        Ok(())
    }
}
