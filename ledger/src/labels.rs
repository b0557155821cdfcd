//! Reads what is stored under labels. The gate keeps the entries, and their hashes are read only
//! for a request whose conditions may search them.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;
use holdshort_policy::labels::HashKey;

use super::Reader;
use crate::database::{first_column, rows};

pub(crate) fn to_bytes(hashes: &[u64]) -> Vec<u8> {
    hashes.iter().flat_map(|hash| hash.to_be_bytes()).collect()
}

impl Reader {
    /// The key of the hashes, which the store made when it was migrated.
    pub async fn hash_key(&self) -> Result<HashKey> {
        let secret: Option<String> = first_column!(self, "SELECT secret FROM label_key").pop();
        Ok(HashKey(Digest::of(secret.context("the store has lost the key of its labels")?)))
    }

    /// The hashes of each entry that `subject` has under `label`.
    pub async fn label_hashes(
        &self,
        subject: &Subject,
        label: &str,
    ) -> Result<Vec<(Digest, Arc<[u64]>)>> {
        let sql = "SELECT id, hashes FROM labels
                   WHERE subject = $1 AND label = $2 AND length(hashes) > 0";
        let read = |(id, bytes): (Vec<u8>, Vec<u8>)| {
            let hashes = bytes.as_chunks().0.iter().copied().map(u64::from_be_bytes).collect();
            Ok((Digest(id.as_slice().try_into()?), hashes))
        };
        rows!(self, sql, subject.to_string(), label).into_iter().map(read).collect()
    }
}
