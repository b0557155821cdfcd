//! Records as OpenTelemetry spans, in OTLP's JSON encoding.
//!
//! A span has no run or receipt, as each is a bearer credential. It names its record instead.

use std::time::{Duration, SystemTime};

use holdshort_policy::digest::Digest;
use serde_json::{Value, json};

use holdshort_ledger::evidence::Entry;

const KIND_INTERNAL: u8 = 1;
const KIND_CLIENT: u8 = 3;
const STATUS_ERROR: u8 = 2;

fn text(key: &str, value: Option<&str>) -> Option<Value> {
    value.map(|value| json!({ "key": key, "value": { "stringValue": value } }))
}

fn number(key: &str, value: Option<u64>) -> Option<Value> {
    value.map(|value| json!({ "key": key, "value": { "intValue": value.to_string() } }))
}

fn nanoseconds(time: SystemTime) -> String {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos().to_string()
}

fn is_id(id: &&str) -> bool {
    id.bytes().any(|digit| digit != b'0')
}

/// A span for a decision, one for the hold that it ended, and one for the time upstream.
pub fn of(entry: &Entry) -> Vec<Value> {
    let Some(receipt) = &entry.receipt else { return Vec::new() };
    // Ids come from the record, so a span that is sent twice is the same span.
    let id = |name: &str| Digest::of_fields([receipt.as_bytes(), name.as_bytes()]).to_string();
    let span = |name: &str, kind: u8, lasted_us: u64, error: Option<&str>| {
        let callers = entry.trace_id.as_deref().filter(is_id);
        let began = entry.time.checked_sub(Duration::from_micros(lasted_us));
        json!({
            "traceId": callers.map_or_else(|| format!("{:.32}", id("trace")), str::to_lowercase),
            "spanId": format!("{:.16}", id(&format!("{name} {}", entry.seq))),
            "parentSpanId": callers.and(entry.span_id.as_deref().filter(is_id)).unwrap_or_default(),
            "name": format!("holdshort {name}"),
            "kind": kind,
            "startTimeUnixNano": nanoseconds(began.unwrap_or(entry.time)),
            "endTimeUnixNano": nanoseconds(entry.time),
            "attributes": attributes(entry),
            "status": error.map_or(json!({}), |why| json!({ "code": STATUS_ERROR, "message": why })),
        })
    };
    match &*entry.event {
        "allow" | "release" | "replay" | "drop" => {
            let held = entry.held_us.filter(|held| *held > 0);
            let hold = held.map(|held| span("hold", KIND_INTERNAL, held, None));
            let decision = span(&entry.event, KIND_INTERNAL, 0, entry.code.as_deref());
            hold.into_iter().chain([decision]).collect()
        }
        "outcome" => {
            let upstream = |lasted| span("upstream", KIND_CLIENT, lasted, entry.code.as_deref());
            entry.upstream_us.map(upstream).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn attributes(entry: &Entry) -> Vec<Value> {
    let required = Some(entry.required.join(",")).filter(|names| !names.is_empty());
    let attributes = [
        number("holdshort.seq", Some(entry.seq)),
        text("holdshort.rule", entry.rule.as_deref()),
        text("holdshort.stage", entry.stage.as_deref()),
        text("holdshort.required", required.as_deref()),
        text("holdshort.outcome", entry.outcome.as_deref()),
        text("error.type", entry.code.as_deref()),
        text("gen_ai.agent.name", entry.agent.as_deref()),
        text("gen_ai.tool.name", entry.tool.as_deref()),
        text("http.request.method", entry.method.as_deref()),
        number("http.response.status_code", entry.status.map(u64::from)),
        text("server.address", entry.host.as_deref()),
        text("url.path", entry.path.as_deref()),
    ];
    attributes.into_iter().flatten().collect()
}

/// The body of a POST to `/v1/traces`, from the log called `log`.
pub fn request(log: &str, spans: &[Value]) -> Value {
    let resource = [
        text("service.name", Some("holdshort")),
        text("service.version", Some(env!("CARGO_PKG_VERSION"))),
        text("service.instance.id", Some(log)),
    ];
    json!({ "resourceSpans": [{
        "resource": { "attributes": resource },
        "scopeSpans": [{ "scope": { "name": "holdshort" }, "spans": spans }],
    }] })
}
