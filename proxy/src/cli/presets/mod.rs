//! `holdshort init --preset`: writes a coding agent's policy, and the settings that install its hook.

use std::io::{Write as _, stdout};
use std::path::Path;

use anyhow::{Context as _, Result};

use super::keygen;
use crate::config::coding_agents::{self, CLAUDE_CODE, CODEX, FOLDER};
use crate::config::gitignore;
use crate::keyfile::{self, PUBLIC};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Preset {
    ClaudeCode,
    Codex,
}

pub fn write(preset: Preset, folder: &Path) -> Result<()> {
    let (program, settings, model_rules) = match preset {
        Preset::ClaudeCode => {
            ("claude", folder.join(CLAUDE_CODE), include_str!("claude-code.yaml"))
        }
        Preset::Codex => ("codex", folder.join(CODEX), include_str!("codex.yaml")),
    };
    let policy = folder.join("holdshort.yaml");
    let mut files = vec![(policy.clone(), [model_rules, include_str!("tools.yaml")].concat())];
    match preset {
        Preset::ClaudeCode => {
            files.push((
                settings.join("settings.json"),
                include_str!("claude-code-settings.json").into(),
            ));
        }
        Preset::Codex => {
            let hooks = folder.canonicalize()?.join(CODEX).join("hooks.json");
            let key = coding_agents::codex_trust_key(&hooks);
            files.push((hooks, include_str!("codex-hooks.json").into()));
            files.push((
                settings.join("config.toml"),
                include_str!("codex-config.toml").replace("TRUST_KEY", &key),
            ));
        }
    }
    keygen::refuse_to_replace(files.iter().map(|(path, _)| path))?;
    std::fs::create_dir_all(&settings)
        .with_context(|| format!("cannot create {}", settings.display()))?;
    // The agent keeps its sign-in there.
    gitignore::add(&folder.join(FOLDER), &["*"])?;
    files.iter().try_for_each(|(path, text)| keyfile::create(path, text, PUBLIC))?;
    Ok(writeln!(
        stdout(),
        "Wrote the policy {}, and the agent's settings in {}.\n\n\
         Read the policy. Then run this command in that folder:\n\n  \
         holdshort run --sandbox -- {program}",
        policy.display(),
        settings.display()
    )?)
}
