//! Decides which paths the command may write, which it may only read, and which it cannot see.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_ledger::database::client_key_file;
use holdshort_policy::clearance::PublicKey;

use super::mounts::{Access, Mounts};
use super::search::Found;
use super::watch::{OnChange, Watch};
use super::{credentials, git};
use crate::config::LoadedPolicy;
use crate::config::sandbox::SandboxSettings;
use crate::config::settings::{DEFAULT_STATE, Settings};
use crate::keyfile;

const PRIVATE: [&str; 3] = ["/tmp", "/var/tmp", "/run"];
/// These name the hooks and servers that a coding agent starts, also when it is not confined.
const AGENT_SETTINGS: [&str; 6] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex",
    ".mcp.json",
    ".holdshort/claude-code/settings.json",
    ".holdshort/codex/hooks.json",
];
/// An Ed25519 key in PEM form has about 120 bytes.
const MAX_KEY_FILE: u64 = 4096;

pub struct Layout {
    mounts: Mounts,
    /// The working folder, and then those of `--writable`.
    writable: Vec<PathBuf>,
    /// What lies under those, and under the home folder.
    found: Found,
    /// The hooks and settings that git obeys in the working folder.
    git_paths: Vec<PathBuf>,
    /// Each protected path as it was named, and as it really is.
    protected: Vec<(PathBuf, PathBuf, OnChange)>,
}

impl Layout {
    /// Does the slow part of the work, which needs nothing from the sidecar.
    pub fn new(options: &SandboxSettings) -> Result<Self> {
        let mut mounts = Mounts::default();
        for path in PRIVATE.map(Path::new).into_iter().filter(|path| path.exists()) {
            mounts.add(path, Access::Private)?;
        }
        let named = options.writable.iter().map(|path| {
            let real = mounts.add(path, Access::Writable);
            real.with_context(|| format!("cannot use --writable {}", path.display()))
        });
        let mut writable = named.collect::<Result<Vec<_>>>()?;
        let folder = mounts.add(&env::current_dir()?, Access::Writable)?;
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        ensure!(
            writable.contains(&folder)
                || !home.as_ref().is_some_and(|home| home.starts_with(&folder)),
            "the command could write in all of your home folder, and so change your shell's \
             start-up files; start it in a project's folder, or say --writable {}",
            folder.display()
        );
        writable.insert(0, folder);
        let is_system = |path: &&PathBuf| {
            *path == "/"
                || *path == "/run"
                || ["/proc", "/sys"].iter().any(|it| path.starts_with(it))
        };
        if let Some(path) = writable.iter().find(is_system) {
            bail!(
                "a sandbox cannot hold if {} is writable; name a narrower folder",
                path.display()
            );
        }
        let mut found = Found::default();
        writable.iter().chain(&home).for_each(|folder| found.add_under(folder));
        let mut layout =
            Self { mounts, writable, found, git_paths: Vec::new(), protected: Vec::new() };
        for path in &options.writable {
            layout.refuse_replaceable_link(path)?;
        }
        layout.git_paths = layout.find_program("git").map(git::paths_in_use).unwrap_or_default();
        Ok(layout)
    }

