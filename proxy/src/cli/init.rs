//! `holdshort init`: writes a starter policy and its guardrail's key.

use std::io::{Write as _, stdout};
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::keygen;
use super::presets::{self, Preset};
use crate::keyfile::{self, PUBLIC};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Write a policy and settings for this coding agent instead
    #[arg(long, value_name = "NAME", ignore_case = true)]
    preset: Option<Preset>,
}

pub fn run(Args { folder, preset }: &Args) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    if let Some(preset) = preset {
        return presets::write(*preset, folder);
    }
    let (policy, keys) = (folder.join("holdshort.yaml"), keygen::paths(&folder.join("input")));
    keygen::refuse_to_replace([&policy].into_iter().chain(&keys))?;
    keygen::write(&keys)?;
    keyfile::create(&policy, include_str!("starter.yaml"), PUBLIC)?;
    let [private, public] = keys.each_ref().map(|file| file.display());
    let policy = policy.display();
    Ok(writeln!(
        stdout(),
        "Wrote the policy {policy}, and the guardrail's keys {private} (keep it secret) and {public}.\n\n\
         Add your services to the policy. Then run these commands in that folder:\n\n  \
         holdshort policy check holdshort.yaml\n  \
         holdshort run --key input.pem -- python agent.py"
    )?)
}
