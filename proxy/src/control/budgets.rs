//! The routes about budgets: what a run has left, and an operator's view and reset of one allowance.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::extract::{Path, Query, Request, State};
use axum::{Extension, Json};
use holdshort_policy::clearance::{MAX_NAME, is_name};
use holdshort_policy::rules::{Caller, Charge, Per};
use http::Uri;
use humantime::format_rfc3339_millis;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::operator::read;
use super::principal::Principal;
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu;
use crate::pipeline::Pipeline;

#[derive(Serialize)]
pub struct Allowance {
    name: Arc<str>,
    per: Per,
    limit: u64,
    used: u64,
    left: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    resets: Option<String>,
}

#[derive(Serialize)]
pub struct Allowances {
    budgets: Vec<Allowance>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunQuery {
    run: Arc<str>,
}

/// Names the holder of an allowance. `who` and `why` matter only to a reset.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Selection {
    run: Option<Arc<str>>,
    session: Option<Arc<str>>,
    agent: Option<Arc<str>>,
    user: Option<Arc<str>>,
    who: Option<Arc<str>>,
    why: Option<Arc<str>>,
}

fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    let query = Query::try_from_uri(uri).map_err(|why| Refusal::bad_request(format!("{why}.")))?;
    Ok(query.0)
}

async fn describe(pipeline: &Pipeline, allowance: &Charge) -> Result<Allowance, Refusal> {
    let balance = pipeline.gate.balance(allowance).await?;
    let resets = balance.resets.map(|time| {
        let time = SystemTime::UNIX_EPOCH + Duration::from_millis(time.0.unsigned_abs());
        format_rfc3339_millis(time).to_string()
    });
    let (name, per, limit) = (allowance.budget.clone(), allowance.per, allowance.limit);
    Ok(Allowance { name, per, limit, used: balance.used, left: balance.left, resets })
}

/// It needs no operator: a run's id is a credential, and only that run's allowances are shown.
pub async fn of_run(pipeline: State<Arc<Pipeline>>, uri: Uri) -> Result<Json<Allowances>, Refusal> {
    let RunQuery { run } = query(&uri)?;
    if !is_name(&run) {
        let detail = format!("`run` must be 1 to {MAX_NAME} printable ASCII characters.");
        return Err(Refusal::bad_request(detail));
    }
    let snapshot = pipeline.gate.latest_snapshot(Some(&run)).await?;
    let (policy, caller) = (
        &snapshot.policy,
        Caller { run: Some(&run), lineage: &snapshot.lineage, ..Caller::default() },
    );
    let allowances = cpu::run_if(policy.has_handoff_conditions(), || policy.allowances(&caller));
    let mut budgets = Vec::new();
    for allowance in allowances.await {
        budgets.push(describe(&pipeline, &allowance).await?);
    }
    // A sub-run spends from several agents' allowances at once, and the smallest one limits it.
    budgets.sort_by(|one, other| (&one.name, one.left).cmp(&(&other.name, other.left)));
    budgets.dedup_by(|later, first| later.name == first.name);
    Ok(Json(Allowances { budgets }))
}

async fn find(pipeline: &Pipeline, name: &str, given: &Selection) -> Result<Charge, Refusal> {
    let missing =
        || Refusal::new(Code::NotFound, "The policy in force has no budget of this name.");
    let allowance = pipeline.gate.policy().allowance(name, "").ok_or_else(missing)?;
    let subject = match (allowance.per, &given.run, &given.session, &given.agent, &given.user) {
        (Per::Run, Some(run), None, None, None) => {
            let lineage = pipeline.gate.latest_snapshot(Some(run)).await?.lineage;
            Caller { run: Some(run), lineage: &lineage, ..Caller::default() }
                .first_run()
                .map(Arc::from)
        }
        (Per::Session, None, name, None, None) | (Per::Agent, None, None, name, None) => {
            name.clone()
        }
        (Per::User, None, None, None, user) => user.clone().filter(|user| !user.is_empty()),
        _ => None,
    };
    let subject = subject.ok_or_else(|| {
        let per = allowance.per.as_str();
        Refusal::bad_request(format!(
            "This budget has `per: {per}`, so name one {per} and nothing else."
        ))
    })?;
    Ok(Charge { subject, ..allowance })
}

pub async fn show(
    pipeline: State<Arc<Pipeline>>,
    Path(name): Path<String>,
    uri: Uri,
) -> Result<Json<Allowance>, Refusal> {
    let allowance = find(&pipeline, &name, &query(&uri)?).await?;
    describe(&pipeline, &allowance).await.map(Json)
}

pub async fn reset(
    pipeline: State<Arc<Pipeline>>,
    Path(name): Path<String>,
    principal: Extension<Principal>,
    request: Request,
) -> Result<Json<Allowance>, Refusal> {
    let given: Selection = read(&pipeline, request).await?;
    let allowance = find(&pipeline, &name, &given).await?;
    pipeline.gate.reset(&allowance, principal.attribution(given.who, given.why)).await?;
    describe(&pipeline, &allowance).await.map(Json)
}
