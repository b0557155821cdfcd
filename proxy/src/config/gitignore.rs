//! Keeps private files out of git, by naming them in the `.gitignore` of their own folder.

use std::fs::{self, OpenOptions};
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context as _, Result};

/// Adds the patterns that the file lacks, and leaves the rest of it as it is.
pub fn add(folder: &Path, patterns: &[&str]) -> Result<()> {
    let path = folder.join(".gitignore");
    let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
    let has = |pattern: &str| text.lines().any(|line| line == pattern || line == "*");
    let missing: Vec<_> = patterns.iter().copied().filter(|pattern| !has(pattern)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    let lines = format!("{start}{}{newline}", missing.join(newline));
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(lines.as_bytes())).with_context(|| {
        format!("cannot write {}, so git may pick up private files", path.display())
    })
}

pub fn add_file(file: &Path) -> Result<()> {
    let mut pattern = String::from("/");
    for letter in file.file_name().unwrap_or_default().to_string_lossy().chars() {
        match letter {
            '\\' | '*' | '?' | '[' | ' ' => pattern.extend(['\\', letter]),
            '\n' | '\r' => pattern.push('?'),
            _ => pattern.push(letter),
        }
    }
    add(file.parent().unwrap_or(Path::new("")), &[&pattern])
}
