//! The flags of `run` that confine its command.

use std::path::PathBuf;

use holdshort_policy::clearance::{MAX_NAME, is_name};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxSettings {
    /// Confine the command, so that it can neither bypass the sidecar nor change it (Linux)
    #[arg(long)]
    pub sandbox: bool,
    /// A path that the command may write, besides the working folder; repeatable
    #[arg(long, value_name = "PATH", requires = "sandbox")]
    pub writable: Vec<PathBuf>,
    /// A file or folder that the command cannot read; repeatable
    #[arg(long, value_name = "PATH", requires = "sandbox")]
    pub hide: Vec<PathBuf>,
    /// The run's agent, for rules, budgets and halts. The command cannot change it
    #[arg(long, value_name = "NAME", requires = "sandbox", value_parser = name)]
    pub agent: Option<String>,
}

fn name(text: &str) -> Result<String, String> {
    let checked = is_name(text).then(|| text.to_owned());
    checked.ok_or_else(|| format!("write 1 to {MAX_NAME} printable ASCII characters"))
}
