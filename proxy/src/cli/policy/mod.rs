//! `holdshort policy`: tools for policy authors. They need no running sidecar.

mod check;
mod draft;
mod explain;
mod io;
mod probe;
mod replay;
mod sign;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use holdshort_policy::rules::Problems;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a policy for mistakes
    Check(check::Args),
    /// Run a policy's test cases
    Test(test::Args),
    /// Show how each rule treats a request, a tool call or a handoff
    Explain(Box<explain::Args>),
    /// Send sample text to a check, and show the request, the reply and the verdict
    Probe(Box<probe::Args>),
    /// Print a policy for recorded traffic
    Draft(draft::Args),
    /// Show what a policy would do to recorded traffic, and fail if an outcome changes
    Replay(replay::Args),
    /// Make a signed bundle of a policy, its keys and its included files
    Sign(sign::Args),
}

pub async fn run(command: Command) -> Result<ExitCode> {
    let status = |passed| if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    let result = match command {
        Command::Check(args) => check::run(&args).map(status),
        Command::Test(args) => test::run(args).map(status),
        Command::Explain(args) => explain::run(*args).map(|()| ExitCode::SUCCESS),
        Command::Probe(args) => probe::run(*args).await,
        Command::Draft(args) => draft::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Replay(args) => Ok(replay::run(&args)),
        Command::Sign(args) => sign::run(args).map(|()| ExitCode::SUCCESS),
    };
    match result {
        Ok(status) => return Ok(status),
        // Each problem already has its own "error:" prefix.
        Err(error) => eprintln!("{}", error.downcast::<Problems>()?),
    }
    Ok(ExitCode::FAILURE)
}
