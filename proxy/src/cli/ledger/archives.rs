//! Lets a query read archives as well as the store, and says when it lacks some.

use std::io::{Write as _, stderr};
use std::path::PathBuf;

use anyhow::Result;
use holdshort_ledger::Reader;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::{archived_records, search};

use super::store::StoreArgs;

#[derive(clap::Args)]
pub struct ArchiveArgs {
    /// Also read this archive of the ledger; repeatable
    #[arg(long = "archive", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

pub struct Searchable {
    /// The archived records of each log that has some, and then the logs in the store.
    pub logs: Vec<Reader>,
    /// What the query may miss because it is in an archive that was not given.
    gaps: Vec<String>,
}

impl ArchiveArgs {
    pub async fn open(&self, store: &StoreArgs, filter: &Filter) -> Result<Searchable> {
        let live = store.logs().await?;
        let keyed = if self.files.is_empty() { Vec::new() } else { store.keyed_logs().await? };
        let mut archives = archived_records::load(&self.files, &keyed).await?;
        archives.retain(|archive| live.iter().any(|reader| reader.log == archive.reader.log));
        let mut gaps = Vec::new();
        for reader in &live {
            let given = archives.iter().find(|it| it.reader.log == reader.log);
            let missing = reader.archived().await?.0.saturating_sub(given.map_or(0, |it| it.count));
            if let Some(time) =
                search::archived_until(reader, filter).await?.filter(|_| missing > 0)
            {
                let time = humantime::format_rfc3339_millis(time);
                gaps.push(format!(
                    "{missing} records from before {time} are archived, and were not searched"
                ));
            }
        }
        Ok(Searchable {
            logs: archives.into_iter().map(|it| it.reader).chain(live).collect(),
            gaps,
        })
    }
}

impl Searchable {
    pub fn report_gaps(&self) -> Result<()> {
        for gap in &self.gaps {
            writeln!(stderr(), "holdshort: {gap}; give their files with --archive")?;
        }
        Ok(())
    }
}
