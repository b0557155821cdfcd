//! The PostgreSQL store. A replica claims its log, and locks and reads the state that it decides on.

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::gate::{Change, Lock, LockSet, Subject};
use holdshort_policy::time::Timestamp;
use sqlx::postgres::PgConnectOptions;
use sqlx::{
    AssertSqlSafe, ConnectOptions as _, Connection as _, FromRow as _, PgConnection, raw_sql,
};

use crate::checkpoint::{LedgerKey, stated_size};
use crate::database::{self, bigint, statement, with_timeout};
use crate::index_key::lock_id;
use crate::postgres::set_statements;
use crate::sealed::{SAVE_POLICY_TEXT, Sealed};
use crate::subjects::{Found, StateRow};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/postgres-1.sql"),
    include_str!("../migrations/postgres-2.sql"),
    include_str!("../migrations/postgres-3.sql"),
    include_str!("../migrations/postgres-4.sql"),
    include_str!("../migrations/postgres-5.sql"),
    include_str!("../migrations/postgres-6.sql"),
];

/// Takes the lock on migrations. Release 0.1.0 listed its own in sqlx's default table, which other
/// programs use too. That row is copied, and stays for replicas that have not been upgraded yet.
const BEFORE_MIGRATING: &str = "
    SELECT pg_advisory_xact_lock(hashtext('holdshort_migrations'), 1);
    DO $$ BEGIN
        IF to_regclass('holdshort_migrations') IS NULL AND to_regclass('pruned_leaves') IS NOT NULL THEN
            CREATE TABLE holdshort_migrations (LIKE _sqlx_migrations INCLUDING ALL);
            INSERT INTO holdshort_migrations SELECT * FROM _sqlx_migrations WHERE version = 1;
        END IF;
    END $$";

/// Each transaction applies its own settings, because a pooler keeps none for a session. Its
/// isolation level lets a read under a lock see all that was committed before the read began.
fn begin_statement() -> AssertSqlSafe<String> {
    AssertSqlSafe(format!("BEGIN ISOLATION LEVEL READ COMMITTED; {}", set_statements("LOCAL")))
}

async fn migrate(connection: &mut PgConnection) -> Result<()> {
    let mut transaction = connection.begin_with(begin_statement()).await?;
    raw_sql(BEFORE_MIGRATING).execute(&mut *transaction).await?;
    match database::migrate(&mut *transaction, "holdshort_migrations", MIGRATIONS).await {
        Err(error) if error.to_string().contains("already exists") => bail!(
            "{error}, and belongs to another program; give Holdshort a schema of its own, and put \
             it first in the search_path of Holdshort's user"
        ),
        result => result?,
    }
    Ok(transaction.commit().await?)
}

pub struct Replica {
    pub log: i64,
    writer: i64,
    options: PgConnectOptions,
    connection: Option<PgConnection>,
}

