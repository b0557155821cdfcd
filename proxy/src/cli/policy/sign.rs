//! `holdshort policy sign`: checks a policy, and writes its signed bundle.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use holdshort_policy::rules::{Policy, is_bundle};
use holdshort_policy::time::Timestamp;

use super::io::{DEFAULT_FILE, print, read, read_bounded, warn};
use crate::keyfile;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// The authority's private key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// A number higher than any earlier bundle's [default: the time, in milliseconds]
    #[arg(long, value_name = "NUMBER")]
    serial: Option<u64>,
    /// The file to write [default: NAME.bundle, beside NAME.yaml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let key = keyfile::read_signing_key(&args.key)?;
    let serial = args.serial.unwrap_or_else(|| Timestamp::from(SystemTime::now()).0.unsigned_abs());
    let (policy, bundle) =
        Policy::sign(&args.file, &read(&args.file)?, &mut read_bounded, serial, &key)?;
    warn(&policy);
    let output = args.output.unwrap_or_else(|| args.file.with_extension("bundle"));
    ensure!(
        !output.exists() || (output.is_file() && is_bundle(&read(&output)?)),
        "{} exists and is not a bundle, so it was left as it is",
        output.display()
    );
    keyfile::replace(&output, (bundle + "\n").as_bytes(), keyfile::PUBLIC)?;
    print(format!("{}: serial {serial}\ndigest {}", output.display(), policy.digest()))
}
