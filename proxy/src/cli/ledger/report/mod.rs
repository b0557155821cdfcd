//! `holdshort ledger report`: one HTML file that answers an auditor's question.
//!
//! Its rows are built from the very records that are being verified, and use no index. If the ledger
//! does not verify, there is no report.

mod decimal;
mod html;
mod page;
mod summary;

use std::io::{BufWriter, Write as _, stderr, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use holdshort_ledger::evidence::Entry;
use holdshort_ledger::evidence::audit::{self, RecordSource, Trust};
use holdshort_ledger::evidence::requests::Join;

use self::page::Page;
use self::summary::Summary;
use super::question::{QuestionArgs, first_row};
use super::store::{StoreArgs, read_key};
use super::verify::{pin, read_pin, sanitized};

#[derive(clap::Args)]
pub struct Args {
    /// Exports and archives in any order, in place of the store
    #[arg(requires = "key", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also read this archive of the ledger; repeatable
    #[arg(long, value_name = "FILE")]
    archive: Vec<PathBuf>,
    /// A ledger's public key; one for each replica [default: the store's own]
    #[arg(long, value_name = "FILE")]
    key: Vec<PathBuf>,
    /// Accept allows and starts only under the keys given here; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = pin)]
    guardrail: Vec<(String, PathBuf)>,
    /// Accept an operator's approvals only under the keys given here; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = pin)]
    operator: Vec<(String, PathBuf)>,
    /// Prove that nothing was rewritten or cut off since the checkpoints in this file; repeatable
    #[arg(long, value_name = "FILE")]
    checkpoints: Vec<PathBuf>,
    /// How long after one replica's deny another's release may be dated
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = holdshort_policy::time::parse_duration)]
    tolerance: Duration,
    /// Keep totals apart by this recorded field, as well as by currency; repeatable
    #[arg(long, value_name = "FIELD")]
    by: Vec<String>,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    question: QuestionArgs,
}

async fn evidence(args: &Args) -> Result<(Vec<RecordSource>, Trust)> {
    let mut trust = Trust::new(args.key.iter().map(|path| read_key(path)).collect::<Result<_>>()?);
    // The report itself says which records are archived and were not given.
    (trust.tolerance, trust.partial) = (args.tolerance, true);
    for (name, path) in &args.guardrail {
        trust.pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
    }
    for (name, path) in &args.operator {
        trust.operator_pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
    }
    let files = args.files.iter().chain(&args.archive);
    let mut sources = files.map(|path| RecordSource::file(path)).collect::<Result<Vec<_>>>()?;
    if args.files.is_empty() {
        sources.extend(args.store.sources(&mut trust).await?);
    }
    ensure!(!sources.is_empty(), "the ledger has no records");
    args.checkpoints.iter().try_for_each(|path| trust.add_earlier(path))?;
    Ok((sources, trust))
}

pub async fn run(args: &Args) -> Result<()> {
    let query = args.question.query()?;
    let (sources, trust) = evidence(args).await?;
    let mut join = Join::new(&query)?;
    let add = async |log: usize, entry: &Entry| join.add(log as i64, &entry.text).await;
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
    let mut out = BufWriter::new(stdout());
    let page = Page {
        args,
        trust: &trust,
        verified: &verified,
        summary: &summary,
        warnings: &[rows.unknown_fields, rows.unknown_rules].concat(),
    };
    page.write(&mut out)?;
    Ok(out.flush()?)
}
