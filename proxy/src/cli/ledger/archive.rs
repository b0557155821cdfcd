//! `holdshort ledger archive`: moves old records to a file, while the sidecar runs or after.

use std::io::{Write as _, stdout};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::store::StoreArgs;
use holdshort_ledger::evidence::{archive, filter};

#[derive(clap::Args)]
pub struct Args {
    /// The file to make
    file: PathBuf,
    /// Archive what is older than this: 2027-01-31, 2027-01-31T09:00:00Z, or 90d for that long ago
    #[arg(long, value_name = "TIME", value_parser = filter::parse_time)]
    before: SystemTime,
    #[command(flatten)]
    store: StoreArgs,
}

pub async fn run(args: &Args) -> Result<()> {
    let reader = args.store.one_log().await?;
    let (location, keys) = (args.store.location()?, args.store.keys(&reader).await?);
    let moved = archive::move_out(&location, &reader, keys, args.before, &args.file).await?;
    let file = args.file.display();
    Ok(match moved.clone().last() {
        Some(last) => writeln!(stdout(), "Moved records {} to {last} to {file}.", moved.start),
        None => writeln!(stdout(), "No record can be archived yet, so {file} was not made."),
    }?)
}
