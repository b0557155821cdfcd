//! Holds the gate to the model: each effect must be justified, and none that is due may be left out.

use holdshort_policy::clearance::{Stage, Verdict};
use holdshort_policy::gate::{Effect, Grant, Limit, Reason, RequestId};

use super::expected::RetryAction;
use super::{KEY_LIFETIME, LIMITS, Model, ModelRequest, Phase, SentRequest};

/// These come about without an event for the request, so they may wait until it is next looked at.
pub const NOTICED_LATER: [&str; 3] = ["timed out", "original in flight", "key mismatch"];

impl Model {
    /// Checks the effects of one event, follows them, and returns what kinds of outcome they were.
    pub fn check(&mut self, effects: &[Effect]) -> Vec<String> {
        let mut seen = Vec::new();
        for effect in effects {
            let Some(id) = effect.id() else { continue };
            // The gate goes from oldest to newest, and is silent on a retry that starts to wait.
            seen.extend(self.count_holds_before(id));
            let tracked = &self.requests[&id];
            assert_ne!(tracked.phase, Phase::Stopped, "{effect:?} for a request that is over");
            let is_waiting = tracked.phase == Phase::Waiting;
            match effect {
                Effect::Load(..) => self.tracked(id).awaits_store = true,
                Effect::Rejudge(_) => {
                    assert!(is_waiting && self.is_stale(tracked) && !tracked.awaits_rules);
                    self.tracked(id).awaits_rules = true;
                    seen.push("judged again".into());
                }
                Effect::Hold(_) => {
                    assert!(is_waiting && !self.is_cleared(id));
                    assert_ne!(tracked.announced, Some(tracked.stage), "a hold is recorded once");
                    seen.push(format!("{:?} held", tracked.stage));
                    self.tracked(id).announced = Some(self.requests[&id].stage);
                    self.count_hold(id);
                }
                Effect::Pass(_, grant) => {
                    assert!(is_waiting && !self.is_stale(tracked));
                    seen.extend(self.check_pass(id, grant));
                    self.pass(id, grant);
                }
                Effect::Drop(_, reason) | Effect::Cut(_, reason) => {
                    assert_eq!(matches!(effect, Effect::Drop(..)), is_waiting, "{effect:?}");
                    let why = self.check_reason(id, reason);
                    seen.push(format!("{}: {why}", if is_waiting { "dropped" } else { "cut" }));
                    self.stop(id);
                }
                Effect::ReadBody(_) => panic!("no body streams"),
                Effect::Admit | Effect::WantLocks | Effect::Save(_) => {}
            }
        }
        seen.extend(self.count_holds_before(RequestId(u64::MAX)));
        for id in self.requests.keys() {
            self.check_nothing_is_due(*id, &NOTICED_LATER);
        }
        seen
    }

    pub fn check_nothing_is_due(&self, id: RequestId, excused: &[&str]) {
        let tracked = &self.requests[&id];
        if tracked.phase == Phase::Stopped || tracked.awaits_store && !tracked.has_left {
            return;
        }
        let refusals = self.refusals(id);
        let mut due = refusals.clone();
        due.retain(|reason| !excused.contains(reason));
        due.retain(|it| !tracked.awaits_rules || ["denied", "halted", "abandoned"].contains(it));
        assert!(due.is_empty(), "{id:?} should have been stopped: {due:?}");
        if tracked.phase == Phase::Waiting && !tracked.awaits_rules {
            assert!(!self.is_stale(tracked), "{id:?} should be judged again");
            let could_go = self.is_cleared(id) && self.turn(tracked) != RetryAction::Wait;
            assert!(!could_go, "{id:?} is cleared, and still waits: {refusals:?}");
        }
    }

    pub fn tracked(&mut self, id: RequestId) -> &mut ModelRequest {
        self.requests.get_mut(&id).unwrap()
    }

    pub fn stop(&mut self, id: RequestId) {
        let tracked = self.tracked(id);
        (tracked.phase, tracked.is_counted) = (Phase::Stopped, false);
    }

    pub fn holds(&self) -> impl Iterator<Item = &ModelRequest> {
        self.requests.values().filter(|tracked| tracked.is_counted)
    }

    fn is_stale(&self, tracked: &ModelRequest) -> bool {
        tracked.judged_after != self.basis(tracked.call.run)
    }

    /// The limits that one more hold would pass.
    fn limits_in_the_way(
        &self,
        ModelRequest { call, is_counted, .. }: &ModelRequest,
    ) -> Vec<Limit> {
        let of_its_run = self.holds().filter(|it| call.run.is_some() && it.call.run == call.run);
        let bytes: usize = self.holds().map(|it| it.call.size).sum();
        let limits = [
            (Limit::Holds, self.holds().count() >= LIMITS.holds),
            (Limit::HoldsPerRun, of_its_run.count() >= LIMITS.holds_per_run),
            (Limit::HeldBytes, bytes + call.size > LIMITS.held_bytes),
        ];
        limits.into_iter().filter(|it| it.1 && !is_counted).map(|it| it.0).collect()
    }

    fn count_hold(&mut self, id: RequestId) {
        assert_eq!(self.limits_in_the_way(&self.requests[&id]), [], "{id:?} waits");
        self.tracked(id).is_counted = true;
    }

