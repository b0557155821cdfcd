//! The export format: the records exactly as they were hashed, and then their checkpoint.

use std::collections::VecDeque;
use std::io::Write;
use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use holdshort_policy::digest::Digest;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Entry;
use crate::proof::Prover;
use crate::reader::KeptRecord;
use crate::{Checkpoint, Reader, merkle};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum ExportLine {
    /// Comes first if earlier records are archived, and gives the roots of their subtrees.
    Archived { checkpoint: String, subtrees: Hashes },
    /// An archived record that later ones may depend on, with its proof under that checkpoint.
    Kept { record: String, proof: Hashes },
    #[serde(skip)]
    Record(String),
    /// Comes last, and is the signed note for all the records.
    Checkpoint(String),
}

/// Hashes of the tree. Each is written in base64, like the root in a checkpoint.
pub struct Hashes(pub Vec<Digest>);

impl Hashes {
    /// Parses `record`, and checks that these hashes prove its inclusion in `checkpoint`.
    pub fn prove(&self, record: &str, Checkpoint { size, root }: Checkpoint) -> Result<Entry> {
        let entry @ Entry { seq, .. } = Entry::parse(record)?;
        ensure!(
            merkle::proven_root(record.as_bytes(), seq, size, &self.0) == Some(root),
            "record {seq} has been changed: its proof does not lead to the checkpoint's root"
        );
        Ok(entry)
    }
}

impl Serialize for Hashes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|hash| BASE64_STANDARD.encode(hash.0)))
    }
}

impl<'de> Deserialize<'de> for Hashes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decode = |text: &String| BASE64_STANDARD.decode(text).ok()?.try_into().ok().map(Digest);
        let hashes: Option<_> = Vec::deserialize(deserializer)?.iter().map(decode).collect();
        hashes.map(Self).ok_or_else(|| serde::de::Error::custom("a hash is 32 bytes in base64"))
    }
}

/// Reads a log as the lines of an export. It also yields the checkpoint after every group.
pub struct Export {
    /// The records that it covers. Those before them have been archived.
    pub range: Range<u64>,
    reader: Reader,
    prover: Prover,
    /// Where the next page begins: first among the kept records, and then among the groups.
    next: u64,
    page: VecDeque<ExportLine>,
}

impl Export {
    pub async fn all(reader: &Reader) -> Result<Self> {
        let last = reader.last_group().await?.context("the ledger has no records")?;
        Self::until(reader, last.end()).await
    }

    /// `end` must be the end of a group.
    pub async fn until(reader: &Reader, end: u64) -> Result<Self> {
        let (size, checkpoint) = reader.archived().await?;
        let (mut prover, mut page) = (Prover::new(reader, size), VecDeque::new());
        if size > 0 {
            let subtrees = Hashes(prover.subtrees(0..size).await?);
            page.push_back(ExportLine::Archived { checkpoint, subtrees });
        }
        Ok(Self { range: size..end, reader: reader.clone(), prover, next: 0, page })
    }

    pub async fn next(&mut self) -> Result<Option<ExportLine>> {
        if self.page.is_empty() && self.next < self.range.start {
            let kept = self.reader.kept(self.next..self.range.start).await?;
            self.next = kept.last().map_or(self.range.start, |last| last.seq.cast_unsigned() + 1);
            for KeptRecord { seq, record, .. } in kept {
                let proof = Hashes(self.prover.inclusion(seq.cast_unsigned()).await?);
                self.page.push_back(ExportLine::Kept { record, proof });
            }
        }
        if self.page.is_empty() {
            for group in self.reader.groups(self.next..self.range.end).await? {
                self.page.extend(group.lines().map(|(_, line)| ExportLine::Record(line.into())));
                self.next = group.start() + 1;
                self.page.push_back(ExportLine::Checkpoint(group.checkpoint));
            }
        }
        Ok(self.page.pop_front())
    }

    pub async fn write(mut self, out: &mut impl Write) -> Result<()> {
        let (mut checkpoint, mut size) = (None, self.range.start);
        while let Some(line) = self.next().await? {
            match line {
                ExportLine::Record(record) => {
                    writeln!(out, "{record}")?;
                    size += 1;
                }
                ExportLine::Checkpoint(_) => checkpoint = Some(line),
                _ => writeln!(out, "{}", serde_json::to_string(&line)?)?,
            }
        }
        let missing = "records are missing: the ledger is damaged, or was just pruned";
        let checkpoint = checkpoint.filter(|_| size == self.range.end).context(missing)?;
        writeln!(out, "{}", serde_json::to_string(&checkpoint)?)?;
        Ok(out.flush()?)
    }
}