    pub(super) fn hide(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let hidden = self.protect(path, Access::Hidden, OnChange::Stop);
            hidden.with_context(|| format!("cannot use --hide {}", path.display()))?;
        }
        Ok(())
    }

    /// Finds a program on `PATH`, but not where an earlier command could have left one.
    pub(super) fn find_program(&self, name: &str) -> Option<PathBuf> {
        let folders = env::var_os("PATH")?;
        let found = env::split_paths(&folders).filter_map(|folder| {
            let (folder, file) =
                (folder.canonicalize().ok()?, folder.join(name).canonicalize().ok()?);
            let is_planted = [&folder, &file].iter().any(|it| self.mounts.is_under_writable(it));
            (file.is_file() && !is_planted).then_some(file)
        });
        found.into_iter().next()
    }

    /// Protects all that the sidecar relies on. The command may read the private key `key`.
    pub(super) fn protect_sidecar(
        &mut self,
        settings: &Settings,
        policy: &LoadedPolicy,
        key: Option<&Path>,
    ) -> Result<()> {
        let state = settings.state.canonicalize()?;
        ensure!(
            !self.writable.iter().any(|folder| folder.starts_with(&state)),
            "the command would write in the state folder {}; give the sidecar another --state",
            state.display()
        );
        let Settings { ca_key, control_key, operator_key, proxy_password_file, .. } = settings;
        let database_key = &settings.database.as_deref().and_then(client_key_file);
        let secrets = [ca_key, control_key, operator_key, proxy_password_file, database_key];
        let secrets = secrets.into_iter().flatten().chain(&settings.operator_token_file);
        let secrets = secrets.chain(&settings.learn).chain(&settings.openid_secret_file);
        for path in secrets.chain(policy.secret_files()).chain([&settings.state]) {
            self.protect_from_swap(path, Access::Hidden)?;
        }
        let Settings { ca_cert, control_cert, policy_authority, upstream_ca, .. } = settings;
        let trusted = [ca_cert, control_cert, policy_authority, upstream_ca].into_iter().flatten();
        let mut key_folders = BTreeSet::from_iter(self.writable.clone());
        let mut public_keys: Vec<_> =
            policy.keyring().guardrails.values().flatten().cloned().collect();
        let operators = policy.keyring().roster.operators.values();
        public_keys.extend(operators.flat_map(|operator| operator.keys.clone()));
        for path in trusted.chain(policy.files()).chain(settings.evidence.checkpoint_files()) {
            let real = self.protect_from_swap(path, Access::ReadOnly)?;
            key_folders.extend(real.parent().map(Path::to_owned));
            public_keys.extend(public_key(&real));
        }

        let key = key.map(|key| self.protect_from_swap(key, Access::ReadOnly)).transpose()?;
        let keys = self.private_keys(&key_folders, &public_keys);
        for file in keys.into_iter().filter(|file| Some(file) != key.as_ref()) {
            self.protect(&file, Access::Hidden, OnChange::Stop)?;
        }
        self.protect_by_default(DEFAULT_STATE.as_ref(), Access::Hidden, OnChange::Stop)?;
        for folder in std::mem::take(&mut self.found.state_folders) {
            self.protect_by_default(&folder, Access::Hidden, OnChange::Warn)?;
        }
        self.protect_by_default(&env::current_exe()?, Access::ReadOnly, OnChange::Warn)
    }

    /// The real paths of all private keys in `folders`, and of those elsewhere that fit one of
    /// `public_keys`. Other keys may be a project's test data.
    fn private_keys(
        &self,
        folders: &BTreeSet<PathBuf>,
        public_keys: &[PublicKey],
    ) -> BTreeSet<PathBuf> {
        let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let near = entries.map(|entry| entry.path());
        let near = near.chain(env::var_os("HOLDSHORT_KEY_FILE").map(PathBuf::from));
        let fits = |file: &&PathBuf| public_half(file).is_some_and(|it| public_keys.contains(&it));
        let far = self.found.key_files.iter().filter(fits).cloned();
        let keys = near.filter(|file| public_half(file).is_some()).chain(far);
        keys.filter_map(|file| file.canonicalize().ok()).collect()
    }

    /// Protects the user's credentials, and the settings that run programs outside the sandbox.
    pub(super) fn finish(mut self) -> Result<(Mounts, Watch)> {
        for path in credentials::paths() {
            self.protect_by_default(&path, Access::Hidden, OnChange::Stop)?;
        }
        let mut watch = Watch::default();
        let mut git_paths = BTreeSet::from_iter(std::mem::take(&mut self.git_paths));
        let nested = self.found.work_trees.iter().filter(|it| self.mounts.is_under_writable(it));
        for folder in nested.chain(&self.writable).collect::<BTreeSet<_>>() {
            git_paths.extend(git::Repository::at(folder)?.paths);
        }
        for folder in self.writable.clone() {
            for path in AGENT_SETTINGS {
                self.protect_by_default(&folder.join(path), Access::ReadOnly, OnChange::Warn)?;
            }
        }
        for path in git_paths {
            self.protect_by_default(&path, Access::ReadOnly, OnChange::Warn)?;
            // No mount can cover a path that is missing.
            if let Some((folder, missing)) = first_missing(&path)
                && self.mounts.is_under_writable(&folder)
            {
                self.mounts.anchor(&folder)?;
                watch.keep_absent(missing);
            }
        }
        let mounts = self.mounts.effective();
        for (path, real, on_change) in self.protected {
            if mounts.has(&real, Access::ReadOnly) || mounts.has(&real, Access::Hidden) {
                watch.add(path, on_change)?;
            }
        }
        Ok((mounts, watch))
    }

    /// Returns the real path.
    fn protect(&mut self, path: &Path, access: Access, on_change: OnChange) -> Result<PathBuf> {
        let real = self.mounts.add(path, access)?;
        self.mounts.anchor(path)?;
        self.protected.push((path.to_owned(), real.clone(), on_change));
        Ok(real)
    }

    /// For a path that the sidecar opens again, in this run or the next.
    fn protect_from_swap(&mut self, path: &Path, access: Access) -> Result<PathBuf> {
        let real = self.protect(path, access, OnChange::Stop);
        let real = real.with_context(|| format!("cannot protect {}", path.display()))?;
        self.refuse_replaceable_link(path)?;
        Ok(real)
    }

    fn refuse_replaceable_link(&mut self, path: &Path) -> Result<()> {
        let Some(link) = self.mounts.anchor(path)? else { return Ok(()) };
        let real = path.canonicalize()?;
        bail!(
            "the command could replace the symbolic link {}; name {} instead",
            link.display(),
            real.display()
        )
    }

    /// For a path that may not exist, and that `--writable` may name to lift the protection.
    fn protect_by_default(
        &mut self,
        path: &Path,
        access: Access,
        on_change: OnChange,
    ) -> Result<()> {
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        // Otherwise a link that an earlier command left could uncover the host's /tmp or /run.
        let restricts = access == Access::Hidden || self.mounts.is_under_writable(&real);
        if restricts && !self.writable.contains(&real) {
            let protected = self.protect(path, access, on_change);
            protected.with_context(|| format!("cannot protect {}", path.display()))?;
        }
        Ok(())
    }
}

/// The last real folder on the way to a missing path, and the entry that it lacks.
fn first_missing(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let path = absolute(path).ok()?;
    let missing = path.ancestors().take_while(|step| step.symlink_metadata().is_err()).last()?;
    let folder = missing.parent()?.canonicalize().ok()?;
    let entry = folder.join(missing.file_name()?);
    Some((folder, entry))
}

/// A policy names only public keys, so a private one is recognised by its contents.
fn public_half(file: &Path) -> Option<PublicKey> {
    let key = is_key_sized(file).then(|| keyfile::read_signing_key(file).ok())??;
    Some(key.verifying_key().into())
}

fn public_key(file: &Path) -> Option<PublicKey> {
    PublicKey::from_pem(&is_key_sized(file).then(|| keyfile::read(file).ok())??).ok()
}

fn is_key_sized(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_KEY_FILE)
}