    fn count_holds_before(&mut self, end: RequestId) -> Vec<String> {
        let expected = self.requests.range(..end).filter(|(_, it)| {
            it.phase == Phase::Waiting && !(it.is_counted || it.awaits_rules || it.awaits_store)
        });
        let expected: Vec<_> = expected.map(|(id, _)| *id).collect();
        let count_hold = |id| {
            let waits_for_original = self.turn(&self.requests[&id]) == RetryAction::Wait;
            assert!(waits_for_original && self.is_cleared(id), "{id:?} waits unrecorded");
            self.count_hold(id);
            "waits for its original".into()
        };
        expected.into_iter().map(count_hold).collect()
    }

    pub fn check_reason(&self, id: RequestId, reason: &Reason) -> String {
        let tracked = &self.requests[&id];
        let blames = |id, verdict| {
            let token = &self.history.posted.iter().find(|it| it.id == id).unwrap().token;
            assert!(token.verdict == verdict && self.covers(token, &tracked.call), "{reason:?}");
        };
        let why = match reason {
            Reason::Denied(deny) => {
                blames(deny.id, Verdict::Deny);
                "denied"
            }
            Reason::Ended(end) => {
                blames(end.id, Verdict::End);
                "ended"
            }
            Reason::TimedOut { missing } => {
                let mut missing: Vec<_> = missing.iter().map(|name| &**name).collect();
                missing.sort_unstable();
                assert_eq!(missing, self.missing(id, &self.usable(id)));
                "timed out"
            }
            Reason::OverBudget { left, .. } => {
                assert_eq!(*left, self.allowance_left(tracked.call.run));
                "over budget"
            }
            Reason::Overloaded(limit) => {
                assert!(!self.is_cleared(id) || self.turn(tracked) == RetryAction::Wait);
                assert!(self.refusals(id).is_empty());
                assert!(self.limits_in_the_way(tracked).contains(limit), "{reason:?}");
                return format!("{limit:?}");
            }
            Reason::Halted(_) => "halted",
            Reason::Abandoned => "abandoned",
            Reason::RunRequired => "run required",
            Reason::ShuttingDown => "shutting down",
            Reason::KeyMismatch => "key mismatch",
            Reason::OutcomeUnknown => "outcome unknown",
            Reason::OriginalInFlight => "original in flight",
            Reason::Rejected => "the rules reject nothing",
            Reason::Contested | Reason::StoreUnavailable => "only where gates share a store",
        };
        let refusals = self.refusals(id);
        assert!(refusals.contains(&why), "{id:?}: {reason:?} is not among {refusals:?}");
        why.into()
    }

    pub fn check_pass(&self, id: RequestId, grant: &Grant) -> Vec<String> {
        let tracked @ ModelRequest { call, stage, require, .. } = &self.requests[&id];
        assert_eq!(self.refusals(id), [""; 0], "{id:?} passed");
        let (mut used, mut free) = (self.usable(id), self.usable(id));
        used.retain(|allow| grant.clearances.contains(&allow.id));
        let is_usable = |id| used.iter().any(|allow| allow.id == id);
        assert!(grant.clearances.iter().copied().all(is_usable), "{id:?} has a bad allow");
        assert_eq!(self.missing(id, &used), [""; 0], "{id:?} passed");

        let spends = used.iter().any(|allow| allow.token.is_single_use());
        free.retain(|allow| !allow.token.is_single_use());
        assert!(!spends || !self.missing(id, &free).is_empty(), "an allow was wasted");
        match self.turn(tracked) {
            RetryAction::Send => assert_eq!(grant.replay, None),
            RetryAction::Replay(original) => {
                assert_eq!(grant.replay, Some(original.0.to_string().into()))
            }
            turn => panic!("{id:?} passed, though its turn is {turn:?}"),
        }

        let sends = grant.replay.is_none() && *stage == Stage::Request;
        let was_used = |allow| self.history.uses.iter().any(|it| it.0 == allow && it.1 != id);
        let any = |test: &dyn Fn(&super::Posted) -> bool| used.iter().any(|it| test(it));
        let kinds = [
            ("allowed", require.is_empty()),
            ("released at once", !require.is_empty() && !tracked.is_counted),
            ("released from a hold", tracked.announced == Some(Stage::Request) && sends),
            ("answer released", *stage == Stage::Response),
            ("replayed", grant.replay.is_some()),
            ("sent again to an upstream that honours keys", sends && self.original(call).is_some()),
            ("charged", sends && self.price(tracked) > 0),
            ("charged for a retry", sends && self.price(tracked) > 0 && self.is_retry(call)),
            ("spent an allow", spends),
            ("retried on a spent allow", any(&|it| it.token.is_single_use() && was_used(it.id))),
            ("released by two guardrails", require.len() == 2),
            ("released by an answer", any(&|it| call.asked.contains(&it.token.guardrail))),
            ("sub-run released", !require.is_empty() && self.family(call.run).len() > 1),
        ];
        kinds.into_iter().filter(|kind| kind.1).map(|kind| kind.0.into()).collect()
    }

    pub fn pass(&mut self, id: RequestId, grant: &Grant) {
        let tracked = self.requests[&id].clone();
        let replayed = self.original(&tracked.call).filter(|_| grant.replay.is_some());
        let until = replayed.map_or(self.now, |original| original.at) + KEY_LIFETIME;
        let uses = grant.clearances.iter().map(|allow| (*allow, id, tracked.call.names(), until));
        self.history.uses.extend(uses);
        if tracked.stage == Stage::Request && grant.replay.is_none() {
            let (at, paid) = (self.now, self.price(&tracked));
            let sent =
                SentRequest { id, call: tracked.call, at, paid, outcome: None, was_reset: false };
            self.history.sent.push(sent);
        }
        let tracked = self.tracked(id);
        (tracked.phase, tracked.is_counted) = (Phase::Passed, false);
    }
}
