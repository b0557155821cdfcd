//! `holdshort policy draft`: prints a policy for recorded traffic.

use std::path::PathBuf;

use anyhow::Result;

use super::io::print;
use crate::traffic::{Traffic, draft};

#[derive(clap::Args)]
pub struct Args {
    /// A file that `--learn` wrote, or a HAR file
    file: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    print(draft::draft(&Traffic::read(&args.file)?)?.trim_end())
}
