//! Verifies the hashes and the releases of one log or several, in a single pass.

mod approvals;
mod integrity;
mod keys;
mod releases;
mod source;
mod spill_map;
mod trust;

use std::collections::HashSet;

use anyhow::{Context as _, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub use self::approvals::Approvers;
use self::integrity::LogChecker;
pub use self::releases::{RECORDING_DELAY, ReleaseChecker};
pub use self::source::RecordSource;
pub use self::spill_map::SpillMap;
pub use self::trust::{Signed, Trust};
use super::Entry;

pub struct VerifiedLog {
    /// The records before this one are archived, and were not checked.
    pub start: u64,
    pub end: Signed,
    /// The signed note of that checkpoint.
    pub note: String,
    /// The number under which an observer was given its records.
    pub number: usize,
}

pub struct AuditReport {
    pub logs: Vec<VerifiedLog>,
    pub releases: u64,
    pub approvers: Approvers,
    /// How many earlier checkpoints the logs were compared with.
    pub earlier: usize,
}

struct Audit<'a> {
    trust: &'a Trust,
    /// The logs that are being read, each with its next record.
    open: Vec<(LogChecker, Entry)>,
    /// The files that continue from an archive, and wait for it to be read.
    continuations: Vec<LogChecker>,
    verified: Vec<VerifiedLog>,
    progress: ProgressBar,
}

/// Verifies stores, exports and archives. They may be of any logs, and come in any order.
pub async fn run(sources: Vec<RecordSource>, trust: &Trust) -> Result<AuditReport> {
    run_with(sources, trust, async |_, _| Ok(())).await
}

/// Also gives `observe` each record, and a number for its log. Until this has succeeded, none of
/// them is known to be genuine.
pub async fn run_with(
    sources: Vec<RecordSource>,
    trust: &Trust,
    mut observe: impl AsyncFnMut(usize, &Entry) -> Result<()>,
) -> Result<AuditReport> {
    let progress = ProgressBar::new(sources.iter().map(|source| source.total).sum())
        .with_style(ProgressStyle::with_template("Verifying {wide_bar} {percent}%, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let mut logs = Vec::new();
    for (number, source) in sources.into_iter().enumerate() {
        logs.push(LogChecker::open(number, source, trust).await?);
    }
    logs.sort_by_key(|log| log.start);
    let has_files = logs.iter().any(|log| !log.source.is_store());
    let continuations = logs.extract_if(.., |log| log.start > 0 && has_files).collect();
    let mut audit = Audit { trust, open: vec![], continuations, verified: vec![], progress };

    let (mut checker, mut first_fault) = (ReleaseChecker::new(trust), None);
    while !logs.is_empty() || !audit.continuations.is_empty() {
        for log in logs {
            audit.advance(log).await?;
        }
        while let Some((_, earliest)) = audit.open.iter().map(|(_, it)| it.time).zip(0..).min() {
            let (log, entry) = audit.open.swap_remove(earliest);
            // After a fault the hashes are still checked, as a changed record is the likelier cause.
            if first_fault.is_none()
                && let Err(error) = checker.check(log.number, &entry).await
            {
                first_fault = Some(error.context(entry.name()).context(log.source.position()));
            }
            observe(log.number, &entry).await?;
            audit.advance(log).await?;
        }
        logs = audit.logs_without_archives()?;
    }
    first_fault.map_or(Ok(()), Err)?;
    audit.check_earlier()?;
    Ok(AuditReport {
        logs: audit.verified,
        releases: checker.releases,
        approvers: checker.approvers,
        earlier: trust.earlier.len(),
    })
}

impl Audit<'_> {
    /// Reads a log's next record, moving on to its next file if need be. Closes a log that ends.
    async fn advance(&mut self, mut log: LogChecker) -> Result<()> {
        loop {
            let next = log.next(self.trust).await?;
            self.progress.inc(std::mem::take(&mut log.source.progress));
            if let Some(entry) = next {
                self.open.push((log, entry));
                return Ok(());
            }
            if let Some(next) = self.continuations.iter().position(|it| it.signed == log.signed) {
                log.source = self.continuations.remove(next).source;
                continue;
            }
            let end = log.signed.context("there is no checkpoint")?;
            ensure!(
                self.verified(end.key).is_none(),
                "{}: this log was given twice; to compare two exports of it, use --since",
                log.source.position()
            );
            self.verified.push(VerifiedLog {
                start: log.start,
                end,
                note: log.note,
                number: log.number,
            });
            return Ok(());
        }
    }

    fn verified(&self, key: usize) -> Option<&VerifiedLog> {
        self.verified.iter().find(|log| log.end.key == key)
    }

    /// Takes the earliest waiting file of each log whose first archive was not given.
    fn logs_without_archives(&mut self) -> Result<Vec<LogChecker>> {
        let mut keys = HashSet::new();
        let is_first = |log: &mut LogChecker| keys.insert(log.signed.map(|signed| signed.key));
        let logs: Vec<_> = self.continuations.extract_if(.., is_first).collect();
        for LogChecker { source, start, signed, .. } in &logs {
            let position = source.position();
            if let Some(before) = signed.and_then(|signed| self.verified(signed.key)) {
                bail!(
                    "{position}: it goes on from other records than the {} before it, at record \
                     {start}; an archive is missing, or the ledger was rewritten",
                    before.end.checkpoint.size
                );
            }
            ensure!(
                self.trust.partial,
                "{position}: record 0 is missing: it begins at record {start}. Give the archives \
                 before it too, or --partial to do without them"
            );
        }
        Ok(logs)
    }

    /// Checks that every earlier checkpoint lies within a log, and so was compared with it.
    fn check_earlier(&self) -> Result<()> {
        for &(size, key) in self.trust.earlier.keys() {
            let name = self.trust.name_of(key);
            let missing = || format!("the log {name} has a checkpoint, and is missing");
            let VerifiedLog { start, end, .. } = self.verified(key).with_context(missing)?;
            let end = end.checkpoint.size;
            ensure!(
                size <= end,
                "record {end} is missing: {name} has been cut off since a checkpoint of {size} records"
            );
            ensure!(
                size >= *start,
                "a checkpoint of {size} records can only be checked with the archives of {name}"
            );
        }
        Ok(())
    }
}
