//! A held request as a service or a person is shown it: whole, but for its credentials.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use holdshort_policy::clearance::Stage;
use holdshort_policy::labels::LabelSources;
use holdshort_policy::rules::{BodyLimits, Document, JsonRef, parse_memory, shown_body};
use http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use http::{HeaderMap, HeaderName, HeaderValue};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::screening::Window;
use crate::http::credentials::{is_secret_header, is_secret_parameter};
use holdshort_ledger::RequestFields;

/// This stands in place of a secret. The name stays, so the guardrail knows of all that is sent.
pub use holdshort_policy::rules::HIDDEN;
const FIELD_ENDS: [char; 2] = ['&', ';'];

pub enum Content {
    Http {
        headers: Box<[(HeaderName, HeaderValue)]>,
        query: Option<Box<str>>,
        body: Bytes,
        is_tool_call: bool,
    },
    Tool {
        args: Document,
    },
    Window(Window),
    /// A tunnel has nothing to show but its host.
    Opaque,
}

impl Content {
    pub fn is_tool_call(&self) -> bool {
        matches!(self, Self::Tool { .. } | Self::Http { is_tool_call: true, .. })
    }
}

#[derive(Clone)]
pub struct RedactedRequest {
    pub fields: Arc<RequestFields>,
    pub user: Option<Arc<str>>,
    pub stage: Stage,
    pub content: Arc<Content>,
    /// It is set if the rules could have asked about labels.
    pub label_sources: Option<Arc<LabelSources>>,
    /// The bytes that it keeps in memory.
    pub size: usize,
}

/// A request as a JSON object. Its body and arguments are kept apart, because as trees they could
/// take a hundred times their size.
#[derive(Serialize)]
pub struct ShownRequest {
    #[serde(flatten)]
    pub members: Map<String, Value>,
    #[serde(flatten)]
    pub documents: BTreeMap<&'static str, Option<Document>>,
}

impl From<Map<String, Value>> for ShownRequest {
    fn from(members: Map<String, Value>) -> Self {
        Self { members, documents: BTreeMap::new() }
    }
}

impl From<ShownRequest> for Document {
    fn from(ShownRequest { members, documents }: ShownRequest) -> Self {
        let members = Self::from(&Value::Object(members));
        let documents = documents
            .iter()
            .map(|(name, it)| (*name, it.as_ref().map_or(JsonRef::NULL, Self::root)));
        Self::object(members.root().entries().chain(documents))
    }
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(members) = value { members } else { Map::new() }
}

impl RedactedRequest {
    /// What a record of it would say, and for whom it is made.
    pub fn summary(&self) -> Map<String, Value> {
        let fields = &self.fields;
        object(json!({
            "stage": self.stage,
            "rule": fields.rule,
            "run": fields.scope.run,
            "key": fields.scope.key,
            "request": fields.scope.request,
            "agent": fields.agent,
            "user": self.user,
            "session": fields.session,
            "tool": fields.tool,
            "method": fields.method,
            "host": fields.host,
            "port": fields.port,
            "path": fields.path,
        }))
    }

    /// The most bytes that it could have once its body is decoded.
    pub fn decoded_size(&self, limits: BodyLimits) -> usize {
        match &*self.content {
            Content::Http { headers, .. }
                if headers.iter().any(|(name, _)| name == CONTENT_ENCODING) =>
            {
                self.size.max(limits.max_bytes)
            }
            _ => self.size,
        }
    }

    /// The most memory that [`Self::whole`] takes.
    pub fn parse_memory(&self, limits: BodyLimits) -> usize {
        match &*self.content {
            Content::Http { headers, body, .. } => {
                parse_memory(&headers.iter().cloned().collect(), body, limits)
            }
            _ => self.size,
        }
    }

    pub fn whole(&self, limits: BodyLimits) -> ShownRequest {
        let mut shown = ShownRequest::from(self.summary());
        if let Some(sources) = &self.label_sources {
            shown.members.insert("label_sources".into(), json!(sources));
        }
        match &*self.content {
            Content::Http { headers, query, body, is_tool_call } => {
                let headers = &headers.iter().cloned().collect();
                let value = shown_body(headers, body, limits);
                let call = value.as_ref().filter(|_| *is_tool_call);
                let args =
                    call.and_then(|it| Some(it.part(it.root().at(&["params", "arguments"])?)));
                let base64 =
                    (value.is_none() || may_have_files(headers)).then(|| STANDARD.encode(body));
                let query = shown_query(query.as_deref().unwrap_or_default(), limits);
                shown.members.insert("headers".into(), shown_headers(headers).into());
                shown.members.insert("body_base64".into(), base64.into());
                shown.documents.extend([("query", Some(query)), ("args", args), ("body", value)]);
            }
            Content::Tool { args } => shown.documents.extend([("args", Some(args.clone()))]),
            Content::Window(window) => {
                shown.members.extend(object(json!(window)));
                shown.members.insert("stage".into(), "screen".into());
            }
            Content::Opaque => {}
        }
        shown
    }
}

/// A form's value has only the name, type and size of each file.
fn may_have_files(headers: &HeaderMap) -> bool {
    let mut types = headers.get_all(CONTENT_TYPE).iter();
    types.any(|it| it.as_bytes().to_ascii_lowercase().starts_with(b"multipart/"))
}

fn shown_headers(headers: &HeaderMap) -> Map<String, Value> {
    let joined = |name: &HeaderName| {
        if is_secret_header(name.as_str()) {
            return HIDDEN.to_owned();
        }
        let lines = headers.get_all(name).iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
        lines.collect::<Vec<_>>().join(", ")
    };
    headers.keys().map(|name| (name.to_string(), joined(name).into())).collect()
}

fn without_secret(field: &str) -> String {
    let Some((name, value)) = field.split_once('=') else { return field.to_owned() };
    if !form_urlencoded::parse(name.as_bytes()).any(|(name, _)| is_secret_parameter(&name)) {
        return field.to_owned();
    }
    format!("{name}={HIDDEN}{}", value.trim_start_matches(|it| !FIELD_ENDS.contains(&it)))
}

/// Its fields or, if it does not read as a form, its text.
fn shown_query(query: &str, limits: BodyLimits) -> Document {
    let query = hide_secret_parameters(query);
    let form = HeaderValue::from_static("application/x-www-form-urlencoded");
    match shown_body(&HeaderMap::from_iter([(CONTENT_TYPE, form)]), query.as_bytes(), limits) {
        Some(fields) if fields.root().is_null() => Document::empty_object(),
        fields => fields.unwrap_or_else(|| Document::from(&Value::from(query))),
    }
}

pub fn hide_secret_parameters(query: &str) -> String {
    // Some servers end a field at a semicolon, so a secret must end there too.
    query.split_inclusive(FIELD_ENDS).map(without_secret).collect()
}
