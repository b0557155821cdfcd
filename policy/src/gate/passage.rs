//! What a request takes as it is let through, and gives back if it is never sent.

use std::sync::Arc;
use std::time::Duration;

use super::entry::{Entry, State};
use super::memory::Memory;
use super::{Attempt, Change, Effect, Fate, Grant, Spend, Subject};
use crate::clearance::Clearance;
use crate::digest::Digest;
use crate::rules::Charge;
use crate::time::Timestamp;

pub(super) struct Pass {
    pub allows: Vec<Arc<Clearance>>,
    pub replay: Option<Arc<str>>,
}

#[derive(Debug, Default)]
pub(super) struct Taken {
    /// Single-use allows. They are never given back.
    pub allows: Vec<Digest>,
    claim: Option<Box<Claim>>,
    refunds: Vec<Change>,
}

/// An idempotency key, while its request is in flight.
#[derive(Debug)]
struct Claim {
    key: Arc<str>,
    host: Arc<str>,
    attempt: Attempt,
    displaced: Option<Attempt>,
}

impl Pass {
    fn single_use(&self) -> impl Iterator<Item = &Arc<Clearance>> {
        self.allows.iter().filter(|allow| allow.is_single_use())
    }
}

impl Entry {
    /// The subjects that [`Self::pass`] may change.
    pub fn changed_by(&self, pass: &Pass) -> Vec<Subject> {
        let request = &self.request;
        let mut subjects: Vec<_> = pass.single_use().map(|it| Subject::of(&it.scope)).collect();
        if pass.replay.is_none() {
            subjects.extend(request.once.as_ref().and(request.scope.key.clone()).map(Subject::Key));
            subjects.extend(request.charges.iter().map(Charge::account));
        }
        subjects
    }

    /// Spends the single-use allows, charges the budgets and takes the idempotency key.
    pub fn pass(
        &mut self,
        pass: Pass,
        now: Timestamp,
        key_lifetime: Duration,
        memory: &mut Memory,
        effects: &mut Vec<Effect>,
    ) -> Grant {
        let scope = &self.request.scope;
        for allow in pass.single_use() {
            let spend = Spend { request: scope.request, key: scope.key.clone() };
            let subject = Subject::of(&allow.scope);
            memory.change(Change::Spend { subject, clearance: allow.id, spend }, effects);
            self.taken.allows.push(allow.id);
        }
        if pass.replay.is_none() {
            self.charge(now, memory, effects);
            self.claim_key(now, now + key_lifetime, memory, effects);
        }
        self.state = State::Passing;
        Grant {
            clearances: pass.allows.iter().map(|allow| allow.id).collect(),
            replay: pass.replay,
        }
    }

    fn charge(&mut self, now: Timestamp, memory: &mut Memory, effects: &mut Vec<Effect>) {
        let charges = self.charges(memory, now).iter().map(|charge| {
            // It fits its allowance, which is no larger than this.
            let amount = i64::try_from(charge.amount).unwrap_or(i64::MAX);
            (charge.account(), charge.returns(now), amount)
        });
        for (account, returns, amount) in charges.collect::<Vec<_>>() {
            memory.change(Change::Charge { account: account.clone(), returns, amount }, effects);
            self.taken.refunds.push(Change::Charge { account, returns, amount: -amount });
        }
    }

    fn claim_key(
        &mut self,
        now: Timestamp,
        expires: Timestamp,
        memory: &mut Memory,
        effects: &mut Vec<Effect>,
    ) {
        let (Some(once), Some(key)) = (&self.request.once, &self.request.scope.key) else { return };
        let (key, host) = (key.clone(), once.host.clone());
        let (fingerprint, receipt) = (once.fingerprint, once.receipt.clone());
        let attempt = Attempt { fingerprint, receipt, expires, status: None, in_flight: true };
        let change = Change::Attempt {
            key: key.clone(),
            host: host.clone(),
            attempt: Some(attempt.clone()),
            replaces: memory.last_attempt(&key, &host).map(|last| last.receipt.clone()),
        };
        let displaced = self.earlier_attempt(memory, now).cloned();
        memory.change(change, effects);
        self.taken.claim = Some(Claim { key, host, attempt, displaced }.into());
    }

    /// Notes the request's fate. Returns the subject of its idempotency key, if it had taken one.
    pub fn settle(
        &mut self,
        fate: Fate,
        memory: &mut Memory,
        effects: &mut Vec<Effect>,
    ) -> Option<Subject> {
        for refund in self.taken.refunds.drain(..).filter(|_| fate == Fate::NotSent) {
            memory.change(refund, effects);
        }
        let Claim { key, host, attempt, displaced } = *self.taken.claim.take()?;
        let replaces = Some(attempt.receipt.clone());
        let attempt = match fate {
            // A retry that did nothing says nothing about the attempt before it.
            _ if fate.did_nothing() => displaced,
            Fate::Answered { status } => {
                Some(Attempt { status: Some(status), in_flight: false, ..attempt })
            }
            Fate::NotSent | Fate::Unknown => Some(Attempt { in_flight: false, ..attempt }),
        };
        memory.change(Change::Attempt { key: key.clone(), host, attempt, replaces }, effects);
        Some(Subject::Key(key))
    }
}
