//! Reads one log's records, index and tree from either store. It is safe while the writer runs.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;

use crate::checkpoint::LedgerKey;
use crate::compression::decompress;
use crate::database::{FromRow, Location, Pool, bigint, first_column, rows};
use crate::index_key::IndexKey;
use crate::merkle::Subtree;

/// Roughly how many records one query reads. Short queries let SQLite truncate its WAL.
pub const PAGE: u64 = 2048;
const CONNECTIONS: u32 = 3;

#[derive(FromRow)]
struct GroupRow {
    first_seq: i64,
    records: String,
    checkpoint: String,
    /// PostgreSQL has no such column, and nor has a file that no later release has written to.
    #[sqlx(default)]
    compressed: Option<Vec<u8>>,
}

impl GroupRow {
    fn read(self) -> Result<StoredGroup> {
        let Self { first_seq, records, checkpoint, compressed } = self;
        let Some(compressed) = compressed else {
            return Ok(StoredGroup { first_seq, records, checkpoint });
        };
        let damaged = || format!("the group that starts at record {first_seq} is damaged");
        // No check would cover that text, and someone who reads the table could believe it.
        ensure!(records.is_empty(), "{}: it has both text and compressed records", damaged());
        let records = decompress(&compressed).with_context(damaged)?;
        Ok(StoredGroup { first_seq, records, checkpoint })
    }
}

/// The records of one commit, as JSON Lines, and the checkpoint that was signed after them.
pub struct StoredGroup {
    first_seq: i64,
    pub records: String,
    pub checkpoint: String,
}

impl StoredGroup {
    pub fn start(&self) -> u64 {
        self.first_seq.cast_unsigned()
    }

    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.start()..).zip(self.records.split_terminator('\n'))
    }

    /// The `seq` that follows the group's last record.
    pub fn end(&self) -> u64 {
        self.start() + self.lines().count() as u64
    }
}

/// An archived record that stays in the store, because later records may depend on it.
#[derive(FromRow)]
pub struct KeptRecord {
    pub seq: i64,
    pub term: i64,
    pub record: String,
    pub needed_until: Option<i64>,
}

#[derive(Clone)]
pub struct Reader {
    pub(crate) pool: Pool,
    /// A SQLite file has only log 0. PostgreSQL has a log for each replica, numbered from 1.
    pub log: i64,
}

impl Reader {
    pub(crate) fn new(location: &Location, log: i64) -> Self {
        Self { pool: location.pool(CONNECTIONS), log }
    }

    /// Opens a store at log 0. With PostgreSQL, go on to choose one of its [`Self::logs`].
    pub fn open(location: &Location) -> Result<Self> {
        if let Location::File(path) = location {
            let help = "give the sidecar's state folder with --state, or its --database";
            ensure!(path.exists(), "there is no ledger at {}; {help}", path.display());
            // SQLite would delete the write-ahead log of an empty file, which may be all that is left.
            ensure!(path.metadata()?.len() > 0, "{} is empty", path.display());
            crate::database::check_length(path)?;
        }
        Ok(Self::new(location, 0))
    }

    /// Lists each replica's log with its public key. A SQLite file has no such list.
    pub async fn logs(&self) -> Result<Vec<(LedgerKey, Self)>> {
        let Pool::Postgres(_) = &self.pool else { return Ok(Vec::new()) };
        let logs: Vec<(i64, String)> = rows!(self, "SELECT id, key FROM logs ORDER BY id");
        let reader = |log| Self { log, ..self.clone() };
        logs.into_iter().map(|(log, key)| Ok((key.parse()?, reader(log)))).collect()
    }

    pub async fn all_logs(&self) -> Result<Vec<Self>> {
        Ok(match self.pool {
            Pool::Sqlite(_) => vec![self.clone()],
            Pool::Postgres(_) => self.logs().await?.into_iter().map(|(_, log)| log).collect(),
        })
    }

    pub async fn last_group(&self) -> Result<Option<StoredGroup>> {
        let sql = "SELECT * FROM record_groups WHERE log = $1 ORDER BY first_seq DESC LIMIT 1";
        rows!(self, sql, self.log).pop().map(GroupRow::read).transpose()
    }

