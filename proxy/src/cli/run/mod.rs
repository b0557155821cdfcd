//! `holdshort run`: runs a command behind a sidecar that lives as long as it does.

#[cfg(target_os = "linux")]
pub mod confined;
mod environment;
mod notices;
mod signals;
mod summary;

use std::ffi::OsString;
use std::io::IsTerminal as _;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use rustix::process::Pid;
use tokio::process::Command;
use tracing::Level;

use self::environment::Environment;
use self::signals::Signals;
use super::{logging, stderr};
use crate::app::Sidecar;
use crate::config::sandbox::SandboxSettings;
use crate::config::settings::{LogFormat, Settings};
use crate::keyfile;
use crate::limits::descriptors;
use crate::pipeline::FixedAgent;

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
    #[command(flatten)]
    sandbox: SandboxSettings,
}

pub async fn run(Args { key, command, settings, sandbox }: Args) -> Result<ExitCode> {
    let settings = &settings;
    logging::start(settings, Level::WARN, Some(LogFormat::Text));
    ensure!(
        cfg!(target_os = "linux") || !sandbox.sandbox,
        "--sandbox needs Linux; elsewhere, run the command in a container"
    );
    key.as_deref().map(keyfile::read_signing_key).transpose()?;
    let signals = Signals::catch()?;
    #[cfg(target_os = "linux")]
    let layout = sandbox.sandbox.then(|| confined::start_layout(sandbox.clone()));

    let run = Arc::<str>::from(format!("run-{:032x}", rand::random::<u128>()));
    let mut sidecar = match sandbox.sandbox {
        true => {
            let agent = sandbox.agent.as_deref().map(|name| FixedAgent {
                name: name.into(),
                run: run.clone(),
                starts_runs: key.is_some(),
            });
            Sidecar::start_for_sandbox(settings, agent).await?
        }
        false => Sidecar::start(settings, (0, 0)).await?,
    };
    let reader = sidecar.pipeline.ledger.reader();
    let first_record = reader.size().await?;
    let environment = Environment::new(&sidecar, settings, run, key.as_deref())?;
    // Without either, standard error may be read by a program that expects nothing new there.
    if sandbox.sandbox || std::io::stderr().is_terminal() {
        let flags = notices::access_flags(&environment.control_url, &settings.state);
        tokio::spawn(notices::announce(sidecar.pipeline.people.approvals.clone(), flags));
    }
    let status = match sandbox.sandbox {
        #[cfg(target_os = "linux")]
        true => {
            confined::run(layout, &command, settings, &sandbox, &mut sidecar, environment, signals)
                .await
        }
        _ => {
            let (program, arguments) = command.split_first().context("give a command")?;
            let mut command = Command::new(program);
            environment.apply(&mut command);
            let mut child = match command.args(arguments).spawn() {
                Ok(child) => child,
                Err(error) => return Ok(summary::report_not_started(program, &error)),
            };
            descriptors::raise_limit();
            let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
            signals.forward_until_exit(&mut child, pid).await
        }
    };
    let stopped = sidecar.stop().await;
    let status = status?;
    let summary = summary::describe(&reader, first_record, &settings.state, sandbox.sandbox).await;
    let text = stopped.and(summary).unwrap_or_else(|error| format!("{error:#}"));
    stderr::say(text);
    if let Some(file) = &settings.learn {
        stderr::say(format_args!("to draft a policy: holdshort policy draft {}", file.display()));
    }
    Ok(status)
}
