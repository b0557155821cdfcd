//! What has been spent of one budget's allowance.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use super::Subject;
use crate::digest::Digest;
use crate::rules::{Charge, Per};
use crate::time::Timestamp;

/// Charges that come back within the same thousandth of their window are kept as one, so an account
/// stays small however busy it is. They come back at the end of it, never early.
const BUCKETS: u128 = 1000;

/// The amounts spent, by the time at which each comes back.
#[derive(Debug, Default)]
pub(super) struct Account(BTreeMap<Timestamp, i64>);

impl Account {
    pub fn add(&mut self, returns: Timestamp, amount: i64) {
        let total = self.0.entry(returns).or_default();
        *total = total.saturating_add(amount);
    }

    /// What is left of `charge`'s allowance, before it.
    pub fn left(&self, charge: &Charge, now: Timestamp) -> u64 {
        let amounts = self.0.range((Excluded(now), Unbounded)).map(|(_, amount)| *amount);
        let spent = amounts.fold(0, i64::saturating_add);
        let limit = i64::try_from(charge.limit).unwrap_or(i64::MAX);
        u64::try_from(limit.saturating_sub(spent)).unwrap_or(0)
    }

    pub fn forget_returned(&mut self, now: Timestamp) {
        self.0.retain(|returns, _| *returns > now);
    }
}

impl Charge {
    pub(super) fn account(&self) -> Subject {
        let per = match self.per {
            Per::Run => "run",
            Per::Session => "session",
            Per::Agent => "agent",
        };
        Subject::Account(Digest::of_fields([&*self.budget, per, &*self.subject].map(str::as_bytes)))
    }

    /// When it comes back, if it is made `now`.
    pub(super) fn returns(&self, now: Timestamp) -> Timestamp {
        let Some(window) = self.window else { return Timestamp(i64::MAX) };
        let bucket = i64::try_from(window.as_millis() / BUCKETS).unwrap_or(i64::MAX).max(1);
        let due = (now + window).0;
        Timestamp(due.saturating_add((bucket - due.rem_euclid(bucket)) % bucket))
    }
}
