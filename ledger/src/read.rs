//! Reads one log's records, from either store. Any process may, while the writer runs.

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;
use sqlx::{query_as, query_scalar};

use super::LedgerKey;
use super::merkle::Subtree;
use crate::database::{Location, Pool, on_connection};

/// About how many records one read takes. Reads are short, so a slow reader never pins the WAL.
const PAGE: u64 = 2048;
const CONNECTIONS: u32 = 3;

#[derive(Debug)]
pub struct StoredGroup {
    pub first_seq: u64,
    /// JSON Lines.
    pub records: String,
    pub checkpoint: String,
}

impl StoredGroup {
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.first_seq..).zip(self.records.split_terminator('\n'))
    }

    /// The `seq` of the record after its last.
    pub fn end(&self) -> u64 {
        self.first_seq + self.lines().count() as u64
    }
}

impl From<(i64, String, String)> for StoredGroup {
    fn from((first_seq, records, checkpoint): (i64, String, String)) -> Self {
        Self { first_seq: first_seq.cast_unsigned(), records, checkpoint }
    }
}

/// A `seq` as the stores hold it.
pub fn stored(seq: u64) -> i64 {
    seq.try_into().unwrap_or(i64::MAX)
}

#[derive(Clone)]
pub struct Reader {
    pub pool: Pool,
    /// Which of the database's logs it reads. A file has only log 0.
    pub log: i64,
}

impl Reader {
    /// A reader with connections of its own.
    pub(super) fn new(location: &Location, log: i64) -> Self {
        Self { pool: location.pool(CONNECTIONS), log }
    }

    /// Reads log 0, which in PostgreSQL is none: choose one of its [`Self::logs`].
    pub fn open(location: &Location) -> Result<Self> {
        if let Location::File(path) = location {
            ensure!(
                path.exists(),
                "there is no ledger at {}; give the sidecar's state folder with --state, or its \
                 --database",
                path.display()
            );
        }
        Ok(Self::new(location, 0))
    }

    /// Each replica's log, with the key that the database has for it. A file has none.
    pub async fn logs(&self) -> Result<Vec<(LedgerKey, Self)>> {
        let Pool::Postgres(_) = &self.pool else { return Ok(Vec::new()) };
        let logs: Vec<(i64, String)> = on_connection!(&self.pool, |connection| {
            query_as("SELECT id, key FROM logs ORDER BY id").fetch_all(connection).await?
        })?;
        let of = |log| Self { pool: self.pool.clone(), log };
        logs.into_iter().map(|(log, key)| Ok((key.parse()?, of(log)))).collect()
    }

    pub async fn last_group(&self) -> Result<Option<StoredGroup>> {
        let sql = "SELECT first_seq, records, checkpoint FROM record_groups WHERE log = $1
                   ORDER BY first_seq DESC LIMIT 1";
        let row: Option<(_, _, _)> = on_connection!(&self.pool, |connection| {
            query_as(sql).bind(self.log).fetch_optional(connection).await?
        })?;
        Ok(row.map(StoredGroup::from))
    }

    /// How many records there are.
    pub async fn size(&self) -> Result<u64> {
        Ok(self.last_group().await?.map_or(0, |group| group.end()))
    }

    /// The next page of groups: those that start at `from` or later, and before `until`.
    pub async fn groups(&self, from: u64, until: u64) -> Result<Vec<StoredGroup>> {
        let sql = "SELECT first_seq, records, checkpoint FROM record_groups
                   WHERE log = $1 AND first_seq >= $2 AND first_seq < (
                       SELECT CASE WHEN first_seq + $4 < $3 THEN first_seq + $4 ELSE $3 END
                       FROM record_groups WHERE log = $1 AND first_seq >= $2
                       ORDER BY first_seq LIMIT 1)
                   ORDER BY first_seq";
        let rows: Vec<(_, _, _)> = on_connection!(&self.pool, |connection| {
            let page = query_as(sql).bind(self.log).bind(stored(from)).bind(stored(until));
            page.bind(stored(PAGE)).fetch_all(connection).await?
        })?;
        Ok(rows.into_iter().map(StoredGroup::from).collect())
    }

    /// Calls `each` with the number and text of every record from `from` up to `until`.
    pub async fn scan(
        &self,
        from: u64,
        until: u64,
        mut each: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let sql = "SELECT first_seq FROM record_groups WHERE log = $1 AND first_seq <= $2
                   ORDER BY first_seq DESC LIMIT 1";
        let first: Option<i64> = on_connection!(&self.pool, |connection| {
            query_scalar(sql).bind(self.log).bind(stored(from)).fetch_optional(connection).await?
        })?;
        let mut next = first.map_or(0, i64::cast_unsigned);
        loop {
            let groups = self.groups(next, until).await?;
            let Some(last) = groups.last() else { return Ok(()) };
            next = last.first_seq + 1;
            let lines = groups.iter().flat_map(StoredGroup::lines);
            for (seq, line) in lines.filter(|(seq, _)| (from..until).contains(seq)) {
                each(seq, line)?;
            }
        }
    }

    pub async fn subtree_root(&self, subtree: Subtree) -> Result<Digest> {
        let sql = "SELECT hash FROM tree_nodes WHERE log = $1 AND level = $2 AND position = $3";
        let hash: Option<Vec<u8>> = on_connection!(&self.pool, |connection| {
            let node = query_scalar(sql).bind(self.log).bind(i64::from(subtree.level));
            node.bind(stored(subtree.position)).fetch_optional(connection).await?
        })?;
        let hash = hash.and_then(|hash| hash.try_into().ok());
        hash.map(Digest).context("a node of the ledger's tree is missing")
    }
}
