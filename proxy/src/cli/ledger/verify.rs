//! `holdshort ledger verify`: checks a store, exports or a receipt, with public keys alone.

use std::io::{Write as _, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, ensure};
use holdshort_policy::clearance::PublicKey;

use super::line;
use super::store::{StoreArgs, read_key};
use crate::keyfile;
use holdshort_ledger::evidence::audit::{
    self, Approvers, AuditReport, RecordSource, Trust, VerifiedLog,
};
use holdshort_ledger::evidence::receipt::Receipt;

#[derive(clap::Args)]
pub struct Args {
    /// A receipt, or exports and archives in any order, in place of the store
    #[arg(requires = "key", value_name = "FILE")]
    files: Vec<PathBuf>,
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
    since: Vec<PathBuf>,
    /// Accept an export or an archive without the archives that come before it
    #[arg(long)]
    partial: bool,
    /// How long after one replica's deny another's release may be dated
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = holdshort_policy::time::parse_duration)]
    tolerance: Duration,
    #[command(flatten)]
    store: StoreArgs,
}

pub fn pin(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) =
        text.split_once('=').ok_or("write NAME=FILE, such as input=input.pub.pem")?;
    Ok((name.to_owned(), path.into()))
}

pub fn read_pin(path: &Path) -> Result<PublicKey> {
    let key = PublicKey::from_pem(&keyfile::read(path)?);
    key.with_context(|| format!("cannot use {}", path.display()))
}

/// An error may quote text from the file, which must not be able to control a terminal.
pub fn sanitized(error: anyhow::Error) -> anyhow::Error {
    anyhow!(format!("{error:#}").replace(char::is_control, "\u{fffd}"))
}

pub async fn run(args: &Args) -> Result<()> {
    let mut trust = Trust::new(args.key.iter().map(|path| read_key(path)).collect::<Result<_>>()?);
    (trust.tolerance, trust.partial) = (args.tolerance, args.partial || args.files.is_empty());
    for (name, path) in &args.guardrail {
        trust.pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
    }
    for (name, path) in &args.operator {
        trust.operator_pins.entry(name.as_str().into()).or_default().push(read_pin(path)?);
    }
    let mut sources = Vec::new();
    for path in &args.files {
        let mut source = RecordSource::file(path)?;
        if let Some(receipt) = source.read_receipt()? {
            let alone = args.files.len() == 1 && args.since.is_empty();
            ensure!(alone, "{} is a receipt; give it alone, without --since", path.display());
            return verify_receipt(&receipt, &trust).await;
        }
        sources.push(source);
    }
    if args.files.is_empty() {
        sources = args.store.sources(&mut trust).await?;
    }
    ensure!(!sources.is_empty(), "the ledger has no records");
    args.since.iter().try_for_each(|path| trust.add_earlier(path))?;
    let report = audit::run(sources, &trust)
        .await
        .map_err(sanitized)
        .context("the ledger does not verify")?;
    if args.files.is_empty() {
        args.store.check_head().await.context("the ledger does not verify")?;
    }
    print(&report, &trust)
}

async fn verify_receipt(text: &str, trust: &Trust) -> Result<()> {
    let verify = async {
        let receipt: Receipt = serde_json::from_str(text)?;
        Ok((receipt.verify(trust).await?, receipt.withheld.len()))
    };
    let ((records, approvers), withheld) =
        verify.await.map_err(sanitized).context("the receipt does not verify")?;
    let mut out = stdout();
    writeln!(out, "Verified a receipt of {} records. {}", records.len(), whose_keys(trust))?;
    print_approvers(&approvers, trust)?;
    if withheld > 0 {
        let why = "they show the ids of parent runs. An operator can fetch the full receipt.";
        writeln!(out, "Clearances that were left out and not checked: {withheld}, as {why}")?;
    }
    records.iter().try_for_each(|record| Ok(writeln!(out, "{}", line::describe(record)?)?))
}

fn whose_keys(trust: &Trust) -> &'static str {
    if trust.pins.is_empty() {
        "The guardrails' keys were taken from the ledger; --guardrail pins them."
    } else {
        "The guardrails' keys were pinned."
    }
}

fn print_approvers(Approvers(counts): &Approvers, trust: &Trust) -> Result<()> {
    let mut out = stdout();
    let is_pinned = !trust.pins.is_empty() || !trust.operator_pins.is_empty();
    for ((name, had_signed_in), count) in counts {
        let how = match (had_signed_in, is_pinned) {
            (true, _) => "signed by the sidecar after an OpenID sign-in",
            (false, true) => "signed with their pinned key",
            (false, false) => "signed with their key in the ledger; --operator pins it",
        };
        writeln!(out, "Releases approved by {}: {count}, {how}.", line::escape(name))?;
    }
    Ok(())
}

fn print(
    AuditReport { logs, releases, approvers, earlier }: &AuditReport,
    trust: &Trust,
) -> Result<()> {
    let mut out = stdout();
    for VerifiedLog { start, end, .. } in logs {
        let (name, count, root) =
            (trust.name_of(end.key), end.checkpoint.size - start, end.checkpoint.root);
        writeln!(out, "Verified {count} records of {name} against the signed root {root}.")?;
        if *start > 0 {
            writeln!(out, "The {start} records before them are archived, and were not checked.")?;
        }
    }
    writeln!(out, "Releases: {releases}, each after its clearances and before any deny.")?;
    print_approvers(approvers, trust)?;
    if *earlier > 0 {
        writeln!(out, "Earlier checkpoints: {earlier}. Nothing was rewritten or cut off since.")?;
    }
    Ok(writeln!(out, "{}", whose_keys(trust))?)
}
