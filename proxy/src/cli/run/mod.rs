//! `holdshort run`: runs a command behind a sidecar that lives as long as it does.

mod environment;
mod summary;

use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal as _, Write as _, stderr, stdin};
use std::os::unix::process::ExitStatusExt as _;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use futures_util::future::select_all;
use rustix::process::{Pid, Signal, kill_process};
use tokio::process::{Child, Command};
use tokio::signal::unix::{self, SignalKind};
use tracing::Level;

use super::logging;
use crate::keyfile;
use crate::ledger::Reader;
use crate::settings::{LogFormat, Settings};
use crate::sidecar::{Sidecar, raise_descriptor_limit};

const PASSED_ON: [Signal; 6] =
    [Signal::TERM, Signal::INT, Signal::QUIT, Signal::HUP, Signal::USR1, Signal::USR2];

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
    let listen =
        |signal: Signal| Ok((signal, unix::signal(SignalKind::from_raw(signal.as_raw()))?));
    let mut signals = PASSED_ON.into_iter().map(listen).collect::<Result<Vec<_>>>()?;

    let sidecar = Sidecar::start(&settings, (0, 0)).await?;
    let mut reader = Reader::open(&settings.state.join(crate::state::LEDGER)).await?;
    let first = reader.size().await?;
    let mut command = Command::new(program);
    let _roots = environment::set(&mut command, &sidecar, &settings, key.as_deref())?;
    let status = match command.args(arguments).spawn() {
        Ok(child) => {
            raise_descriptor_limit();
            wait(child, &mut signals).await?
        }
        Err(error) => {
            writeln!(stderr(), "holdshort: cannot run {}: {error}", program.display())?;
            // As a shell does.
            return Ok(ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }));
        }
    };
    let stopped = sidecar.stop().await;
    let summary = summary::of(&mut reader, first, &settings.state).await;
    let text = stopped.and(summary).unwrap_or_else(|error| format!("{error:#}"));
    let _ = writeln!(stderr(), "holdshort: {text}");
    Ok(status)
}

async fn wait(mut child: Child, signals: &mut [(Signal, unix::Signal)]) -> Result<ExitCode> {
    let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    loop {
        let next = signals.iter_mut().map(|(signal, stream)| {
            Box::pin(async move {
                stream.recv().await;
                *signal
            })
        });
        tokio::select! {
            status = child.wait() => {
                let status = status?;
                let code = status.code().or(status.signal().map(|signal| 128 + signal));
                return Ok(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into());
            }
            (signal, ..) = select_all(next) => {
                // A terminal has already sent these to the command, and once is enough.
                let typed = [Signal::INT, Signal::QUIT].contains(&signal) && stdin().is_terminal();
                if let Some(pid) = pid.filter(|_| !typed) {
                    let _ = kill_process(pid, signal);
                }
            }
        }
    }
}
