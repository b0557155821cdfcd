//! Refusals, and the one place where a refusal becomes a response.

mod advice;
mod code;
mod next;
mod reasons;

use std::num::NonZeroU32;
use std::sync::Arc;

use holdshort_policy::rules::McpRequest;
use http::header::{CONTENT_TYPE, PROXY_AUTHENTICATE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, Response, StatusCode};
use hyper::ext::ReasonPhrase;
use serde_json::{Value, json};

pub use self::code::Code;
use self::next::Next;
pub use self::next::whole_seconds;
use crate::http::body::{self, Body};
use holdshort_ledger::Commit;

/// The JSON-RPC error code of a refusal. It is outside the range that JSON-RPC and MCP reserve.
const MCP_REFUSED: i32 = -31403;
/// Vendors' SDKs ignore a longer `Retry-After`, and would try again within seconds.
const LONGEST_SDK_WAIT: u32 = 60;

#[derive(Clone, Debug)]
pub struct Refusal {
    pub code: Code,
    /// What happened, and how to correct it. [`Self::message`] adds whether to try again.
    pub detail: String,
    /// The body's `detail` is to be exactly that, as when a rule's author chose its last words.
    pub verbatim: bool,
    pub rule: Option<Arc<str>>,
    /// Whether the same request, sent again, is safe and might fare better.
    pub retryable: bool,
    /// How many seconds its cause will last, if that is known.
    pub retry_after: Option<NonZeroU32>,
    /// Set if the caller's timeout ended a hold that its rule would have kept for longer.
    pub timeout: Option<Box<ShortTimeout>>,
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

#[derive(Clone, Debug, serde::Serialize)]
pub struct ShortTimeout {
    /// Both are in seconds.
    pub rule: f64,
    pub client: f64,
}

impl Refusal {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self {
            code,
            detail: detail.into(),
            rule: None,
            verbatim: false,
            retryable: code.next() == Next::Wait,
            retry_after: None,
            timeout: None,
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
        let is_verbatim = self.verbatim && !self.original_sent;
        let detail = if is_verbatim { self.detail.clone() } else { self.message() };
        let mut problem = json!({
            "title": self.code.phrase(),
            "status": self.code.status().as_u16(),
            "code": self.code.name(),
            "rule": self.rule,
            "retryable": self.retryable,
            "next": self.next(),
            "detail": detail,
            "error": { "code": self.code.name(), "message": detail },
        });
        if let Some(problem) = problem.as_object_mut() {
            problem.extend(self.question.iter().map(|id| ("question".to_owned(), json!(id))));
            let flags = [("sent", self.sent), ("original_sent", self.original_sent)];
            let flags = flags.into_iter().filter(|(_, set)| *set);
            problem.extend(flags.map(|(name, _)| (name.to_owned(), Value::Bool(true))));
            problem.extend(self.retry_after.map(|it| ("retry_after".into(), it.get().into())));
            problem.extend(self.timeout.as_ref().map(|it| ("timeout".into(), json!(it))));
        }
        problem
    }

    /// The refusal as the answer to each MCP message in `request`, since an HTTP error would end the
    /// session. A tool call gets a result that its model can read, and any other request an error.
    pub fn mcp_response(&self, request: &McpRequest) -> Response<Body> {
        let problem = self.problem();
        let text = format!("{} ({})", self.message(), self.code.name());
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
        let wait = self.retry_after.map_or(1, NonZeroU32::get);
        if !self.retryable || wait > LONGEST_SDK_WAIT {
            headers.insert("x-should-retry", text("false"));
            headers.insert("stripe-should-retry", text("false"));
        }
        match self.code.status() {
            StatusCode::UNAUTHORIZED => headers.insert(WWW_AUTHENTICATE, text("Bearer")),
            StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                headers.insert(PROXY_AUTHENTICATE, text("Basic realm=\"holdshort\""))
            }
            StatusCode::SERVICE_UNAVAILABLE if self.retryable => {
                headers.insert(RETRY_AFTER, wait.into())
            }
            _ => None,
        };
        response
    }
}

impl axum::response::IntoResponse for Refusal {
    fn into_response(mut self) -> axum::response::Response {
        // A mistake in a call to the control API is read by a person, who needs no order to stop.
        self.verbatim |= self.next() == Next::Stop && !self.code.is_denial();
        self.response().map(axum::body::Body::new)
    }
}
