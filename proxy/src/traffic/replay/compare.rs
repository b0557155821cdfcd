//! Compares what a policy would do to each action with a baseline.

use holdshort_policy::rules::{BodyLimits, Policy};
use serde::Serialize;

use super::engine::{Replayed, replay};
use crate::http::refusal::Code;
use crate::traffic::describe::describe;
use crate::traffic::entry::{Entry, PolicyOutcome};
use crate::traffic::reader::Traffic;

/// One action's result. `policy replay --json` prints it, so it is a format.
#[derive(Serialize)]
pub struct Comparison {
    pub place: String,
    pub action: String,
    #[serde(flatten)]
    pub result: Option<Replayed>,
    /// The baseline's outcome, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// Why there is no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<&'static str>,
}

fn with_rule(outcome: &PolicyOutcome, rule: Option<&str>) -> String {
    format!("{outcome}{}", rule.map(|rule| format!(" ({rule})")).unwrap_or_default())
}

/// What happened to the action as it was recorded, if `now` is a change from that.
fn recorded_change(traffic: &Traffic, entry: &Entry, now: &PolicyOutcome) -> Option<String> {
    if traffic.was_out_of_reach(entry) {
        let is_same = now.outcome == Code::PolicyDenied.name();
        (!is_same).then(|| "refused for its address".into())
    } else if entry.uncovered && entry.outcome == PolicyOutcome::allow() {
        // No rule judged it, so all that is known is that it went through.
        (!now.passes()).then(|| "let through".into())
    } else {
        (*now != entry.outcome).then(|| with_rule(&entry.outcome, entry.rule.as_deref()))
    }
}

/// Without a `baseline`, outcomes are compared with those that were recorded.
pub fn compare(policy: &Policy, baseline: Option<&Policy>, traffic: &Traffic) -> Vec<Comparison> {
    let limits = BodyLimits::default();
    let mut earlier = baseline.into_iter().flat_map(|policy| replay(policy, traffic, limits));
    let compare = |((number, entry), now): (_, Result<Replayed, _>)| {
        let (place, action) = (traffic.place(number), describe(entry));
        let before = earlier.next().transpose();
        let (now, before) = match now.and_then(|now| Ok((now, before?))) {
            Ok(both) => both,
            Err(why) => {
                return Comparison { place, action, result: None, was: None, unknown: Some(why) };
            }
        };
        let was = match before {
            Some(it) if it.outcome == now.outcome => None,
            Some(it) => Some(with_rule(&it.outcome, it.rule.as_deref())),
            None => recorded_change(traffic, entry, &now.outcome),
        };
        Comparison { place, action, result: Some(now), was, unknown: None }
    };
    traffic.entries().zip(replay(policy, traffic, limits)).map(compare).collect()
}
