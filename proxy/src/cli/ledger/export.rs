//! `holdshort ledger export`: a log's records and its checkpoint, or a selection of records.

use std::io::{BufWriter, Write as _, stderr, stdout};

use anyhow::Result;

use super::Store;
use holdshort_ledger::evidence::export::Lines;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::{Found, search};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    store: Store,
    /// Print JSON Lines, as it does anyway
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(args: &Args) -> Result<()> {
    let mut out = BufWriter::new(stdout());
    if args.filter.is_empty() {
        let reader = args.store.one_log().await?;
        return Lines::all(&reader).await?.write(&reader, &mut out).await;
    }
    for reader in args.store.logs().await? {
        let size = reader.size().await?;
        let print = |Found { text, .. }| Ok(writeln!(out, "{text}")?);
        search::forwards(&reader, &args.filter, 0..size, print).await?;
    }
    out.flush()?;
    Ok(writeln!(stderr(), "holdshort: a selection has no checkpoint, so it cannot be verified")?)
}
