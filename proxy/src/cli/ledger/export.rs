//! `holdshort ledger export`: a log's records and its checkpoint, or a selection of records.

use std::io::{BufWriter, Write as _, stderr, stdout};

use anyhow::Result;

use super::archives::ArchiveArgs;
use super::store::StoreArgs;
use holdshort_ledger::evidence::export::Export;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::{Entry, search};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    archives: ArchiveArgs,
    /// Print JSON Lines, which is also the default
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(args: &Args) -> Result<()> {
    let mut out = BufWriter::new(stdout());
    if args.filter == Filter::default() && args.archives.files.is_empty() {
        return Export::all(&args.store.one_log().await?).await?.write(&mut out).await;
    }
    let searchable = args.archives.open(&args.store, &args.filter).await?;
    searchable.report_gaps()?;
    for reader in &searchable.logs {
        let size = reader.size().await?;
        let print = |Entry { text, .. }| Ok(writeln!(out, "{text}")?);
        search::forwards(reader, &args.filter, 0..size, print).await?;
    }
    out.flush()?;
    Ok(writeln!(stderr(), "holdshort: a selection has no checkpoint, so it cannot be verified")?)
}
