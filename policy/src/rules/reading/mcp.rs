//! MCP over HTTP. A message is known by its body; headers may only agree with it.

use std::mem::discriminant;
use std::sync::LazyLock;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use http::header::ACCEPT;
use http::{HeaderMap, HeaderName, Method};
use regex::bytes::Regex;
use serde_json::Value;

use super::body::{is_called_json, looks_like_json};
use super::encoding;
use super::limits::Prefilter;
use crate::rules::pattern::{loose_name, same_field};
use crate::rules::{BodyLimits, Document, Http, JsonRef, Rejection};

const CALL: &str = "tools/call";

/// The method's name, an escape that could hide or split its letters, or UTF-16 or UTF-32.
static CALL_PREFILTER: Prefilter = Prefilter {
    pieces: [b"/ca", br"\u", b"\0"],
    pattern: LazyLock::new(|| {
        Regex::new(
            r"(?i)tools\\?/call|\\u00[2-7]|\\u017f|[tolsca/]\\ud[89a-f]|\x00|notifications\\?/cancelled",
        )
    }),
};

const MAX_BATCH: usize = 100;
/// A summary is kept while its request is held, so it takes only this much of a name or an id.
const MAX_KEPT: usize = 1024;

/// Methods that return the result of a tool call which runs as a task.
const TASK_RESULTS: [&str; 2] = ["tasks/get", "tasks/result"];

/// Methods that set a connection up, keep it going, list what a server has or follow up a task.
const HOUSEKEEPING: [&str; 19] = [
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
    "tasks/get",
    "tasks/result",
    "tasks/update",
    "tasks/cancel",
    "notifications/tasks/status",
    "notifications/initialized",
    "notifications/cancelled",
    "notifications/progress",
    "notifications/roots/list_changed",
];

/// What the proxy needs to know of an MCP request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct McpRequest {
    /// From `params._meta["holdshort/run"]`. The calls of a batch all name the same.
    pub run: Option<String>,
    /// From `params._meta["holdshort/timeout"]`: the shortest, if all of the calls give one.
    pub timeout: Option<Duration>,
    /// The tools that it calls, in order.
    pub tools: Vec<String>,
    /// The id of each message that awaits an answer, and whether that message calls a tool.
    pub ids: Vec<(Value, bool)>,
    /// The ids of earlier requests that it cancels.
    pub cancels: Vec<Value>,
    /// The body is a list, so its answer must be one.
    pub batch: bool,
    /// It is sent as JSON, to where the policy or its path says that an MCP server is. Its headers
    /// and body prove nothing, since the caller chooses them.
    pub is_for_server: bool,
}

#[derive(Debug)]
pub enum Message {
    Call {
        tool: String,
        args: Document,
    },
    /// It has a method, unless it is a reply or has no body.
    Housekeeping(Option<&'static str>),
    /// Any other JSON-RPC request. It has no method if servers could disagree on that.
    Request(Option<String>),
    /// A request that is not JSON-RPC.
    Other,
}

impl Message {
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Call { tool, .. } => Some(tool),
            _ => None,
        }
    }

    /// It is `Some(None)` if servers could disagree on the method.
    pub fn method(&self) -> Option<Option<&str>> {
        match self {
            Self::Call { .. } => Some(Some(CALL)),
            Self::Housekeeping(method) => method.map(Some),
            Self::Request(method) => Some(method.as_deref()),
            Self::Other => None,
        }
    }

    pub fn fetches_result(&self) -> bool {
        matches!(self, Self::Housekeeping(Some(method)) if TASK_RESULTS.contains(method))
    }
}

fn unclear(why: &str) -> Rejection {
    Rejection::ambiguous(format!("Servers could read this MCP message in several ways: {why}."))
}

fn too_many() -> Rejection {
    Rejection::malformed(format!("An MCP batch has at most {MAX_BATCH} messages."))
}

fn field<'a>(object: JsonRef<'a>, name: &str) -> Result<Option<JsonRef<'a>>, Rejection> {
    if object.entries().any(|(key, _)| key != name && same_field(key, name)) {
        return Err(unclear(&format!("`{name}` is given under another spelling")));
    }
    Ok(object.get(name).filter(|value| !value.is_null()))
}

/// JSON-RPC with nothing else in it, so that no other API could take it for a request of its own.
fn is_envelope(message: JsonRef<'_>, members: [&str; 2]) -> bool {
    message.get("jsonrpc").is_some_and(|version| version == "2.0")
        && message
            .entries()
            .all(|(key, _)| key == "jsonrpc" || key == "id" || members.contains(&key))
}

fn mentions_call(method: JsonRef<'_>) -> bool {
    method.as_str().is_some_and(|method| loose_name(method).eq(CALL.chars()))
        || method.items().any(mentions_call)
}

fn is_call(message: JsonRef<'_>) -> bool {
    message.entries().any(|(key, method)| same_field(key, "method") && mentions_call(method))
        || message.items().any(is_call)
}

fn has_method(message: JsonRef<'_>) -> bool {
    message.entries().any(|(key, _)| same_field(key, "method")) || message.items().any(has_method)
}

