//! The table of routes, and those of them that need no operator token.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holdshort_policy::gate::Reason;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use serde_json::{Value, json};

use super::{Archivist, Guard, console, evidence, guard, operator};
use crate::gate::Source;
use crate::http::refusal::{Code, Refusal};
use crate::limits::Peer;
use crate::pipeline::{Pipeline, read_whole};
use holdshort_ledger::Unavailable;

#[derive(Clone)]
pub struct Context {
    pub pipeline: Arc<Pipeline>,
    pub proxy: SocketAddr,
    pub archivist: Arc<Archivist>,
}

pub fn router(context: Context, guard: Guard) -> Router {
    let missing = async || {
        Refusal::new(Code::NotFound, "This is Holdshort's control API, which has no such route.")
    };
    let for_operators = operator::routes()
        .route("/v1/records", get(evidence::records))
        .route("/v1/ledger", get(evidence::ledger))
        .fallback(missing)
        .layer(from_fn_with_state(guard.clone(), guard::operator_only))
        .merge(console::routes())
        .layer(from_fn_with_state(guard, guard::known_host));
    Router::new()
        .route("/v1/clearances", post(clearances))
        .route("/v1/authorize", post(authorize))
        .route("/v1/checkpoint", get(checkpoint))
        .route("/v1/receipts/{id}", get(evidence::receipt))
        .route("/v1/info", get(info))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .merge(for_operators)
        .layer(from_fn(guard::same_origin))
        .with_state(context)
}

async fn clearances(
    State(Context { pipeline, .. }): State<Context>,
    request: Request,
) -> Result<Json<Value>, Refusal> {
    let limit = (pipeline.limits.max_token_bytes, "--max-token-bytes");
    let patience = pipeline.limits.client_timeout;
    let token = read_whole(request.into_body(), limit, patience, &pipeline.buffers).await;
    let token = token.inspect_err(|why| pipeline.metrics.refused_clearance(why.code.name()))?;
    let admitted = pipeline.gate.accept(&token.bytes, &Source::default()).await?;
    Ok(Json(json!({
        "id": admitted.clearance.id,
        "verdict": admitted.clearance.verdict,
        "duplicate": admitted.duplicate,
    })))
}

async fn authorize(
    State(Context { pipeline, .. }): State<Context>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> impl IntoResponse {
    pipeline.authorize(request, peer).await
}

async fn checkpoint(State(Context { pipeline, .. }): State<Context>) -> String {
    pipeline.ledger.checkpoint()
}

async fn info(State(Context { pipeline, proxy, .. }): State<Context>) -> Json<Value> {
    let policy = &pipeline.gate.rulebook().policy;
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "audience": policy.keyring().audience,
        "authorize": policy.has_authorize_rules(),
        "handoff_args": policy.reads_handoff_args(),
        "proxy": proxy,
        "tunnels": policy.tunnel_hosts(),
    }))
}

async fn ready(State(Context { pipeline, .. }): State<Context>) -> Result<&'static str, Refusal> {
    if pipeline.gate.is_shutting_down() {
        Err((&Reason::ShuttingDown).into())
    } else if pipeline.ledger.is_available() {
        Ok("ready\n")
    } else {
        Err(Unavailable.into())
    }
}

async fn metrics(State(Context { pipeline, .. }): State<Context>) -> Result<Response, StatusCode> {
    const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    pipeline.gate.measure();
    let text = pipeline.metrics.render().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, OPENMETRICS)], text).into_response())
}
