//! `holdshort backup`: a consistent copy of a state folder as one tar file, while its sidecar runs.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal as _, Read, Write, stdout};
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use holdshort_ledger::backup::copy_database;
use holdshort_ledger::database::Location;
use holdshort_ledger::{Head, LedgerSigner, Reader};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::stderr;
use crate::config::settings::DEFAULT_STATE;
use crate::config::state::{ANSWERS, BACKUP_MANIFEST, FILES, LEDGER, LEDGER_HEAD, LEDGER_KEY};
use crate::keyfile::{self, PRIVATE};

#[derive(clap::Args)]
pub struct Args {
    /// The file to make, or - for standard output. It has the sidecar's private keys
    file: PathBuf,
    /// The sidecar's state folder
    #[arg(long, env = "HOLDSHORT_STATE", value_name = "DIR", default_value = DEFAULT_STATE)]
    state: PathBuf,
}

/// The first file of a backup. Later releases read it, so it is a format.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub time: String,
    pub records: u64,
    /// The SHA-256 of each of the other files.
    pub files: BTreeMap<String, String>,
}

pub async fn run(Args { file, state }: &Args) -> Result<()> {
    let to_stdout = file == Path::new("-");
    ensure!(!to_stdout || !stdout().is_terminal(), "a backup is not text; send it to a file");
    ensure!(
        to_stdout || !file.exists(),
        "{} already exists, and was left as it is",
        file.display()
    );
    ensure!(
        state.join(LEDGER).exists(),
        "there is no ledger at {}; give the sidecar's state folder with --state. If the sidecar \
         uses PostgreSQL, back that up with pg_dump",
        state.join(LEDGER).display()
    );
    let beside = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let folder = if to_stdout { std::env::temp_dir() } else { beside.to_owned() };
    let copies = tempfile::Builder::new()
        .prefix("holdshort-backup-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(&folder)
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    let manifest = copy_state(state, copies.path()).await?;

    if to_stdout {
        pack(&manifest, copies.path(), stdout().lock()).context("cannot write the backup")?;
    } else {
        let write = || {
            let archive = tempfile::NamedTempFile::new_in(copies.path())?;
            pack(&manifest, copies.path(), archive.as_file())?;
            archive.as_file().sync_all()?;
            archive.persist_noclobber(file)?;
            File::open(&folder)?.sync_all()
        };
        write().with_context(|| format!("cannot write {}", file.display()))?;
    }
    let records = manifest.records;
    stderr::say(format_args!(
        "the backup has {records} records and the private keys; keep it secret"
    ));
    Ok(())
}

async fn copy_state(state: &Path, copies: &Path) -> Result<Manifest> {
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    // ledger.head comes before the ledger, so it cannot be ahead of it.
    for name in FILES.into_iter().filter(|name| ![LEDGER, ANSWERS].contains(name)) {
        match fs::copy(state.join(name), copies.join(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound || name == LEDGER_KEY => {
                return Err(error).context(format!("cannot copy {}", state.join(name).display()));
            }
            _ => {}
        }
    }
    let signer = LedgerSigner::new(keyfile::read_signing_key(&copies.join(LEDGER_KEY))?);
    let head = Head::read(&state.join(LEDGER_HEAD), signer.public());
    // This refuses a file that is empty or has been cut short.
    Reader::open(&Location::File(state.join(LEDGER)))?;
    // An answer is stored before its outcome, so this order loses none that the ledger knows of.
    for name in [LEDGER, ANSWERS].into_iter().filter(|name| state.join(name).exists()) {
        copy_database(&state.join(name), &copies.join(name)).await?;
    }

    let last = Reader::open(&Location::File(copies.join(LEDGER)))?.last_group().await?;
    let checkpoint = signer.public().open(&last.context("the ledger has no records")?.checkpoint);
    let checkpoint = checkpoint.context("the ledger is damaged, or ledger.key is not its key")?;
    match head {
        Ok(Some(head)) => head.check(checkpoint)?,
        Ok(None) => {}
        Err(warning) => stderr::say(format_args!("{warning}")),
    }
    let mut files = BTreeMap::new();
    for name in FILES.into_iter().filter(|name| copies.join(name).exists()) {
        files.insert(name.into(), copy_and_hash(File::open(copies.join(name))?, io::sink())?);
    }
    Ok(Manifest { time, records: checkpoint.size, files })
}

fn pack(manifest: &Manifest, copies: &Path, output: impl Write) -> io::Result<()> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let mut archive = tar::Builder::new(BufWriter::with_capacity(1 << 20, output));
    let mut add = |name: &str, size: u64, content: &mut dyn Read| {
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        header.set_mode(PRIVATE);
        header.set_mtime(now);
        header.set_uid(rustix::process::getuid().as_raw().into());
        header.set_gid(rustix::process::getgid().as_raw().into());
        archive.append_data(&mut header, name, content)
    };
    let json = serde_json::to_vec_pretty(manifest)?;
    add(BACKUP_MANIFEST, json.len() as u64, &mut json.as_slice())?;
    for name in FILES.into_iter().filter(|name| manifest.files.contains_key(*name)) {
        let mut file = File::open(copies.join(name))?;
        add(name, file.metadata()?.len(), &mut file)?;
    }
    archive.into_inner()?.flush()
}

/// Returns the SHA-256 of what was copied, in hex.
pub fn copy_and_hash(mut input: impl Read, mut output: impl Write) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), Vec::new());
    while input.by_ref().take(1 << 20).read_to_end(&mut buffer)? > 0 {
        hasher.update(&buffer);
        output.write_all(&buffer)?;
        buffer.clear();
    }
    Ok(hex::encode(hasher.finalize()))
}
