//! Refusals, and the one place where a refusal becomes a response.

mod code;
mod reasons;

use std::sync::Arc;

use holdshort_policy::rules::McpRequest;
use http::header::{CONTENT_TYPE, PROXY_AUTHENTICATE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, Response, StatusCode};
use hyper::ext::ReasonPhrase;
use serde_json::{Value, json};

pub use self::code::Code;
use crate::http::body::{self, Body};
use holdshort_ledger::Commit;

/// The JSON-RPC error code of a refusal. It is outside the range that JSON-RPC and MCP reserve.
const MCP_REFUSED: i32 = -31403;

#[derive(Clone, Debug)]
pub struct Refusal {
    pub code: Code,
    /// What happened and what to do, in words that a model can act on.
    pub detail: String,
    pub rule: Option<Arc<str>>,
    pub retryable: bool,
    /// Whether this request went, or may have gone, upstream.
    pub sent: bool,
    /// Whether an earlier request under its idempotency key did.
    pub original_sent: bool,
    /// For `approval_pending`: the guardrails that had not cleared it.
    pub missing: Box<[Arc<str>]>,
    /// For `approval_pending`: the id of the question that stays open.
    pub question: Option<Arc<str>>,
    /// The commit that has its record, if one has been written.
    pub recorded: Option<Commit>,
}

impl Refusal {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self {
            code,
            detail: detail.into(),
            rule: None,
            retryable: code.is_retryable(),
            sent: false,
            original_sent: false,
            missing: Box::default(),
            question: None,
            recorded: None,
        }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(Code::BadRequest, detail)
    }

    pub fn ambiguous(detail: impl Into<String>) -> Self {
        Self::new(Code::AmbiguousRequest, detail)
    }

    fn problem(&self) -> Value {
        let mut detail = self.detail.clone();
        if self.original_sent {
            detail += " An earlier request with this idempotency key was sent.";
        }
        let mut problem = json!({
            "title": self.code.phrase(),
            "status": self.code.status().as_u16(),
            "code": self.code.name(),
            "rule": self.rule,
            "retryable": self.retryable,
            "detail": detail,
            "error": { "code": self.code.name(), "message": detail },
        });
        if let Some(problem) = problem.as_object_mut() {
            problem.extend(self.question.iter().map(|id| ("question".to_owned(), json!(id))));
            let flags = [("sent", self.sent), ("original_sent", self.original_sent)];
            let flags = flags.into_iter().filter(|(_, set)| *set);
            problem.extend(flags.map(|(name, _)| (name.to_owned(), Value::Bool(true))));
        }
        problem
    }

    /// The refusal as the answer to each MCP message in `request`, since an HTTP error would end the
    /// session. A tool call gets a result that its model can read, and any other request an error.
    pub fn mcp_response(&self, request: &McpRequest) -> Response<Body> {
        let problem = self.problem();
        let detail = problem.get("detail").and_then(Value::as_str).unwrap_or_default();
        let text = format!("{detail} ({})", self.code.name());
        let data = json!({ "holdshort/refusal": problem });
        let content = json!([{ "type": "text", "text": text }]);
        let result =
            json!({ "content": content, "isError": true, "resultType": "complete", "_meta": data });
        let error = json!({ "code": MCP_REFUSED, "message": text, "data": data });
        let answer = |(id, is_call): &(Value, bool)| match is_call {
            true => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            false => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
        };
        let answers = match request.ids.as_slice() {
            [] if request.tools.is_empty() => {
                let mut accepted = Response::default();
                *accepted.status_mut() = StatusCode::ACCEPTED;
                return accepted;
            }
            [] => return self.response(),
            [id] if !request.batch => answer(id),
            ids => ids.iter().map(answer).collect(),
        };
        let mut response = Response::new(body::full(answers.to_string()));
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }

    pub fn response(&self) -> Response<Body> {
        let mut response = Response::new(body::full(format!("{}\n", self.problem())));
        *response.status_mut() = self.code.status();
        response.extensions_mut().insert(ReasonPhrase::from_static(self.code.phrase().as_bytes()));
        let headers = response.headers_mut();
        let text = HeaderValue::from_static;
        headers.insert(CONTENT_TYPE, text("application/problem+json"));
        let (error, name) = (self.code.proxy_error(), self.code.name());
        if let Ok(status) = format!("holdshort; error={error}; details=\"{name}\"").try_into() {
            headers.insert("proxy-status", status);
        }
        if !self.retryable {
            headers.insert("x-should-retry", text("false"));
            headers.insert("stripe-should-retry", text("false"));
        }
        match self.code.status() {
            StatusCode::UNAUTHORIZED => headers.insert(WWW_AUTHENTICATE, text("Bearer")),
            StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                headers.insert(PROXY_AUTHENTICATE, text("Basic realm=\"holdshort\""))
            }
            StatusCode::SERVICE_UNAVAILABLE => headers.insert(RETRY_AFTER, text("1")),
            _ => None,
        };
        response
    }
}

impl axum::response::IntoResponse for Refusal {
    fn into_response(self) -> axum::response::Response {
        self.response().map(axum::body::Body::new)
    }
}
