//! `holdshort ledger archive`: moves old records to a file, while the sidecar runs or after.

use std::io::{Write as _, stdout};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use super::Store;
use holdshort_ledger::Pruner;
use holdshort_ledger::evidence::audit::Trust;
use holdshort_ledger::evidence::{archive, filter};

#[derive(clap::Args)]
pub struct Args {
    /// The file to make
    file: PathBuf,
    /// Archive what is older than this: 2027-01-31, 2027-01-31T09:00:00Z, or 90d for that long ago
    #[arg(long, value_name = "TIME", value_parser = filter::moment)]
    before: SystemTime,
    #[command(flatten)]
    store: Store,
}

pub async fn run(args: &Args) -> Result<()> {
    let reader = args.store.one_log().await?;
    let mut trust = Trust::new(args.store.keys(&reader).await?);
    trust.partial = true;
    let pruner = Pruner::new(&args.store.location()?, reader.log);
    let moved = archive::move_out(&reader, &pruner, &trust, args.before, &args.file).await?;
    let file = args.file.display();
    Ok(match moved.clone().last() {
        Some(last) => writeln!(stdout(), "Moved records {} to {last} to {file}.", moved.start),
        None => writeln!(stdout(), "No record can be archived yet, so {file} was not made."),
    }?)
}
