//! The folders in which a confined coding agent keeps its settings, its sign-in and its history.
//!
//! They are in the project, because an unconfined agent obeys the hooks in its folder under home,
//! and so that folder must stay read-only.

use std::path::Path;

pub const FOLDER: &str = ".holdshort";
pub const CLAUDE_CODE: &str = ".holdshort/claude-code";
pub const CODEX: &str = ".holdshort/codex";

/// The TOML key under which Codex notes that it trusts the hook. `hooks` must be a real path.
pub fn codex_trust_key(hooks: &Path) -> String {
    // A JSON string is a TOML string too.
    serde_json::Value::from(format!("{}:pre_tool_use:0:0", hooks.display())).to_string()
}
