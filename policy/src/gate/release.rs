//! What a request reserves as it is released, and gives back if it did nothing.

use std::sync::Arc;
use std::time::Duration;

use super::cache::SubjectCache;
use super::coverage::Allows;
use super::{Attempt, Change, Effect, Grant, Outcome, Request, Spend, Subject};
use crate::clearance::Clearance;
use crate::digest::Digest;
use crate::rules::Charge;
use crate::time::Timestamp;

pub(super) struct Release {
    pub allows: Allows,
    pub replay: Option<Arc<str>>,
}

#[derive(Debug, Default)]
pub(super) struct Reserved {
    /// The single-use allows that it has spent. They are never given back.
    pub allows: Vec<Digest>,
    key: Option<Box<ReservedKey>>,
    paid: Vec<Payment>,
}

/// A charge that has been taken, while its request is in flight.
#[derive(Debug)]
struct Payment {
    charge: Charge,
    refund: Change,
}

impl Payment {
    fn is_refunded_by(&self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::NotSent => true,
            Outcome::Answered { status } => self.charge.free_statuses.contains(&status),
            Outcome::Unknown => false,
        }
    }
}

/// An idempotency key, while its request is in flight.
#[derive(Debug)]
struct ReservedKey {
    key: Arc<str>,
    host: Arc<str>,
    attempt: Attempt,
    displaced: Option<Attempt>,
}

/// What sending `request` costs. A retry that is sent again was paid for by its original, except
/// where the original got its charge back.
pub(super) fn charges<'a>(
    request: &'a Request,
    cache: &SubjectCache,
    now: Timestamp,
) -> Vec<&'a Charge> {
    let is_due = |charge: &&Charge| {
        !cache.is_retry(request, now)
            || (cache.earlier_attempt(request, now))
                .is_some_and(|original| original.refunded.contains(&charge.budget))
    };
    request.charges.iter().filter(is_due).collect()
}

impl Release {
    fn single_use(&self) -> impl Iterator<Item = &Arc<Clearance>> {
        self.allows.iter().filter(|allow| allow.is_single_use())
    }

    /// The subjects that [`Reserved::take`] may change.
    pub fn changes(&self, request: &Request, cache: &SubjectCache) -> Vec<Subject> {
        let mut subjects: Vec<_> = self.single_use().map(|it| Subject::of(&it.scope)).collect();
        subjects.extend(request.labels.iter().flat_map(|labels| labels.changes()).cloned());
        if self.replay.is_none() {
            let key = request.idempotency.as_ref().and(request.scope.key.clone());
            subjects.extend(key.map(Subject::Key));
            subjects.extend(request.charges.iter().map(|charge| cache.account(charge)));
        }
        subjects
    }
}

impl Reserved {
    /// Spends the single-use allows, charges the budgets and takes the idempotency key.
    pub fn take(
        &mut self,
        request: &Request,
        release: Release,
        (now, key_lifetime): (Timestamp, Duration),
        cache: &mut SubjectCache,
        effects: &mut Vec<Effect>,
    ) -> Grant {
        let expires = now + key_lifetime;
        let earlier = cache.earlier_attempt(request, now).filter(|_| release.replay.is_some());
        let until = Some(earlier.map_or(expires, |earlier| earlier.expires));
        for allow in release.single_use() {
            let spend =
                Spend { request: request.scope.request, key: request.scope.key.clone(), until };
            let subject = Subject::of(&allow.scope);
            cache.change(Change::Spend { subject, clearance: allow.id, spend }, effects);
            self.allows.push(allow.id);
        }
        let clearances = release.allows.iter().map(|allow| allow.id).collect();
        if release.replay.is_some() {
            return Grant { clearances, replay: release.replay };
        }
        for charge in charges(request, cache, now) {
            // It fits its allowance, which is no larger than this.
            let amount = i64::try_from(charge.amount).unwrap_or(i64::MAX);
            let (account, returns) = (cache.account(charge), charge.returns(now));
            cache.change(Change::Charge { account: account.clone(), returns, amount }, effects);
            let refund = Change::Charge { account, returns, amount: -amount };
            self.paid.push(Payment { charge: charge.clone(), refund });
        }
        if let (Some(terms), Some(key), Some((host, displaced))) =
            (&request.idempotency, request.scope.key.clone(), cache.attempt_slot(request, now))
        {
            let (fingerprint, receipt, displaced) =
                (terms.fingerprint, terms.receipt.clone(), displaced.cloned());
            let attempt = Attempt {
                fingerprint,
                receipt,
                expires,
                status: None,
                redirect: None,
                refunded: Vec::new(),
                in_flight: true,
            };
            let change = Change::Attempt {
                key: key.clone(),
                host: host.clone(),
                attempt: Some(attempt.clone()),
                replaces: cache.last_attempt(&key, &host).map(|last| last.receipt.clone()),
            };
            cache.change(change, effects);
            self.key = Some(ReservedKey { key, host, attempt, displaced }.into());
        }
        Grant { clearances, replay: None }
    }

    /// Notes which request may follow this one under its key. That is stored with the outcome.
    pub fn redirect(&mut self, hop: Digest) {
        self.key.iter_mut().for_each(|key| key.attempt.redirect = Some(hop));
    }

    /// The charges that this outcome would give back.
    pub fn refunds(&self, outcome: Outcome) -> impl Iterator<Item = &Charge> {
        self.paid.iter().filter(move |it| it.is_refunded_by(outcome)).map(|it| &it.charge)
    }

    /// Notes the request's outcome. Returns the subject of its idempotency key, if it had taken one.
    pub fn settle(
        &mut self,
        outcome: Outcome,
        cache: &mut SubjectCache,
        effects: &mut Vec<Effect>,
    ) -> Option<Subject> {
        let refunded = self.refunds(outcome).map(|charge| charge.budget.clone()).collect();
        for payment in self.paid.drain(..).filter(|it| it.is_refunded_by(outcome)) {
            cache.change(payment.refund, effects);
        }
        let ReservedKey { key, host, attempt, displaced } = *self.key.take()?;
        let replaces = Some(attempt.receipt.clone());
        let attempt = match outcome {
            // A retry that did nothing says nothing about the attempt before it.
            _ if outcome.did_nothing() => displaced,
            Outcome::Answered { status } => {
                Some(Attempt { status: Some(status), refunded, in_flight: false, ..attempt })
            }
            Outcome::NotSent | Outcome::Unknown => Some(Attempt { in_flight: false, ..attempt }),
        };
        cache.change(Change::Attempt { key: key.clone(), host, attempt, replaces }, effects);
        Some(Subject::Key(key))
    }
}
