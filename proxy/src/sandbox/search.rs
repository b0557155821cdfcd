//! Looks under a folder for things to protect that no flag or policy names.
//!
//! The search is bounded, so that a large tree does not slow the start. It goes level by level.

use std::collections::VecDeque;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use crate::config::state::{OPERATOR_KEY, OPERATOR_TOKEN};

const MAX_FOLDERS: usize = 300;
const MAX_ENTRIES: usize = 10_000;
/// Tools fill these, and people keep no keys there.
const SKIPPED: [&str; 10] = [
    ".cache",
    ".cargo",
    ".git",
    ".npm",
    ".rustup",
    ".venv",
    "__pycache__",
    "node_modules",
    "target",
    "venv",
];

#[derive(Default)]
pub struct Found {
    /// Files that are named as keys are.
    pub key_files: Vec<PathBuf>,
    pub state_folders: Vec<PathBuf>,
    pub work_trees: Vec<PathBuf>,
}

impl Found {
    /// Follows no link, and enters no other file system, which might be slow or unreachable.
    pub fn add_under(&mut self, root: &Path) {
        let device = |folder: &Path| folder.metadata().map(|it| it.dev()).ok();
        let (own_device, mut entries_left) = (device(root), MAX_ENTRIES);
        let mut pending = VecDeque::from([root.to_owned()]);
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = pending.pop_front() else { return };
            if device(&folder) != own_device {
                continue;
            }
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let Some(left) = entries_left.checked_sub(1) else { return };
                entries_left = left;
                let name = entry.file_name();
                let name = name.to_string_lossy();
                if name == ".git" {
                    self.work_trees.push(folder.clone());
                } else if name == OPERATOR_TOKEN && folder.join(OPERATOR_KEY).exists() {
                    self.state_folders.push(folder.clone());
                } else if name.ends_with(".pem") || name.ends_with(".key") {
                    self.key_files.push(entry.path());
                }
                if entry.file_type().is_ok_and(|it| it.is_dir()) && !SKIPPED.contains(&&*name) {
                    pending.push_back(entry.path());
                }
            }
        }
    }
}