fn read(document: &Document, message: JsonRef<'_>) -> Result<Message, Rejection> {
    let method = message.get("method").and_then(JsonRef::as_str);
    let is_request = is_envelope(message, ["method", "params"]);
    if !is_call(message) {
        let is_reply = is_envelope(message, ["result", "error"]) && message.get("id").is_some();
        let method = method.filter(|_| is_request);
        return Ok(match HOUSEKEEPING.into_iter().find(|it| Some(*it) == method) {
            Some(method) => Message::Housekeeping(Some(method)),
            None if is_reply => Message::Housekeeping(None),
            None if has_method(message) => Message::Request(method.map(String::from)),
            None => Message::Other,
        });
    }
    if !is_request || method != Some(CALL) {
        return Err(unclear("a tool call is JSON-RPC 2.0 with only `id`, `method` and `params`"));
    }
    let params = field(message, "params")?;
    let param = |name| params.map_or(Ok(None), |params| field(params, name));
    match (param("name")?.and_then(JsonRef::as_str), param("arguments")?) {
        (Some(tool), args) if args.is_none_or(JsonRef::is_object) => {
            let args = args.map_or_else(Document::empty_object, |args| document.part(args));
            Ok(Message::Call { tool: tool.into(), args })
        }
        _ => Err(Rejection::malformed(
            "A tool call needs a string in `params.name`, and an object in `params.arguments`.",
        )),
    }
}

fn batch(body: JsonRef<'_>) -> impl Iterator<Item = JsonRef<'_>> + Clone {
    body.items().chain(Some(body).filter(|body| !body.is_array()))
}

/// Whether each value of the header `name` is `wanted`, as it is or in MCP's Base64 wrapping.
fn agrees(headers: &HeaderMap, name: &str, wanted: Option<JsonRef<'_>>) -> bool {
    let wanted = wanted.and_then(JsonRef::as_str).map(str::as_bytes);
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
        for json in batch(document.root()) {
            let message = read(document, json)?;
            let is_call = message.tool().is_some();
            if !agrees(headers, "mcp-method", json.get("method"))
                || (is_call && !agrees(headers, "mcp-name", json.at(&["params", "name"])))
            {
                return Err(unclear("Mcp-Method or Mcp-Name disagrees with the body"));
            }
            if is_call && (document.is_form() || documents.len() > 1) {
                return Err(unclear("a tool call is sent as application/json"));
            }
            let same_kind = |seen: &Message| {
                discriminant(seen) == discriminant(&message) && seen.method() == message.method()
            };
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

fn timeout(call: JsonRef<'_>) -> Result<Option<Duration>, Rejection> {
    let given = call.at(&["params", "_meta", "holdshort/timeout"]).filter(|it| !it.is_null());
    let read = |seconds: JsonRef<'_>| {
        let timeout =
            seconds.as_number().and_then(|it| Duration::try_from_secs_f64(it.as_f64()?).ok());
        timeout.ok_or_else(|| {
            Rejection::malformed("`_meta[\"holdshort/timeout\"]` must be a number of seconds.")
        })
    };
    given.map(read).transpose()
}

/// Whether a request has a header that only MCP clients send.
pub fn has_mcp_header(headers: &HeaderMap) -> bool {
    let mut names = headers.keys().map(HeaderName::as_str);
    names.any(|name| matches!(name, "mcp-protocol-version" | "mcp-session-id" | "mcp-method"))
}

/// `None` if the body has no MCP request or notification. Other APIs use JSON-RPC too, and their
/// methods have no slash.
pub fn summary(
    &Http { headers, path, .. }: &Http<'_>,
    documents: &[Document],
    is_named_server: bool,
) -> Result<Option<McpRequest>, Rejection> {
    let messages = messages(headers, documents)?;
    let clip =
        |text: &str| text.get(..text.floor_char_boundary(MAX_KEPT)).unwrap_or(text).to_owned();
    let tools: Vec<_> = messages.iter().filter_map(Message::tool).map(clip).collect();
    let is_mcp = |message: &Message| match message {
        Message::Request(Some(method)) => method.contains('/') || has_mcp_header(headers),
        _ => message.method().flatten().is_some(),
    };
    let Some(body) = documents.first().filter(|_| messages.iter().any(is_mcp)).map(Document::root)
    else {
        return Ok(None);
    };
    let requests = batch(body).filter(|message| message.get("method").is_some());
    // In a batch that calls a tool, only the calls name the run.
    let calls = requests.clone().filter(|message| tools.is_empty() || is_call(*message));
    let timeouts = calls.clone().map(timeout).collect::<Result<Vec<_>, _>>()?;
    let timeout = timeouts.into_iter().min().flatten();
    let runs =
        calls.map(|call| call.at(&["params", "_meta", "holdshort/run"]).filter(|it| !it.is_null()));
    let mut runs: Vec<_> = runs.map(|run| run.map(JsonRef::as_str)).collect();
    runs.dedup();
    let run = match runs.as_slice() {
        [Some(None)] => {
            return Err(Rejection::malformed("`_meta[\"holdshort/run\"]` must be a string."));
        }
        [run] => run.flatten().map(clip),
        _ => return Err(unclear("the calls of a batch name different runs")),
    };
    // A rejection answers each of them.
    if batch(body).count() > MAX_BATCH {
        return Err(too_many());
    }
    // As in JSON-RPC, a request whose id cannot be used is answered with null.
    let scalar = |id: JsonRef<'_>| {
        if id.size() > MAX_KEPT || id.is_array() || id.is_object() {
            Value::Null
        } else {
            id.to_value()
        }
    };
    let ids =
        requests.clone().filter_map(|it| Some((scalar(it.get("id")?), is_call(it)))).collect();
    let cancels =
        requests.filter(|it| it.get("method").is_some_and(|it| it == "notifications/cancelled"));
    let cancels = cancels.filter_map(|it| it.at(&["params", "requestId"])).map(scalar).collect();
    let is_for_server = matches!(documents, [only] if !only.is_form())
        && (is_named_server
            || is_usual_path(path)
            || path.split('/').any(|segment| segment == "mcp"));
    Ok(Some(McpRequest {
        run,
        timeout,
        tools,
        ids,
        cancels,
        batch: body.is_array(),
        is_for_server,
    }))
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
