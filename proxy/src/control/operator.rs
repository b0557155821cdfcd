//! The routes that need the operator token: holds, halts and the policy in force.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::extract::{Path, Request, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use holdshort_policy::clearance::{MAX_NAME, Verdict};
use holdshort_policy::rules::Guardrail;
use humantime::format_rfc3339_millis;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Context;
use crate::guardrails::Question;
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu;
use crate::pipeline::{Pipeline, read_whole};
use holdshort_ledger::Attribution;

/// The most holds in a list, and the largest whose content is in it. One hold is always shown whole.
const LISTED: usize = 500;
const LISTED_BYTES: usize = 64 * 1024;
/// An order's `who` and `why` go into a token, which must stay well within its own limit.
const ORDER_BYTES: usize = 4096;

type Answer = Result<Json<Value>, Refusal>;

pub fn routes() -> Router<Context> {
    Router::new()
        .route("/v1/holds", get(holds))
        .route("/v1/holds/{id}", get(hold))
        .route("/v1/holds/{id}/approve", post(|it, id, body| answer(it, id, body, Verdict::Allow)))
        .route("/v1/holds/{id}/deny", post(|it, id, body| answer(it, id, body, Verdict::Deny)))
        .route("/v1/halts", get(halts))
        .route("/v1/halt", post(halt))
        .route("/v1/resume", post(resume))
        .route("/v1/policy", get(policy))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Verdicts {
    guardrail: Option<String>,
    who: Option<Arc<str>>,
    why: Option<Arc<str>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    agent: Option<Arc<str>>,
    who: Option<Arc<str>>,
    why: Option<Arc<str>>,
}

fn signature(who: Option<Arc<str>>, why: Option<Arc<str>>) -> Attribution {
    let given = |text: Option<Arc<str>>| text.filter(|text| !text.trim().is_empty());
    Attribution { who: given(who), why: given(why) }
}

/// The body may be left out.
async fn read<T: DeserializeOwned + Default>(
    it: &Pipeline,
    request: Request,
) -> Result<T, Refusal> {
    let limit = (ORDER_BYTES, "a fixed limit");
    let body =
        read_whole(request.into_body(), limit, it.limits.client_timeout, &it.buffers).await?;
    if body.bytes.trim_ascii().is_empty() {
        return Ok(T::default());
    }
    let json = serde_json::from_slice(&body.bytes);
    json.map_err(|error| Refusal::bad_request(format!("The body cannot be read: {error}.")))
}

fn describe(pipeline: &Pipeline, question: &Question, most_bytes: usize) -> Value {
    let Question { id, exhibit, since, until, ticket, people } = question;
    let truncated = exhibit.decoded_size(pipeline.limits.body()) > most_bytes;
    let mut hold =
        if truncated { exhibit.summary() } else { exhibit.whole(pipeline.limits.body()) };
    let missing = ticket.map_or_else(|| people.clone(), |it| pipeline.gate.missing(it));
    let rulebook = pipeline.gate.rulebook();
    let waits_for = missing.iter().map(|guardrail| {
        let kind = match rulebook.policy.guardrail(guardrail) {
            Some(Guardrail::Operator { .. }) => "operator",
            Some(Guardrail::Service { .. }) => "service",
            _ => "key",
        };
        json!({ "guardrail": guardrail, "kind": kind })
    });
    let members = [
        ("id", json!(id)),
        ("receipt", json!(exhibit.case.receipt)),
        ("caller_waiting", json!(ticket.is_some())),
        ("since", json!(format_rfc3339_millis(*since).to_string())),
        ("expires", json!(format_rfc3339_millis(*until).to_string())),
        ("waits_for", waits_for.collect()),
        ("approvable", json!(people)),
        ("truncated", json!(truncated)),
    ];
    hold.extend(members.map(|(name, value)| (name.to_owned(), value)));
    hold.into()
}

fn find(pipeline: &Pipeline, id: &str) -> Result<Question, Refusal> {
    let detail = "No hold has this id. It may have been answered, or have ended.";
    pipeline.people.approvals.get(id).ok_or_else(|| Refusal::new(Code::NotFound, detail))
}

async fn holds(State(Context { pipeline, .. }): State<Context>) -> Json<Value> {
    let (questions, total) = pipeline.people.approvals.first(LISTED);
    let holds: Vec<_> = questions.iter().map(|it| describe(&pipeline, it, LISTED_BYTES)).collect();
    Json(json!({ "holds": holds, "total": total }))
}

async fn hold(State(Context { pipeline, .. }): State<Context>, Path(id): Path<String>) -> Answer {
    let question = find(&pipeline, &id)?;
    let is_heavy = question.exhibit.decoded_size(pipeline.limits.body()) > cpu::LIGHT_BYTES;
    Ok(Json(cpu::run_if(is_heavy, || describe(&pipeline, &question, usize::MAX)).await))
}

async fn answer(
    State(Context { pipeline, .. }): State<Context>,
    Path(id): Path<String>,
    request: Request,
    verdict: Verdict,
) -> Answer {
    let Verdicts { guardrail, who, why } = read(&pipeline, request).await?;
    let (question, by) = (find(&pipeline, &id)?, signature(who, why));
    // Its own task, so that an operator who hangs up cannot leave a question struck off unanswered.
    let signed = tokio::spawn(async move {
        pipeline.people.answer(&question, guardrail.as_deref(), verdict, by).await
    });
    let (guardrail, clearance) = signed.await.map_err(|_| holdshort_ledger::Unavailable)??;
    Ok(Json(
        json!({ "id": id, "guardrail": guardrail, "verdict": verdict, "clearance": clearance }),
    ))
}

async fn halts(State(Context { pipeline, .. }): State<Context>) -> Json<Value> {
    let halts = pipeline.gate.halts();
    let halts = halts.iter().map(|halt| {
        let since = SystemTime::UNIX_EPOCH + Duration::from_millis(halt.since.0.unsigned_abs());
        let since = format_rfc3339_millis(since).to_string();
        json!({ "agent": halt.agent, "who": halt.who, "why": halt.why, "since": since })
    });
    Json(json!({ "halts": halts.collect::<Vec<_>>() }))
}

async fn order(
    it: &Pipeline,
    request: Request,
) -> Result<(Option<Arc<str>>, Attribution), Refusal> {
    let Order { agent, who, why } = read(it, request).await?;
    if agent.as_ref().is_some_and(|agent| !(1..=MAX_NAME).contains(&agent.len())) {
        let detail = format!("`agent` must have 1 to {MAX_NAME} bytes. Leave it out for all.");
        return Err(Refusal::bad_request(detail));
    }
    Ok((agent, signature(who, why)))
}

async fn halt(State(context): State<Context>, request: Request) -> Answer {
    let (agent, by) = order(&context.pipeline, request).await?;
    context.pipeline.gate.halt(agent, by).await?;
    Ok(halts(State(context)).await)
}

async fn resume(State(context): State<Context>, request: Request) -> Answer {
    let (agent, by) = order(&context.pipeline, request).await?;
    context.pipeline.gate.resume(agent, by).await?;
    Ok(halts(State(context)).await)
}

async fn policy(State(Context { pipeline, .. }): State<Context>) -> Json<Value> {
    let policy = &pipeline.gate.rulebook().policy;
    Json(json!({
        "digest": policy.digest(),
        "owner": policy.owner(),
        "serial": policy.serial(),
        "rules": policy.rule_count(),
        "audience": policy.keyring().audience,
        "guardrails": policy.keyring().guardrails,
        "text": policy.text(),
    }))
}
