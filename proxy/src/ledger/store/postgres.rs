//! What only a replica does: it claims its log, and locks and reads what its gate decides on.

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Lease, Lock, Subject};
use holdshort_policy::time::Timestamp;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions as _, PgConnection, query, query_as};

use crate::database::{self, patiently};
use crate::ledger::facts::Row;
use crate::ledger::{Found, LedgerKey};

const MIGRATIONS: &[&str] = &[include_str!("../migrations/postgres-1.sql")];

pub(in crate::ledger) struct Replica {
    pub log: i64,
    epoch: i64,
    options: PgConnectOptions,
    connection: Option<PgConnection>,
}

/// The advisory lock that stands for a subject. Replicas of all versions must agree on it.
pub(in crate::ledger) fn lock_id(subject: &Subject) -> i64 {
    let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of(subject.to_string());
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}

impl Replica {
    /// Takes over the log of `key`. An earlier process with that key can write no more.
    pub async fn join(options: &PgConnectOptions, key: &LedgerKey, is_new: bool) -> Result<Self> {
        let connection = patiently(async { Ok(options.connect().await?) }).await;
        let mut connection = connection.context("cannot reach the database (--database)")?;
        database::migrate(&mut connection, MIGRATIONS).await.context("cannot use the database")?;
        let sql = if is_new {
            "INSERT INTO logs (key, epoch, heartbeat) VALUES ($1, 0, now())
             ON CONFLICT (key) DO UPDATE SET epoch = logs.epoch + 1 RETURNING id, epoch"
        } else {
            "UPDATE logs SET epoch = epoch + 1 WHERE key = $1 RETURNING id, epoch"
        };
        let claimed = query_as(sql).bind(key.to_string()).fetch_optional(&mut connection).await?;
        let (log, epoch) = claimed.context(
            "this state folder's log is not in this database, so its denies may not be either; \
             give the right --database, or a new --state",
        )?;
        Ok(Self { log, epoch, options: options.clone(), connection: Some(connection) })
    }

    /// Any failure is followed by [`Self::disconnect`], so a transaction never spans two of these.
    pub async fn connection(&mut self) -> Result<&mut PgConnection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.options.connect().await?,
        };
        Ok(self.connection.insert(connection))
    }

    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    /// The lock on the log's row makes this wait for a transaction that an earlier connection left.
    pub async fn begin(&mut self) -> Result<()> {
        let sql = "UPDATE logs SET heartbeat = now() WHERE id = $1 AND epoch = $2";
        let beat = query(sql).bind(self.log).bind(self.epoch);
        let connection = self.connection().await?;
        query("BEGIN").execute(&mut *connection).await?;
        ensure!(
            beat.execute(connection).await?.rows_affected() == 1,
            "another sidecar with the same ledger.key has taken over this log; give each replica a \
             state folder of its own"
        );
        Ok(())
    }

    /// Takes the lease's locks until the commit, and then reads the facts on its subjects and `also`.
    pub async fn lease(
        &mut self,
        lease: &Lease,
        also: Vec<Subject>,
    ) -> Result<Vec<(Subject, Found)>> {
        let log = self.log;
        let connection = self.connection().await?;
        // In one order on every replica, so that none waits for another in a circle.
        let mut locks = BTreeMap::<i64, bool>::new();
        for (subject, lock) in &lease.locks {
            *locks.entry(lock_id(subject)).or_default() |= *lock == Lock::Exclusive;
        }
        if !locks.is_empty() {
            let sql = "SELECT CASE WHEN exclusive THEN pg_advisory_xact_lock(id)
                                   ELSE pg_advisory_xact_lock_shared(id) END
                       FROM unnest($1, $2) AS locks (id, exclusive)";
            let (ids, exclusive): (Vec<i64>, Vec<bool>) = locks.into_iter().unzip();
            query(sql).bind(ids).bind(exclusive).execute(&mut *connection).await?;
        }

        let subjects = lease.locks.keys().cloned().chain(also);
        let mut found: HashMap<_, _> =
            subjects.map(|subject| (subject.to_string(), (subject, Found::default()))).collect();
        let sql = "SELECT * FROM facts
                   WHERE subject = ANY($1) AND (forget_after IS NULL OR forget_after > $2)";
        let rows: Vec<Row> = query_as(sql)
            .bind(found.keys().map(String::as_str).collect::<Vec<_>>())
            .bind(Timestamp::from(SystemTime::now()).0)
            .fetch_all(connection)
            .await?;
        for row in rows {
            if let Some((_, found)) = found.get_mut(&row.0) {
                found.add(row, log)?;
            }
        }
        Ok(found.into_values().collect())
    }
}
