//! Reads all the records of several logs, a page at a time. Each log keeps its own order, and the
//! logs are merged by their clocks.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use anyhow::{Result, ensure};

use super::prefix::Prefix;
use crate::Reader;

enum Part {
    /// The archived records that stay in the store.
    Kept,
    /// Archive files, between which records may be missing.
    Archived,
    Stored,
}

#[derive(Default)]
struct LogCursor {
    parts: VecDeque<(Part, Reader, Range<u64>)>,
    page: VecDeque<String>,
}

impl LogCursor {
    async fn fill(&mut self) -> Result<()> {
        while self.page.is_empty()
            && let Some((part, reader, range)) = self.parts.front_mut()
        {
            if let Part::Kept = part {
                for kept in reader.kept(range.clone()).await? {
                    range.start = kept.seq.cast_unsigned() + 1;
                    self.page.push_back(kept.record);
                }
            } else {
                let missing = "records are missing: the ledger is damaged, or was just pruned";
                for group in reader.groups(range.clone()).await? {
                    ensure!(
                        matches!(part, Part::Archived) || group.start() == range.start,
                        missing
                    );
                    range.start = group.start();
                    for (seq, line) in group.lines() {
                        range.start = seq + 1;
                        self.page.push_back(line.into());
                    }
                }
                let is_cut = self.page.is_empty() && !range.is_empty();
                ensure!(matches!(part, Part::Archived) || !is_cut, missing);
            }
            if self.page.is_empty() {
                self.parts.pop_front();
            }
        }
        Ok(())
    }

    fn time(&self) -> Option<&str> {
        Some(Prefix::of(self.page.front()?).map_or("", |prefix| prefix.time))
    }
}

/// Each log's kept records come first, so those that are in an archive too come twice.
pub struct MergedLogs(BTreeMap<i64, LogCursor>);

impl MergedLogs {
    /// A log that has two `readers` has its archives' first.
    pub async fn open(readers: &[Reader]) -> Result<Self> {
        let mut logs = BTreeMap::<i64, LogCursor>::new();
        for (at, reader) in readers.iter().enumerate() {
            let (start, end) = (reader.archived().await?.0, reader.size().await?);
            let parts = &mut logs.entry(reader.log).or_default().parts;
            let is_archive = readers.iter().skip(at + 1).any(|later| later.log == reader.log);
            let part = if is_archive { Part::Archived } else { Part::Stored };
            parts.push_front((Part::Kept, reader.clone(), 0..start));
            parts.push_back((part, reader.clone(), start..end));
        }
        Ok(Self(logs))
    }

    /// Gives the next record, and its log.
    pub async fn next(&mut self) -> Result<Option<(i64, String)>> {
        for cursor in self.0.values_mut().filter(|it| it.page.is_empty()) {
            cursor.fill().await?;
        }
        let open = self.0.iter_mut().filter(|(_, cursor)| !cursor.page.is_empty());
        let earliest = open.min_by(|(_, one), (_, other)| one.time().cmp(&other.time()));
        Ok(earliest.and_then(|(log, cursor)| Some((*log, cursor.page.pop_front()?))))
    }
}