impl Replica {
    /// Takes over the log of `key`. An earlier process with that key can no longer write.
    pub async fn join(options: &PgConnectOptions, key: &LedgerKey, is_new: bool) -> Result<Self> {
        let mut connection =
            options.connect().await.map_err(database::cause).context("--database")?;
        let encoding = statement!(query_scalar, "SHOW server_encoding").fetch_one(&mut connection);
        let encoding: String = with_timeout(encoding).await?;
        // Another encoding would reject some record, and no later record could be written.
        ensure!(
            ["UTF8", "SQL_ASCII"].contains(&encoding.as_str()),
            "the database's encoding is {encoding}; create it with ENCODING 'UTF8'"
        );
        migrate(&mut connection)
            .await
            .map_err(database::cause)
            .context("cannot use the database")?;
        let emptied = "SELECT EXISTS (SELECT FROM logs WHERE size > 0
                       AND NOT EXISTS (SELECT FROM record_groups WHERE log = id))";
        ensure!(
            !with_timeout::<bool, _>(statement!(query_scalar, emptied).fetch_one(&mut connection))
                .await?,
            "the database has lost all the records of a log, and perhaps denies with them; restore \
             it from a backup, or start anew with an empty database and a new --state"
        );
        let sql = if is_new {
            "INSERT INTO logs (key, writer, size, heartbeat) VALUES ($1, $2, 0, now())
             ON CONFLICT (key) DO UPDATE SET writer = $2 RETURNING id"
        } else {
            "UPDATE logs SET writer = $2 WHERE key = $1 RETURNING id"
        };
        let writer = rand::random();
        let claim = statement!(query_scalar, sql, key.to_string(), writer);
        let log = with_timeout(claim.fetch_optional(&mut connection)).await;
        let log = log.context("cannot use the database")?.context(
            "this state folder's log is not in this database, so its denies may not be either; \
             give the right --database, restore it from a backup, or start anew with a new --state",
        )?;
        Ok(Self { log, writer, options: options.clone(), connection: Some(connection) })
    }

    /// Every failure is followed by [`Self::disconnect`], so no transaction spans two connections.
    pub async fn connection(&mut self) -> Result<&mut PgConnection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => with_timeout(self.options.connect()).await?,
        };
        Ok(self.connection.insert(connection))
    }

    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    /// The lock on the log's row makes this wait for a transaction that an earlier connection left.
    pub async fn begin(&mut self, size: u64) -> Result<()> {
        // One round trip does both. Such a query takes no parameters, but these are only numbers.
        let Self { log, writer, .. } = *self;
        let sql = format!(
            "{} UPDATE logs SET heartbeat = now() WHERE id = {log} AND writer = {writer} RETURNING size,
             (SELECT checkpoint FROM record_groups WHERE log = {log} ORDER BY first_seq DESC LIMIT 1)",
            begin_statement().0
        );
        let mut rows = raw_sql(AssertSqlSafe(sql)).fetch_all(self.connection().await?).await?;
        let (counted, note) = <(i64, Option<String>)>::from_row(&rows.pop().context(
            "another sidecar with the same ledger.key has taken over this log; give each replica a \
             state folder of its own",
        )?)?;
        let size = size.max(counted.cast_unsigned());
        let stored_size = note.as_deref().and_then(stated_size).unwrap_or_default();
        ensure!(
            stored_size >= size,
            "the database has lost records that it had committed, and perhaps denies with them: \
             this log had {size} and has {stored_size}; restore it, or give this replica a new --state"
        );
        Ok(())
    }

    pub async fn append(&mut self, group: &Sealed) -> Result<()> {
        let sql = "WITH records AS (INSERT INTO record_groups VALUES ($1, $2, $3, $4)),
                        terms AS (INSERT INTO mentions SELECT unnest($5), $1, $2),
                        size AS (UPDATE logs SET size = $9 WHERE id = $1)
                   INSERT INTO tree_nodes SELECT $1, * FROM unnest($6, $7, $8)";
        let Sealed { first_seq, records, checkpoint, nodes, terms, tree, policy_texts } = group;
        for (digest, text) in policy_texts {
            let save = statement!(query, SAVE_POLICY_TEXT, digest.0.as_slice(), text.as_bytes());
            with_timeout(save.execute(self.connection().await?)).await?;
        }
        let nodes =
            nodes.iter().map(|(it, hash)| (i64::from(it.level), bigint(it.position), hash.0));
        let (levels, positions, hashes): (Vec<_>, Vec<_>, Vec<_>) = nodes.collect();
        let insert = statement!(query, sql, self.log, bigint(*first_seq), records, checkpoint);
        let insert = insert.bind(terms).bind(levels).bind(positions).bind(hashes);
        with_timeout(insert.bind(bigint(tree.size())).execute(self.connection().await?)).await?;
        Ok(())
    }

    /// Takes the locks until the commit, and then reads the rows of `subjects`.
    async fn lock(
        &mut self,
        wanted: Vec<(i64, Lock)>,
        subjects: &[&String],
    ) -> Result<Vec<StateRow>> {
        // Every replica locks in the same order, which rules out a deadlock.
        let mut locks = BTreeMap::<i64, bool>::new();
        for (id, lock) in wanted {
            *locks.entry(id).or_default() |= lock == Lock::Exclusive;
        }
        if locks.is_empty() && subjects.is_empty() {
            return Ok(Vec::new());
        }
        let (ids, exclusive): (Vec<i64>, Vec<bool>) = locks.into_iter().unzip();
        let (sql, now) =
            ("SELECT * FROM lock_and_read($1, $2, $3, $4)", Timestamp::from(SystemTime::now()));
        let rows = statement!(query_as, sql, ids, exclusive, subjects, now.0);
        with_timeout(rows.fetch_all(self.connection().await?)).await
    }

    /// Retakes the locks of `changes` after a failed commit. Without them, a late write could
    /// displace the key or the allow that another replica is taking.
    pub async fn lock_again(&mut self, changes: &[&Change]) -> Result<()> {
        let taken = changes.iter().filter(|change| match change {
            Change::Spend { .. } => true,
            Change::Attempt { attempt, .. } => attempt.as_ref().is_some_and(|it| it.in_flight),
            _ => false,
        });
        let locks = Vec::from_iter(taken.map(|it| (lock_id(&it.subject()), Lock::Exclusive)));
        self.lock(locks, &[]).await.map(drop)
    }

    /// Takes the locks until the commit, and then reads the state of their subjects and of `also`.
    pub async fn lock_and_read(
        &mut self,
        set: &LockSet,
        also: Vec<Subject>,
    ) -> Result<Vec<(Subject, Found)>> {
        let locks = Vec::from_iter(set.locks.iter().map(|(it, lock)| (lock_id(it), *lock)));
        let subjects = set.locks.keys().cloned().chain(also);
        let mut found: HashMap<_, _> =
            subjects.map(|subject| (subject.to_string(), (subject, Found::default()))).collect();
        let rows = self.lock(locks, &Vec::from_iter(found.keys())).await?;
        for row in rows {
            if let Some((_, found)) = found.get_mut(&row.subject) {
                found.add(row, self.log)?;
            }
        }
        let labelled = found.iter().filter(|(_, (it, _))| matches!(it, Subject::Labels(_)));
        let labelled = Vec::from_iter(labelled.map(|(name, _)| name));
        if !labelled.is_empty() {
            let sql = "SELECT subject, entry FROM labels
                       WHERE subject = ANY($1) AND (expires IS NULL OR expires > $2)";
            let now = Timestamp::from(SystemTime::now());
            let rows =
                statement!(query_as, sql, labelled, now.0).fetch_all(self.connection().await?);
            let rows: Vec<(String, String)> = with_timeout(rows).await?;
            for (subject, entry) in rows {
                if let Some((_, found)) = found.get_mut(&subject) {
                    found.add_label(&entry)?;
                }
            }
        }
        Ok(found.into_values().collect())
    }
}
