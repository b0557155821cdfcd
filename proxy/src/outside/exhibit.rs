//! A held request as a service or a person is shown it: whole, but for its credentials.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use holdshort_policy::clearance::Stage;
use holdshort_policy::rules::{BodyLimits, shown_body};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue};
use serde_json::{Map, Value, json};

use crate::credentials::{is_credential_header, is_credential_parameter};
use crate::ledger::Case;
use crate::screen::Window;

pub enum Content {
    Http {
        headers: HeaderMap,
        query: Option<Box<str>>,
        body: Bytes,
        is_tool_call: bool,
    },
    Tool {
        args: Value,
    },
    Window(Window),
    /// A tunnel has nothing to show but its host.
    Opaque,
}

#[derive(Clone)]
pub struct Exhibit {
    pub case: Arc<Case>,
    pub user: Option<Arc<str>>,
    pub stage: Stage,
    pub content: Arc<Content>,
    /// The bytes that it keeps in memory.
    pub size: usize,
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(members) = value { members } else { Map::new() }
}

impl Exhibit {
    /// What a record of it would say, and for whom it is made.
    pub fn summary(&self) -> Map<String, Value> {
        let case = &self.case;
        object(json!({
            "stage": self.stage,
            "rule": case.rule,
            "run": case.scope.run,
            "key": case.scope.key,
            "request": case.scope.request,
            "agent": case.agent,
            "user": self.user,
            "session": case.session,
            "tool": case.tool,
            "method": case.method,
            "host": case.host,
            "port": case.port,
            "path": case.path,
        }))
    }

    pub fn whole(&self, limits: BodyLimits) -> Map<String, Value> {
        let mut shown = self.summary();
        shown.extend(object(match &*self.content {
            Content::Http { headers, query, body, is_tool_call } => {
                let value = shown_body(headers, body, limits);
                let args = value.as_ref().and_then(|it| it.pointer("/params/arguments"));
                json!({
                    "query": shown_query(query.as_deref().unwrap_or_default(), limits),
                    "headers": shown_headers(headers),
                    "args": args.filter(|_| *is_tool_call),
                    "body_base64": value.is_none().then(|| STANDARD.encode(body)),
                    "body": value,
                })
            }
            Content::Tool { args } => json!({ "args": args }),
            Content::Window(window) => json!(window),
            Content::Opaque => Value::Null,
        }));
        if matches!(*self.content, Content::Window(_)) {
            shown.insert("stage".into(), "screen".into());
        }
        shown
    }
}

fn shown_headers(headers: &HeaderMap) -> Map<String, Value> {
    let names = headers.keys().filter(|name| !is_credential_header(name.as_str()));
    let joined = |name| {
        let lines = headers.get_all(name).iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
        lines.collect::<Vec<_>>().join(", ")
    };
    names.map(|name| (name.to_string(), joined(name).into())).collect()
}

/// Its fields or, if it does not read as a form, its text.
fn shown_query(query: &str, limits: BodyLimits) -> Value {
    let name = |field: &str| field.split('=').next().is_some_and(is_credential_parameter);
    let query = query.split('&').filter(|field| !name(field)).collect::<Vec<_>>().join("&");
    let form = HeaderValue::from_static("application/x-www-form-urlencoded");
    match shown_body(&HeaderMap::from_iter([(CONTENT_TYPE, form)]), query.as_bytes(), limits) {
        Some(Value::Null) => json!({}),
        fields => fields.unwrap_or(query.into()),
    }
}
