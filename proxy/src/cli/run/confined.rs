//! Runs the command in a sandbox.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use tokio::task::{JoinHandle, spawn_blocking};

use super::environment::Environment;
use super::signals::Signals;
use super::summary;
use crate::app::Sidecar;
use crate::config::sandbox::SandboxSettings;
use crate::config::settings::Settings;
use crate::limits::descriptors;
use crate::sandbox::{self, ClientFiles, Layout, Network, Sandbox};

#[derive(clap::Args)]
pub struct LaunchArgs {
    listeners: usize,
    #[arg(long)]
    unix_sockets: bool,
    #[arg(last = true)]
    command: Vec<OsString>,
}

/// Searches the file system while the sidecar starts.
pub fn start_layout(options: SandboxSettings) -> JoinHandle<Result<Layout>> {
    spawn_blocking(move || Layout::new(&options))
}

pub async fn run(
    layout: Option<JoinHandle<Result<Layout>>>,
    confined: &[OsString],
    settings: &Settings,
    options: &SandboxSettings,
    sidecar: &mut Sidecar,
    mut environment: Environment,
    signals: Signals,
) -> Result<ExitCode> {
    let layout = layout.context("the sandbox has no layout")?.await??;
    let policy = sidecar.pipeline.gate.policy();
    let (proxy, control) = sidecar.for_sandbox.take().context("the sidecar has no sandbox")?;
    let network = Network {
        proxy,
        proxy_port: sidecar.proxy.port(),
        control,
        control_port: sidecar.control.port(),
        credentials: environment.proxy_authorization(),
        named_ports: policy.named_ports(),
    };
    let Environment { ca_bundle, certificates, key, .. } = &mut environment;
    let files = ClientFiles { ca_bundle, certificates, key };
    let (mut sandbox, mut command) = Sandbox::prepare(layout, options, settings, &policy, files)?;
    environment.control_url = format!("http://127.0.0.1:{}", network.control_port);
    // The command's own test servers are on the sandbox's loopback, where the proxy cannot reach.
    if !policy.names_localhost() {
        environment.no_proxy = "localhost,127.0.0.1,::1";
    }
    environment.apply(&mut command);

    let (mut bubblewrap, pid) = sandbox.spawn(command, confined, network)?;
    descriptors::raise_limit();
    let status = tokio::select! {
        status = signals.forward_until_exit(&mut bubblewrap, Some(pid)) => status,
        lapse = sandbox.until_lapsed() => Err(lapse),
    };
    bubblewrap.kill().await?;
    sandbox.close().and(status)
}

/// The hidden subcommand that bubblewrap starts.
pub fn launch(LaunchArgs { listeners, unix_sockets, command }: &LaunchArgs) -> Result<ExitCode> {
    let (program, arguments) = command.split_first().context("give a command")?;
    let error = sandbox::launch(
        *listeners,
        *unix_sockets,
        std::process::Command::new(program).args(arguments),
    )?;
    Ok(summary::report_not_started(program, &error))
}
