//! An audit: checks the hashes and the meaning of one log or several, in one pass.

mod keys;
mod log;
mod meaning;
mod notes;
mod source;
mod trust;

use anyhow::{Context as _, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::log::{Log, open_archived};
pub use self::meaning::{Meaning, RECORDING_DELAY};
pub use self::source::Source;
pub use self::trust::Trust;
use super::Entry;
use super::export::Line;
use super::frame::{Frame, Hashes};
use crate::Checkpoint;

/// One log that has verified.
pub struct Verified {
    /// Its key's place among those that were trusted.
    pub key: usize,
    /// The records before this one are archived, and were not here.
    pub start: u64,
    pub checkpoint: Checkpoint,
}

pub struct Report {
    pub logs: Vec<Verified>,
    pub releases: u64,
    /// How many earlier checkpoints the logs were held against.
    pub earlier: usize,
}

/// A source that goes on from an archive.
struct Sequel {
    source: Source,
    after: (usize, Checkpoint),
    subtrees: Hashes,
}

/// A log that is being read, and its next record.
struct Open {
    number: usize,
    log: Log,
    next: (Entry, String),
}

struct Audit<'a> {
    trust: &'a Trust,
    open: Vec<Open>,
    sequels: Vec<Sequel>,
    verified: Vec<Verified>,
    /// It draws only on a terminal.
    progress: ProgressBar,
}

/// The sources are exports and archives, of any logs and in any order.
pub async fn run(sources: Vec<Source>, trust: &Trust) -> Result<Report> {
    let progress = ProgressBar::new(sources.iter().map(|source| source.total).sum())
        .with_style(ProgressStyle::with_template("Verifying {wide_bar} {percent}%, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let mut audit = Audit { trust, open: vec![], sequels: vec![], verified: vec![], progress };
    let mut numbers = 0..;
    for (log, number) in audit.sort(sources).await?.into_iter().zip(&mut numbers) {
        audit.advance(number, log).await?;
    }

    let (mut meaning, mut fault) = (Meaning::new(trust), None);
    while !audit.open.is_empty() || !audit.sequels.is_empty() {
        let times = audit.open.iter().map(|open| open.next.0.time);
        let Some((_, earliest)) = times.zip(0..).min() else {
            for (log, number) in audit.without_archives()?.into_iter().zip(&mut numbers) {
                audit.advance(number, log).await?;
            }
            continue;
        };
        let Open { number, log, next: (entry, text) } = audit.open.swap_remove(earliest);
        // The hashes are checked to the end all the same: a changed record is the likelier cause.
        if fault.is_none()
            && let Err(error) = meaning.take(number, &entry, &text).await
        {
            fault = Some(error.context(entry.name()).context(log.source.place()));
        }
        audit.advance(number, log).await?;
    }
    fault.map_or(Ok(()), Err)?;
    audit.check_earlier()?;
    Ok(Report { logs: audit.verified, releases: meaning.releases, earlier: trust.earlier.len() })
}

impl Audit<'_> {
    /// Returns the logs that can be read at once, and puts aside files that go on from an archive.
    async fn sort(&mut self, sources: Vec<Source>) -> Result<Vec<Log>> {
        let mut logs = Vec::new();
        for mut source in sources {
            match source.next().await.with_context(|| source.place())? {
                Some(Line::Frame(Frame::Archived { checkpoint, subtrees })) => {
                    let after = open_archived(&checkpoint, &subtrees, self.trust);
                    let after = after.with_context(|| source.place())?;
                    if source.is_store() {
                        logs.push(Log::after(source, after, subtrees));
                    } else {
                        self.sequels.push(Sequel { source, after, subtrees });
                    }
                }
                first => {
                    source.put_back(first);
                    logs.push(Log::new(source));
                }
            }
        }
        self.sequels.sort_by_key(|sequel| sequel.after.1.size);
        Ok(logs)
    }

    /// Reads a log's next record, from its next file if need be, or else closes the log.
    async fn advance(&mut self, number: usize, mut log: Log) -> Result<()> {
        loop {
            let done = log.source.done;
            let next = log.next(self.trust).await?;
            self.progress.inc(log.source.done - done);
            if let Some(next) = next {
                self.open.push(Open { number, log, next });
                return Ok(());
            }
            let (key, checkpoint) = log.signed.context("there is no checkpoint")?;
            if let Some(found) = self.sequels.iter().position(|it| it.after == (key, checkpoint)) {
                log.source = self.sequels.remove(found).source;
                continue;
            }
            ensure!(
                self.verified.iter().all(|earlier| earlier.key != key),
                "{}: this log was given twice; to compare two exports of it, use --since",
                log.source.place()
            );
            self.verified.push(Verified { key, start: log.start, checkpoint });
            return Ok(());
        }
    }

    /// Takes up each log whose first archive was not given.
    fn without_archives(&mut self) -> Result<Vec<Log>> {
        let mut logs: Vec<Log> = Vec::new();
        for sequel in std::mem::take(&mut self.sequels) {
            let ((key, Checkpoint { size, .. }), place) = (sequel.after, sequel.source.place());
            if let Some(before) = self.verified.iter().find(|log| log.key == key) {
                return Err(anyhow!(
                    "{place}: it goes on from other records than the {} before it, at record {size}; \
                     an archive is missing, or the ledger was rewritten",
                    before.checkpoint.size
                ));
            }
            ensure!(
                self.trust.partial,
                "{place}: record 0 is missing: it begins at record {size}. Give the archives \
                 before it too, or --partial to do without them"
            );
            if logs.iter().any(|log| log.signed.is_some_and(|(own, _)| own == key)) {
                self.sequels.push(sequel);
            } else {
                logs.push(Log::after(sequel.source, sequel.after, sequel.subtrees));
            }
        }
        Ok(logs)
    }

    /// Those within a log have been compared on the way. None may lie outside.
    fn check_earlier(&self) -> Result<()> {
        for (size, key) in self.trust.earlier.keys() {
            let name = self.trust.keys.get(*key).map(|key| key.name()).unwrap_or_default();
            let log = self.verified.iter().find(|log| log.key == *key);
            let log =
                log.with_context(|| format!("the log {name} has a checkpoint, and is missing"))?;
            ensure!(
                *size <= log.checkpoint.size,
                "record {} is missing: {name} has been cut off since a checkpoint of {size} records",
                log.checkpoint.size
            );
            ensure!(
                *size >= log.start,
                "a checkpoint of {size} records can only be checked with the archives of {name}"
            );
        }
        Ok(())
    }
}
