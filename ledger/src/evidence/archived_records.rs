//! Makes archive files searchable, by loading them into a temporary store.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use sqlx::AssertSqlSafe;

use super::Entry;
use super::audit::{self, RecordSource, Trust};
use super::export::ExportLine;
use crate::database::{self, bigint, on_connection, rows};
use crate::store::sqlite::SCHEMA;
use crate::{LedgerKey, Reader};

const GROUP_SIZE: usize = 256;

/// The archived records of one log.
pub struct ArchivedRecords {
    pub reader: Reader,
    /// How many of the log's records it has.
    pub count: u64,
}

/// Verifies `files`, and loads their records for each of `logs` that they belong to. Records that
/// the log itself still has are left out.
pub async fn load(files: &[PathBuf], logs: &[(LedgerKey, Reader)]) -> Result<Vec<ArchivedRecords>> {
    let mut trust = Trust::new(logs.iter().map(|(key, _)| key.clone()).collect());
    (trust.partial, trust.ignore_handoffs) = (true, true);
    let mut by_log = BTreeMap::<usize, BTreeSet<_>>::new();
    for file in files {
        let report = audit::run(vec![RecordSource::file(file)?], &trust).await;
        for log in report.context("the archive does not verify")?.logs {
            by_log.entry(log.end.key).or_default().insert((log.start, file));
        }
    }
    let mut loaded = Vec::new();
    for (index, (_, log)) in logs.iter().enumerate() {
        let Some(files) = by_log.remove(&index) else { continue };
        let mut store = ArchivedRecords::new(log.log).await?;
        let (mut wanted, mut group) = (0..log.archived().await?.0, Vec::new());
        for (_, file) in files {
            let mut source = RecordSource::file(file)?;
            while let Some(line) = source.next().await? {
                let ExportLine::Record(text) = line else { continue };
                let entry = Entry::parse(&text)?;
                if wanted.contains(&entry.seq) {
                    wanted.start = entry.seq + 1;
                    group.push(entry);
                }
                if group.len() == GROUP_SIZE {
                    store.add(std::mem::take(&mut group)).await?;
                }
            }
            store.add(std::mem::take(&mut group)).await?;
        }
        loaded.push(store);
    }
    Ok(loaded)
}

impl ArchivedRecords {
    async fn new(log: i64) -> Result<Self> {
        // With no name, SQLite makes a private file that is deleted on exit.
        let pool = database::sqlite_pool(database::file_options("".as_ref()), 1);
        let schema = SCHEMA.replace("AS (0)", &format!("AS ({log})"));
        on_connection!(&pool, |connection| {
            sqlx::raw_sql(AssertSqlSafe(schema)).execute(connection).await?;
        })?;
        Ok(Self { reader: Reader { pool, log }, count: 0 })
    }

    async fn add(&mut self, group: Vec<Entry>) -> Result<()> {
        let Some(first_seq) = group.first().map(|entry| bigint(entry.seq)) else { return Ok(()) };
        let records: String = group.iter().flat_map(|entry| [&entry.text, "\n"]).collect();
        let terms =
            BTreeSet::from_iter(group.iter().flat_map(Entry::index_keys).map(|it| it.term()));
        let sql = "INSERT INTO record_groups VALUES ($1, $2, '')";
        let _: Vec<()> = rows!(self.reader, sql, first_seq, &records);
        let sql = "INSERT INTO mentions SELECT value, $1 FROM json_each($2)";
        let _: Vec<()> = rows!(self.reader, sql, first_seq, serde_json::to_string(&terms)?);
        self.count += group.len() as u64;
        Ok(())
    }
}