    /// Returns the `first_seq` of the group that holds record `seq`, or 0 if it is archived.
    pub async fn group_start(&self, seq: u64) -> Result<u64> {
        let sql = "SELECT first_seq FROM record_groups WHERE log = $1 AND first_seq <= $2
                   ORDER BY first_seq DESC LIMIT 1";
        Ok(first_column!(self, sql, self.log, bigint(seq)).pop().map_or(0, i64::cast_unsigned))
    }

    /// Counts the log's records, including those that have been archived.
    pub async fn size(&self) -> Result<u64> {
        Ok(self.last_group().await?.map_or(0, |group| group.end()))
    }

    /// Returns the first [`PAGE`] of the groups that start within `range`.
    pub async fn groups(&self, range: Range<u64>) -> Result<Vec<StoredGroup>> {
        let sql = "SELECT * FROM record_groups WHERE log = $1 AND first_seq >= $2 AND first_seq < (
                       SELECT CASE WHEN first_seq + $4 < $3 THEN first_seq + $4 ELSE $3 END
                       FROM record_groups WHERE log = $1 AND first_seq >= $2
                       ORDER BY first_seq LIMIT 1)
                   ORDER BY first_seq";
        let rows = rows!(self, sql, self.log, bigint(range.start), bigint(range.end), bigint(PAGE));
        rows.into_iter().map(GroupRow::read).collect()
    }

    /// Calls `each` with the number and text of every record from `from` up to `until`.
    pub async fn scan(
        &self,
        from: u64,
        until: u64,
        mut each: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let mut next = self.group_start(from).await?;
        loop {
            let groups = self.groups(next..until).await?;
            let Some(last) = groups.last() else { return Ok(()) };
            next = last.start() + 1;
            let lines = groups.iter().flat_map(StoredGroup::lines);
            for (seq, line) in lines.filter(|(seq, _)| (from..until).contains(seq)) {
                each(seq, line)?;
            }
        }
    }

    /// Returns the `first_seq` of each group in `range` that the index lists under `key`.
    pub async fn indexed_groups(&self, key: IndexKey<'_>, range: Range<u64>) -> Result<Vec<i64>> {
        let sql = "SELECT first_seq FROM mentions WHERE term = $1 AND log = $2
                   AND first_seq >= $3 AND first_seq < $4 ORDER BY first_seq";
        Ok(first_column!(self, sql, key.term(), self.log, bigint(range.start), bigint(range.end)))
    }

    pub async fn subtree_root(&self, Subtree { level, position }: Subtree) -> Result<Digest> {
        let sql = "SELECT hash FROM tree_nodes WHERE log = $1 AND level = $2 AND position = $3";
        let hashes = first_column!(self, sql, self.log, i64::from(level), bigint(position));
        digests(hashes).pop().context("a node of the ledger's tree is missing")
    }

    /// Returns how many records have been archived, and the checkpoint that covers them.
    pub async fn archived(&self) -> Result<(u64, String)> {
        let row = rows!(self, "SELECT size, checkpoint FROM pruned WHERE log = $1", self.log).pop();
        Ok(row.map(|(size, note)| (i64::cast_unsigned(size), note)).unwrap_or_default())
    }

    /// Returns the leaf hashes of a block's archived records.
    pub async fn archived_leaves(&self, block: u64) -> Result<Vec<Digest>> {
        let sql = "SELECT hashes FROM pruned_leaves WHERE log = $1 AND block = $2";
        Ok(digests(first_column!(self, sql, self.log, bigint(block))))
    }

    /// Returns the first page of the kept records within `range`.
    pub async fn kept(&self, range: Range<u64>) -> Result<Vec<KeptRecord>> {
        let sql = "SELECT * FROM kept_records WHERE log = $1 AND seq >= $2 AND seq < $3
                   ORDER BY seq LIMIT 256";
        Ok(rows!(self, sql, self.log, bigint(range.start), bigint(range.end)))
    }

    pub async fn kept_under(&self, key: IndexKey<'_>) -> Result<Vec<String>> {
        let sql = "SELECT record FROM kept_records WHERE log = $1 AND term = $2 ORDER BY seq";
        Ok(first_column!(self, sql, self.log, key.term()))
    }
}

fn digests(blobs: Vec<Vec<u8>>) -> Vec<Digest> {
    blobs.concat().as_chunks().0.iter().copied().map(Digest).collect()
}
