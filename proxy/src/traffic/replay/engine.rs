//! Takes recorded actions through the rules and the gate that the live proxy uses, in their order.
//! Every guardrail is taken to clear what it cleared or was never asked about.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::{Profile, Scope};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{
    self, Effect, Event, Gate, Idempotency, MAX_DEPTH, Outcome, Reason, RequestId,
};
use holdshort_policy::rules::{
    self, BodyLimits, Caller, Decision, Document, Guardrail, HIDDEN, Missing, Policy, Reach,
    Shadow, Terms, Unknown, parse_document,
};
use holdshort_policy::time::{Now, Timestamp};
use serde::Serialize;

use super::labels::ReplayedLabels;
use crate::http::refusal::Code;
use crate::net::address;
use crate::traffic::entry::{Action, End, Entry, Line, PolicyOutcome};
use crate::traffic::reader::Traffic;

/// The default of `--idempotency-ttl`.
const KEY_LIFETIME: Duration = Duration::from_hours(24);

/// What a policy would do to one action.
#[derive(Serialize)]
pub struct Replayed {
    #[serde(flatten)]
    pub outcome: PolicyOutcome,
    pub rule: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shadow: Vec<Shadow>,
}

/// The error says why the file is not enough to tell.
type Known<T> = Result<T, &'static str>;

impl Replayed {
    fn new(outcome: &str, rule: Option<Arc<str>>) -> Self {
        Self { outcome: PolicyOutcome::named(outcome), rule, shadow: Vec::new() }
    }
}

/// Gives a result for each of the traffic's entries.
pub fn replay(policy: &Policy, traffic: &Traffic, limits: BodyLimits) -> Vec<Known<Replayed>> {
    let (holds, holds_per_run, held_bytes) = Default::default();
    let gate_limits = gate::Limits { holds, holds_per_run, held_bytes, key_lifetime: KEY_LIFETIME };
    let gate = Gate::new(gate_limits, false);
    let mut engine = Engine { policy, traffic, limits, gate, state: State::default() };
    let mut results = Vec::new();
    for (_, line) in &traffic.lines {
        match line {
            Line::Action(entry) => {
                results.push(engine.action(entry, RequestId(results.len() as u64)))
            }
            Line::End(end) => engine.end(end),
            Line::Start(_) | Line::Gap => {}
        }
    }
    results
}

/// Whether something other than the policy would stop it again, before a budget or an address counts.
fn is_stopped(entry: &Entry, outcome: &PolicyOutcome) -> bool {
    let while_held =
        [Code::ClearanceTimeout, Code::ApprovalPending, Code::Abandoned, Code::RunEnded];
    let needs_hold = |code| while_held.map(Code::name).contains(&code);
    entry.stopped.as_deref().is_some_and(|code| outcome.outcome == "hold" || !needs_hold(code))
}

struct Engine<'a> {
    policy: &'a Policy,
    traffic: &'a Traffic,
    limits: BodyLimits,
    gate: Gate,
    state: State,
}

#[derive(Default)]
struct State {
    now: Timestamp,
    /// Each run's start. It is `None` if this policy refuses that handoff.
    starts: HashMap<Arc<str>, Option<Arc<Profile>>>,
    /// The runs whose handoffs this policy may or may not permit.
    doubtful_runs: HashSet<Arc<str>>,
    /// The budgets from which an action with an unknown outcome may have taken something.
    doubtful_budgets: HashSet<Arc<str>>,
    /// The actions that have been charged and have not ended.
    in_flight: HashMap<Arc<str>, RequestId>,
    /// The ids of the requests whose answers' tool calls this policy judges.
    judged_answers: HashSet<Arc<str>>,
    labels: ReplayedLabels,
}

