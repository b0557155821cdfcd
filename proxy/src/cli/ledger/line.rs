//! A record as one line for a person to read.

use anyhow::Result;
use serde_json::{Map, Value};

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
];

/// Callers chose much of this text, so whatever could drive a terminal is escaped.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.escape_debug().to_string(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

pub fn describe(record: &str) -> Result<String> {
    let record: Map<String, Value> = serde_json::from_str(record)?;
    let field = |name: &str| record.get(name).map(plain).unwrap_or_default();
    let mut words = vec![format!("{:>6} {} {:<9}", field("seq"), field("time"), field("event"))];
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
