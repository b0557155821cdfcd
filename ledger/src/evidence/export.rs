//! An export: the records exactly as they were hashed, and then their checkpoint.

use std::collections::VecDeque;
use std::io::Write;

use anyhow::{Context as _, Result};

use super::frame::{Frame, Hashes};
use crate::proof::Prover;
use crate::{Reader, StoredGroup};

pub enum Line {
    Record(String),
    Frame(Frame),
}

/// Reads a log out as the lines of an export, with the checkpoint of every group on the way.
pub struct Lines {
    /// The records before this one have been pruned.
    pub start: u64,
    pub end: u64,
    prover: Prover,
    next_kept: u64,
    next_group: u64,
    ready: VecDeque<Line>,
}

impl Lines {
    /// The whole of the log, as it is now.
    pub async fn all(reader: &Reader) -> Result<Self> {
        let last = reader.last_group().await?.context("the ledger has no records")?;
        Self::until(reader, last.end()).await
    }

    /// `end` is where a group ends.
    pub async fn until(reader: &Reader, end: u64) -> Result<Self> {
        let pruned = reader.pruned().await?;
        let start = pruned.as_ref().map_or(0, |(size, _)| *size);
        let (mut prover, mut ready) = (Prover::new(start), VecDeque::new());
        if let Some((_, checkpoint)) = pruned {
            let subtrees = Hashes(prover.subtrees(reader, 0..start).await?);
            ready.push_back(Line::Frame(Frame::Archived { checkpoint, subtrees }));
        }
        Ok(Self { start, end, prover, next_kept: 0, next_group: start, ready })
    }

    pub async fn next(&mut self, reader: &Reader) -> Result<Option<Line>> {
        if self.ready.is_empty() && self.next_kept < self.start {
            let kept = reader.kept(self.next_kept, self.start).await?;
            self.next_kept = kept.last().map_or(self.start, |(seq, _)| seq + 1);
            for (seq, record) in kept {
                let proof = Hashes(self.prover.inclusion(reader, seq).await?);
                self.ready.push_back(Line::Frame(Frame::Kept { record, proof }));
            }
        }
        if self.ready.is_empty() {
            for group in reader.groups(self.next_group, self.end).await? {
                self.ready.extend(group.lines().map(|(_, line)| Line::Record(line.to_owned())));
                let StoredGroup { first_seq, checkpoint, .. } = group;
                self.ready.push_back(Line::Frame(Frame::Checkpoint(checkpoint)));
                self.next_group = first_seq + 1;
            }
        }
        Ok(self.ready.pop_front())
    }

    pub async fn write(mut self, reader: &Reader, out: &mut impl Write) -> Result<()> {
        let (mut last, mut next) = (None, self.start);
        while let Some(line) = self.next(reader).await? {
            match line {
                Line::Record(record) => {
                    writeln!(out, "{record}")?;
                    next += 1;
                }
                Line::Frame(frame @ Frame::Checkpoint(_)) => last = Some(frame),
                Line::Frame(frame) => writeln!(out, "{}", serde_json::to_string(&frame)?)?,
            }
        }
        let last = last.filter(|_| next == self.end);
        let last =
            last.context("records are missing: the ledger is damaged, or was just pruned")?;
        writeln!(out, "{}", serde_json::to_string(&last)?)?;
        Ok(out.flush()?)
    }
}
