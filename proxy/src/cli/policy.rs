//! `holdshort policy`: tools for those who write policies. None of them needs a running sidecar.

mod check;
mod explain;
mod sign;
mod test;

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read as _, Write as _, stdout};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Subcommand;
use holdshort_policy::rules::{Policy, Problems};

const DEFAULT_FILE: &str = "holdshort.yaml";

/// More than any policy or body may have, so that a device or a wrong file is refused at once.
const MAX_FILE: u64 = 64 << 20;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Check a policy, and say where it is wrong
    Check(check::Args),
    /// Run the cases that are kept beside a policy
    Test(test::Args),
    /// Show each rule's part in deciding a request, a tool call or a handoff
    Explain(Box<explain::Args>),
    /// Make a signed bundle of a policy, its keys and the files that it includes
    Sign(sign::Args),
}

pub fn run(command: Command) -> Result<ExitCode> {
    let result = match command {
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Explain(args) => explain::run(*args),
        Command::Sign(args) => sign::run(&args),
    };
    // Problems already say "error:", each with its place.
    result.or_else(|error| {
        eprintln!("{}", error.downcast::<Problems>()?);
        Ok(ExitCode::FAILURE)
    })
}

fn read_named(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_FILE => Err(format!("it is over {} MiB", MAX_FILE >> 20)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(error.to_string()),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    read_named(path).map_err(|why| anyhow!("cannot read {}: {why}", path.display()))
}

/// Prints a line. A reader that has gone, as `head` does, must not change the exit status.
fn say(line: impl Display) -> Result<()> {
    match writeln!(stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn warn(policy: &Policy) {
    for warning in policy.warnings() {
        eprintln!("{warning}\n");
    }
}

fn load(path: &Path) -> Result<Policy> {
    Ok(Policy::load(path, &read(path)?, &mut read_named).inspect(warn)?)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
