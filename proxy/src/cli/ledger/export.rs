//! `holdshort ledger export`: a log's records and its checkpoint, a selection of records, or one row
//! for each request.

use std::io::{BufWriter, Write, stderr, stdout};

use anyhow::Result;

use super::archives::ArchiveArgs;
use super::csv::Columns;
use super::question::{QuestionArgs, first_row};
use super::store::StoreArgs;
use holdshort_ledger::evidence::export::Export;
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::merge::MergedLogs;
use holdshort_ledger::evidence::requests::Join;
use holdshort_ledger::evidence::{Entry, search};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Jsonl,
    Csv,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    archives: ArchiveArgs,
    /// Print JSON Lines, which is also the default
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Print a row for each request, with its outcome and approvers, as --where also does
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    question: QuestionArgs,
}

pub async fn run(args: &Args) -> Result<()> {
    let (mut out, filter) = (BufWriter::new(stdout()), &args.question.filter);
    if args.format.is_some() || args.question.condition.is_some() {
        return write_rows(args, &mut out).await;
    }
    if *filter == Filter::default() && args.archives.files.is_empty() {
        return Export::all(&args.store.one_log().await?).await?.write(&mut out).await;
    }
    let searchable = args.archives.open(&args.store, filter).await?;
    searchable.report_gaps()?;
    for reader in &searchable.logs {
        let size = reader.size().await?;
        let print = |Entry { text, .. }| Ok(writeln!(out, "{text}")?);
        search::forwards(reader, filter, 0..size, print).await?;
    }
    out.flush()?;
    Ok(writeln!(stderr(), "holdshort: a selection has no checkpoint, so it cannot be verified")?)
}

async fn write_rows(args: &Args, out: &mut impl Write) -> Result<()> {
    let query = args.question.query()?;
    let searchable = args.archives.open(&args.store, query.filter).await?;
    searchable.report_gaps()?;
    let (mut records, mut join) = (MergedLogs::open(&searchable.logs).await?, Join::new(&query)?);
    while let Some((log, text)) = records.next().await? {
        join.add(log, &text).await?;
    }
    let mut rows = join.finish()?;
    let mut next = first_row(&mut rows).await?;
    let columns = (args.format == Some(Format::Csv)).then(|| Columns(rows.field_names.clone()));
    columns.iter().try_for_each(|columns| columns.write_header(out))?;
    while let Some(row) = next {
        match &columns {
            Some(columns) => columns.write_row(out, &row)?,
            None => writeln!(out, "{}", serde_json::to_string(&row)?)?,
        }
        next = rows.next().await?;
    }
    Ok(out.flush()?)
}
