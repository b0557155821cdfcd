//! `holdshort ledger`: reads and verifies a ledger, while its sidecar runs or after.

mod export;
pub mod line;
mod tail;
pub mod verify;

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};

use crate::database::Location;
use crate::ledger::{LedgerKey, Reader};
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
    /// The PostgreSQL that holds the ledger
    #[arg(long, env = "HOLDSHORT_DATABASE", value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
    /// With --database: the name of the log to read [default: the state folder's, or the only one]
    #[arg(long, value_name = "NAME", requires = "database")]
    pub log: Option<String>,
}

impl Folder {
    pub async fn reader(&self) -> Result<Reader> {
        let location = Location::new(self.database.as_deref(), self.state.join(state::LEDGER))?;
        let reader = Reader::open(&location)?;
        if self.database.is_none() {
            return Ok(reader);
        }
        let own = verify::read_key(&self.state.join(state::LEDGER_PUBLIC_KEY)).ok();
        let wanted = self.log.as_deref().or(own.as_ref().map(LedgerKey::name));
        let logs = reader.logs().await.context("cannot read the database")?;
        let mut chosen = logs.iter().filter(|(key, _)| wanted.is_none_or(|it| it == key.name()));
        if let (Some((_, reader)), None) = (chosen.next(), chosen.next()) {
            return Ok(reader.clone());
        }
        let names: Vec<_> = logs.iter().map(|(key, _)| key.name()).collect();
        bail!("choose one of the database's logs with --log: {}", names.join(", "))
    }
}

pub async fn run(command: Command) -> Result<()> {
    match command {
        Command::Export(folder) => export::run(&folder).await,
        Command::Verify(args) => verify::run(&args).await,
        Command::Tail(args) => tail::run(&args).await,
    }
}
