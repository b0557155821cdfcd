//! The policies that have been in force, and their text.
//!
//! A policy's record has only the digest of its text. The record is part of every receipt, and an
//! agent that fetches a receipt must not learn the rules.

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;

use super::Entry;
use super::merge::MergedLogs;
use super::prefix::Prefix;
use crate::Reader;
use crate::database::first_column;

/// Calls `each` with every `policy` record, oldest first. Archiving keeps them all in the store.
pub async fn records(logs: &[Reader], mut each: impl FnMut(Entry) -> Result<()>) -> Result<()> {
    let mut records = MergedLogs::open(logs).await?;
    while let Some((log, text)) = records.next().await? {
        if Prefix::of(&text).is_some_and(|prefix| prefix.event == "policy") {
            each(Entry::parse_from(log, &text)?)?;
        }
    }
    Ok(())
}

/// Gives the text that a record's `text_sha256` names.
pub async fn text(store: &Reader, digest: Digest) -> Result<String> {
    let sql = "SELECT text FROM policy_texts WHERE digest = $1";
    let text: Option<Vec<u8>> = first_column!(store, sql, digest.0.as_slice()).pop();
    let text = text.context("the policy's text has been removed from the store")?;
    ensure!(
        Digest::of(&text) == digest,
        "the policy's text has been changed since it was recorded"
    );
    Ok(String::from_utf8(text)?)
}
