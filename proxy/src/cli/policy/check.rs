//! `holdshort policy check`: loads a policy as the sidecar would, without reading its secrets.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use holdshort_policy::clearance::PublicKey;
use holdshort_policy::rules::Policy;

use super::io::{DEFAULT_FILE, load, print, read, warn};

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// Check a signed bundle against this public key
    #[arg(long, value_name = "FILE")]
    authority: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn run(args: &Args) -> Result<bool> {
    let policy = match &args.authority {
        None => load(&args.file)?,
        Some(path) => {
            let key = PublicKey::from_pem(&String::from_utf8_lossy(&read(path)?));
            let key = key.with_context(|| format!("cannot use {}", path.display()))?;
            Policy::load_bundle(&args.file, &read(&args.file)?, &key).inspect(warn)?
        }
    };
    let warnings = policy.warnings().len();
    let mut summary = vec![
        counted(policy.rule_count(), "rule"),
        counted(policy.keyring().guardrails.len(), "guardrail"),
    ];
    summary.extend((warnings > 0).then(|| counted(warnings, "warning")));
    summary.extend(policy.serial().map(|serial| format!("serial {serial}")));
    let passes = !policy.has_flaws() && (warnings == 0 || !args.strict);
    let verdict = if passes { "ok" } else { "failed" };
    print(format!("{}: {verdict}, {}", args.file.display(), summary.join(", ")))?;
    print(format!("digest {}", policy.digest()))?;
    Ok(passes)
}
