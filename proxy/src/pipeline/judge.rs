//! Puts a request to the rules and then to the gate, and again whenever the rules' answer is stale.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Basis, Once};
use holdshort_policy::rules::{self, Action, Caller, Hold, Terms};
use serde_json::Value;
use tokio::time::Instant;

use super::Pipeline;
use super::call::{Call, Decision};
use super::request::Proxied;
use super::target::Target;
use crate::gatekeeper::{Passage, Step};
use crate::refusal::Refusal;
use crate::rulebook::Rulebook;

/// What a caller wants to do.
pub(super) enum Ask<'a> {
    Http(&'a mut Proxied),
    Tunnel(&'a Target),
    Tool { tool: &'a str, args: &'a Value, size: usize },
}

/// The terms on which the rules would let it through.
pub(super) struct Ruling {
    pub terms: Terms,
    pub rulebook: Arc<Rulebook>,
    basis: Basis,
}

impl Ask<'_> {
    fn action(&self) -> Action<'_> {
        match self {
            Self::Http(request) => Action::Http(request.view()),
            Self::Tunnel(target) => Action::Tunnel { host: &target.host, port: target.port },
            Self::Tool { tool, args, .. } => Action::Tool { tool, args },
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Http(request) => request.size(),
            Self::Tunnel(_) => 0,
            Self::Tool { size, .. } => *size,
        }
    }
}

/// Both stages' holds as one, for when only one stage is left to wait at.
fn merged(terms: &Terms) -> Option<Hold> {
    terms.response.iter().chain(&terms.request).cloned().reduce(|mut one, other| {
        let more: Vec<_> =
            other.require.into_iter().filter(|name| !one.require.contains(name)).collect();
        one.require.extend(more);
        Hold { timeout: one.timeout.min(other.timeout), ..one }
    })
}

impl Pipeline {
    /// Returns once the record that lets the request go on is on disk.
    pub(super) async fn clear_request(
        &self,
        call: &mut Call,
        ask: &mut Ask<'_>,
    ) -> Result<(Passage, Ruling), Refusal> {
        let mut since = None;
        loop {
            let ruling = self.decide(call, ask).await?;
            let terms = &ruling.terms;
            let has_answer = matches!(ask, Ask::Http(_));
            let hold = if has_answer { terms.request.clone() } else { merged(terms) };
            let once =
                call.key_host.clone().zip(call.digests.and_then(|digests| digests.fingerprint));
            let request = gate::Request {
                answer_held: has_answer && terms.response.is_some(),
                once: once.map(|(host, fingerprint)| Once {
                    host,
                    fingerprint,
                    receipt: call.case.receipt.clone(),
                    upstream_honours_keys: terms.upstream_honours_keys,
                }),
                ..self.at_gate(
                    call,
                    ask,
                    &ruling,
                    hold.as_ref(),
                    *since.get_or_insert_with(Instant::now),
                )
            };
            if let Step::Pass(passage) = call.arrive(request).await? {
                call.decision = match (&passage.replay, hold) {
                    (Some(_), _) => Decision::Replayed,
                    (None, Some(_)) => Decision::Released,
                    (None, None) => Decision::Allowed,
                };
                return Ok((passage, ruling));
            }
        }
    }

    /// Returns once the record that lets the answer reach the caller is on disk.
    pub(super) async fn clear_answer(
        &self,
        call: &mut Call,
        ask: &mut Ask<'_>,
        mut ruling: Ruling,
    ) -> Result<(), Refusal> {
        call.stage = Stage::Response;
        let since = Instant::now();
        let mut hold = ruling.terms.response.clone();
        loop {
            let request = self.at_gate(call, ask, &ruling, hold.as_ref(), since);
            if let Step::Pass(_) = call.arrive(request).await? {
                if call.decision == Decision::Allowed {
                    call.decision = Decision::Released;
                }
                return Ok(());
            }
            ruling = self.decide(call, ask).await?;
            // A new policy may hold the request itself, which has gone. Its answer waits instead.
            hold = merged(&ruling.terms);
        }
    }

    async fn decide(&self, call: &mut Call, ask: &mut Ask<'_>) -> Result<Ruling, Refusal> {
        loop {
            let brief = self.gatekeeper.brief(call.case.scope.run.as_ref()).await?;
            let policy = &brief.rulebook.policy;
            call.case.policy = Some(policy.digest());
            call.case.rule = None;
            call.case.agent = brief.lineage.first().and_then(|profile| profile.agent.clone());
            call.case.session = brief.lineage.iter().find_map(|profile| profile.session.clone());

            if let Ask::Http(request) = ask
                && request.unread.is_some()
                && policy.reads_body(&request.view())
            {
                self.read_body(call, request).await?;
                continue;
            }
            let caller = Caller { run: call.case.scope.run.as_deref(), lineage: &brief.lineage };
            let terms = match policy.decide(&ask.action(), &caller, self.limits.body()) {
                rules::Decision::Pass(terms) => terms,
                rules::Decision::Refuse(refusal) => return Err(refusal.into()),
            };
            call.case.rule = Some(terms.rule.clone());
            // Once released, a request must not depend on a caller that may have left.
            if let Ask::Http(request) = ask
                && (terms.request.is_some() || terms.response.is_some())
            {
                self.read_body(call, request).await?;
            }
            return Ok(Ruling { terms, rulebook: brief.rulebook, basis: brief.basis });
        }
    }

    fn at_gate(
        &self,
        call: &mut Call,
        ask: &Ask<'_>,
        ruling: &Ruling,
        hold: Option<&Hold>,
        since: Instant,
    ) -> gate::Request {
        if let Some(hold) = hold {
            call.case.rule = Some(hold.rule.clone());
        }
        let timeout = hold.map(|hold| hold.timeout.min(call.patience.unwrap_or(Duration::MAX)));
        gate::Request {
            scope: call.case.scope.clone(),
            stage: call.stage,
            require: hold.map(|hold| hold.require.as_slice().into()).unwrap_or_default(),
            deadline: timeout
                .map(|timeout| self.gatekeeper.uptime_at(since).saturating_add(timeout)),
            size: ask.size(),
            basis: ruling.basis,
            ..gate::Request::default()
        }
    }
}

impl Call {
    async fn arrive(&self, request: gate::Request) -> Result<Step, Refusal> {
        self.visit.arrive(self.case.clone().into(), request, &self.peer).await
    }
}
