//! `holdshort policy sign`: checks a policy, and writes its signed bundle.

use std::fs::Permissions;
use std::io::Write as _;
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::rules::{Policy, is_bundle};
use holdshort_policy::time::Timestamp;

use super::{DEFAULT_FILE, read, read_named, say, warn};
use crate::keyfile;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// The authority's private key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Higher than that of every bundle before it [default: the time, in milliseconds]
    #[arg(long, value_name = "NUMBER")]
    serial: Option<u64>,
    /// Where the bundle goes [default: NAME.bundle, beside NAME.yaml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let key = keyfile::read_signing_key(&args.key)?;
    let serial = args.serial.unwrap_or_else(|| Timestamp::from(SystemTime::now()).0.unsigned_abs());
    let (policy, bundle) =
        Policy::sign(&args.file, &read(&args.file)?, &mut read_named, serial, &key)?;
    warn(&policy);
    let output = args.output.clone().unwrap_or_else(|| args.file.with_extension("bundle"));
    ensure!(
        !output.exists() || (output.is_file() && is_bundle(&read(&output)?)),
        "{} exists and is not a bundle, so it was left as it is",
        output.display()
    );
    replace(&output, &bundle).with_context(|| format!("cannot write {}", output.display()))?;
    say(format!("{}: serial {serial}\ndigest {}", output.display(), policy.digest()))?;
    Ok(ExitCode::SUCCESS)
}

/// In one step, as a sidecar may be polling the file.
fn replace(path: &Path, bundle: &str) -> Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{bundle}")?;
    file.as_file().set_permissions(Permissions::from_mode(keyfile::PUBLIC))?;
    file.persist(path)?;
    Ok(())
}
