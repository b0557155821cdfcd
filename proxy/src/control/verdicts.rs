//! The routes by which an operator approves or denies a held request.

use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holdshort_ledger::{Attribution, Unavailable};
use holdshort_policy::clearance::Verdict;
use http::Uri;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::operator::{MAX_BODY, find, read_up_to};
use super::principal::Principal;
use crate::guardrails::{Answer, Answered};
use crate::http::refusal::Refusal;
use crate::pipeline::Pipeline;

/// Each of an operator's tokens repeats the reason, in Base64.
pub(super) const MAX_SIGNED_BODY: usize = 8 * MAX_BODY;

pub fn routes() -> Router<Arc<Pipeline>> {
    let give = |verdict| move |state, who, id, body| answer(state, who, id, body, verdict);
    Router::new()
        .route("/v1/holds/{id}/approve", post(give(Verdict::Allow)))
        .route("/v1/holds/{id}/deny", post(give(Verdict::Deny)))
        .route("/v1/holds/{id}/claims", get(claims))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct VerdictBody {
    guardrail: Option<String>,
    who: Option<Arc<str>>,
    why: Option<Arc<str>>,
    #[serde(default)]
    tokens: Vec<String>,
}

#[derive(Serialize)]
struct VerdictResponse {
    id: String,
    #[serde(flatten)]
    answered: Answered,
}

async fn answer(
    pipeline: State<Arc<Pipeline>>,
    Extension(principal): Extension<Principal>,
    Path(id): Path<String>,
    request: Request,
    verdict: Verdict,
) -> Result<Json<VerdictResponse>, Refusal> {
    let signs = principal.operator.as_ref().is_some_and(|operator| operator.identity.is_none());
    let limit = if signs { MAX_SIGNED_BODY } else { MAX_BODY };
    let VerdictBody { guardrail, who, why, tokens } = read_up_to(&pipeline, request, limit).await?;
    let (question, by) = (find(&pipeline, &id).await?, principal.attribution(who, why));
    let answer = Answer { guardrail, verdict, operator: principal.operator, by, tokens };
    // In a separate task, so that a disconnect cannot close the question without a verdict.
    let signed = tokio::spawn(async move { pipeline.people.answer(&question, answer).await });
    let answered = signed.await.map_err(|_| Unavailable)??;
    Ok(Json(VerdictResponse { id, answered }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClaimsQuery {
    verdict: Option<Verdict>,
    guardrail: Option<String>,
}

/// What an operator who uses a key must sign, to give a verdict.
async fn claims(
    pipeline: State<Arc<Pipeline>>,
    Extension(Principal { operator, .. }): Extension<Principal>,
    Path(id): Path<String>,
    uri: Uri,
) -> Result<Json<Value>, Refusal> {
    let query = Query::<ClaimsQuery>::try_from_uri(&uri).ok();
    let Query(ClaimsQuery { verdict, guardrail }) = query
        .filter(|query| matches!(query.verdict, None | Some(Verdict::Allow | Verdict::Deny)))
        .ok_or_else(|| Refusal::bad_request("Give `verdict`, as `allow` or `deny`."))?;
    let (verdict, by) = (verdict.unwrap_or(Verdict::Allow), Attribution::default());
    let answer = Answer { guardrail, verdict, operator, by, tokens: Vec::new() };
    let draft = pipeline.people.draft(&find(&pipeline, &id).await?, &answer).await?;
    Ok(Json(json!({ "claims": draft.claims })))
}
