//! The lines of an export that are not records, and the hashes in proofs. These are formats.

use anyhow::{Result, ensure};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use holdshort_policy::digest::Digest;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Entry;
use crate::{Checkpoint, merkle};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Frame {
    /// First, if the records that `checkpoint` covers are left out: the roots of their subtrees.
    Archived { checkpoint: String, subtrees: Hashes },
    /// One of those records, which later ones may rest on, and its proof under that checkpoint.
    Kept { record: String, proof: Hashes },
    /// Last: the signed note for all the records.
    Checkpoint(String),
}

/// Hashes of the tree, each in base64, as a checkpoint writes its root.
#[derive(Clone, Debug, Default)]
pub struct Hashes(pub Vec<Digest>);

impl Hashes {
    /// Reads `record`, if these prove that `checkpoint` covers it.
    pub fn prove(&self, record: &str, checkpoint: Checkpoint) -> Result<Entry> {
        let entry = Entry::parse(record)?;
        let root = merkle::proven_root(record.as_bytes(), entry.seq, checkpoint.size, &self.0);
        ensure!(
            root == Some(checkpoint.root),
            "record {} has been changed: its proof does not lead to the checkpoint's root",
            entry.seq
        );
        Ok(entry)
    }
}

impl Serialize for Hashes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|hash| STANDARD.encode(hash.0)))
    }
}

impl<'de> Deserialize<'de> for Hashes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decode = |text: &String| STANDARD.decode(text).ok()?.try_into().ok().map(Digest);
        let hashes: Option<_> = Vec::deserialize(deserializer)?.iter().map(decode).collect();
        hashes.map(Self).ok_or_else(|| serde::de::Error::custom("a hash is 32 bytes in base64"))
    }
}
