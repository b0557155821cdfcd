//! Where one request stands: what it lacks, and each reason that there is to refuse it.

use holdshort_policy::clearance::{Stage, Verdict};
use holdshort_policy::gate::{Outcome, RequestId};

use super::{ALLOWANCE, KEY_LIFETIME, Model, ModelRequest, Phase, Posted, SentRequest, WINDOW};
use crate::script::{Call, Name, Token};

/// What a request's idempotency key leaves it to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryAction {
    Send,
    Wait,
    Replay(RequestId),
    Mismatch,
    Unknown,
}

impl Model {
    pub fn covers(&self, token: &Token, call: &Call) -> bool {
        token.names.run.is_none_or(|run| self.family(call.run).contains(&run))
            && token.names.key.is_none_or(|key| call.key == Some(key))
            && token.names.content.is_none_or(|content| content == (call.run, call.body))
    }

    fn is_covered_by(&self, verdict: Verdict, call: &Call) -> bool {
        self.tokens().any(|token| token.verdict == verdict && self.covers(token, call))
    }

    /// The allows that the request could rest on.
    pub fn usable(&self, id: RequestId) -> Vec<&Posted> {
        let ModelRequest { call, stage, answers, .. } = &self.requests[&id];
        let is_usable = |Posted { id: allow, token, expires }: &&Posted| {
            let uses = || self.history.uses.iter().filter(|(used, ..)| used == allow);
            // A spent allow covers a retry only for as long as its key does.
            let is_current = uses().next().is_some_and(|(.., until)| self.now < *until)
                || *stage == Stage::Request && self.is_retry(call);
            let is_its_own = |(_, _, names, _): &(_, _, crate::script::Names, _)| {
                call.key.is_some()
                    && is_current
                    && (names.key, names.content) == (call.key, call.names().content)
            };
            let is_spent_here = uses().any(|(_, user, ..)| *user == id);
            let is_answer = !call.digest_only && answers.iter().any(|answer| answer.id == *allow);
            token.verdict == Verdict::Allow
                && self.covers(token, call)
                && self.now < *expires
                && token.stage.is_none_or(|only| only == *stage)
                && !(token.old_key && self.policy.drops_old_keys)
                && (!token.is_single_use() || is_spent_here || uses().all(is_its_own))
                && (!call.asked.contains(&token.guardrail)
                    || token.names.content.is_some()
                    || is_answer)
        };
        self.history.posted.iter().filter(is_usable).collect()
    }

    /// The guardrails that the request would still wait for, if it had only `allows`.
    pub fn missing(&self, id: RequestId, allows: &[&Posted]) -> Vec<Name> {
        let ModelRequest { call, require, .. } = &self.requests[&id];
        let starter = |run: Option<Name>| {
            self.start_of(run?).filter(|start| start.parent.is_some()).map(|start| start.guardrail)
        };
        let given: Vec<_> =
            allows.iter().map(|it| (it.token.guardrail, it.token.names.run.or(call.run))).collect();
        let mut missing: Vec<_> = require.clone();
        // What a sub-run's starter allows it does not stand in for what its parent needs.
        missing
            .retain(|name| !given.iter().any(|(by, run)| by == name && starter(*run) != Some(by)));
        for run in self.family(call.run).into_iter().filter(|_| !require.is_empty()) {
            missing.extend(starter(Some(run)).filter(|name| !given.contains(&(name, Some(run)))));
        }
        missing.sort_unstable();
        missing.dedup();
        missing
    }

    pub fn is_cleared(&self, id: RequestId) -> bool {
        self.missing(id, &self.usable(id)).is_empty()
    }

    /// The last request under the same key that may have had an effect, while that key is taken.
    pub fn original(&self, call: &Call) -> Option<&SentRequest> {
        let may_have_acted = |it: &&SentRequest| {
            !matches!(it.outcome, Some(Outcome::NotSent | Outcome::Answered { status: 429 }))
                && call.key.is_some()
                && (it.call.key, it.call.host) == (call.key, call.host)
        };
        let last = self.history.sent.iter().rfind(may_have_acted)?;
        (last.outcome.is_none() || self.now < last.at + KEY_LIFETIME).then_some(last)
    }

