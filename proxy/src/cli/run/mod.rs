//! `holdshort run`: runs a command behind a sidecar that lives as long as it does.

mod environment;
mod signals;
mod summary;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use tokio::process::Command;
use tracing::Level;

use self::signals::Signals;
use super::{logging, stderr};
use crate::app::Sidecar;
use crate::config::settings::{LogFormat, Settings};
use crate::keyfile;
use crate::limits::descriptors;

#[derive(clap::Args)]
pub struct Args {
    /// A guardrail's private key, for the command to sign with (as HOLDSHORT_KEY_FILE)
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(Args { key, command, settings }: Args) -> Result<ExitCode> {
    logging::start(&settings, Level::WARN, Some(LogFormat::Text));
    let (program, arguments) = command.split_first().context("give a command")?;
    key.as_deref().map(keyfile::read_signing_key).transpose()?;
    let signals = Signals::catch()?;

    let sidecar = Sidecar::start(&settings, (0, 0)).await?;
    let reader = sidecar.pipeline.ledger.reader();
    let first_record = reader.size().await?;
    let mut command = Command::new(program);
    let _ca_bundle = environment::set(&mut command, &sidecar, &settings, key.as_deref())?;
    let status = match command.args(arguments).spawn() {
        Ok(child) => {
            descriptors::raise_limit();
            signals.forward_until_exit(child).await?
        }
        Err(error) => {
            stderr::say(format_args!("cannot run {}: {error}", program.display()));
            // A shell uses the same statuses.
            return Ok(ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }));
        }
    };
    let stopped = sidecar.stop().await;
    let summary = summary::describe(&reader, first_record, &settings.state).await;
    let text = stopped.and(summary).unwrap_or_else(|error| format!("{error:#}"));
    stderr::say(text);
    Ok(status)
}
