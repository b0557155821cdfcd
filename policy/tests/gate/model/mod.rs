//! The promises, written as naively as can be: lists that only grow, searched whole for every
//! question. It shares no logic with the gate, and has no cache, index or store.

mod check;
mod expected;

use std::collections::BTreeMap;

use holdshort_policy::clearance::{Stage, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Limits, Outcome, RequestId};

pub use self::check::NOTICED_LATER;
use crate::script::{Call, Name, Names, Policy, Token};

pub const KEY_LIFETIME: u64 = 40;
/// Each run may spend this much in any window of this many seconds.
pub const ALLOWANCE: u64 = 3;
pub const WINDOW: u64 = 20;
/// A retry of the first is replayed, and one of the second may be sent again.
pub const FREE_STATUSES: [u16; 2] = [400, 409];
pub const LIMITS: Limits = Limits {
    holds: 5,
    holds_per_run: 3,
    held_bytes: 130,
    key_lifetime: std::time::Duration::from_secs(KEY_LIFETIME),
};

#[derive(Clone, Debug)]
pub struct Posted {
    pub id: Digest,
    pub token: Token,
    pub expires: u64,
}

/// A request that was let go upstream.
#[derive(Clone, Debug)]
pub struct SentRequest {
    pub id: RequestId,
    pub call: Call,
    pub at: u64,
    pub paid: u64,
    pub outcome: Option<Outcome>,
    /// Its run's allowance has been reset since.
    pub was_reset: bool,
}

impl SentRequest {
    pub fn is_free(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Answered { status }) if FREE_STATUSES.contains(&status))
    }
}

/// All that must outlive a restart.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub posted: Vec<Posted>,
    /// Each allow that a release rested on, that request, and when its key expires.
    pub uses: Vec<(Digest, RequestId, Names, u64)>,
    pub sent: Vec<SentRequest>,
    pub halts: Vec<Option<Name>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Waiting,
    Passed,
    Stopped,
}

/// A request that the gate knows of.
#[derive(Clone, Debug, Default)]
pub struct ModelRequest {
    pub call: Call,
    pub stage: Stage,
    pub require: Vec<Name>,
    pub deadline: u64,
    /// The policies and starts that there had been when the rules judged it.
    pub judged_after: (u64, usize),
    pub phase: Phase,
    pub has_left: bool,
    pub is_counted: bool,
    pub announced: Option<Stage>,
    pub awaits_rules: bool,
    pub awaits_store: bool,
    /// The allows that came as answers about it.
    pub answers: Vec<Posted>,
}

#[derive(Debug, Default)]
pub struct Model {
    pub now: u64,
    pub policy: Policy,
    pub policies: u64,
    pub shutting_down: bool,
    pub history: History,
    pub requests: BTreeMap<RequestId, ModelRequest>,
}

impl Model {
    fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.history.posted.iter().map(|posted| &posted.token)
    }

    pub fn start_of(&self, run: Name) -> Option<&Token> {
        self.tokens().find(|token| token.verdict == Verdict::Start && token.names.run == Some(run))
    }

    /// A run and its parents.
    pub fn family(&self, run: Option<Name>) -> Vec<Name> {
        std::iter::successors(run, |run| self.start_of(run)?.parent).collect()
    }

    pub fn basis(&self, run: Option<Name>) -> (u64, usize) {
        (self.policies, self.family(run).into_iter().filter_map(|run| self.start_of(run)).count())
    }

    /// Why a start cannot stand, if it cannot.
    pub fn conflict(&self, token: &Token) -> Option<&'static str> {
        let run = token.names.run.filter(|_| token.verdict == Verdict::Start)?;
        let says = |start: &Token| (start.guardrail, start.parent, start.agent);
        if self.start_of(run).is_some_and(|first| says(first) != says(token)) {
            return Some("Restarted");
        }
        self.family(token.parent).contains(&run).then_some("Loop")
    }

    pub fn has(&self, id: Digest) -> bool {
        self.history.posted.iter().any(|posted| posted.id == id)
    }

    /// An allow is an answer about `asker`, or else about each request that it names as it comes.
    pub fn post(&mut self, posted: &Posted, asker: Option<RequestId>) {
        let token = &posted.token;
        let is_named = |call: &Call| match token.names {
            Names { content: Some(_), .. } => false,
            Names { key: Some(key), .. } => call.key == Some(key),
            Names { run, .. } => self.family(call.run).into_iter().any(|it| Some(it) == run),
        };
        let named = self.requests.iter().filter(|(_, tracked)| is_named(&tracked.call));
        let hearers = match asker {
            Some(asker) => vec![asker],
            None if self.has(posted.id) => Vec::new(),
            None => named.map(|(id, _)| *id).collect(),
        };
        for id in hearers.into_iter().filter(|_| token.verdict == Verdict::Allow) {
            let answers = &mut self.requests.get_mut(&id).unwrap().answers;
            // Of a key's answers for a whole run, the latest stands.
            let says = |it: &Token| (it.guardrail, it.old_key, it.names, it.stage);
            answers.retain(|it| it.token.is_single_use() || says(&it.token) != says(token));
            answers.push(posted.clone());
        }
        if !self.has(posted.id) {
            self.history.posted.push(posted.clone());
        }
    }

    /// Returns what kind of refund that was, if it was one.
    pub fn settle(&mut self, id: RequestId, outcome: Outcome) -> Option<String> {
        let sent = self.history.sent.iter_mut().find(|it| it.id == id && it.outcome.is_none())?;
        sent.outcome = Some(outcome);
        let kind = if sent.was_reset { "free answer after a reset" } else { "free answer" };
        (sent.is_free() && sent.paid > 0).then(|| kind.into())
    }

    pub fn reset(&mut self, run: Option<Name>) {
        let sent = self.history.sent.iter_mut().filter(|it| it.call.run == run);
        sent.for_each(|it| it.was_reset = true);
    }

    /// Starts again from what was on disk. What was in flight then has an unknown outcome.
    pub fn crash(&mut self, mut history: History) {
        for sent in &mut history.sent {
            sent.outcome.get_or_insert(Outcome::Unknown);
        }
        *self = Self { now: self.now, policy: self.policy, history, ..Self::default() };
    }
}
