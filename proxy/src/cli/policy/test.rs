//! `holdshort policy test`: runs the cases in NAME.test.yaml against NAME.yaml.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::io::{DEFAULT_FILE, load, print, read};

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// The test cases [default: NAME.test.yaml, beside NAME.yaml]
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    let policy = load(&args.file)?;
    let cases = args.cases.unwrap_or_else(|| args.file.with_extension("test.yaml"));
    let report = policy.test(&cases, &read(&cases)?, SystemTime::now().into())?;

    for case in &report.cases {
        print(format!("{:4}  {}", if case.failure.is_some() { "FAIL" } else { "ok" }, case.name))?;
    }
    let failures: Vec<_> = report.cases.iter().filter_map(|case| case.failure.as_ref()).collect();
    for (problem, explanation) in &failures {
        print(format!("\n{problem}\n\n{explanation}"))?;
    }
    print(format!("\n{} passed, {} failed", report.cases.len() - failures.len(), failures.len()))?;
    if !report.untested.is_empty() {
        print(format!("no case reaches: {}", report.untested.join(", ")))?;
    }
    Ok(failures.is_empty())
}
