//! What has been spent of one budget's allowance.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use super::{StoredState, Subject};
use crate::digest::Digest;
use crate::rules::Charge;
use crate::time::Timestamp;

/// Charges that come back within the same thousandth of their window are kept as one, so an account
/// stays small however busy it is. They come back at the end of it, never early.
const BUCKETS: u128 = 1000;
pub(super) const NEVER: Timestamp = Timestamp(i64::MAX);

/// The amounts spent, by the time at which each comes back.
#[derive(Debug, Default)]
pub(super) struct Account(BTreeMap<Timestamp, i64>);

impl Account {
    pub fn of(charges: &[(Timestamp, i64)]) -> Self {
        let mut account = Self::default();
        charges.iter().for_each(|(returns, amount)| account.add(*returns, *amount));
        account
    }

    pub fn add(&mut self, returns: Timestamp, amount: i64) {
        let total = self.0.entry(returns).or_default();
        *total = total.saturating_add(amount);
    }

    fn outstanding(&self, now: Timestamp) -> impl Iterator<Item = (&Timestamp, &i64)> {
        self.0.range((Excluded(now), Unbounded))
    }

    fn used(&self, now: Timestamp) -> u64 {
        let used = self.outstanding(now).map(|(_, amount)| *amount).fold(0, i64::saturating_add);
        u64::try_from(used).unwrap_or(0)
    }

    /// What is left of `charge`'s allowance, before it.
    pub fn left(&self, charge: &Charge, now: Timestamp) -> u64 {
        charge.limit.min(i64::MAX.cast_unsigned()).saturating_sub(self.used(now))
    }

    /// How long it will be until enough has come back for `charge`, if that will ever be so.
    pub fn fits_in(&self, charge: &Charge, now: Timestamp) -> Option<Duration> {
        Some(self.first_with_at_most(charge.limit.checked_sub(charge.amount), now)?.since(now))
    }

    /// The first time at which a charge comes back and leaves no more than `most` used.
    fn first_with_at_most(&self, most: Option<u64>, now: Timestamp) -> Option<Timestamp> {
        let (most, mut used) = (most?, self.used(now));
        let found = self.outstanding(now).find(|(_, amount)| {
            used = used.saturating_add_signed(amount.saturating_neg());
            used <= most
        });
        found.map(|(returns, _)| *returns).filter(|returns| *returns != NEVER)
    }

    pub fn forget_returned(&mut self, now: Timestamp) {
        self.0.retain(|returns, _| *returns > now);
    }
}

/// How an allowance stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Balance {
    /// It can be over the limit, if that has been lowered.
    pub used: u64,
    pub left: u64,
    /// When the next part of `used` comes back.
    pub resets: Option<Timestamp>,
}

impl Charge {
    fn key(&self, suffix: Option<&str>) -> Subject {
        let fields = [&*self.budget, self.per.as_str(), &*self.subject].into_iter().chain(suffix);
        Subject::Account(Digest::of_fields(fields.map(str::as_bytes)))
    }

    /// The account that counts the resets of its allowance. Each is a charge of one, for ever.
    pub fn reset_counter(&self) -> Subject {
        self.key(Some("resets"))
    }

    /// Each reset starts a new account. So a charge from before it that is given back later goes to
    /// the old account, and cannot add to the new allowance, on this gate or another.
    pub(super) fn account_after(&self, counter: &Account) -> Subject {
        let resets = counter.used(Timestamp(i64::MIN));
        self.key((resets > 0).then(|| resets.to_string()).as_deref())
    }

    /// The account that it is taken from, given what the store has on [`Self::reset_counter`].
    pub fn account(&self, counter: &StoredState) -> Subject {
        self.account_after(&Account::of(&counter.charges))
    }

    /// How its allowance stands, given what the store has on [`Self::account`].
    pub fn balance(&self, account: &StoredState, now: Timestamp) -> Balance {
        let account = Account::of(&account.charges);
        let (used, left) = (account.used(now), account.left(self, now));
        Balance { used, left, resets: account.first_with_at_most(used.checked_sub(1), now) }
    }

    /// When it comes back, if it is made `now`.
    pub(super) fn returns(&self, now: Timestamp) -> Timestamp {
        let Some(window) = self.window else { return NEVER };
        let bucket = i64::try_from(window.as_millis() / BUCKETS).unwrap_or(i64::MAX).max(1);
        let due = (now + window).0;
        Timestamp(due.saturating_add((bucket - due.rem_euclid(bucket)) % bucket))
    }
}
