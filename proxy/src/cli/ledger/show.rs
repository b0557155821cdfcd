//! `holdshort ledger show`: the timeline of a run, a session or a trace.

use std::io::{BufWriter, Write as _, stdout};

use anyhow::{Result, ensure};

use super::{Store, story};
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::timeline::Subject;

#[derive(clap::Args)]
pub struct Args {
    /// The id of a run, a session or a trace
    #[arg(conflicts_with_all = ["run", "session", "trace"])]
    #[arg(required_unless_present_any = ["run", "session", "trace"])]
    id: Option<String>,
    #[command(flatten)]
    store: Store,
    /// Print the records as JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(args: &Args) -> Result<()> {
    let logs = args.store.logs().await?;
    let rest = || args.filter.clone();
    let readings = match &args.id {
        None => vec![rest()],
        id => vec![
            Filter { run: id.clone(), ..rest() },
            Filter { session: id.clone(), ..rest() },
            Filter { trace: id.clone(), ..rest() },
        ],
    };
    let mut moments = Vec::new();
    for filter in readings {
        if moments.is_empty() {
            moments = Subject::of(&filter)?.timeline(&logs).await?;
        }
    }
    ensure!(!moments.is_empty(), "no record matches; `holdshort ledger tail` shows the latest");
    let mut out = BufWriter::new(stdout());
    if args.json {
        moments.iter().try_for_each(|moment| writeln!(out, "{}", moment.found.text))?;
    } else {
        story::tell(&moments, &mut out)?;
    }
    Ok(out.flush()?)
}
