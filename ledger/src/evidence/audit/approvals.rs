//! Checks a release's approvals against the policy in force, and keeps count of who gave them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use holdshort_policy::clearance::{Authenticated, Clearance, Roster};

/// How many releases each operator approved, by their name and whether they had signed in.
#[derive(Default)]
pub struct Approvers(pub BTreeMap<(Arc<str>, bool), u64>);

impl Approvers {
    pub(super) fn count<'a>(&mut self, allows: impl Iterator<Item = &'a Clearance>) {
        let operators = allows.filter_map(|allow| allow.operator.as_ref());
        let names = operators.map(|it| (it.name.clone(), it.identity.is_some()));
        for name in BTreeSet::from_iter(names) {
            *self.0.entry(name).or_default() += 1;
        }
    }
}

/// `users` are those of the request's run and its parents.
pub(super) fn check_not_own<'a>(
    operator: &Authenticated,
    mut users: impl Iterator<Item = &'a Arc<str>>,
    roster: &Roster,
) -> Result<()> {
    let is_own = users.any(|user| roster.is_user(operator, user));
    ensure!(!is_own, "the run acts for its approver {:?}", operator.name);
    Ok(())
}

/// How many more allows `guardrail` would need, given that these are its allows for the request.
pub(super) fn shortfall<'a>(
    guardrail: &str,
    mut allows: impl Iterator<Item = &'a Clearance>,
    roster: &Roster,
) -> usize {
    let Some(size) = roster.quorum(guardrail) else { return usize::from(allows.next().is_none()) };
    let names = allows.filter_map(|allow| Some(&allow.operator.as_ref()?.name));
    size.saturating_sub(BTreeSet::from_iter(names).len())
}
