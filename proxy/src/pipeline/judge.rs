//! Takes a request to the rules and then to the gate, and again whenever the rules' answer is stale.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Once};
use holdshort_policy::rules::{Hold, Terms};
use tokio::time::Instant;

use super::Pipeline;
use super::call::{Call, Decision};
use super::decide::{Intent, Matter, Ruling, is_asked};
use crate::gate::Passage;
use crate::http::refusal::Refusal;

/// MCP clients give up after five seconds, and some keep the connection open. A later release would
/// run a call that the agent believes has failed.
const MCP_PATIENCE: Duration = Duration::from_secs(4);

/// Both stages' holds as one, for when only one stage is left to wait at.
fn merged(terms: &Terms) -> Option<Hold> {
    terms.response.iter().chain(&terms.request).cloned().reduce(|one, other| one.and(&other))
}

impl Pipeline {
    /// Returns once the record that lets the request go on is on disk.
    pub(super) async fn clear_request(
        &self,
        call: &mut Call,
        intent: &mut Intent<'_>,
    ) -> Result<(Passage, Ruling), Refusal> {
        let mut since = None;
        loop {
            let ruling = self.decide(call, intent).await?;
            call.take_seat()?;
            let (terms, policy) = (&ruling.terms, &ruling.rulebook.policy);
            let (hold, later) = match intent {
                Intent::Http(_) => (terms.request.clone(), terms.response.as_ref()),
                _ => (merged(terms), None),
            };
            let fingerprint = call.digests.and_then(|digests| digests.fingerprint);
            let once = call.key_host.clone().zip(fingerprint).map(|(host, fingerprint)| Once {
                host,
                fingerprint,
                receipt: call.case.receipt.clone(),
                upstream_honours_keys: terms.upstream_honours_keys,
            });
            call.case.charges =
                terms.charges.iter().map(|it| (it.budget.clone(), it.amount)).collect();
            let (matter, since) = (Matter::Intent(intent), *since.get_or_insert_with(Instant::now));
            let request = gate::Request {
                answer_held: later.is_some(),
                answer_asked: later
                    .is_some_and(|it| it.require.iter().all(|it| is_asked(policy, it))),
                once,
                charges: terms.charges.clone(),
                ..self.at_gate(call, matter, &ruling, hold.as_ref(), since)
            };
            let Some(passage) = self.hold(call, matter, &ruling, hold.as_ref(), request).await?
            else {
                continue;
            };
            call.case.charges.clear();
            call.decision = match (&passage.replay, &hold) {
                (Some(_), _) => Decision::Replayed,
                (None, Some(_)) => Decision::Released,
                (None, None) => Decision::Allowed,
            };
            // The services that judge its answer's stage work while the upstream does.
            let done = hold.as_ref().map_or(&[][..], |hold| &hold.require);
            for service in later.iter().flat_map(|it| &it.require).filter(|it| !done.contains(it)) {
                self.ask(call, matter, policy, service, Stage::Response);
            }
            return Ok((passage, ruling));
        }
    }

    /// Returns once the record that lets the answer reach the caller is on disk.
    pub(super) async fn clear_answer(
        &self,
        call: &mut Call,
        intent: &mut Intent<'_>,
        mut ruling: Ruling,
    ) -> Result<Ruling, Refusal> {
        call.stage = Stage::Response;
        let since = Instant::now();
        let mut hold = ruling.terms.response.clone();
        loop {
            let matter = Matter::Intent(intent);
            let request = self.at_gate(call, matter, &ruling, hold.as_ref(), since);
            if self.hold(call, matter, &ruling, hold.as_ref(), request).await?.is_some() {
                if call.decision == Decision::Allowed {
                    call.decision = Decision::Released;
                }
                return Ok(ruling);
            }
            let screen = ruling.terms.screen.take();
            ruling = self.decide(call, intent).await?;
            ruling.terms.screen = ruling.terms.screen.or(screen);
            // A new policy may hold the request itself, which has gone. Its answer waits instead.
            hold = merged(&ruling.terms);
        }
    }

    pub(super) fn at_gate(
        &self,
        call: &mut Call,
        matter: Matter<'_>,
        ruling: &Ruling,
        hold: Option<&Hold>,
        since: Instant,
    ) -> gate::Request {
        if let Some(hold) = hold {
            call.case.rule = Some(hold.rule.clone());
        }
        let timeout = hold.map(|hold| match (matter, call.patience) {
            // It was cleared beforehand. Its body is still with the caller, so it must never wait.
            (Matter::Intent(Intent::Http(request)), _) if request.unread.is_some() => {
                Duration::ZERO
            }
            (_, Some(patience)) => hold.timeout.min(patience),
            (_, None) if call.mcp.is_some() && !hold.timeout_given => {
                hold.timeout.min(MCP_PATIENCE)
            }
            (_, None) => hold.timeout,
        });
        let holds = hold.into_iter().chain(&ruling.terms.response);
        let named = holds.flat_map(|hold| hold.require.iter().chain(hold.fallbacks.values()));
        let asked = named.filter(|name| is_asked(&ruling.rulebook.policy, name));
        gate::Request {
            scope: call.case.scope.clone(),
            stage: call.stage,
            asked: asked.cloned().collect::<Arc<[_]>>(),
            deadline: timeout.map(|it| self.gate.uptime_at(since).saturating_add(it)),
            size: matter.size(),
            basis: ruling.basis,
            ..gate::Request::default()
        }
    }
}
