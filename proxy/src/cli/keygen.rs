//! `holdshort keygen`: creates a key pair for a guardrail or a policy authority.

use std::io::{Write as _, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::stderr;
use crate::config::gitignore;
use crate::keyfile::{self, PRIVATE, PUBLIC};

#[derive(clap::Args)]
pub struct Args {
    /// The path of the key files, without .pem
    path: PathBuf,
}

/// The private and the public key's files.
pub fn paths(path: &Path) -> [PathBuf; 2] {
    let has_extension = path.extension().is_some_and(|extension| extension == "pem");
    let stem = if has_extension { path.with_extension("") } else { path.to_owned() };
    ["pem", "pub.pem"].map(|extension| stem.with_added_extension(extension))
}

pub fn refuse_to_replace<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    for file in files {
        ensure!(!file.exists(), "{} already exists; nothing was written", file.display());
    }
    Ok(())
}

pub fn write([private, public]: &[PathBuf; 2]) -> Result<()> {
    let key = keyfile::new_key();
    keyfile::create(private, &keyfile::private_pem(&key)?, PRIVATE)?;
    if let Err(error) = gitignore::add_file(private) {
        stderr::say(format_args!("{error:#}"));
    }
    keyfile::create(public, &keyfile::public_pem(&key)?, PUBLIC)
}

pub fn run(args: &Args) -> Result<()> {
    let files = paths(&args.path);
    refuse_to_replace(&files)?;
    write(&files)?;
    let [private, public] = files.each_ref().map(|file| file.display());
    Ok(writeln!(stdout(), "Wrote the private key {private} and the public key {public}.")?)
}
