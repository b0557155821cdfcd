//! The table of routes, and the handlers that need no operator token.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holdshort_ledger::Unavailable;
use holdshort_policy::clearance::{Clearance, Verdict};
use holdshort_policy::gate::Reason;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use serde_json::{Value, json};

use super::auth::{self, OperatorAuth};
use super::evidence::{self, LedgerApi};
use super::{budgets, console, operator, questions, sign_in, verdicts};
use crate::gate::Source;
use crate::http::refusal::{Code, Refusal};
use crate::limits::Peer;
use crate::limits::body::BodyReader;
use crate::pipeline::Pipeline;

pub fn router(
    pipeline: Arc<Pipeline>,
    ledger_api: Arc<LedgerApi>,
    auth: OperatorAuth,
    proxy: SocketAddr,
) -> Router {
    let for_operators = operator::routes()
        .merge(verdicts::routes())
        .route("/v1/records", get(evidence::records).with_state(ledger_api.clone()))
        .route("/v1/receipts/{id}/full", get(evidence::full_receipt).with_state(ledger_api.clone()))
        .route("/v1/ledger", get(evidence::ledger).with_state(ledger_api.clone()))
        .route("/v1/budgets/{id}", get(budgets::show))
        .route("/v1/budgets/{id}/reset", post(budgets::reset))
        .fallback(missing)
        .layer(from_fn_with_state((auth.clone(), pipeline.clone()), auth::operator_only))
        .merge(console::routes())
        .merge(sign_in::routes(pipeline.clone(), auth.openid_secret.clone()))
        .layer(from_fn_with_state(auth, auth::known_host));
    with_open_routes(for_operators, pipeline, ledger_api, proxy)
}

/// A confined command gets no operator's route, even if it comes by the token.
pub fn sandbox_router(
    pipeline: Arc<Pipeline>,
    ledger_api: Arc<LedgerApi>,
    proxy: SocketAddr,
) -> Router {
    with_open_routes(Router::new().fallback(missing), pipeline, ledger_api, proxy)
}

async fn missing() -> Refusal {
    Refusal::new(Code::NotFound, "This is Holdshort's control API, which has no such route.")
}

fn with_open_routes(
    others: Router<Arc<Pipeline>>,
    pipeline: Arc<Pipeline>,
    ledger_api: Arc<LedgerApi>,
    proxy: SocketAddr,
) -> Router {
    Router::new()
        .route("/v1/clearances", post(move |state, request| clearances(state, request, proxy)))
        .route("/v1/authorize", post(authorize))
        .route("/v1/questions/{id}", get(questions::status))
        .route("/v1/budgets", get(budgets::of_run))
        .route("/v1/checkpoint", get(checkpoint))
        .route("/v1/receipts/{id}", get(evidence::receipt).with_state(ledger_api))
        .route("/v1/info", get(async move |state| Json(info(&state, proxy))))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .merge(others)
        .layer(from_fn(auth::same_origin))
        .with_state(pipeline)
}

async fn clearances(
    pipeline: State<Arc<Pipeline>>,
    request: Request,
    proxy: SocketAddr,
) -> Result<Json<Value>, Refusal> {
    let (limits, budget) = (pipeline.limits, pipeline.budget.for_request());
    let body = BodyReader::new(request.into_body(), limits.client_timeout, &budget);
    let token = body.read_whole(limits.max_token_bytes, "--max-token-bytes").await;
    let token = token.inspect_err(|why| pipeline.metrics.refused_clearance(why.code.name()))?;
    let admitted = pipeline.gate.accept(&token.bytes, &Source::default()).await?;
    let Clearance { id, verdict, .. } = admitted.clearance;
    let mut answer = json!({ "id": id, "verdict": verdict, "duplicate": admitted.duplicate });
    // It saves each run a call to `/v1/info`.
    if let Some(answer) = answer.as_object_mut().filter(|_| verdict == Verdict::Start) {
        answer.insert("info".into(), info(&pipeline, proxy));
    }
    Ok(Json(answer))
}

async fn authorize(
    pipeline: State<Arc<Pipeline>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> impl IntoResponse {
    pipeline.0.authorize(request, peer).await
}

async fn checkpoint(pipeline: State<Arc<Pipeline>>) -> String {
    pipeline.ledger.checkpoint()
}

fn info(pipeline: &State<Arc<Pipeline>>, proxy: SocketAddr) -> Value {
    let policy = pipeline.gate.policy();
    let mut info = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "audience": policy.keyring().audience,
        "authorize": policy.has_authorize_rules() || policy.is_learning(),
        "handoff_args": policy.reads_handoff_args(),
        "proxy": proxy,
        "tunnels": policy.tunnel_hosts(),
    });
    if let Some((info, agent)) = info.as_object_mut().zip(pipeline.fixed_agent.as_ref()) {
        info.insert("agent".into(), json!(agent.name));
    }
    if let Some((info, (timeout, rule))) = info.as_object_mut().zip(policy.longest_timeout()) {
        let longest = json!({ "rule": rule, "seconds": timeout.as_secs_f64() });
        info.insert("longest_timeout".into(), longest);
    }
    if let Some(info) = info.as_object_mut().filter(|_| policy.keyring().roster.openid.is_some()) {
        info.insert("openid".into(), true.into());
    }
    info
}

async fn ready(pipeline: State<Arc<Pipeline>>) -> Result<&'static str, Refusal> {
    if pipeline.gate.is_shutting_down() {
        Err((&Reason::ShuttingDown).into())
    } else if pipeline.ledger.is_available() {
        Ok("ready\n")
    } else {
        Err(Unavailable.into())
    }
}

async fn metrics(pipeline: State<Arc<Pipeline>>) -> Result<Response, StatusCode> {
    const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    pipeline.gate.measure();
    let text = pipeline.metrics.render().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, OPENMETRICS)], text).into_response())
}
