//! Says how a run ended: with a summary from the ledger, or why its command did not start.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use holdshort_ledger::Reader;
use serde::Deserialize;

use crate::cli::stderr;

#[derive(Deserialize)]
struct Record {
    event: String,
    receipt: Option<String>,
    code: Option<String>,
    host: Option<String>,
    tool: Option<String>,
}

/// How many kinds of drop are listed.
const MAX_LISTED: usize = 10;

/// Summarises the records from `first` on. Each request counts once, under its last decision.
pub async fn describe(
    reader: &Reader,
    first: u64,
    state: &Path,
    is_confined: bool,
) -> Result<String> {
    let mut latest = HashMap::new();
    let on_record = |_, line: &str| {
        let Record { event, receipt, code, host, tool } = serde_json::from_str(line)?;
        let decision = match event.as_str() {
            "allow" => "allowed",
            "release" => "released",
            "replay" => "replayed",
            "drop" => "dropped",
            _ => return Ok(()),
        };
        let target = host.or(tool).unwrap_or_default();
        latest.insert(
            receipt,
            (decision, code.map(|code| format!("{code} {}", target.escape_debug()))),
        );
        Ok(())
    };
    reader.scan(first, u64::MAX, on_record).await?;
    if latest.is_empty() && !is_confined {
        return Ok("warning: no request came through the sidecar. If the command made any, its \
                   HTTP client ignores HTTPS_PROXY, and nothing was protected."
            .into());
    }

    let count = |decision| {
        format!("{} {decision}", latest.values().filter(|(last, _)| *last == decision).count())
    };
    let mut lines = vec![["allowed", "released", "replayed", "dropped"].map(count).join(", ")];
    let mut drops = BTreeMap::<_, u64>::new();
    for cause in latest.values().filter_map(|(_, cause)| cause.as_ref()) {
        *drops.entry(cause).or_default() += 1;
    }
    lines.extend(
        drops.iter().take(MAX_LISTED).map(|(cause, count)| format!("  {count:>4}  {cause}")),
    );
    lines.push(format!("  To see them: holdshort ledger tail --state {}", state.display()));
    Ok(lines.join("\n"))
}

pub fn report_not_started(program: &OsStr, error: &io::Error) -> ExitCode {
    stderr::say(format_args!("cannot run {}: {error}", program.display()));
    // A shell uses the same statuses.
    ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
}
