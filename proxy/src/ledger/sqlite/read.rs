//! Reads the ledger and the gate's state. Any process may, while the writer runs.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use futures_util::TryStreamExt as _;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Attempt, Facts, Subject};
use holdshort_policy::time::Timestamp;
use sqlx::{SqliteConnection, query_as, query_scalar};

use crate::database;
use crate::ledger::merkle::Subtree;

/// About how much one read takes. Reads are short, so that a slow reader never pins the WAL.
const PAGE_BYTES: usize = 1 << 20;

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

impl From<(u64, String, String)> for StoredGroup {
    fn from((first_seq, records, checkpoint): (u64, String, String)) -> Self {
        Self { first_seq, records, checkpoint }
    }
}

pub struct Reader {
    connection: SqliteConnection,
}

impl Reader {
    pub async fn open(path: &Path) -> Result<Self> {
        ensure!(
            path.exists(),
            "there is no ledger at {}; give the sidecar's state folder with --state",
            path.display()
        );
        Ok(Self { connection: database::open_for_reading(path).await? })
    }

    pub async fn last_group(&mut self) -> Result<Option<StoredGroup>> {
        let sql = "SELECT * FROM record_groups ORDER BY first_seq DESC LIMIT 1";
        let row: Option<(_, _, _)> = query_as(sql).fetch_optional(&mut self.connection).await?;
        Ok(row.map(StoredGroup::from))
    }

    /// How many records there are.
    pub async fn size(&mut self) -> Result<u64> {
        Ok(self.last_group().await?.map_or(0, |group| group.end()))
    }

    /// The next page of groups: those that start at `from` or later, and before `until`.
    pub async fn groups(&mut self, from: u64, until: u64) -> Result<Vec<StoredGroup>> {
        let sql = "SELECT * FROM record_groups WHERE first_seq >= ? AND first_seq < ?
                   ORDER BY first_seq";
        let mut rows = query_as::<_, (_, _, _)>(sql)
            .bind(i64::try_from(from)?)
            .bind(i64::try_from(until).unwrap_or(i64::MAX))
            .fetch(&mut self.connection);
        let (mut groups, mut bytes) = (Vec::new(), 0);
        while bytes < PAGE_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let group = StoredGroup::from(row);
            bytes += group.records.len();
            groups.push(group);
        }
        Ok(groups)
    }

    /// Calls `each` with the number and text of every record from `from` up to `until`.
    pub async fn scan(
        &mut self,
        from: u64,
        until: u64,
        mut each: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let sql = "SELECT coalesce(max(first_seq), 0) FROM record_groups WHERE first_seq <= ?";
        let mut next: u64 =
            query_scalar(sql).bind(i64::try_from(from)?).fetch_one(&mut self.connection).await?;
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

    pub async fn subtree_root(&mut self, subtree: Subtree) -> Result<Digest> {
        let hash: Option<Vec<u8>> =
            query_scalar("SELECT hash FROM tree_nodes WHERE level = ? AND position = ?")
                .bind(subtree.level)
                .bind(i64::try_from(subtree.position)?)
                .fetch_optional(&mut self.connection)
                .await?;
        let hash = hash.and_then(|hash| hash.try_into().ok());
        hash.map(Digest).context("a node of the ledger's tree is missing")
    }

    pub async fn facts(&mut self, subject: &Subject, now: Timestamp) -> Result<Facts> {
        let sql = "SELECT clearance, spend FROM clearances
                   WHERE subject = ? AND (forget_after IS NULL OR forget_after > ?)";
        let rows: Vec<(String, Option<String>)> = query_as(sql)
            .bind(subject.to_string())
            .bind(now.0)
            .fetch_all(&mut self.connection)
            .await?;
        let mut facts = Facts::default();
        for (clearance, spend) in rows {
            let spend = spend.as_deref().map(serde_json::from_str).transpose()?;
            facts.clearances.push((serde_json::from_str(&clearance)?, spend));
        }
        if let Subject::Key(key) = subject {
            let sql = "SELECT host, attempt FROM attempts WHERE key = ?";
            let rows: Vec<(String, String)> =
                query_as(sql).bind(&**key).fetch_all(&mut self.connection).await?;
            for (host, attempt) in rows {
                facts.attempts.push((host.into(), serde_json::from_str(&attempt)?));
            }
        }
        Ok(facts)
    }

    /// Whether any clearance names a request's digest.
    pub async fn requests_named(&mut self) -> Result<bool> {
        let sql = "SELECT EXISTS
                   (SELECT 1 FROM clearances WHERE subject > 'request:' AND subject < 'request;')";
        Ok(query_scalar(sql).fetch_one(&mut self.connection).await?)
    }

    /// The key, host and attempt of each keyed request that has been released and has no outcome.
    pub async fn attempts_in_flight(&mut self) -> Result<Vec<(Arc<str>, Arc<str>, Attempt)>> {
        let sql = "SELECT key, host, attempt FROM attempts WHERE in_flight";
        let rows: Vec<(String, String, String)> =
            query_as(sql).fetch_all(&mut self.connection).await?;
        rows.into_iter()
            .map(|(key, host, attempt)| {
                Ok((key.into(), host.into(), serde_json::from_str(&attempt)?))
            })
            .collect()
    }
}