impl Engine<'_> {
    fn action(&mut self, entry: &Entry, id: RequestId) -> Known<Replayed> {
        self.state.now = entry.time_ms;
        self.note_starts(entry);
        let run = entry.run.as_ref();
        let (decision, target) = match &entry.action {
            Action::Handoff { has_args } => return self.handoff(entry, *has_args),
            Action::Http(request) => {
                let decide = |it: &rules::Http<'_>| {
                    (self.decide(&rules::Action::Http(*it), run), Some((it.host.into(), it.port)))
                };
                request.with_view(decide).or(Err("it is malformed"))?
            }
            Action::Tunnel { host, port } if self.policy.tunnels(host, *port) => {
                let action = rules::Action::Tunnel { host, port: *port };
                (self.decide(&action, run), Some((host.clone(), *port)))
            }
            Action::Tunnel { .. } => {
                return Err("it was an opaque tunnel, and this policy would judge what was inside");
            }
            Action::Tool { in_answer_to: Some(request), .. }
                if !self.state.judged_answers.contains(request) =>
            {
                return Ok(Replayed::new("allow", None));
            }
            Action::Tool { tool, args, .. } => {
                let args =
                    args.as_ref().and_then(|it| parse_document(it.as_bytes(), usize::MAX).ok());
                // A condition that reads anything of these arguments then reads a hidden value.
                let args = args.unwrap_or_else(|| Document::from(&HIDDEN.into()));
                (self.decide(&rules::Action::Tool { tool, args: &args }, run), None)
            }
        };
        let result = self.conclude(entry, id, decision?, target);
        // Labels that are still pending belong to an action that was not released, or may not have been.
        self.state.labels.conclude(result.is_ok().then_some(false));
        result
    }

    fn decide(&mut self, action: &rules::Action<'_>, run: Option<&Arc<str>>) -> Known<Decision> {
        // The sidecar sees only the CONNECT of a host that its policy tunnels.
        let action = match *action {
            rules::Action::Http(it) if it.secure && self.policy.tunnels(it.host, it.port) => {
                rules::Action::Tunnel { host: it.host, port: it.port }
            }
            action => action,
        };
        let lineage = self.lineage(run)?;
        let (run, now) = (run.map(|it| &**it), Some(self.state.now));
        let caller = Caller { run, lineage: &lineage, now, labels: None };
        let mut decide = |caller: &Caller<'_>| {
            self.policy.decide_recorded(&action, caller, self.limits).map_err(|unknown| {
                let Unknown { missing, budgets } = unknown;
                self.state.doubtful_budgets.extend(budgets);
                match missing {
                    Missing::Body => "a rule needs its body, which was not recorded",
                    Missing::Value => "a condition reads a value that was hidden",
                    Missing::Segment => "a rule names a part of its path that was hidden",
                }
            })
        };
        match self.policy.has_labels() {
            true => self.state.labels.judge((self.policy, self.limits), &action, &caller, decide),
            false => decide(&caller),
        }
    }

    /// Takes the steps that follow the rules: the gate, and then the address rules.
    fn conclude(
        &mut self,
        entry: &Entry,
        id: RequestId,
        decision: Decision,
        target: Option<(Arc<str>, u16)>,
    ) -> Known<Replayed> {
        let outcome = PolicyOutcome::of(&decision);
        let terms = match decision {
            Decision::Pass(terms) => terms,
            Decision::Refuse(it) => {
                return Ok(Replayed { outcome, rule: it.rule, shadow: it.shadow });
            }
        };
        let passed =
            Replayed { outcome, rule: Some(terms.rule.clone()), shadow: terms.shadow.clone() };
        let refused = |code: Code, rule: &Arc<str>| {
            Ok(Replayed {
                shadow: terms.shadow.clone(),
                ..Replayed::new(code.name(), Some(rule.clone()))
            })
        };
        if passed.outcome.judge_tool_calls {
            self.state.judged_answers.insert(entry.id.clone());
        }
        if self.lacks_run(entry, &passed.outcome) {
            return refused(Code::RunRequired, &terms.rule);
        }
        if is_stopped(entry, &passed.outcome) {
            return Ok(passed);
        }
        if let Some(budget) = self.charge(entry, id, &terms)? {
            return refused(Code::BudgetExceeded, &budget);
        }
        // The release stores its labels, even if the address is then refused.
        self.state.labels.conclude(Some(true));
        let Some(target) = target else { return Ok(passed) };
        if self.is_out_of_reach(entry, &terms, target)? {
            self.end(&End { id: entry.id.clone(), sent: false, status: None, code: None });
            return refused(Code::PolicyDenied, &terms.rule);
        }
        Ok(passed)
    }

    /// Whether it would wait for a clearance that has no way to name it.
    fn lacks_run(&self, entry: &Entry, outcome: &PolicyOutcome) -> bool {
        let is_unasked = |name: &Arc<str>| self.policy.guardrail(name) == Some(&Guardrail::Unasked);
        let waits =
            |it: &PolicyOutcome| it.require.iter().chain(&it.require_for_answer).any(is_unasked);
        // If it was held without either, a clearance named its digest.
        entry.run.is_none() && entry.key.is_none() && waits(outcome) && !waits(&entry.outcome)
    }

    /// Returns the budget that refuses the action, if one does.
    fn charge(&mut self, entry: &Entry, id: RequestId, terms: &Terms) -> Known<Option<Arc<str>>> {
        let charges = &terms.charges;
        if charges.is_empty() || entry.paid {
            return Ok(None);
        }
        // The gate knows what a retry costs. A recorded key already tells requests apart.
        let idempotency = entry.key.as_ref().map(|_| Idempotency {
            host: Arc::default(),
            fingerprint: Digest::default(),
            receipt: entry.id.clone(),
            upstream_honours_keys: terms.upstream_honours_keys,
            hop: Digest::default(),
        });
        let (scope, due) = (Scope { key: entry.key.clone(), ..Scope::default() }, charges.clone());
        let request =
            gate::Request { scope, idempotency, charges: due, ..gate::Request::default() };
        if let Some(Reason::OverBudget { charge, .. }) = self.step(Event::Arrive(id, request)) {
            self.step(Event::Leave(id));
            return Ok(Some(charge.budget));
        }
        if charges
            .iter()
            .any(|it| it.amount > 0 && self.state.doubtful_budgets.contains(&it.budget))
        {
            // It may have been refused, so its own charges are in doubt too.
            self.step(Event::Settle(id, Outcome::NotSent));
            self.step(Event::Leave(id));
            self.state.doubtful_budgets.extend(charges.iter().map(|it| it.budget.clone()));
            return Err("an earlier action may have taken from the same budget");
        }
        self.state.in_flight.insert(entry.id.clone(), id);
        Ok(None)
    }

    fn end(&mut self, end: &End) {
        let Some(id) = self.state.in_flight.remove(&end.id) else { return };
        let answered = end.status.map(|status| Outcome::Answered { status });
        // An answer that was cut short says nothing, unless its status does.
        let outcome = match answered.filter(|it| end.code.is_none() || it.did_nothing()) {
            Some(answered) => answered,
            // This policy has let it past the address rules, or has ended it already.
            None if end.sent || end.is_out_of_reach() => Outcome::Unknown,
            None => Outcome::NotSent,
        };
        self.step(Event::Settle(id, outcome));
        self.step(Event::Leave(id));
    }

    /// Steps the gate, whose store is empty. Returns its reason if it drops the request.
    fn step(&mut self, event: Event) -> Option<Reason> {
        let now = Now { wall: self.state.now, uptime: Duration::ZERO };
        let effects = self.gate.step(event, now);
        effects.into_iter().find_map(|effect| match effect {
            Effect::Load(_, load) => self.step(Event::Loaded(load, gate::StoredState::default())),
            Effect::Drop(_, reason) => Some(reason),
            _ => None,
        })
    }

    /// No name is resolved, so only an address, `localhost` and an earlier refusal say anything.
    fn is_out_of_reach(
        &self,
        entry: &Entry,
        terms: &Terms,
        (host, port): (Arc<str>, u16),
    ) -> Known<bool> {
        let literal = if &*host == "localhost" { "127.0.0.1" } else { &host };
        match literal.parse::<IpAddr>() {
            Ok(ip) => {
                Ok(address::check(SocketAddr::new(ip, port), terms.reach, &[], |_| false).is_err())
            }
            Err(_) if !self.traffic.was_out_of_reach(entry) => Ok(false),
            Err(_) if terms.reach == Reach::Public => Ok(true),
            Err(_) => Err("its address was refused, and the file does not say what kind it was"),
        }
    }

    /// Takes the starts that the entry shows, except those on which this policy has decided.
    fn note_starts(&mut self, entry: &Entry) {
        let parents = entry.lineage.iter().map(|start| start.parent.as_ref());
        let starts = [entry.run.as_ref()].into_iter().chain(parents).zip(&entry.lineage);
        let starts = starts.skip(matches!(entry.action, Action::Handoff { .. }).into());
        for (run, start) in Vec::from_iter(starts).into_iter().rev() {
            if let Some(run) = run.filter(|run| !self.state.starts.contains_key(*run)) {
                self.start(run, start);
            }
        }
    }

    fn start(&mut self, run: &Arc<str>, start: &Arc<Profile>) {
        self.state.starts.insert(run.clone(), Some(start.clone()));
        let lineage = &self.lineage(Some(run)).unwrap_or_default();
        self.state.labels.note_start(&Caller { run: Some(run), lineage, ..Caller::default() });
    }

    fn lineage(&self, run: Option<&Arc<str>>) -> Known<Vec<Arc<Profile>>> {
        let (mut lineage, mut next) = (Vec::new(), run);
        while let Some(run) = next.filter(|_| lineage.len() <= MAX_DEPTH) {
            if self.state.doubtful_runs.contains(run) {
                return Err("its run began with a handoff whose outcome is not known");
            }
            let start = self.state.starts.get(run).and_then(Option::as_ref);
            lineage.extend(start.cloned());
            next = start.and_then(|start| start.parent.as_ref());
        }
        Ok(lineage)
    }

    fn handoff(&mut self, entry: &Entry, has_args: bool) -> Known<Replayed> {
        let (run, target) =
            entry.run.as_ref().zip(entry.lineage.first()).ok_or("it is malformed")?;
        let is_hidden = target.args.as_ref().is_some_and(|args| args.to_string().contains(HIDDEN));
        if (is_hidden || !has_args) && self.policy.reads_handoff_args() {
            self.state.doubtful_runs.insert(run.clone());
            return Err("a condition reads a handoff's arguments, which were not recorded whole");
        }
        let lineage = self.lineage(target.parent.as_ref()).inspect_err(|_| {
            self.state.doubtful_runs.insert(run.clone());
        })?;
        let source =
            Caller { run: target.parent.as_deref(), lineage: &lineage, ..Caller::default() };
        let is_new = self.state.starts.entry(run.clone()).or_default().is_none();
        Ok(match self.policy.decide_handoff(target, &source) {
            Ok(handoff) => {
                if is_new {
                    self.start(run, target);
                }
                Replayed::new("allow", handoff.rule)
            }
            Err(rejection) => Replayed::new(rejection.kind.code(), rejection.rule),
        })
    }
}
