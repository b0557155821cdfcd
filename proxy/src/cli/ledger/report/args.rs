//! The flags of `holdshort ledger report`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use holdshort_ledger::evidence::audit::{RecordSource, Trust};

use crate::cli::ledger::question::QuestionArgs;
use crate::cli::ledger::store::{StoreArgs, read_key};
use crate::cli::ledger::verify::{pin, read_pin};

#[derive(clap::Args)]
pub struct Args {
    /// Exports and archives in any order, in place of the store
    #[arg(requires = "key", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Also read this archive of the ledger; repeatable
    #[arg(long, value_name = "FILE")]
    pub archive: Vec<PathBuf>,
    /// A ledger's public key; one for each replica [default: the store's own]
    #[arg(long, value_name = "FILE")]
    pub key: Vec<PathBuf>,
    /// Accept allows and starts only under the keys given here; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = pin)]
    pub guardrail: Vec<(String, PathBuf)>,
    /// Accept an operator's approvals only under the keys given here; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = pin)]
    pub operator: Vec<(String, PathBuf)>,
    /// Prove that nothing was rewritten or cut off since the checkpoints in this file; repeatable
    #[arg(long, value_name = "FILE")]
    pub checkpoints: Vec<PathBuf>,
    /// How long after one replica's deny another's release may be dated
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = holdshort_policy::time::parse_duration)]
    pub tolerance: Duration,
    /// Keep totals apart by this recorded field, as well as by currency; repeatable
    #[arg(long, value_name = "FIELD")]
    pub by: Vec<String>,
    #[command(flatten)]
    pub store: StoreArgs,
    #[command(flatten)]
    pub question: QuestionArgs,
}

impl Args {
    /// What is to be verified, and against which keys and checkpoints.
    pub async fn evidence(&self) -> Result<(Vec<RecordSource>, Trust)> {
        let mut trust =
            Trust::new(self.key.iter().map(|path| read_key(path)).collect::<Result<_>>()?);
        // The report itself says which records are archived and were not given.
        (trust.tolerance, trust.partial) = (self.tolerance, true);
        for (name, path) in &self.guardrail {
            trust.pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
        }
        for (name, path) in &self.operator {
            trust.operator_pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
        }
        let files = self.files.iter().chain(&self.archive);
        let mut sources = files.map(|path| RecordSource::file(path)).collect::<Result<Vec<_>>>()?;
        if self.files.is_empty() {
            sources.extend(self.store.sources(&mut trust).await?);
        }
        ensure!(!sources.is_empty(), "the ledger has no records");
        self.checkpoints.iter().try_for_each(|path| trust.add_earlier(path))?;
        Ok((sources, trust))
    }
}
