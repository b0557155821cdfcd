//! Starts bubblewrap, and connects the launcher inside it to the sidecar.

use std::ffi::OsString;
use std::fs::File;
use std::io::stdin;
use std::os::fd::{AsRawFd as _, OwnedFd};
use std::os::unix::ffi::OsStrExt as _;
use std::os::unix::fs::FileExt as _;
use std::path::Path;

use anyhow::{Context as _, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::task::block_in_place;

use super::layout::Layout;
use super::watch::Watch;
use super::{
    ClientFiles, LAUNCH_COMMAND, Network, channel, files, launcher, seccomp, unix_sockets,
};
use crate::config::LoadedPolicy;
use crate::config::sandbox::SandboxSettings;
use crate::config::settings::Settings;

const NOT_INSTALLED: &str = "--sandbox needs bubblewrap, and there is no `bwrap` on PATH outside the \
    writable folders. Install the package `bubblewrap` with apt, dnf or conda. Nothing was started.";
const REFUSED: &str = "the sandbox could not be made, so the command was not started. bubblewrap's \
    reason is above. If the kernel refused a namespace: on Ubuntu 24.04 or later, give bwrap an \
    AppArmor profile with `userns,`; in Docker, run with `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`; elsewhere, set the \
    sysctl user.max_user_namespaces above 0";
const ISOLATION: [&str; 9] = [
    "--unshare-user",
    "--unshare-net",
    "--unshare-pid",
    "--unshare-ipc",
    "--unshare-uts",
    "--unshare-cgroup-try",
    "--die-with-parent",
    // Root would otherwise keep its capabilities, and could undo the mounts.
    "--cap-drop",
    "ALL",
];

pub struct Sandbox {
    watch: Watch,
    /// The first process of the namespace. It is the last to exit.
    init: Option<OwnedFd>,
    _files: TempDir,
}

impl Sandbox {
    /// Returns bubblewrap's command too, for the caller to set variables on.
    pub fn prepare(
        mut layout: Layout,
        options: &SandboxSettings,
        settings: &Settings,
        policy: &LoadedPolicy,
        client_files: ClientFiles<'_>,
    ) -> Result<(Self, Command)> {
        layout.hide(&options.hide)?;
        let program = layout.find_program("bwrap").context(NOT_INSTALLED)?;
        layout.protect_sidecar(settings, policy, client_files.key.as_deref())?;
        let (mounts, watch) = layout.finish()?;

        let mut command = ignoring_signals(&program);
        command.args(ISOLATION).args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]);
        command.args(mounts.arguments()).arg("--chdir").arg(std::env::current_dir()?);
        let files = files::mount(&mut command, &mounts, client_files)?;
        files::set_environment(&mut command)?;
        Ok((Self { watch, init: None, _files: files }, command))
    }

    /// Returns bubblewrap, which exits with the status of `confined`, and the id of `confined`.
    /// The sandbox ends with the thread that calls this.
    pub fn spawn(
        &mut self,
        mut command: Command,
        confined: &[OsString],
        network: Network,
    ) -> Result<(Child, Pid)> {
        // The command inherits no descriptor but its standard streams.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        let has_unix_sockets = unix_sockets::can_confine();
        let filter = inherited_file(&seccomp::filter(has_unix_sockets)?)?;
        let variables = inherited_file(&restored_variables(&command))?;
        command.args(["--args", &variables.as_raw_fd().to_string()]);

        let (channel, far_end) = channel::pair()?;
        let listeners = network.addresses().len();
        command.args(["--seccomp", &filter.as_raw_fd().to_string(), "--"]);
        command.args([files::PROGRAM, LAUNCH_COMMAND, &listeners.to_string()]);
        command.args(has_unix_sockets.then_some("--unix-sockets")).arg("--").args(confined);
        let child =
            command.stdin(far_end).kill_on_drop(true).spawn().context("cannot run /bin/sh")?;
        // With our copy of the far end closed, a bubblewrap that fails ends the wait below.
        drop(command);

        let receive_all = || (0..=listeners).map(|_| channel::receive(&channel)).collect();
        let received: Result<(Vec<_>, Vec<_>)> = block_in_place(receive_all);
        let (sockets, senders) = received.ok().context(REFUSED)?;
        let launcher = senders.into_iter().flatten().next().context("the launcher has no id")?;
        self.init =
            Some(open_parent(launcher).context("cannot watch the sandbox's first process")?);
        network.serve(sockets)?;
        channel::send(&channel, stdin())?;
        Ok((child, launcher))
    }

    /// Returns why the command must be stopped.
    pub async fn until_lapsed(&mut self) -> anyhow::Error {
        self.watch.until_lapsed().await
    }

    /// Looks at the protected files once more, when nothing is left to change them. Call it once
    /// bubblewrap has exited.
    pub fn close(mut self) -> Result<()> {
        if let Some(init) = &self.init {
            block_in_place(|| {
                retry_on_intr(|| poll(&mut [PollFd::new(init, PollFlags::IN)], None))
            })?;
        }
        self.watch.check()
    }
}

fn open_parent(child: Pid) -> Result<OwnedFd> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.as_raw_pid()))?;
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok());
    let parent = parent.and_then(Pid::from_raw).context("it has no parent")?;
    Ok(pidfd_open(parent, PidfdFlags::empty())?)
}

/// A file in memory, which the next child process inherits.
fn inherited_file(bytes: &[u8]) -> Result<File> {
    let file = File::from(memfd_create("holdshort", MemfdFlags::empty())?);
    file.write_all_at(bytes, 0)?;
    Ok(file)
}

/// Arguments that set the variables which a shell drops, such as `INPUT_DRY-RUN`. They go in a file,
/// because other users can read a command line.
fn restored_variables(command: &Command) -> Vec<u8> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let dropped = std::env::vars_os().filter(|(name, _)| {
        let is_ours = command.as_std().get_envs().any(|(ours, _)| ours == name);
        !is_ours && !name.as_bytes().iter().all(is_plain)
    });
    dropped
        .flat_map(|(name, value)| {
            [b"--setenv\0", name.as_bytes(), b"\0", value.as_bytes(), b"\0"].concat()
        })
        .collect()
}

/// The standard library has no safe way to do this, and the shell has.
fn ignoring_signals(program: &Path) -> Command {
    let signals = launcher::IGNORED_SIGNALS.map(|signal| signal.to_string()).join(" ");
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(format!("trap '' {signals}; exec \"$0\" \"$@\"")).arg(program);
    command
}
