//! The part of `decide` that a policy with labels adds. Before the rules are asked, it loads the
//! caller's labels. Afterwards, it works out what the request's release must store.

use std::sync::Arc;
use std::time::SystemTime;

use holdshort_policy::clearance::Stage;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{LabelScope, LabelTerms};
use holdshort_policy::labels::{LabelEntry, Labels, NewEntry, USER};
use holdshort_policy::rules::{Action, Caller, Policy, may_be_conversation};

use super::context::{Payload, RequestContext, RequestLabels};
use super::labelled_answer;
use crate::guardrails::hide_secret_parameters;
use crate::http::credentials::is_secret_header;
use crate::http::refusal::Refusal;
use crate::limits::cpu::{self, LIGHT_TEXT, Thread};

/// A hash takes eight bytes, and is copied once as it is loaded.
const BYTES_A_HASH: usize = 16;

impl RequestLabels {
    /// A message is the user's only if its run had not begun a conversation, or had read nothing
    /// else. A replica may be behind on both, so the gate checks them again.
    fn absent(&self, policy: &Policy) -> Vec<Digest> {
        let entries = self.terms.entries.iter().map(|new| &new.entry);
        let mut ids =
            Vec::from_iter(entries.filter(|it| *it.source.label == *USER).map(|it| it.id));
        if !ids.is_empty() {
            ids.extend(policy.labels().iter().map(|label| LabelEntry::id_of_label(label)));
            ids.retain(|id| !self.view.has_entry(id));
        }
        ids
    }

    async fn load_hashes(&mut self, ctx: &RequestContext, label: &str) -> Result<(), Refusal> {
        self.memory.push(ctx.budget.reserve(self.view.unloaded(label) * BYTES_A_HASH)?);
        Ok(ctx.pipeline.gate.load_hashes(&mut self.view, &self.terms.scope, label).await?)
    }
}

pub(super) async fn load(ctx: &mut RequestContext) -> Result<(), Refusal> {
    let (policy, limits) = (ctx.snapshot.policy.clone(), ctx.pipeline.limits.body());
    let action = match &ctx.payload {
        Payload::Http(request) => Action::Http(request.view()),
        Payload::Tunnel(to, _) => Action::Tunnel { host: &to.host, port: to.port },
        Payload::Tool { name, args, .. } => Action::Tool { tool: name, args },
        Payload::Window(_) | Payload::Unidentified => return Ok(()),
    };
    let scope = LabelScope::of(&ctx.caller());
    let view = match ctx.fields.scope.run {
        Some(_) => ctx.pipeline.gate.labels(&scope).await?,
        None => Labels::unknown(policy.labels().iter().cloned()),
    };
    let judged_at = policy.reads_labels(&action, limits).then(|| view.version());
    let terms = LabelTerms { scope, judged_at, ..LabelTerms::default() };
    let mut labels = RequestLabels { view, memory: Vec::new(), terms, sources: None };
    if let (Payload::Http(request), Stage::Request, Some(_)) =
        (&ctx.payload, ctx.stage, &ctx.fields.scope.run)
        && may_be_conversation(&request.view())
    {
        let caller = Caller { labels: Some(&labels.view), ..ctx.caller() };
        let is_heavy = request.is_heavy || request.body.bytes.len() > LIGHT_TEXT;
        let thread = if is_heavy { Some(Thread::take_for(ctx.is_new()).await?) } else { None };
        let _memory = ctx.budget.wait_to_parse(request.parse_memory).await;
        let read = || policy.label_messages(&request.view(), &caller, limits);
        labels.terms.entries = cpu::run_on(thread.as_ref(), read);
        labels.terms.absent = labels.absent(&policy);
    }
    // A request to a model is judged by the labels of the results that it carries.
    for new in &labels.terms.entries {
        labels.view.add_name(new.entry.source.label.clone());
    }
    for label in policy.searched_labels().iter().filter(|_| judged_at.is_some()) {
        labels.load_hashes(ctx, label).await?;
    }
    ctx.labels = Some(labels.into());
    Ok(())
}

pub(super) async fn conclude(ctx: &mut RequestContext) -> Result<(), Refusal> {
    let Some(mut labels) = ctx.labels.take() else { return Ok(()) };
    let is_judged_by_labels = labels.terms.judged_at.is_some();
    ctx.fields.labels = labels.view.names().filter(|_| is_judged_by_labels).cloned().collect();
    if is_judged_by_labels && (ctx.hold.is_some() || ctx.terms.response.is_some()) {
        if labels.view.was_searched() {
            for label in ctx.fields.labels.clone() {
                labels.load_hashes(ctx, &label).await?;
            }
        }
        let mut sources = labels.view.sources();
        sources.values.retain(|it| !is_credential(&ctx.payload, &it.value));
        labels.sources = Some(sources.into());
    }
    let key = labels.view.key;
    (labels.view, labels.memory) =
        (Labels::new(key, Vec::new(), SystemTime::now().into()), Vec::new());

    let entries = &mut labels.terms.entries;
    if ctx.rejection.is_some() || ctx.fields.scope.run.is_none() {
        entries.clear();
    } else if ctx.stage == Stage::Request {
        entries.extend(labelled_answer::announce(ctx));
    }
    if ctx.stage == Stage::Request {
        ctx.fields.label = names(entries);
    }
    ctx.labels = Some(labels);
    Ok(())
}

fn names(entries: &[NewEntry]) -> Vec<Arc<str>> {
    let mut names: Vec<_> = entries.iter().map(|new| new.entry.source.label.clone()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether `value` is a part of the request that an approver is not shown.
fn is_credential(payload: &Payload, value: &str) -> bool {
    let Payload::Http(request) = payload else { return false };
    let query = request.head.uri.query().unwrap_or_default();
    let has = |query: &str| form_urlencoded::parse(query.as_bytes()).any(|(_, it)| it == value);
    let mut secrets =
        request.head.headers.iter().filter(|(name, _)| is_secret_header(name.as_str()));
    secrets.any(|(_, secret)| {
        secret.to_str().is_ok_and(|it| it.split([' ', '=', ';']).chain([it]).any(|it| it == value))
    }) || has(query) && !has(&hide_secret_parameters(query))
}

/// What the gate must know. Labels that arrive while an answer is held do not reopen its request.
pub(super) fn terms(ctx: &RequestContext) -> Option<Box<LabelTerms>> {
    let terms = &ctx.labels.as_ref().filter(|_| ctx.stage == Stage::Request)?.terms;
    (terms.judged_at.is_some() || !terms.entries.is_empty()).then(|| terms.clone().into())
}
