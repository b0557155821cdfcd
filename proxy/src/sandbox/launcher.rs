//! The first program inside the sandbox. It gives the sidecar sockets of the sandbox's network,
//! and then becomes the command. Its standard input is the channel to the sidecar.

use std::io::stdin;
use std::os::unix::process::CommandExt as _;
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use socket2::{Domain, Socket, Type};

use super::{channel, unix_sockets};

/// The hidden subcommand that calls [`launch`].
pub const LAUNCH_COMMAND: &str = "sandbox-launch";
/// bubblewrap is started with these ignored, or a Ctrl-C would end it and the whole sandbox.
pub(super) const IGNORED_SIGNALS: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];

/// Returns only if the command cannot be started, with the cause.
pub fn launch(
    listeners: usize,
    has_unix_sockets: bool,
    command: &mut Command,
) -> Result<std::io::Error> {
    if has_unix_sockets {
        unix_sockets::confine()?;
    }
    // An ignored signal stays ignored across `exec`, but a handled one gets its default back.
    for signal in IGNORED_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()))?;
    }
    // They are sent unbound. Nothing in here may bind a port below 1024, but the sidecar may,
    // because its user owns the namespace.
    for kind in std::iter::once(Type::DGRAM).chain(std::iter::repeat_n(Type::STREAM, listeners)) {
        channel::send(stdin(), Socket::new(Domain::IPV4, kind, None)?)?;
    }
    // The real standard input comes once the sidecar listens.
    let (input, _) = channel::receive(stdin())?;
    Ok(command.stdin(input).exec())
}
