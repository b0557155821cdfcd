//! `holdshort ledger`: reads, verifies and archives a ledger, while its sidecar runs or after.

mod archive;
mod archives;
mod csv;
mod export;
mod line;
mod policy;
mod question;
mod report;
mod show;
mod store;
mod tail;
mod timeline;
mod verify;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the latest records
    Tail(tail::Args),
    /// Print the timeline of a run, a session or a trace
    Show(show::Args),
    /// Print every record as JSON Lines, and then the checkpoint; or, with --where, requests
    Export(export::Args),
    /// Verify the ledger, and print an HTML report of requests with their totals and approvers
    Report(Box<report::Args>),
    /// List the policies that have been in force, or print the text of one
    Policy(policy::Args),
    /// Check that no record was changed, and that every release followed its clearances
    Verify(verify::Args),
    /// Move old records to a file that can be verified
    Archive(archive::Args),
}

pub async fn run(command: Command) -> Result<()> {
    match command {
        Command::Tail(args) => tail::run(&args).await,
        Command::Show(args) => show::run(&args).await,
        Command::Export(args) => export::run(&args).await,
        Command::Report(args) => report::run(&args).await,
        Command::Policy(args) => policy::run(&args).await,
        Command::Verify(args) => verify::run(&args).await,
        Command::Archive(args) => archive::run(&args).await,
    }
}
