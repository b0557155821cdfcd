//! `holdshort ledger export`: the records exactly as they were hashed, and their checkpoint.

use std::io::{BufWriter, Write as _, stdout};

use anyhow::{Context as _, Result};

use super::Folder;
use crate::ledger::CheckpointLine;

pub async fn run(folder: &Folder) -> Result<()> {
    let reader = folder.reader().await?;
    let last = reader.last_group().await?.context("the ledger has no records")?;
    let mut out = BufWriter::new(stdout());
    reader.scan(0, last.end(), |_, line| Ok(writeln!(out, "{line}")?)).await?;
    writeln!(out, "{}", serde_json::to_string(&CheckpointLine { checkpoint: last.checkpoint })?)?;
    Ok(out.flush()?)
}
