//! `holdshort restore`: unpacks a backup, and makes up for what a restored store cannot know.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write as _, stdin, stdout};
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result, ensure};
use holdshort_ledger::database::Location;
use holdshort_ledger::{Attribution, Head, Ledger, LedgerSigner, Reader};

use super::backup::{Manifest, copy_and_hash};
use crate::config::settings::DEFAULT_STATE;
use crate::config::state::{
    BACKUP_MANIFEST, FILES, LEDGER, LEDGER_HEAD, LEDGER_KEY, QUESTIONS, State,
};
use crate::keyfile::{self, PRIVATE, PUBLIC};
use crate::metrics::Metrics;

const MAX_MANIFEST: u64 = 64 << 10;
const NEXT_STEPS: &str = "\
Everything is halted, and every allow and approval that was issued before now is revoked.
Open questions to people are discarded.
Whatever happened after the backup is unknown here. Start the sidecar, and then:
  1. Post again each deny that was issued after the backup, and repeat each halt of an agent.
  2. Stop each run that was active after the backup, and whatever could retry its requests.
  3. Run `holdshort resume`.";

#[derive(clap::Args)]
pub struct Args {
    /// A file that `holdshort backup` made, or - for standard input. Leave it out if the state
    /// folder or the database has been put back by other means
    #[arg(conflicts_with = "database")]
    file: Option<PathBuf>,
    /// The state folder. It must be new or empty if a file is given
    #[arg(long, env = "HOLDSHORT_STATE", value_name = "DIR", default_value = DEFAULT_STATE)]
    state: PathBuf,
    /// A PostgreSQL database that has just been restored, in place of a state folder
    #[arg(long, env = "HOLDSHORT_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
}

pub async fn run(args: &Args) -> Result<()> {
    let summary = match &args.database {
        Some(url) => restore_database(url).await?,
        None => restore_folder(&args.state, args.file.as_deref()).await?,
    };
    Ok(writeln!(stdout(), "{summary}\n{NEXT_STEPS}")?)
}

async fn restore_folder(folder: &Path, file: Option<&Path>) -> Result<String> {
    let location = Location::File(folder.join(LEDGER));
    let input: Option<Box<dyn Read>> = match file {
        Some(file) if file == Path::new("-") => Some(Box::new(stdin())),
        Some(file) => Some(Box::new(
            File::open(file).with_context(|| format!("cannot read {}", file.display()))?,
        )),
        None => Reader::open(&location).map(|_| None)?,
    };
    let state = State::lock(folder)?;
    match input {
        Some(input) => unpack(input, &state, folder)?,
        None if state.path(BACKUP_MANIFEST).exists() => {}
        // No sidecar starts on the folder until this file is gone again.
        None => keyfile::create(&state.path(BACKUP_MANIFEST), "{}\n", PUBLIC)?,
    }
    let signer = LedgerSigner::new(keyfile::read_signing_key(&state.path(LEDGER_KEY))?);
    let last = Reader::open(&location)?.last_group().await?;
    let last = last.context("the ledger has no records")?;
    let head = Head::of_restored_ledger(&state.path(LEDGER_HEAD), signer.public(), &last)?;
    keyfile::replace(&state.path(LEDGER_HEAD), head.as_bytes(), PUBLIC)?;

    // A question that was open at the backup may have been answered, and acted on, since.
    for file in ["-wal", "-shm", ""].map(|suffix| state.path(&format!("{QUESTIONS}{suffix}"))) {
        if file.exists() {
            fs::remove_file(&file).with_context(|| format!("cannot delete {}", file.display()))?;
        }
    }

    let ledger = state.ledger(None, Metrics::new().into()).await?;
    let summary = format!("The ledger was restored from a backup with {} records.", last.end());
    mark_restored(&ledger, &summary).await?;
    fs::remove_file(state.path(BACKUP_MANIFEST))?;
    state.close().await;
    Ok(summary)
}

/// The halt goes in a log of its own, so that no replica's key signs a second history.
async fn restore_database(url: &str) -> Result<String> {
    let store = Reader::open(&Location::new(Some(url), PathBuf::new())?)?;
    let help = "the database has no ledger that can be read; load its dump first";
    let logs = store.logs().await.context(help)?.len();
    ensure!(logs > 0, help);
    let folder = tempfile::tempdir()?;
    let state = State::lock(&folder.path().join("state"))?;
    let ledger = state.ledger(Some(url), Metrics::new().into()).await?;
    mark_restored(&ledger, "The database was restored from a backup.").await?;
    Ok(format!(
        "The restore is recorded in a new log, whose public key is {}\n\
         Start each replica with a new state folder.",
        ledger.key()
    ))
}

async fn mark_restored(ledger: &Ledger, why: &str) -> Result<()> {
    // Tokens give their time in whole seconds, so the restore ends as a second begins.
    let into_second = SystemTime::UNIX_EPOCH.elapsed()?.subsec_nanos();
    tokio::time::sleep(Duration::from_secs(1) - Duration::from_nanos(into_second.into())).await;
    let seconds = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
    let (who, why) = (Some("holdshort restore".into()), Some(why.into()));
    ledger.mark_restored(time.into(), Attribution { who, why, ..Attribution::default() }).await
}

/// A backup that turns out to be damaged leaves nothing in the folder.
fn unpack(input: impl Read, state: &State, folder: &Path) -> Result<()> {
    let names = || FILES.into_iter().chain([BACKUP_MANIFEST]);
    let mut in_use = names().chain(["ledger.db-wal", "answers.db-wal"]);
    if let Some(name) = in_use.find(|name| state.path(name).exists()) {
        anyhow::bail!("{} already has {name}; restore into a new --state", folder.display());
    }
    let unpacked = extract(input, state).and_then(|()| Ok(File::open(folder)?.sync_all()?));
    if unpacked.is_err() {
        names().for_each(|name| drop(fs::remove_file(state.path(name))));
    }
    unpacked.context("cannot restore this backup")
}

fn extract(input: impl Read, state: &State) -> Result<()> {
    let mut archive = tar::Archive::new(input);
    let mut entries = archive.entries()?;
    let first = entries.next().and_then(Result::ok);
    let first = first.filter(|entry| *entry.path_bytes() == *BACKUP_MANIFEST.as_bytes());
    let manifest = first.and_then(|entry| serde_json::from_reader(entry.take(MAX_MANIFEST)).ok());
    let mut manifest: Manifest =
        manifest.context("it is not a file that `holdshort backup` made, or it is compressed")?;
    keyfile::create(&state.path(BACKUP_MANIFEST), &serde_json::to_string(&manifest)?, PUBLIC)?;

    for entry in entries {
        let entry = entry.ok().context("it is damaged, or has been cut short")?;
        let name = FILES.into_iter().find(|name| *entry.path_bytes() == *name.as_bytes());
        let name = name.context("it has a file that this version of Holdshort does not know")?;
        let is_public = name.ends_with(".pub") || name.ends_with(".pem");
        let mode = if is_public { PUBLIC } else { PRIVATE };
        let file =
            OpenOptions::new().write(true).create_new(true).mode(mode).open(state.path(name))?;
        let digest = copy_and_hash(entry, &file).with_context(|| format!("cannot copy {name}"))?;
        let is_whole = manifest.files.remove(name) == Some(digest);
        ensure!(is_whole, "its {name} is damaged, or has been cut short");
        file.sync_all()?;
    }
    ensure!(manifest.files.is_empty(), "it has been cut short");
    Ok(())
}
