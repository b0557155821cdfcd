//! `holdshort policy`: tools for policy authors. They need no running sidecar.

mod check;
mod explain;
mod io;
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
    /// Make a signed bundle of a policy, its keys and its included files
    Sign(sign::Args),
}

pub fn run(command: Command) -> Result<ExitCode> {
    let passed = match command {
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(args),
        Command::Explain(args) => explain::run(*args).map(|()| true),
        Command::Sign(args) => sign::run(args).map(|()| true),
    };
    match passed {
        Ok(true) => return Ok(ExitCode::SUCCESS),
        Ok(false) => {}
        // Each problem already has its own "error:" prefix.
        Err(error) => eprintln!("{}", error.downcast::<Problems>()?),
    }
    Ok(ExitCode::FAILURE)
}
