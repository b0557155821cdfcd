//! `holdshort ledger report`: one HTML file that answers an auditor's question.
//!
//! Its rows are built from the very records that are being verified, and use no index. If the ledger
//! does not verify, there is no report.

mod args;
mod decimal;
mod html;
mod page;
mod summary;

use std::io::{BufWriter, Write as _, stderr, stdout};

use anyhow::{Context as _, Result, ensure};
use holdshort_ledger::evidence::Entry;
use holdshort_ledger::evidence::audit;
use holdshort_ledger::evidence::requests::Join;

pub use self::args::Args;
use self::page::Page;
use self::summary::Summary;
use super::question::first_row;
use super::verify::sanitized;

pub async fn run(args: &Args) -> Result<()> {
    let query = args.question.query()?;
    let (sources, trust) = args.evidence().await?;
    let mut join = Join::new(&query)?;
    let mut has_replicas = false;
    let add = async |log: usize, entry: &Entry| {
        has_replicas |= entry.learned;
        join.add(log as i64, &entry.text).await
    };
    let verified = audit::run_with(sources, &trust, add).await;
    let verified = verified.map_err(sanitized).context("the ledger does not verify")?;
    if args.files.is_empty() {
        args.store.check_head().await.context("the ledger does not verify")?;
    }

    let mut rows = join.finish()?;
    let mut next = first_row(&mut rows).await?;
    for name in args.by.iter().filter(|_| next.is_some()) {
        ensure!(
            rows.field_names.contains(&**name),
            "--by names `{name}`, which is not a recorded field"
        );
    }
    let mut summary = Summary::new(&args.by);
    while let Some(row) = next {
        summary.add(row).await?;
        next = rows.next().await?;
    }
    for log in verified.logs.iter().filter(|log| log.start > 0) {
        let gap = format!("{} records are archived, and were not searched", log.start);
        writeln!(stderr(), "holdshort: {gap}; give their files with --archive")?;
    }
    if has_replicas && verified.logs.len() == 1 {
        let warning = "this is one replica's log, and the other replicas' logs were not searched";
        writeln!(stderr(), "holdshort: {warning}")?;
        rows.warnings.push(warning.into());
    }
    let mut out = BufWriter::new(stdout());
    let page = Page {
        args,
        query: &query,
        trust: &trust,
        verified: &verified,
        summary: &summary,
        warnings: &[rows.unknown_fields, rows.warnings].concat(),
    };
    page.write(&mut out)?;
    Ok(out.flush()?)
}
