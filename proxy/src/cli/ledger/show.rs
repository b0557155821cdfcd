//! `holdshort ledger show`: the timeline of a run, a session or a trace.

use std::io::{BufWriter, Write as _, stdout};

use anyhow::{Result, ensure};

use super::archives::ArchiveArgs;
use super::store::StoreArgs;
use super::timeline;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::timeline::{Cursor, TimelineQuery};

#[derive(clap::Args)]
pub struct Args {
    /// The id of a run, a session or a trace
    #[arg(conflicts_with_all = ["run", "session", "trace"])]
    #[arg(required_unless_present_any = ["run", "session", "trace", "user"])]
    id: Option<String>,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    archives: ArchiveArgs,
    /// Print the records as JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(args: &Args) -> Result<()> {
    let searchable = args.archives.open(&args.store, &args.filter).await?;
    searchable.report_gaps()?;
    let rest = || args.filter.clone();
    let candidates = match &args.id {
        None => vec![rest()],
        id => vec![
            Filter { run: id.clone(), ..rest() },
            Filter { session: id.clone(), ..rest() },
            Filter { trace: id.clone(), ..rest() },
        ],
    };
    let mut rows = Vec::new();
    for filter in candidates {
        if rows.is_empty() {
            let query = TimelineQuery::new(filter)?;
            rows = query.page(&searchable.logs, &mut Cursor::new(), usize::MAX).await?.rows;
        }
    }
    ensure!(!rows.is_empty(), "no record matches; `holdshort ledger tail` shows the latest");
    let mut out = BufWriter::new(stdout());
    if args.json {
        rows.iter().try_for_each(|(entry, _)| writeln!(out, "{}", entry.text))?;
    } else {
        timeline::print(&rows, &mut out)?;
    }
    Ok(out.flush()?)
}
