//! `holdshort policy replay`: shows what a policy would do to recorded traffic, and sends nothing.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use holdshort_policy::rules::Problems;

use super::io::{load, print};
use crate::cli::stderr;
use crate::traffic::Traffic;
use crate::traffic::replay::{Report, compare};

/// The status 1 says that an outcome has changed, so an error has the status of a usage mistake.
const ERROR: u8 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if no outcome changes, 1 if one does, and 2 on an error."
)]
pub struct Args {
    policy: PathBuf,
    /// A file that `--learn` wrote, or a HAR file
    file: PathBuf,
    /// Compare with what this policy would do, and not with the outcomes in the file
    #[arg(long, value_name = "POLICY")]
    baseline: Option<PathBuf>,
    /// Fail on an unknown outcome too
    #[arg(long)]
    strict: bool,
    /// Print a line of JSON for each action
    #[arg(long)]
    json: bool,
}

fn is_unchanged(args: &Args) -> Result<bool> {
    let (policy, baseline) = (load(&args.policy)?, args.baseline.as_deref().map(load).transpose()?);
    let traffic = Traffic::read(&args.file)?;
    let results = compare(&policy, baseline.as_ref(), &traffic);
    if args.json {
        results.iter().try_for_each(|it| print(serde_json::to_string(it)?))?;
    } else {
        print(Report::new(&policy, &traffic, &results))?;
    }
    Ok(results.iter().all(|it| it.was.is_none() && (it.unknown.is_none() || !args.strict)))
}

pub fn run(args: &Args) -> ExitCode {
    match is_unchanged(args).map_err(anyhow::Error::downcast::<Problems>) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => return ExitCode::FAILURE,
        Err(Ok(problems)) => eprintln!("{problems}"),
        Err(Err(error)) => stderr::say(format_args!("{error:#}")),
    }
    ERROR.into()
}
