//! MCP over HTTP. A message is known by its body; headers may only agree with it.

use std::sync::LazyLock;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use http::header::ACCEPT;
use http::{HeaderMap, Method};
use regex::bytes::Regex;
use serde_json::{Map, Value};

use super::body::{is_called_json, looks_like_json};
use super::limits::Prefilter;
use super::{Document, encoding};
use crate::rules::pattern::{fold, same_field};
use crate::rules::{BodyLimits, Http, Rejection};

const CALL: &str = "tools/call";

/// The method's name, an escape that could hide one of its letters, or UTF-16 or UTF-32.
static CALL_PREFILTER: Prefilter =
    Prefilter(LazyLock::new(|| Regex::new(r"(?i)tools\\?/call|\\u00[2-7]|\\u017f|\x00")));

const MAX_BATCH: usize = 100;

/// Methods that set a connection up, keep it going or list what a server has.
const HOUSEKEEPING: [&str; 14] = [
    "initialize",
    "server/discover",
    "ping",
    "logging/setLevel",
    "subscriptions/listen",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "tasks/list",
    "notifications/initialized",
    "notifications/cancelled",
    "notifications/progress",
    "notifications/roots/list_changed",
];

/// What the proxy needs of a request that calls a tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct McpRequest {
    /// From `params._meta["holdshort/run"]`. The calls of a batch all name the same.
    pub run: Option<String>,
    /// From `params._meta["holdshort/timeout"]`: the shortest, if all of the calls give one.
    pub timeout: Option<Duration>,
    /// The tools called, in order: at least one.
    pub tools: Vec<String>,
    /// The id of each message that awaits an answer.
    pub ids: Vec<Value>,
    /// The body is a list, so its answer must be one.
    pub batch: bool,
}

#[derive(Debug)]
pub enum Message {
    Call {
        tool: String,
        args: Document,
    },
    Housekeeping,
    /// Any other request, MCP or not.
    Other,
}

impl Message {
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Call { tool, .. } => Some(tool),
            _ => None,
        }
    }
}

fn unclear(why: &str) -> Rejection {
    Rejection::ambiguous(format!("Servers could read this MCP message in several ways: {why}."))
}

fn too_many() -> Rejection {
    Rejection::malformed(format!("A batch that calls a tool has at most {MAX_BATCH} messages."))
}

fn field<'a>(object: &'a Value, name: &str) -> Result<Option<&'a Value>, Rejection> {
    let mut keys = object.as_object().into_iter().flat_map(Map::keys);
    if keys.any(|key| key != name && same_field(key, name)) {
        return Err(unclear(&format!("`{name}` is given under another spelling")));
    }
    Ok(object.get(name).filter(|value| !value.is_null()))
}

/// JSON-RPC with nothing else in it, so that no other API could take it for a request of its own.
fn is_envelope(message: &Value, members: [&str; 2]) -> bool {
    let mut keys = message.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    message.get("jsonrpc").is_some_and(|version| version == "2.0")
        && keys.all(|key| key == "jsonrpc" || key == "id" || members.contains(&key))
}

fn mentions_call(method: &Value) -> bool {
    match method {
        Value::String(method) => method.trim().chars().map(fold).eq(CALL.chars()),
        Value::Array(methods) => methods.iter().any(mentions_call),
        _ => false,
    }
}

fn is_call(message: &Value) -> bool {
    let mut fields = message.as_object().into_iter().flatten();
    fields.any(|(key, method)| same_field(key, "method") && mentions_call(method))
        || message.as_array().is_some_and(|nested| nested.iter().any(is_call))
}

fn read(message: &Value) -> Result<Message, Rejection> {
    let method = message.get("method").and_then(Value::as_str);
    let is_request = is_envelope(message, ["method", "params"]);
    if !is_call(message) {
        let is_reply = is_envelope(message, ["result", "error"]) && message.get("id").is_some();
        let is_housekeeping =
            is_request && method.is_some_and(|method| HOUSEKEEPING.contains(&method));
        return Ok(if is_reply || is_housekeeping {
            Message::Housekeeping
        } else {
            Message::Other
        });
    }
    if !is_request || method != Some(CALL) {
        return Err(unclear("a tool call is JSON-RPC 2.0 with only `id`, `method` and `params`"));
    }
    let params = field(message, "params")?.unwrap_or(&Value::Null);
    let no_args = Value::from(Map::new());
    match (field(params, "name")?, field(params, "arguments")?.unwrap_or(&no_args)) {
        (Some(Value::String(tool)), args @ Value::Object(_)) => {
            Ok(Message::Call { tool: tool.clone(), args: Document::typed(args.clone()) })
        }
        _ => Err(Rejection::malformed(
            "A tool call needs a string in `params.name`, and an object in `params.arguments`.",
        )),
    }
}

fn batch(body: &Value) -> &[Value] {
    body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice)
}

