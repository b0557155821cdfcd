//! `holdshort policy check`: loads a policy as the sidecar would, without reading its secrets.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use holdshort_policy::clearance::PublicKey;
use holdshort_policy::rules::Policy;

use super::{DEFAULT_FILE, counted, load, read, say, warn};

#[derive(Debug, clap::Args)]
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

pub fn run(args: &Args) -> Result<ExitCode> {
    let policy = match &args.authority {
        None => load(&args.file)?,
        Some(path) => {
            let key = PublicKey::from_pem(&String::from_utf8_lossy(&read(path)?));
            let key = key.with_context(|| format!("cannot use {}", path.display()))?;
            Policy::load_bundle(&args.file, &read(&args.file)?, &key).inspect(warn)?
        }
    };
    let warnings = policy.warnings().len();
    let mut facts = vec![
        counted(policy.rule_count(), "rule"),
        counted(policy.keyring().guardrails.len(), "guardrail"),
    ];
    facts.extend((warnings > 0).then(|| counted(warnings, "warning")));
    facts.extend(policy.serial().map(|serial| format!("serial {serial}")));
    let passes = warnings == 0 || !args.strict;
    let verdict = if passes { "ok" } else { "failed" };
    say(format!("{}: {verdict}, {}", args.file.display(), facts.join(", ")))?;
    say(format!("digest {}", policy.digest()))?;
    Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
