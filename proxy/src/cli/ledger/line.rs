//! A record as one line for a person to read.

use anyhow::Result;
use serde_json::{Map, Value};

use holdshort_ledger::evidence::Entry;

/// What is shown of a record after its event, in this order.
const SHOWN: &[&str] = &[
    "verdict",
    "guardrail",
    "method",
    "host",
    "path",
    "tool",
    "outcome",
    "status",
    "code",
    "rule",
    "required",
    "agent",
    "run",
    "parent",
    "key",
    "requests",
    "who",
    "why",
];

/// Callers chose much of this text, so whatever could drive a terminal is escaped.
pub fn inert(text: &str) -> String {
    text.escape_debug().to_string().replace("\\'", "'")
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => inert(text),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => inert(&other.to_string()),
    }
}

pub fn describe(record: &str) -> Result<String> {
    let entry = Entry::parse(record)?;
    let time = humantime::format_rfc3339_micros(entry.time);
    Ok(format!("{:>6} {time} {}", entry.seq, details(record)?))
}

/// Its event, and its main fields.
pub fn details(record: &str) -> Result<String> {
    let record: Map<String, Value> = serde_json::from_str(record)?;
    let field = |name: &str| record.get(name).map(plain).unwrap_or_default();
    let mut words = vec![format!("{:<9}", field("event"))];
    let shown = SHOWN.iter().filter(|name| record.contains_key(**name));
    words.extend(shown.map(|name| format!("{name}={}", field(name))));
    if field("stage") == "response" {
        words.push("stage=response".into());
    }
    if let Some(held) = record.get("held_us").and_then(Value::as_f64).filter(|held| *held > 0.0) {
        words.push(format!("held={:.1}ms", held / 1000.0));
    }
    if field("event") == "policy" {
        words.push(format!("policy={:.12}", field("policy")));
    }
    Ok(words.join(" "))
}
