//! The flags that choose which ledger a command reads: a state folder's, or a database's logs.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use crate::cli::stderr;
use crate::config::settings::DEFAULT_STATE;
use crate::config::state;
use crate::keyfile;
use holdshort_ledger::database::Location;
use holdshort_ledger::evidence::audit::{RecordSource, Trust};
use holdshort_ledger::{Checkpoint, Head, LedgerKey, Reader};

#[derive(clap::Args)]
pub struct StoreArgs {
    /// The sidecar's state folder
    #[arg(long, env = "HOLDSHORT_STATE", value_name = "DIR", default_value = DEFAULT_STATE)]
    state: PathBuf,
    /// The PostgreSQL that holds the ledger
    #[arg(long, env = "HOLDSHORT_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// With --database: the name of one replica's log
    #[arg(long, value_name = "NAME", requires = "database")]
    log: Option<String>,
}

impl StoreArgs {
    pub fn location(&self) -> Result<Location> {
        Location::new(self.database.as_deref(), self.state.join(state::LEDGER))
    }

    pub fn open(&self) -> Result<Reader> {
        Reader::open(&self.location()?)
    }

    /// The log that --log names, or else all.
    pub async fn logs(&self) -> Result<Vec<Reader>> {
        self.choose(&self.open()?).await
    }

    pub async fn choose(&self, store: &Reader) -> Result<Vec<Reader>> {
        match &self.log {
            Some(name) => Ok(vec![named(store, Some(name)).await?]),
            None => store.all_logs().await.context("cannot read the database"),
        }
    }

    /// The log that --log names, or else the state folder's, or else the only one.
    pub async fn one_log(&self) -> Result<Reader> {
        if self.database.is_none() {
            return self.open();
        }
        let own = self.own_key().ok();
        named(&self.open()?, self.log.as_deref().or(own.as_ref().map(LedgerKey::name))).await
    }

    /// The public keys that the store itself gives for its logs.
    pub async fn keys(&self, store: &Reader) -> Result<Vec<LedgerKey>> {
        Ok(match self.database {
            Some(_) => store.logs().await?.into_iter().map(|(key, _)| key).collect(),
            None => vec![self.own_key()?],
        })
    }

    /// The logs to verify. Unless `trust` has keys already, it gets the store's own.
    pub async fn sources(&self, trust: &mut Trust) -> Result<Vec<RecordSource>> {
        let mut sources = Vec::new();
        for reader in self.logs().await? {
            if trust.keys.is_empty() {
                trust.keys = self.keys(&reader).await?;
            }
            // A replica that was stopped as it joined has written nothing.
            if reader.size().await? > 0 {
                sources.push(RecordSource::store(reader).await?);
            }
        }
        Ok(sources)
    }

    /// Every log in the store, with its public key.
    pub async fn keyed_logs(&self) -> Result<Vec<(LedgerKey, Reader)>> {
        match self.database {
            Some(_) => self.open()?.logs().await,
            None => Ok(vec![(self.own_key()?, self.open()?)]),
        }
    }

    /// Fails if the state folder shows that its own log once had more records.
    pub async fn check_head(&self) -> Result<()> {
        let Ok(own) = self.own_key() else { return Ok(()) };
        // The head is read first, so that a running sidecar cannot move it past the store's end.
        let head = Head::read(&self.state.join(state::LEDGER_HEAD), &own)
            .inspect_err(|warning| stderr::say(format_args!("{warning}")));
        let Ok(Some(head)) = head else { return Ok(()) };
        for (_, reader) in self.keyed_logs().await?.iter().filter(|(key, _)| *key == own) {
            let Some(last) = reader.last_group().await? else {
                return head.check(Checkpoint::empty());
            };
            // The audit itself reports a checkpoint that is not valid.
            own.open(&last.checkpoint).map_or(Ok(()), |stored| head.check(stored))?;
        }
        Ok(())
    }

    fn own_key(&self) -> Result<LedgerKey> {
        read_key(&self.state.join(state::LEDGER_PUBLIC_KEY))
    }
}

pub fn read_key(path: &Path) -> Result<LedgerKey> {
    keyfile::read(path)?.parse().with_context(|| format!("cannot use {}", path.display()))
}

async fn named(store: &Reader, name: Option<&str>) -> Result<Reader> {
    let logs = store.logs().await.context("cannot read the database")?;
    let mut chosen = logs.iter().filter(|(key, _)| name.is_none_or(|name| name == key.name()));
    if let (Some((_, reader)), None) = (chosen.next(), chosen.next()) {
        return Ok(reader.clone());
    }
    let names: Vec<_> = logs.iter().map(|(key, _)| key.name()).collect();
    bail!("choose one of the database's logs with --log: {}", names.join(", "))
}
