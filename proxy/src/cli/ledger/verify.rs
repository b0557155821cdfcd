//! `holdshort ledger verify`: checks a state folder's ledger, or an export, with a public key.

use std::fs::File;
use std::io::{BufRead as _, BufReader, Write as _, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Folder;
use crate::ledger::{Checkpoint, CheckpointLine, LedgerKey, Verifier, verify_store};
use crate::{keyfile, state};

#[derive(clap::Args)]
pub struct Args {
    /// An export to verify, in place of the state folder
    #[arg(requires = "key")]
    file: Option<PathBuf>,
    /// The ledger's public key [default: ledger.pub in the state folder]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    #[command(flatten)]
    folder: Folder,
}

pub fn read_key(path: &Path) -> Result<LedgerKey> {
    keyfile::read(path)?.parse().with_context(|| format!("cannot use {}", path.display()))
}

pub async fn run(args: &Args) -> Result<()> {
    let key = || {
        let own = args.folder.state.join(state::LEDGER_PUBLIC_KEY);
        read_key(args.key.as_ref().unwrap_or(&own))
    };
    let checkpoint = match &args.file {
        Some(file) => verify_export(file, &key()?),
        None => verify_store(&args.folder.reader().await?, &key()?).await,
    };
    let Checkpoint { size, root } = checkpoint.context("the ledger does not verify")?;
    Ok(writeln!(stdout(), "Verified {size} records against the signed root {root}.")?)
}

fn verify_export(path: &Path, key: &LedgerKey) -> Result<Checkpoint> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut verifier = Verifier::new(key);
    let mut checkpoint = None;
    for (line, number) in BufReader::new(file).lines().zip(1_u64..) {
        let mut take = |line: std::io::Result<String>| {
            let line = line?;
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() {
                return Ok(());
            }
            ensure!(checkpoint.is_none(), "something follows the checkpoint");
            match serde_json::from_str::<CheckpointLine>(line) {
                Ok(last) => checkpoint = Some(verifier.checkpoint(&last.checkpoint)?),
                Err(_) => verifier.record(line)?,
            }
            Ok(())
        };
        take(line).with_context(|| format!("{}:{number}", path.display()))?;
    }
    checkpoint.context("the export ends without its checkpoint, so it has been cut off")
}
