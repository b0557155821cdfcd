//! The routes that need an operator: holds, halts and the policy in force.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::extract::{Path, Request, State};
use axum::response::{IntoResponse as _, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holdshort_policy::clearance::{MAX_NAME, OperatorRole};
use humantime::format_rfc3339_millis;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::principal::Principal;
use super::quorums;
use crate::guardrails::{Question, ShownHold};
use crate::http::refusal::{Code, Refusal};
use crate::limits::body::BodyReader;
use crate::limits::cpu;
use crate::pipeline::Pipeline;

const MAX_LISTED: u16 = 500;
/// A list leaves out the content of larger requests.
const MAX_LISTED_BYTES: usize = 64 * 1024;
/// `who` and `why` go into a clearance, which has its own size limit.
pub(super) const MAX_BODY: usize = 4096;

type JsonResult = Result<Json<Value>, Refusal>;

pub fn routes() -> Router<Arc<Pipeline>> {
    Router::new()
        .route("/v1/holds", get(holds))
        .route("/v1/holds/{id}", get(hold))
        .route("/v1/halts", get(halts))
        .route("/v1/halt", post(|state, who, body| set_halted(state, who, body, true)))
        .route("/v1/resume", post(|state, who, body| set_halted(state, who, body, false)))
        .route("/v1/policy", get(policy))
        .route("/v1/operator", get(operator))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct HaltBody {
    agent: Option<Arc<str>>,
    who: Option<Arc<str>>,
    why: Option<Arc<str>>,
}

/// Reads a JSON body, which may be empty.
pub(super) async fn read<T: DeserializeOwned + Default>(
    pipeline: &Pipeline,
    request: Request,
) -> Result<T, Refusal> {
    read_up_to(pipeline, request, MAX_BODY).await
}

pub(super) async fn read_up_to<T: DeserializeOwned + Default>(
    pipeline: &Pipeline,
    request: Request,
    limit: usize,
) -> Result<T, Refusal> {
    let body =
        BodyReader::new(request.into_body(), pipeline.limits.client_timeout, &pipeline.budget);
    let body = body.read_whole(limit, "a fixed limit").await?;
    if body.bytes.trim_ascii().is_empty() {
        return Ok(T::default());
    }
    let json = serde_json::from_slice(&body.bytes);
    json.map_err(|error| Refusal::bad_request(format!("The body cannot be read: {error}.")))
}

fn no_such_hold() -> Refusal {
    Refusal::new(Code::NotFound, "No hold has this id. It may have been answered, or have ended.")
}

pub(super) async fn find(pipeline: &Pipeline, id: &str) -> Result<Question, Refusal> {
    pipeline.people.approvals.find(id).await?.ok_or_else(no_such_hold)
}

#[derive(Serialize)]
struct HoldList {
    holds: Vec<ShownHold>,
    total: usize,
}

async fn holds(
    pipeline: State<Arc<Pipeline>>,
    principal: Extension<Principal>,
) -> Result<Json<HoldList>, Refusal> {
    let approvals = &pipeline.people.approvals;
    let (questions, total) = approvals.first(MAX_LISTED).await?;
    let mut holds = approvals.show(&questions, MAX_LISTED_BYTES).await?;
    quorums::add(&pipeline.people, &principal, &questions, &mut holds).await?;
    Ok(Json(HoldList { holds, total }))
}

async fn hold(
    pipeline: State<Arc<Pipeline>>,
    principal: Extension<Principal>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let question = find(&pipeline, &id).await?;
    let is_heavy = question.asker.decoded_size > cpu::LIGHT_BYTES;
    let questions = [question];
    let mut shown = pipeline.people.approvals.show(&questions, usize::MAX).await?;
    quorums::add(&pipeline.people, &principal, &questions, &mut shown).await?;
    let shown = shown.pop().ok_or_else(no_such_hold)?;
    Ok(cpu::run_if(is_heavy, || Json(shown).into_response()).await)
}

async fn halts(pipeline: State<Arc<Pipeline>>) -> Json<Value> {
    let halts = pipeline.gate.halts();
    let halts = halts.iter().map(|halt| {
        let since = SystemTime::UNIX_EPOCH + Duration::from_millis(halt.since.0.unsigned_abs());
        let since = format_rfc3339_millis(since).to_string();
        json!({ "agent": halt.agent, "who": halt.who, "why": halt.why, "since": since })
    });
    Json(json!({ "halts": halts.collect::<Vec<_>>() }))
}

async fn set_halted(
    state: State<Arc<Pipeline>>,
    principal: Extension<Principal>,
    request: Request,
    halted: bool,
) -> JsonResult {
    let HaltBody { agent, who, why } = read(&state, request).await?;
    if agent.as_ref().is_some_and(|agent| !(1..=MAX_NAME).contains(&agent.len())) {
        let detail = format!("`agent` must have 1 to {MAX_NAME} bytes. Omit it for all agents.");
        return Err(Refusal::bad_request(detail));
    }
    let by = principal.attribution(who, why);
    if halted { state.gate.halt(agent, by).await } else { state.gate.resume(agent, by).await }?;
    Ok(halts(state).await)
}

async fn policy(pipeline: State<Arc<Pipeline>>, principal: Extension<Principal>) -> Json<Value> {
    let policy = pipeline.gate.policy();
    // Whoever has a webhook's URL can post to the approvers' channel.
    let text = match principal.role {
        OperatorRole::Admin => policy.text().to_owned(),
        _ => policy.text_without_secrets(),
    };
    Json(json!({
        "digest": policy.digest(),
        "owner": policy.owner(),
        "serial": policy.serial(),
        "rules": policy.rule_count(),
        "audience": policy.keyring().audience,
        "guardrails": policy.keyring().guardrails,
        "text": text,
    }))
}

async fn operator(Extension(Principal { operator, role }): Extension<Principal>) -> Json<Value> {
    Json(json!({ "name": operator.map(|operator| operator.name), "role": role }))
}
