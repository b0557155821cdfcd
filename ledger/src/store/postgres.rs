//! What only a replica does: it claims its log, and locks and reads what its gate decides on.

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Change, Lock, LockSet, Subject};
use holdshort_policy::time::Timestamp;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions as _, PgConnection, query, query_as, query_scalar};

use crate::database::{self, patiently};
use crate::read::stored;
use crate::subjects::Row;
use crate::{Found, LedgerKey};

const MIGRATIONS: &[&str] = &[include_str!("../migrations/postgres-1.sql")];

pub(crate) struct Replica {
    pub log: i64,
    writer: i64,
    options: PgConnectOptions,
    connection: Option<PgConnection>,
}

/// The advisory lock that stands for a subject. Replicas of all versions must agree on it.
pub(crate) fn lock_id(subject: &Subject) -> i64 {
    let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of(subject.to_string());
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}

impl Replica {
    /// Takes over the log of `key`. An earlier process with that key can write no more.
    pub async fn join(options: &PgConnectOptions, key: &LedgerKey, is_new: bool) -> Result<Self> {
        let connection = patiently(async { Ok(options.connect().await?) }).await;
        let mut connection = connection.context("cannot reach the database (--database)")?;
        let encoding: String =
            query_scalar("SHOW server_encoding").fetch_one(&mut connection).await?;
        // It would refuse a record that has a character it lacks, and nothing could follow that.
        ensure!(
            ["UTF8", "SQL_ASCII"].contains(&encoding.as_str()),
            "the database's encoding is {encoding}; create it with ENCODING 'UTF8'"
        );
        database::migrate(&mut connection, MIGRATIONS).await.context("cannot use the database")?;
        let sql = if is_new {
            "INSERT INTO logs (key, writer, size, heartbeat) VALUES ($1, $2, 0, now())
             ON CONFLICT (key) DO UPDATE SET writer = $2 RETURNING id"
        } else {
            "UPDATE logs SET writer = $2 WHERE key = $1 RETURNING id"
        };
        let writer = rand::random();
        let claim = query_scalar(sql).bind(key.to_string()).bind(writer);
        let log = patiently(async { Ok(claim.fetch_optional(&mut connection).await?) }).await;
        let log = log.context("cannot use the database")?.context(
            "this state folder's log is not in this database, so its denies may not be either; \
             give the right --database, or a new --state",
        )?;
        Ok(Self { log, writer, options: options.clone(), connection: Some(connection) })
    }

    /// Any failure is followed by [`Self::disconnect`], so a transaction never spans two of these.
    pub async fn connection(&mut self) -> Result<&mut PgConnection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => patiently(async { Ok(self.options.connect().await?) }).await?,
        };
        Ok(self.connection.insert(connection))
    }

    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    /// The lock on the log's row makes this wait for a transaction that an earlier connection left.
    pub async fn begin(&mut self, size: u64) -> Result<()> {
        let sql = "UPDATE logs SET heartbeat = now() WHERE id = $1 AND writer = $2 RETURNING size";
        let beat = query_scalar(sql).bind(self.log).bind(self.writer);
        let connection = self.connection().await?;
        query("BEGIN").execute(&mut *connection).await?;
        let stored_size: i64 = beat.fetch_optional(connection).await?.context(
            "another sidecar with the same ledger.key has taken over this log; give each replica a \
             state folder of its own",
        )?;
        ensure!(
            stored_size >= stored(size),
            "the database has lost records that it had committed, and perhaps denies with them: \
             this log had {size} and has {stored_size}; restore it, or give this replica a new --state"
        );
        Ok(())
    }

    async fn lock(&mut self, wanted: Vec<(i64, Lock)>) -> Result<()> {
        // In one order on every replica, so that none waits for another in a circle.
        let mut locks = BTreeMap::<i64, bool>::new();
        for (id, lock) in wanted {
            *locks.entry(id).or_default() |= lock == Lock::Exclusive;
        }
        if locks.is_empty() {
            return Ok(());
        }
        let sql = "SELECT CASE WHEN exclusive THEN pg_advisory_xact_lock(id)
                               ELSE pg_advisory_xact_lock_shared(id) END
                   FROM unnest($1, $2) AS locks (id, exclusive)";
        let (ids, exclusive): (Vec<i64>, Vec<bool>) = locks.into_iter().unzip();
        let locked = query(sql).bind(ids).bind(exclusive).execute(self.connection().await?);
        patiently(async { Ok(locked.await.map(drop)?) }).await
    }

    /// Locks what `changes` took under a lease whose commit failed. Written in the midst of another
    /// replica's lease, they would take the place of what that one takes.
    pub async fn lock_again(&mut self, changes: &[&Change]) -> Result<()> {
        let taken = changes.iter().filter(|change| match change {
            Change::Spend { .. } => true,
            Change::Attempt { attempt, .. } => attempt.as_ref().is_some_and(|it| it.in_flight),
            _ => false,
        });
        self.lock(Vec::from_iter(taken.map(|it| (lock_id(&it.subject()), Lock::Exclusive)))).await
    }

    /// Takes the lease's locks until the commit, and then reads the facts on its subjects and `also`.
    pub async fn lease(
        &mut self,
        lease: &LockSet,
        also: Vec<Subject>,
    ) -> Result<Vec<(Subject, Found)>> {
        self.lock(Vec::from_iter(lease.locks.iter().map(|(it, lock)| (lock_id(it), *lock))))
            .await?;
        let subjects = lease.locks.keys().cloned().chain(also);
        let mut found: HashMap<_, _> =
            subjects.map(|subject| (subject.to_string(), (subject, Found::default()))).collect();
        let sql = "SELECT * FROM facts
                   WHERE subject = ANY($1) AND (forget_after IS NULL OR forget_after > $2)";
        let rows = query_as(sql)
            .bind(found.keys().map(String::as_str).collect::<Vec<_>>())
            .bind(Timestamp::from(SystemTime::now()).0)
            .fetch_all(self.connection().await?);
        let rows: Vec<Row> = patiently(async { Ok(rows.await?) }).await?;
        for row in rows {
            if let Some((_, found)) = found.get_mut(&row.0) {
                found.add(row, self.log)?;
            }
        }
        Ok(found.into_values().collect())
    }
}
