//! Formats a record as one line of text.

use anyhow::Result;
use serde_json::{Map, Value};

use holdshort_ledger::evidence::Entry;

/// The fields that are printed after the event, in this order.
const SHOWN: &str = "verdict guardrail method host path tool outcome status code rule required \
                     agent user run parent key requests budget used refunded \
                     who operator why learning";

/// Callers chose much of this text, so anything that could control a terminal is escaped.
pub fn escape(text: &str) -> String {
    text.escape_debug().to_string().replace("\\'", "'")
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => escape(text),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => escape(&other.to_string()),
    }
}

pub fn describe(entry: &Entry) -> Result<String> {
    let time = humantime::format_rfc3339_micros(entry.time);
    Ok(format!("{:>6} {time} {}", entry.seq, details(entry)?))
}

/// Formats a record's event and its main fields.
pub fn details(entry: &Entry) -> Result<String> {
    let record: Map<String, Value> = serde_json::from_str(&entry.text)?;
    let field = |name: &str| record.get(name).map(plain).unwrap_or_default();
    let mut words = vec![format!("{:<9}", field("event"))];
    let shown = SHOWN.split(' ').filter(|name| record.contains_key(*name));
    words.extend(shown.map(|name| format!("{name}={}", field(name))));
    if field("stage") == "response" {
        words.push("stage=response".into());
    }
    if let Some(held @ 1..) = entry.held_us {
        words.push(format!("held={:.1}ms", held as f64 / 1000.0));
    }
    if field("event") == "policy" {
        words.push(format!("policy={:.12}", field("policy")));
    }
    Ok(words.join(" "))
}
