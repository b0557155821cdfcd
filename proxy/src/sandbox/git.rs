//! Finds the files that make git run programs. The user's own git obeys them later, unconfined.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context as _, Result};

#[derive(Default)]
pub struct Repository {
    /// Some of them do not exist, and git would obey them if they did.
    pub paths: Vec<PathBuf>,
}

impl Repository {
    /// `folder` is a work tree, or a git folder. Anything else has nothing to protect.
    pub fn at(folder: &Path) -> Result<Self> {
        let mut repository = Self::default();
        let dot_git = folder.join(".git");
        if dot_git.is_file() {
            repository.paths.push(dot_git);
        } else if is_git_folder(&dot_git) {
            repository.add(&dot_git)?;
        } else if is_git_folder(folder) {
            repository.add(folder)?;
        }
        Ok(repository)
    }

    fn add(&mut self, git_folder: &Path) -> Result<()> {
        let [config, hooks, common, own_config] =
            ["config", "hooks", "commondir", "config.worktree"].map(|name| git_folder.join(name));
        if !hooks.exists() && !common.exists() {
            // As an empty folder it can be mounted, which is safer than watching for it.
            std::fs::create_dir(&hooks)
                .with_context(|| format!("cannot make {}", hooks.display()))?;
        }
        self.paths.extend(linked_hooks(&hooks));
        self.paths.extend([config, hooks, common, own_config]);
        let mut pending = ["modules", "worktrees"].map(|name| git_folder.join(name)).to_vec();
        while let Some(folder) = pending.pop() {
            if folder.join("HEAD").is_file() {
                self.add(&folder)?;
                continue;
            }
            // A submodule's name may have slashes.
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
            pending.extend(folders.map(|entry| entry.path()));
        }
        Ok(())
    }
}

/// A hook is often a link to a script in the work tree.
fn linked_hooks(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let links = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink()));
    links.filter_map(|entry| Some(folder.join(entry.path().read_link().ok()?))).collect()
}

fn is_git_folder(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

/// Asks git for the hooks folder and the settings files of the working folder, so that
/// `core.hooksPath` and `include.path` are followed. Neither command runs a hook.
pub fn paths_in_use(git: PathBuf) -> Vec<PathBuf> {
    let start = |arguments: &[&str]| {
        let mut command = Command::new(&git);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped());
        command.stderr(Stdio::null()).spawn()
    };
    let children = [
        start(&["rev-parse", "--git-path", "hooks"]),
        start(&["config", "--list", "--show-origin", "--null"]),
    ];
    let [hooks, settings] = children.map(|child| {
        let output = child.and_then(Child::wait_with_output).ok();
        output.filter(|it| it.status.success()).map(|it| it.stdout).unwrap_or_default()
    });
    let hooks = hooks.strip_suffix(b"\n").map(path);
    let mut paths = hooks.as_deref().map(linked_hooks).unwrap_or_default();
    paths.extend(hooks);
    let mut fields = settings.split(|byte| *byte == 0);
    while let (Some(origin), Some(setting)) = (fields.next(), fields.next()) {
        let Some(file) = origin.strip_prefix(b"file:").map(path) else { continue };
        // An included file that is empty or missing is the origin of nothing.
        let mut parts = setting.splitn(2, |byte| *byte == b'\n');
        if let (Some(key), Some(value)) = (parts.next(), parts.next())
            && key.starts_with(b"include")
            && key.ends_with(b".path")
        {
            let in_home = value.strip_prefix(b"~/").zip(env::home_dir());
            let in_home = in_home.map(|(rest, home)| home.join(path(rest)));
            paths.extend(in_home.or_else(|| Some(file.parent()?.join(path(value)))));
        }
        paths.push(file);
    }
    paths
}

fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
