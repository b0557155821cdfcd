//! What happens while a request is held: its services are asked, and a fallback stands in for one
//! that fails.

use std::sync::Arc;

use holdshort_ledger::Event;
use holdshort_policy::clearance::Stage;
use holdshort_policy::rules::{Check, Guardrail, Policy, Role};

use super::context::{Payload, RequestContext};
use crate::guardrails::checks::CheckCall;
use crate::guardrails::{Content, RedactedRequest, ServiceCall};
use crate::http::refusal::Refusal;

/// Whether a guardrail is a service, a check or a person, and so is asked about each request.
pub(super) fn is_asked(policy: &Policy, guardrail: &str) -> bool {
    policy.guardrail(guardrail).is_some_and(|it| *it != Guardrail::Unasked)
}

/// The guardrails that must clear this stage, with fallbacks in place of services that failed.
pub(super) fn required(ctx: &RequestContext) -> Arc<[Arc<str>]> {
    let Some(hold) = &ctx.hold else { return Arc::default() };
    let Some(asking) = &ctx.asking else { return hold.require.clone() };
    let fallback = |name| hold.fallbacks.get(name).filter(|_| asking.replaced.contains(name));
    let mut names: Vec<_> =
        hold.require.iter().map(|it| fallback(it).unwrap_or(it).clone()).collect();
    names.sort_unstable();
    names.dedup();
    names.into()
}

/// Asks the guardrails that the request still waits for. If one has failed and has a fallback, it
/// is returned, and the request must go to the gate again.
pub(super) fn ask_missing(ctx: &mut RequestContext) -> Result<Option<Arc<str>>, Refusal> {
    let missing = ctx.pipeline.gate.missing(ctx.guard.id);
    let asking = ctx.asking.get_or_insert_default();
    let failed = missing.iter().find_map(|name| Some((name, *asking.failures.lock().get(name)?)));
    if let Some((service, failure)) = failed {
        let fallback = ctx.hold.as_ref().and_then(|hold| hold.fallbacks.get(service));
        let fallback = fallback.filter(|_| !asking.replaced.contains(service));
        ctx.pipeline.ledger.batch().record(Event::AskFailed {
            fields: ctx.fields.share(),
            guardrail: service.clone(),
            failure: failure.name(),
            fallback: fallback.cloned(),
        });
        fallback.ok_or_else(|| failure.refusal(service))?;
        asking.replaced.push(service.clone());
        return Ok(Some(service.clone()));
    }
    for name in required(ctx).iter().filter(|name| missing.contains(name)) {
        ask_service(ctx, name, ctx.stage);
    }
    Ok(None)
}

/// Asks the services that must clear the answer, so that they work while the upstream does.
pub(super) fn ask_about_answer(ctx: &mut RequestContext) {
    let has_cleared = |name| ctx.hold.as_ref().is_some_and(|hold| hold.require.contains(name));
    let required = ctx.terms.response.iter().flat_map(|hold| &*hold.require);
    for service in required.filter(|name| !has_cleared(name)).cloned().collect::<Vec<_>>() {
        ask_service(ctx, &service, Stage::Response);
    }
}

pub(super) fn redacted(ctx: &mut RequestContext, stage: Stage) -> RedactedRequest {
    let content = || match &ctx.payload {
        Payload::Http(request) => Content::Http {
            headers: request.head.headers.iter().map(|(a, b)| (a.clone(), b.clone())).collect(),
            query: request.head.uri.query().map(Box::from),
            body: request.body.bytes.clone(),
            is_tool_call: ctx.mcp.as_ref().is_some_and(|mcp| !mcp.tools.is_empty()),
        },
        Payload::Tool { args, .. } => Content::Tool { args: args.clone() },
        Payload::Window(window) => Content::Window(window.clone()),
        Payload::Unidentified | Payload::Tunnel(..) => Content::Opaque,
    };
    let asking = ctx.asking.get_or_insert_default();
    let content = asking.content.get_or_insert_with(|| content().into()).clone();
    let (fields, user) = (ctx.fields.share(), ctx.caller().user().map(Arc::from));
    let label_sources = ctx.labels.as_ref().and_then(|labels| labels.sources.clone());
    RedactedRequest { fields, user, stage, content, label_sources, size: ctx.size() }
}

fn check_call(ctx: &RequestContext, guardrail: &str, check: &Arc<Check>) -> CheckCall {
    CheckCall {
        check: check.clone(),
        credential: ctx.snapshot.policy.check_credential(guardrail),
        author: match &ctx.payload {
            Payload::Window(window) if window.is_tool_result => Some(Role::Tool),
            Payload::Window(_) => Some(Role::Assistant),
            _ => None,
        },
        hold_timeout: ctx.hold.iter().chain(&ctx.terms.response).map(|hold| hold.timeout).sum(),
    }
}

/// Asks `guardrail` about this stage, if it is a service or a check that has not been asked yet.
fn ask_service(ctx: &mut RequestContext, guardrail: &Arc<str>, stage: Stage) {
    let policy = ctx.snapshot.policy.clone();
    let (url, timeout, check) = match policy.guardrail(guardrail) {
        Some(Guardrail::Service { url, timeout }) => (url, *timeout, None),
        Some(Guardrail::Check(check)) => (&check.url, check.timeout, Some(check)),
        _ => return,
    };
    let asking = ctx.asking.get_or_insert_default();
    if asking.asked.contains(&(guardrail.clone(), stage)) {
        return;
    }
    asking.asked.push((guardrail.clone(), stage));
    let failures = asking.failures.clone();
    let call = ServiceCall {
        guardrail: guardrail.clone(),
        url: url.clone(),
        timeout,
        check: check.map(|check| check_call(ctx, guardrail, check)),
        audience: policy.keyring().audience.clone(),
        request: redacted(ctx, stage),
        asker: ctx.guard.id,
        parents: ctx.parents().cloned().collect(),
        budget: ctx.budget.clone(),
    };
    let (pipeline, guard) = (ctx.pipeline.clone(), Arc::downgrade(&ctx.guard));
    // The call outlives the request, because its answer may be a deny of the whole run.
    tokio::spawn(async move {
        if let Err(failure) = pipeline.services.ask(&call).await {
            failures.lock().insert(call.guardrail, failure);
            guard.upgrade().inspect(|guard| guard.wake());
        }
    });
}
