//! Forwards signals to the command, so that it gets each one once, as it would if run alone.

use std::os::unix::process::ExitStatusExt as _;
use std::process::ExitCode;

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use tokio::process::Child;
use tokio::sync::mpsc;

const FORWARDED: [Signal; 6] =
    [Signal::TERM, Signal::INT, Signal::QUIT, Signal::HUP, Signal::USR1, Signal::USR2];
/// A terminal sends these to the command as well as to us.
const FROM_TERMINAL: [Signal; 2] = [Signal::INT, Signal::QUIT];

pub struct Signals(mpsc::UnboundedReceiver<Signal>);

impl Signals {
    pub fn catch() -> Result<Self> {
        let mut caught = SignalsInfo::<WithOrigin>::new(FORWARDED.map(Signal::as_raw))?;
        let (sender, receiver) = mpsc::unbounded_channel();
        std::thread::spawn(move || {
            let signals = caught.forever().filter_map(|origin| {
                Signal::from_named_raw(origin.signal)
                    .filter(|signal| origin.process.is_some() || !FROM_TERMINAL.contains(signal))
            });
            signals.map(|signal| sender.send(signal)).all(|sent| sent.is_ok())
        });
        Ok(Self(receiver))
    }

    /// Returns the command's exit status, as a shell would give it. `pid` is the command's id, and
    /// `child` is the command or the sandbox around it.
    pub async fn forward_until_exit(
        mut self,
        child: &mut Child,
        pid: Option<Pid>,
    ) -> Result<ExitCode> {
        loop {
            tokio::select! {
                status = child.wait() => {
                    let status = status?;
                    let code = status.code().or(status.signal().map(|signal| 128 + signal));
                    return Ok(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into());
                }
                Some(signal) = self.0.recv() => {
                    // The command may have just exited.
                    let _ = pid.map(|pid| kill_process(pid, signal));
                }
            }
        }
    }
}
