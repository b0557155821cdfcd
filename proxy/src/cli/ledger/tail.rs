//! `holdshort ledger tail`: the latest records, and those that follow.

use std::io::{Write as _, stdout};
use std::time::Duration;

use anyhow::Result;

use super::{Folder, line};

const POLL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// How many records
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    lines: u64,
    /// Go on printing records as they are written
    #[arg(short, long)]
    follow: bool,
    /// Print them as JSON Lines
    #[arg(long)]
    json: bool,
}

pub async fn run(args: &Args) -> Result<()> {
    let reader = args.folder.reader().await?;
    let mut end = reader.size().await?;
    let mut next = end.saturating_sub(args.lines);
    loop {
        let print = |_, record: &str| {
            let text = if args.json { record.to_owned() } else { line::describe(record)? };
            Ok(writeln!(stdout(), "{text}")?)
        };
        reader.scan(next, end, print).await?;
        if !args.follow {
            return Ok(());
        }
        tokio::time::sleep(POLL).await;
        (next, end) = (end, reader.size().await?);
    }
}
