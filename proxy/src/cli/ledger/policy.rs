//! `holdshort ledger policy`: when each policy came into force, and the text of one of them.

use std::collections::BTreeMap;
use std::io::{Write as _, stdout};

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_ledger::evidence::{Entry, policies};

use super::line::escape;
use super::store::StoreArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Print the text of the policy whose digest begins like this
    digest: Option<String>,
    #[command(flatten)]
    store: StoreArgs,
}

fn digest_of(record: &Entry) -> String {
    record.policy.map(|digest| digest.to_string()).unwrap_or_default()
}

pub async fn run(args: &Args) -> Result<()> {
    let logs = args.store.logs().await?;
    let Some(wanted) = args.digest.as_ref().map(|digest| digest.trim().to_ascii_lowercase()) else {
        let list = |record: Entry| {
            let time = humantime::format_rfc3339_seconds(record.time);
            let log = if logs.len() > 1 { format!("  log {}", record.log) } else { String::new() };
            let owner =
                record.owner.as_deref().map(|it| format!("  {}", escape(it))).unwrap_or_default();
            Ok(writeln!(stdout(), "{time}  {}{log}{owner}", digest_of(&record))?)
        };
        return policies::records(&logs, list).await;
    };
    let mut found = BTreeMap::new();
    let note = |record: Entry| {
        if digest_of(&record).starts_with(&wanted) {
            let text = found.entry(record.policy).or_insert(None);
            *text = record.text_sha256.or(*text);
        }
        Ok(())
    };
    policies::records(&logs, note).await?;
    ensure!(
        found.len() < 2,
        "{} policies have a digest that begins so; give more of it",
        found.len()
    );
    let Some((_, text)) = found.pop_first() else {
        bail!("no policy has this digest; `holdshort ledger policy` lists them");
    };
    let text = text.context("release 0.1.0 recorded this policy, and did not keep its text")?;
    Ok(write!(stdout(), "{}", policies::text(&args.store.open()?, text).await?)?)
}
