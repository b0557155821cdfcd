//! What `holdshort run` says at the end, counted from the ledger.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use holdshort_ledger::Reader;

#[derive(Deserialize)]
struct Record {
    event: String,
    receipt: Option<String>,
    code: Option<String>,
    host: Option<String>,
    tool: Option<String>,
}

/// How many kinds of drop are listed.
const LISTED: usize = 10;

/// Sums up the records from `first` on. A request counts once, as what last happened to it.
pub async fn of(reader: &Reader, first: u64, state: &Path) -> Result<String> {
    let mut latest = HashMap::new();
    let each = |_, line: &str| {
        let Record { event, receipt, code, host, tool } = serde_json::from_str(line)?;
        let decision = match event.as_str() {
            "allow" => "allowed",
            "release" => "released",
            "replay" => "replayed",
            "drop" => "dropped",
            _ => return Ok(()),
        };
        let place = host.or(tool).unwrap_or_default();
        latest.insert(
            receipt,
            (decision, code.map(|code| format!("{code} {}", place.escape_debug()))),
        );
        Ok(())
    };
    reader.scan(first, u64::MAX, each).await?;
    if latest.is_empty() {
        return Ok("warning: no request came through the sidecar. If the command made any, its \
                   HTTP client ignores HTTPS_PROXY, and nothing was protected."
            .into());
    }

    let count = |decision| {
        format!("{} {decision}", latest.values().filter(|(last, _)| *last == decision).count())
    };
    let mut lines = vec![["allowed", "released", "replayed", "dropped"].map(count).join(", ")];
    let mut drops = BTreeMap::<_, u64>::new();
    for why in latest.values().filter_map(|(_, why)| why.as_ref()) {
        *drops.entry(why).or_default() += 1;
    }
    lines.extend(drops.iter().take(LISTED).map(|(why, count)| format!("  {count:>4}  {why}")));
    lines.push(format!("  To see them: holdshort ledger tail --state {}", state.display()));
    Ok(lines.join("\n"))
}
