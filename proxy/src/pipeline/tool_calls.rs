//! Takes each tool call in a model's answer through the steps of an authorize call.

use std::time::Instant;

use holdshort_ledger::RequestFields;
use holdshort_policy::rules::Document;

use super::context::{Payload, RequestContext};
use super::{ask, decide, digest, hold, identify, record};
use crate::guardrails::screening::{DeliveredCall, Window, local_calls};
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu::{self, LIGHT_BYTES};

/// The calls that have been released. They are delivered together, so if one of their window is
/// refused, dropping this records that none was delivered and refunds their charges.
struct Undelivered(Vec<RequestContext>);

impl Drop for Undelivered {
    fn drop(&mut self) {
        for call in &self.0 {
            let refusal = Refusal::new(Code::Abandoned, "The answer was not delivered.");
            call.guard.refuse(refusal, &call.fields, call.stage);
            call.guard.settle();
        }
    }
}

/// Succeeds once the release of every call in `window` is on disk.
pub(super) async fn release(answer: &RequestContext, window: &Window) -> Result<(), Refusal> {
    let mut calls = Vec::new();
    for (tool, args) in local_calls(&window.tool_calls, answer.pipeline.limits.max_nesting)? {
        let (mut call, size) = (new_context(answer), args.to_string().len());
        identify::name_tool(&mut call, &tool)?;
        identify::set_tool_call(&mut call, tool, Document::from(&args), size).await?;
        decide::decide(&mut call).await?;
        calls.push(call);
    }
    // A call that the rules reject goes first, so that nobody is asked about the others in vain.
    calls.sort_by_key(|call| call.rejection.is_none());
    let mut released = Undelivered(Vec::new());
    for mut call in calls {
        if let Err(refusal) = pass_gate(&mut call).await {
            let refusal = call.guard.refuse(refusal, &call.fields, call.stage);
            call.guard.settle();
            return Err(Refusal { rule: refusal.rule.or(call.fields.rule.clone()), ..refusal });
        }
        released.0.push(call);
    }
    let mut delivered = Vec::new();
    for call in &released.0 {
        if let Payload::Tool { name, args, size, .. } = &call.payload {
            let digest = || digest::of_delivered_call(call.caller().run, name, args);
            delivered.push((cpu::run_if(*size > LIGHT_BYTES, digest).await, delivered_call(call)));
        }
    }
    // A deny may have come for an earlier call while a later one waited.
    if let Some(refusal) = released.0.iter().chain([answer]).find_map(|it| it.guard.cut()) {
        return Err(refusal);
    }
    released.0.clear();
    delivered.into_iter().for_each(|(digest, call)| answer.pipeline.delivered.insert(digest, call));
    Ok(())
}

/// A call has a receipt of its own, and belongs to the run and the trace of the model's request.
fn new_context(answer: &RequestContext) -> RequestContext {
    let mut call = RequestContext::new(answer.pipeline.clone(), answer.peer.clone());
    let RequestFields { receipt, scope, trace_id, span_id, .. } = answer.fields.clone();
    let fields = &mut *call.fields;
    (fields.parent_receipt, fields.trace_id, fields.span_id) = (Some(receipt), trace_id, span_id);
    call.fields.scope.run = scope.run;
    RequestContext { budget: answer.budget.clone(), timeout: answer.timeout, ..call }
}

async fn pass_gate(call: &mut RequestContext) -> Result<(), Refusal> {
    let release = hold::hold(call).await?;
    Ok(record::record(call, release).await?.release(call.withhold(()))?)
}

fn delivered_call(call: &RequestContext) -> DeliveredCall {
    let required = call.hold.iter().flat_map(|hold| &*hold.require);
    let asked = required.filter(|name| ask::is_asked(&call.snapshot.policy, name));
    DeliveredCall {
        receipt: call.fields.receipt.clone(),
        charges: call.terms.charges.clone(),
        cleared_by: asked.cloned().collect(),
        delivered_at: Instant::now(),
    }
}