    pub fn turn(&self, ModelRequest { call, stage, .. }: &ModelRequest) -> RetryAction {
        let original = self.original(call).filter(|_| *stage == Stage::Request);
        let Some(original) = original else { return RetryAction::Send };
        if original.call.body != call.body {
            let was_invalid = original.outcome == Some(Outcome::Answered { status: 400 });
            let is_correction = was_invalid && call.honours_keys;
            return if is_correction { RetryAction::Send } else { RetryAction::Mismatch };
        }
        match original.outcome {
            None => RetryAction::Wait,
            Some(Outcome::Answered { status: 200 | 400 }) => RetryAction::Replay(original.id),
            Some(_) if call.honours_keys => RetryAction::Send,
            Some(Outcome::Answered { .. }) => RetryAction::Replay(original.id),
            Some(_) => RetryAction::Unknown,
        }
    }

    /// What sending it would cost. A retry was paid for by its original, unless that was refunded.
    pub fn price(&self, ModelRequest { call, stage, .. }: &ModelRequest) -> u64 {
        let was_refunded = self.original(call).is_some_and(|it| it.is_free() && it.paid > 0);
        if *stage == Stage::Request && (was_refunded || !self.is_retry(call)) {
            call.cost
        } else {
            0
        }
    }

    pub fn is_retry(&self, call: &Call) -> bool {
        self.original(call).is_some_and(|original| original.call.body == call.body)
    }

    pub fn allowance_left(&self, run: Option<Name>) -> u64 {
        let counts = |it: &&SentRequest| {
            let is_forgiven = it.outcome == Some(Outcome::NotSent) || it.is_free() || it.was_reset;
            it.call.run == run && !is_forgiven && self.now < it.at + WINDOW
        };
        ALLOWANCE - self.history.sent.iter().filter(counts).map(|it| it.paid).sum::<u64>()
    }

    fn is_halted(&self, call: &Call) -> bool {
        let agent = |run| self.start_of(run).and_then(|start| start.agent);
        let agents: Vec<_> = self.family(call.run).into_iter().map(agent).collect();
        let could_be =
            |halted| agents.is_empty() || agents.contains(&None) || agents.contains(halted);
        self.history.halts.iter().any(|halted| halted.is_none() || could_be(halted))
    }

    /// Each reason that holds for refusing the request. A deny is given alone, as it outranks all.
    pub fn refusals(&self, id: RequestId) -> Vec<&'static str> {
        let tracked @ ModelRequest { call, stage, require, .. } = &self.requests[&id];
        if tracked.has_left && tracked.phase == Phase::Waiting {
            return vec!["abandoned"];
        } else if self.is_covered_by(Verdict::Deny, call) {
            return vec!["denied"];
        } else if self.is_halted(call) {
            return vec!["halted"];
        } else if tracked.phase == Phase::Passed {
            return Vec::new();
        }
        let mut needed = require.clone();
        needed.extend(call.require_for_answer.iter().filter(|_| *stage == Stage::Request));
        let is_nameless = (call.run, call.key) == (None, None)
            && !self.tokens().any(|token| self.covers(token, call));
        let (cleared, turn) = (self.is_cleared(id), self.turn(tracked));
        let sends = cleared && turn == RetryAction::Send;
        let is_late = !require.is_empty() && self.now >= tracked.deadline;
        let reasons = [
            ("ended", !needed.is_empty() && self.is_covered_by(Verdict::End, call)),
            ("run required", is_nameless && needed.iter().any(|it| !call.asked.contains(it))),
            ("shutting down", self.shutting_down && (*stage == Stage::Request || !cleared)),
            ("key mismatch", turn == RetryAction::Mismatch),
            ("outcome unknown", cleared && turn == RetryAction::Unknown),
            ("timed out", is_late && (!cleared || sends && tracked.is_counted)),
            ("original in flight", is_late && cleared && turn == RetryAction::Wait),
            ("over budget", sends && self.price(tracked) > self.allowance_left(call.run)),
        ];
        reasons.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason).collect()
    }
}
