//! `holdshort ledger tail`: the latest records, and those that follow.

use std::collections::HashMap;
use std::io::{Write as _, stdout};
use std::time::Duration;

use anyhow::Result;

use super::archives::ArchiveArgs;
use super::line;
use super::store::StoreArgs;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::{Entry, search};

const POLL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    archives: ArchiveArgs,
    /// How many records
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    lines: usize,
    /// Keep printing records as they are written
    #[arg(short, long)]
    follow: bool,
    /// Print them as JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(args: &Args) -> Result<()> {
    let print = |entry: Entry| {
        let text = if args.json { entry.text } else { line::describe(&entry)? };
        Ok(writeln!(stdout(), "{text}")?)
    };
    let searchable = args.archives.open(&args.store, &args.filter).await?;
    let (mut matches, mut printed) = (Vec::new(), HashMap::new());
    for reader in &searchable.logs {
        let size = reader.size().await?;
        matches.push(search::backwards(reader, &args.filter, size, args.lines, usize::MAX).await?);
        printed.insert(reader.log, size);
    }
    let latest = search::take_latest(&mut matches, args.lines);
    if latest.len() < args.lines {
        searchable.report_gaps()?;
    }
    latest.into_iter().rev().try_for_each(print)?;
    if !args.follow {
        return Ok(());
    }
    drop(searchable);
    let store = args.store.open()?;
    loop {
        tokio::time::sleep(POLL).await;
        // A replica may have joined.
        for reader in args.store.choose(&store).await? {
            let size = reader.size().await?;
            let next = printed.insert(reader.log, size).unwrap_or_default();
            search::forwards(&reader, &args.filter, next..size, print).await?;
        }
    }
}
