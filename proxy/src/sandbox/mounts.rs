//! The file system as the command sees it: read-only, except for the paths listed here.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf, absolute};

/// If one path is given two of these, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// A writable folder that cannot be renamed, because the way to a protected path leads through it.
    Anchored,
    /// An empty, writable folder in memory.
    Private,
    Writable,
    ReadOnly,
    Hidden,
}

/// Real paths, with no links in them. They sort with each folder before its contents.
#[derive(Default)]
pub struct Mounts(BTreeMap<PathBuf, Access>);

impl Mounts {
    /// Returns the real path.
    pub fn add(&mut self, path: &Path, access: Access) -> io::Result<PathBuf> {
        let real = path.canonicalize()?;
        let entry = self.0.entry(real.clone()).or_insert(access);
        *entry = access.max(*entry);
        Ok(real)
    }

    pub fn has(&self, real: &Path, access: Access) -> bool {
        self.0.get(real) == Some(&access)
    }

    /// Whether a path lies in a writable folder of the host, whatever else protects it.
    pub fn is_under_writable(&self, real: &Path) -> bool {
        real.ancestors().any(|folder| self.has(folder, Access::Writable))
    }

    /// Keeps the command from making `path` lead somewhere else by renaming a folder on the way.
    /// No mount can do that for a symbolic link, so this returns a link that is in its reach.
    pub fn anchor(&mut self, path: &Path) -> io::Result<Option<PathBuf>> {
        // This fails on a loop of links, so the recursion below ends.
        path.canonicalize()?;
        let mut replaceable = None;
        for step in absolute(path)?.ancestors() {
            let (Some(folder), Some(name)) = (step.parent(), step.file_name()) else { continue };
            let folder = folder.canonicalize()?;
            let entry = folder.join(name);
            match entry.read_link() {
                Ok(target) => {
                    let further = self.anchor(&folder.join(target))?;
                    let own = self.is_under_writable(&folder).then_some(entry);
                    replaceable = replaceable.or(own).or(further);
                }
                Err(_) => drop(self.add(&entry, Access::Anchored)?),
            }
        }
        Ok(replaceable)
    }

    /// Leaves out each mount that would change nothing, or that would uncover a hidden path.
    pub fn effective(&self) -> Self {
        let mut kept = Self::default();
        for (path, access) in &self.0 {
            let is_needed = match (access, kept.access(path)) {
                (Access::Writable | Access::Private, _) => true,
                (_, Access::Hidden | Access::Private) => false,
                (_, Access::ReadOnly) => *access == Access::Hidden,
                (_, Access::Writable | Access::Anchored) => true,
            };
            if is_needed {
                kept.0.insert(path.clone(), *access);
            }
        }
        kept
    }

    pub fn access(&self, real: &Path) -> Access {
        real.ancestors().find_map(|path| self.0.get(path).copied()).unwrap_or(Access::ReadOnly)
    }

    /// The same mounts as arguments of bubblewrap.
    pub fn arguments(&self) -> Vec<&OsStr> {
        let flag = OsStr::new;
        let (mut arguments, mut last) = (Vec::new(), Vec::new());
        for (path, access) in &self.0 {
            let name = path.as_os_str();
            match access {
                Access::Writable | Access::Anchored => {
                    arguments.extend([flag("--bind"), name, name])
                }
                Access::ReadOnly => arguments.extend([flag("--ro-bind"), name, name]),
                Access::Private => arguments.extend([flag("--tmpfs"), name]),
                Access::Hidden if path.is_dir() => {
                    arguments.extend([flag("--tmpfs"), name]);
                    // A writable folder inside it needs its mount point made first.
                    last.extend([flag("--remount-ro"), name]);
                }
                // A device cannot be opened through such a mount.
                Access::Hidden => arguments.extend([flag("--ro-bind"), flag("/dev/null"), name]),
            }
        }
        arguments.extend(last);
        arguments
    }
}
