//! Adds to a hold how far its quorums are, and which verdicts the caller may give.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use holdshort_policy::clearance::{Roster, Verdict};
use holdshort_policy::gate::Tally;
use serde::Serialize;
use serde_json::value::to_raw_value;

use super::principal::Principal;
use crate::guardrails::{People, Question, ShownHold, check_counts, may_give};
use crate::http::refusal::Refusal;

#[derive(Serialize)]
struct ShownQuorum {
    quorum: usize,
    approved_by: BTreeSet<Arc<str>>,
    may_approve: bool,
    may_deny: bool,
}

/// `holds` are some of `questions`, as they are shown.
pub async fn add(
    people: &People,
    principal: &Principal,
    questions: &[Question],
    holds: &mut [ShownHold],
) -> Result<(), Refusal> {
    let policy = people.gate.policy();
    let roster = &policy.keyring().roster;
    if roster.quorums.is_empty() {
        return Ok(());
    }
    let by_id: HashMap<_, _> = questions.iter().map(|it| (&*it.id, it)).collect();
    for hold in holds {
        let id = hold.get("id").and_then(|id| serde_json::from_str::<&str>(id.get()).ok());
        let Some(question) = id.and_then(|id| by_id.get(id)) else { continue };
        let mut quorums = BTreeMap::new();
        for guardrail in &question.people {
            // A tally reads the store, which a long list cannot afford for every question.
            let tally = if question.has_approval(guardrail) {
                people.tally(question, guardrail).await?
            } else {
                Tally { users: Vec::from_iter(question.asker.user.clone()), ..Tally::default() }
            };
            quorums.insert(guardrail, describe(principal, guardrail, tally, roster));
        }
        hold.extend(to_raw_value(&quorums).ok().map(|quorums| ("quorums".into(), quorums)));
    }
    Ok(())
}

fn describe(principal: &Principal, guardrail: &str, tally: Tally, roster: &Roster) -> ShownQuorum {
    let operator = principal.operator.as_ref();
    let would_count = operator.is_none_or(|it| check_counts(it, guardrail, &tally, roster).is_ok());
    ShownQuorum {
        quorum: roster.quorum(guardrail).unwrap_or(1),
        approved_by: tally.approved_by,
        may_approve: would_count && may_give(operator, Verdict::Allow, guardrail, roster),
        may_deny: may_give(operator, Verdict::Deny, guardrail, roster),
    }
}