/// Whether each value of the header `name` is `wanted`, as it is or in MCP's Base64 wrapping.
fn agrees(headers: &HeaderMap, name: &str, wanted: Option<&Value>) -> bool {
    let wanted = wanted.and_then(Value::as_str).map(str::as_bytes);
    headers.get_all(name).iter().map(|value| value.as_bytes()).all(|value| {
        match value.strip_prefix(b"=?base64?").and_then(|value| value.strip_suffix(b"?=")) {
            Some(wrapped) => STANDARD.decode(wrapped).is_ok_and(|it| Some(it.as_slice()) == wanted),
            None => Some(value) == wanted,
        }
    })
}

/// Whether a body is worth parsing, at a host that no rule says is an MCP server.
pub fn may_hold_call(headers: &HeaderMap, body: &[u8], limits: BodyLimits) -> bool {
    match encoding::decode(headers, body, limits.max_bytes) {
        Ok(bytes) => {
            (is_called_json(headers) || looks_like_json(&bytes)) && CALL_PREFILTER.finds(&bytes)
        }
        Err(_) => is_called_json(headers),
    }
}

/// The messages in a body, of which there is at least one.
pub fn messages(headers: &HeaderMap, documents: &[Document]) -> Result<Vec<Message>, Rejection> {
    let mut messages = Vec::new();
    for document in documents {
        for json in batch(&document.json) {
            let message = read(json)?;
            let is_call = message.tool().is_some();
            if !agrees(headers, "mcp-method", json.get("method"))
                || (is_call && !agrees(headers, "mcp-name", json.pointer("/params/name")))
            {
                return Err(unclear("Mcp-Method or Mcp-Name disagrees with the body"));
            }
            if is_call && (document.is_untyped || documents.len() > 1) {
                return Err(unclear("a tool call is sent as application/json"));
            }
            let same_kind = |seen| std::mem::discriminant(seen) == std::mem::discriminant(&message);
            if is_call || !messages.iter().any(same_kind) {
                messages.push(message);
            }
            if messages.len() > MAX_BATCH {
                return Err(too_many());
            }
        }
    }
    if messages.is_empty() {
        messages.push(Message::Other);
    }
    Ok(messages)
}

fn timeout(call: &Value) -> Result<Option<Duration>, Rejection> {
    let given = call.pointer("/params/_meta/holdshort~1timeout").filter(|it| !it.is_null());
    let read = |seconds: &Value| {
        let timeout = seconds.as_f64().and_then(|it| Duration::try_from_secs_f64(it).ok());
        timeout.ok_or_else(|| {
            Rejection::malformed("`_meta[\"holdshort/timeout\"]` must be a number of seconds.")
        })
    };
    given.map(read).transpose()
}

/// `None` if the body calls no tool.
pub fn summary(
    headers: &HeaderMap,
    documents: &[Document],
) -> Result<Option<McpRequest>, Rejection> {
    let messages = messages(headers, documents)?;
    let tools: Vec<_> = messages.iter().filter_map(Message::tool).map(String::from).collect();
    let Some(Document { json: body, .. }) = documents.first().filter(|_| !tools.is_empty()) else {
        return Ok(None);
    };
    let calls = batch(body).iter().filter(|message| is_call(message));
    let timeouts = calls.clone().map(timeout).collect::<Result<Vec<_>, _>>()?;
    let timeout = timeouts.into_iter().min().flatten();
    let mut runs: Vec<_> = calls.map(|call| call.pointer("/params/_meta/holdshort~1run")).collect();
    runs.dedup();
    let run = match runs.as_slice() {
        [Some(Value::String(run))] => Some(run.clone()),
        [None | Some(Value::Null)] => None,
        [_] => return Err(Rejection::malformed("`_meta[\"holdshort/run\"]` must be a string.")),
        _ => return Err(unclear("the calls of a batch name different runs")),
    };
    // A rejection answers each of them.
    if batch(body).len() > MAX_BATCH {
        return Err(too_many());
    }
    let requests = batch(body).iter().filter(|message| message.get("method").is_some());
    let ids = requests.filter_map(|request| request.get("id")).cloned().collect();
    Ok(Some(McpRequest { run, timeout, tools, ids, batch: body.is_array() }))
}

/// Whether a request has no body, and opens a session's event stream or ends the session.
pub fn is_session_control(request: &Http<'_>) -> bool {
    let accept = || request.headers.get(ACCEPT)?.to_str().ok();
    match *request.method {
        _ if request.body.is_some_and(|body| !body.is_empty()) => false,
        Method::GET => accept().is_some_and(|accept| accept.contains("text/event-stream")),
        Method::DELETE => request.headers.contains_key("mcp-session-id"),
        _ => false,
    }
}

/// Where an MCP server is taken to be, when its rules name no path.
pub fn is_usual_path(path: &str) -> bool {
    matches!(
        path.strip_suffix('/').unwrap_or(path),
        "" | "/mcp" | "/sse" | "/message" | "/messages"
    )
}
