//! `holdshort ledger`: reads and verifies a ledger, while its sidecar runs or after.

mod export;
pub mod line;
mod tail;
pub mod verify;

use std::path::PathBuf;

use anyhow::Result;

use crate::ledger::Reader;
use crate::settings::DEFAULT_STATE;
use crate::state;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print every record as JSON Lines, and then the checkpoint
    Export(Folder),
    /// Check a ledger or an export against its signed checkpoint
    Verify(verify::Args),
    /// Print the latest records
    Tail(tail::Args),
}

#[derive(clap::Args)]
pub struct Folder {
    /// The sidecar's state folder
    #[arg(long, env = "HOLDSHORT_STATE", value_name = "DIR", default_value = DEFAULT_STATE)]
    pub state: PathBuf,
}

impl Folder {
    pub async fn reader(&self) -> Result<Reader> {
        Reader::open(&self.state.join(state::LEDGER)).await
    }
}

pub async fn run(command: Command) -> Result<()> {
    match command {
        Command::Export(folder) => export::run(&folder).await,
        Command::Verify(args) => verify::run(&args).await,
        Command::Tail(args) => tail::run(&args).await,
    }
}
