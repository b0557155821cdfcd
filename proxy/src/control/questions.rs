//! The route by which an application awaits a person's verdict. A question's id cannot be guessed,
//! and the answer shows nothing of the request.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use http::Uri;
use http::header::CACHE_CONTROL;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use crate::guardrails;
use crate::http::refusal::{Code, Refusal};
use crate::limits::Peer;
use crate::pipeline::Pipeline;

const MAX_WAIT_SECONDS: f64 = 60.0;
/// A change on another replica, or a deny, is noticed within this time.
const POLL: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaitQuery {
    #[serde(default)]
    wait: f64,
}

#[derive(Serialize)]
struct Status {
    id: Arc<str>,
    state: guardrails::State,
    guardrails: Vec<Arc<str>>,
    expires: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Arc<str>>,
}

pub async fn status(
    pipeline: State<Arc<Pipeline>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
    uri: Uri,
) -> Result<impl IntoResponse, Refusal> {
    let wait = Query::<WaitQuery>::try_from_uri(&uri).ok().filter(|query| query.wait >= 0.0);
    let wait =
        wait.ok_or_else(|| Refusal::bad_request("Give only `wait`, a number of seconds."))?;
    // Callers that wait must leave connections free for denies. One with no slot does not wait.
    let slot = peer.acquire_slot();
    let seconds = if slot.is_some() { wait.wait.min(MAX_WAIT_SECONDS) } else { 0.0 };
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    let approvals = &pipeline.people.approvals;
    loop {
        let mut changes = approvals.changes();
        let detail = "No question has this id. One that has ended is remembered for a day.";
        let question = approvals.question(&id).await?;
        let question = question.ok_or_else(|| Refusal::new(Code::NotFound, detail))?;
        let is_over = Instant::now() >= deadline || pipeline.gate.is_shutting_down();
        if !question.is_pending() || is_over || peer.has_left() {
            let expires = question.expiry();
            let guardrails::Question { id, state, asked, reason, .. } = question;
            let status = Status { id, state, guardrails: asked, expires, reason };
            return Ok(([(CACHE_CONTROL, "no-store")], Json(status)));
        }
        let changed = async { while changes.recv().await.is_ok_and(|changed| *changed != *id) {} };
        let _ = timeout_at(deadline.min(Instant::now() + POLL), changed).await;
    }
}
