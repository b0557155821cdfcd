//! How the policy commands read files and print results.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read as _, Write as _, stdout};
use std::path::Path;

use anyhow::{Result, anyhow};
use holdshort_policy::rules::Policy;

pub const DEFAULT_FILE: &str = "holdshort.yaml";

/// Larger than any policy or body, so that only a device or a wrong file is refused.
const MAX_FILE: u64 = 64 << 20;

pub fn read_bounded(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_FILE => Err(format!("it is over {} MiB", MAX_FILE >> 20)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(error.to_string()),
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_bounded(path).map_err(|why| anyhow!("cannot read {}: {why}", path.display()))
}

pub fn load(path: &Path) -> Result<Policy> {
    Ok(Policy::load(path, &read(path)?, &mut read_bounded).inspect(warn)?)
}

/// Prints a line. A closed pipe must not change the exit status.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn warn(policy: &Policy) {
    for warning in policy.warnings() {
        eprintln!("{warning}\n");
    }
}
