//! Counts the people who have approved a request.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cache::RunLink;
use super::state::CachedClearance;
use crate::clearance::{Clearance, Roster};

/// How far a guardrail is with one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The operators whose approvals count, and have not been spent.
    pub approved_by: BTreeSet<Arc<str>>,
    /// The signed `user` of the request's run and of its parents. None of them may approve.
    pub users: Vec<Arc<str>>,
}

pub(super) fn users(chain: &[RunLink]) -> impl Iterator<Item = &Arc<str>> {
    chain.iter().filter_map(|link| link.start.as_ref()?.profile.as_ref()?.user.as_ref())
}

/// Whether an operator gave `allow` for a run that acts for themselves.
pub(super) fn is_self_approval(allow: &Clearance, chain: &[RunLink], roster: &Roster) -> bool {
    let operator = allow.operator.as_ref();
    operator.is_some_and(|operator| users(chain).any(|user| roster.is_user(operator, user)))
}

pub(super) fn operators<'a>(
    approvals: impl IntoIterator<Item = &'a CachedClearance>,
) -> BTreeSet<Arc<str>> {
    let operators = approvals.into_iter().filter_map(|it| it.clearance.operator.as_ref());
    operators.map(|operator| operator.name.clone()).collect()
}

/// The approvals to spend, if `size` people gave them. All are spent, so that none is left over to
/// help a second request. A retry spends no more than its original did.
pub(super) fn reached(
    mut usable: Vec<&CachedClearance>,
    size: usize,
) -> Option<Vec<Arc<Clearance>>> {
    if operators(usable.iter().copied().filter(|it| it.spend.is_some())).len() >= size {
        usable.retain(|it| it.spend.is_some());
    }
    usable.sort_unstable_by_key(|it| it.clearance.id);
    let is_met = operators(usable.iter().copied()).len() >= size;
    is_met.then(|| usable.iter().map(|it| it.clearance.clone()).collect())
}
