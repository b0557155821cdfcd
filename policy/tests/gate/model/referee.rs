//! Holds the gate to the model: each effect must be justified, and none that is due may be left out.

use holdshort_policy::clearance::{Stage, Verdict};
use holdshort_policy::gate::{Effect, Grant, Limit, Reason, RequestId};

use super::standing::Turn;
use super::{Departure, LIMITS, Model, Phase, Visit};

/// These come about without an event for the request, so they may wait until it is next looked at.
const UNHURRIED: [&str; 2] = ["timed out", "key mismatch"];

impl Model {
    /// Checks the effects of one event, follows them, and returns what kinds of outcome they were.
    pub fn referee(&mut self, effects: &[Effect]) -> Vec<String> {
        let mut seen = Vec::new();
        for effect in effects {
            let Some(ticket) = effect.ticket() else { continue };
            // The gate goes from oldest to newest, and is silent on a retry that starts to wait.
            seen.extend(self.seat_all_before(ticket));
            let visit = &self.visits[&ticket];
            assert_ne!(visit.phase, Phase::Stopped, "{effect:?} for a request that is over");
            let is_waiting = visit.phase == Phase::Waiting;
            match effect {
                Effect::Recall(..) => self.visit(ticket).awaits_store = true,
                Effect::Rejudge(_) => {
                    assert!(is_waiting && self.is_stale(visit) && !visit.awaits_rules);
                    self.visit(ticket).awaits_rules = true;
                    seen.push("judged again".into());
                }
                Effect::Hold(_) => {
                    assert!(is_waiting && !self.is_cleared(ticket));
                    assert_ne!(visit.announced, Some(visit.stage), "a hold is recorded once");
                    seen.push(format!("{:?} held", visit.stage));
                    self.visit(ticket).announced = Some(self.visits[&ticket].stage);
                    self.seat(ticket);
                }
                Effect::Pass(_, grant) => {
                    assert!(is_waiting && !self.is_stale(visit));
                    seen.extend(self.check_pass(ticket, grant));
                    self.pass(ticket, grant);
                }
                Effect::Drop(_, reason) | Effect::Cut(_, reason) => {
                    assert_eq!(matches!(effect, Effect::Drop(..)), is_waiting, "{effect:?}");
                    let why = self.check_reason(ticket, reason);
                    seen.push(format!("{}: {why}", if is_waiting { "dropped" } else { "cut" }));
                    self.stop(ticket);
                }
                Effect::Admit | Effect::WantLocks | Effect::Save(_) => {}
            }
        }
        seen.extend(self.seat_all_before(RequestId(u64::MAX)));
        for ticket in self.visits.keys() {
            self.check_nothing_is_due(*ticket, &UNHURRIED);
        }
        seen
    }

    pub fn check_nothing_is_due(&self, ticket: RequestId, excused: &[&str]) {
        let visit = &self.visits[&ticket];
        if visit.phase == Phase::Stopped || visit.awaits_store && !visit.has_left {
            return;
        }
        let refusals = self.refusals(ticket);
        let mut due = refusals.clone();
        due.retain(|reason| !excused.contains(reason));
        due.retain(|it| !visit.awaits_rules || ["denied", "halted", "abandoned"].contains(it));
        assert!(due.is_empty(), "{ticket:?} should have been stopped: {due:?}");
        if visit.phase == Phase::Waiting && !visit.awaits_rules {
            assert!(!self.is_stale(visit), "{ticket:?} should be judged again");
            let could_go = self.is_cleared(ticket) && self.turn(visit) != Turn::Wait;
            assert!(!could_go, "{ticket:?} is cleared, and still waits: {refusals:?}");
        }
    }

    pub fn visit(&mut self, ticket: RequestId) -> &mut Visit {
        self.visits.get_mut(&ticket).unwrap()
    }

    pub fn stop(&mut self, ticket: RequestId) {
        let visit = self.visit(ticket);
        (visit.phase, visit.takes_a_place) = (Phase::Stopped, false);
    }

    pub fn holds(&self) -> impl Iterator<Item = &Visit> {
        self.visits.values().filter(|visit| visit.takes_a_place)
    }

    fn is_stale(&self, visit: &Visit) -> bool {
        visit.judged_after != self.basis(visit.call.run)
    }

    /// The limits that one more hold would pass.
    fn limits_in_the_way(&self, Visit { call, takes_a_place, .. }: &Visit) -> Vec<Limit> {
        let of_its_run = self.holds().filter(|it| call.run.is_some() && it.call.run == call.run);
        let bytes: usize = self.holds().map(|it| it.call.size).sum();
        let limits = [
            (Limit::Holds, self.holds().count() >= LIMITS.holds),
            (Limit::HoldsPerRun, of_its_run.count() >= LIMITS.holds_per_run),
            (Limit::HeldBytes, bytes + call.size > LIMITS.held_bytes),
        ];
        limits.into_iter().filter(|it| it.1 && !takes_a_place).map(|it| it.0).collect()
    }

    fn seat(&mut self, ticket: RequestId) {
        assert_eq!(self.limits_in_the_way(&self.visits[&ticket]), [], "{ticket:?} waits");
        self.visit(ticket).takes_a_place = true;
    }

    fn seat_all_before(&mut self, end: RequestId) -> Vec<String> {
        let standing = self.visits.range(..end).filter(|(_, it)| {
            it.phase == Phase::Waiting && !(it.takes_a_place || it.awaits_rules || it.awaits_store)
        });
        let standing: Vec<_> = standing.map(|(ticket, _)| *ticket).collect();
        let seat = |ticket| {
            let waits_for_original = self.turn(&self.visits[&ticket]) == Turn::Wait;
            assert!(waits_for_original && self.is_cleared(ticket), "{ticket:?} waits unrecorded");
            self.seat(ticket);
            "waits for its original".into()
        };
        standing.into_iter().map(seat).collect()
    }

    pub fn check_reason(&self, ticket: RequestId, reason: &Reason) -> String {
        let visit = &self.visits[&ticket];
        let blames = |id, verdict| {
            let token = &self.history.posted.iter().find(|it| it.id == id).unwrap().token;
            assert!(token.verdict == verdict && self.covers(token, &visit.call), "{reason:?}");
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
                assert_eq!(missing, self.missing(ticket, &self.usable(ticket)));
                "timed out"
            }
            Reason::OverBudget { left, .. } => {
                assert_eq!(*left, self.allowance_left(visit.call.run));
                "over budget"
            }
            Reason::Overloaded(limit) => {
                assert!(!self.is_cleared(ticket) || self.turn(visit) == Turn::Wait);
                assert!(self.refusals(ticket).is_empty());
                assert!(self.limits_in_the_way(visit).contains(limit), "{reason:?}");
                return format!("{limit:?}");
            }
            Reason::Halted(_) => "halted",
            Reason::Abandoned => "abandoned",
            Reason::RunRequired => "run required",
            Reason::ShuttingDown => "shutting down",
            Reason::KeyMismatch => "key mismatch",
            Reason::OutcomeUnknown => "outcome unknown",
            Reason::Contested | Reason::StoreUnavailable => "only where gates share a store",
        };
        let refusals = self.refusals(ticket);
        assert!(refusals.contains(&why), "{ticket:?}: {reason:?} is not among {refusals:?}");
        why.into()
    }

    pub fn check_pass(&self, ticket: RequestId, grant: &Grant) -> Vec<String> {
        let visit @ Visit { call, stage, require, .. } = &self.visits[&ticket];
        assert_eq!(self.refusals(ticket), [""; 0], "{ticket:?} passed");
        let (mut grounds, mut free) = (self.usable(ticket), self.usable(ticket));
        grounds.retain(|allow| grant.clearances.contains(&allow.id));
        let is_usable = |id| grounds.iter().any(|allow| allow.id == id);
        assert!(grant.clearances.iter().copied().all(is_usable), "{ticket:?} has a bad allow");
        assert_eq!(self.missing(ticket, &grounds), [""; 0], "{ticket:?} passed");

        let spends = grounds.iter().any(|allow| allow.token.is_single_use());
        free.retain(|allow| !allow.token.is_single_use());
        assert!(!spends || !self.missing(ticket, &free).is_empty(), "an allow was wasted");
        match self.turn(visit) {
            Turn::Send => assert_eq!(grant.replay, None),
            Turn::Replay(original) => assert_eq!(grant.replay, Some(original.0.to_string().into())),
            turn => panic!("{ticket:?} passed, though its turn is {turn:?}"),
        }

        let sends = grant.replay.is_none() && *stage == Stage::Request;
        let was_used = |id| self.history.uses.iter().any(|it| it.0 == id && it.1 != ticket);
        let any = |test: &dyn Fn(&super::Posted) -> bool| grounds.iter().any(|it| test(it));
        let kinds = [
            ("allowed", require.is_empty()),
            ("released at once", !require.is_empty() && !visit.takes_a_place),
            ("released from a hold", visit.announced == Some(Stage::Request) && sends),
            ("answer released", *stage == Stage::Response),
            ("replayed", grant.replay.is_some()),
            ("sent again to an upstream that honours keys", sends && self.original(call).is_some()),
            ("charged", sends && self.price(visit) > 0),
            ("spent an allow", spends),
            ("retried on a spent allow", any(&|it| it.token.is_single_use() && was_used(it.id))),
            ("released by two guardrails", require.len() == 2),
            ("released by an answer", any(&|it| call.asked.contains(&it.token.guardrail))),
            ("sub-run released", !require.is_empty() && self.family(call.run).len() > 1),
        ];
        kinds.into_iter().filter(|kind| kind.1).map(|kind| kind.0.into()).collect()
    }

    pub fn pass(&mut self, ticket: RequestId, grant: &Grant) {
        let visit = self.visits[&ticket].clone();
        let uses = grant.clearances.iter().map(|id| (*id, ticket, visit.call.names()));
        self.history.uses.extend(uses);
        if visit.stage == Stage::Request && grant.replay.is_none() {
            let (at, paid) = (self.now, self.price(&visit));
            let departure = Departure { ticket, call: visit.call, at, paid, fate: None };
            self.history.departures.push(departure);
        }
        let visit = self.visit(ticket);
        (visit.phase, visit.takes_a_place) = (Phase::Passed, false);
    }
}
