//! Handoffs: which agent may start which, and whose permissions then bind the new run.

use std::sync::Arc;

use super::condition::{Bindings, Steps, Value, Variable};
use super::deny_message::forbidden;
use super::evaluate::{in_rule, known_value};
use super::reading_set::Agents;
use super::rule::HandoffRule;
use super::selector::any_of;
use super::{Caller, LEARNING_RULE, Policy, Rejection, Tristate};
use crate::clearance::Profile;
use crate::digest::Digest;

const MAX_CACHED: usize = 1 << 16;

/// `agent` is the one that hands off.
pub const VARIABLES: [Variable; 3] = [Variable::Agent, Variable::User, Variable::Args];

/// A handoff that may go ahead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Handoff {
    /// `None` if the policy has no `handoffs`, and so permits them.
    pub rule: Option<Arc<str>>,
    /// The target is not bound by what the source may do.
    pub widens: bool,
}

impl HandoffRule {
    pub fn test(&self, target: &Profile, source: &Caller<'_>) -> Result<Tristate, Rejection> {
        let named = any_of(&self.from, |pattern| pattern.test(source.agent()))
            .and(|| any_of(&self.to, |pattern| pattern.test(target.agent.as_deref())));
        let Some(when) = self.when.as_ref().filter(|_| named != Tristate::No) else {
            return Ok(named);
        };
        let no_args = serde_json::Map::new().into();
        let args = Value::from_json(target.args.as_ref().unwrap_or(&no_args), false);
        let bindings = Bindings::default()
            .with(Variable::Agent, source.agent())
            .with(Variable::User, user_of(target, source))
            .with(Variable::Args, Some(args));
        let holds = known_value(when.test(&bindings, &Steps::default()))
            .map_err(|rejection| in_rule(&self.about.name, "this handoff", rejection))?;
        Ok(named.min(holds.map_or(Tristate::Maybe, Tristate::from)))
    }
}

impl Policy {
    /// Whether an adapter should put a handoff's arguments in its `start`, and so in the ledger.
    pub fn reads_handoff_args(&self) -> bool {
        let mut conditions = self.handoffs.iter().filter_map(|rule| rule.when.as_ref());
        conditions.any(|when| when.uses(Variable::Args))
    }

    /// Judges the `start` of a run that has a parent. `source` is that parent.
    pub fn decide_handoff(
        &self,
        target: &Profile,
        source: &Caller<'_>,
    ) -> Result<Handoff, Rejection> {
        self.match_handoff(target, source).map_err(|mut rejection| {
            if !has_started(source) {
                rejection.detail += " A run above this one has not started. Post that start first.";
            }
            rejection
        })
    }

    fn match_handoff(&self, target: &Profile, source: &Caller<'_>) -> Result<Handoff, Rejection> {
        let (mut granted, mut fault) = (None::<&HandoffRule>, None);
        for rule in &self.handoffs {
            match rule.test(target, source) {
                Ok(Tristate::Yes | Tristate::Maybe) if !rule.allows => {
                    return Err(forbidden(&rule.about.name, "handoff", rule.reason.as_deref()));
                }
                Ok(Tristate::Yes) if granted.is_none_or(|other| rule.widens && !other.widens) => {
                    granted = Some(rule);
                }
                Ok(_) => {}
                Err(rejection) => fault = fault.or(Some(rejection)),
            }
        }
        match (fault, granted) {
            (Some(rejection), _) => Err(rejection),
            (_, Some(rule)) => {
                Ok(Handoff { rule: Some(rule.about.name.clone()), widens: rule.widens })
            }
            _ if !self.lists_handoffs => Ok(Handoff::default()),
            _ if self.is_learning => {
                Ok(Handoff { rule: Some(LEARNING_RULE.into()), widens: false })
            }
            _ => {
                let name = |agent: Option<&str>| {
                    agent.map_or("an unnamed agent".into(), |it| format!("`{it}`"))
                };
                let (from, to) = (name(source.agent()), name(target.agent.as_deref()));
                let detail = format!("No rule allows this handoff from {from} to {to}.");
                Err(Rejection::denied(detail))
            }
        }
    }

    pub fn has_handoff_conditions(&self) -> bool {
        self.handoffs.iter().any(|rule| rule.when.is_some())
    }

    /// The key under which a handoff's result is cached, unless that is quick to work out.
    fn cache_key(&self, target: &Profile, source: &Caller<'_>) -> Option<Digest> {
        (self.has_handoff_conditions() && self.handoffs.iter().any(|rule| rule.widens)).then(|| {
            let inputs = (&target.agent, &target.args, source.agent(), user_of(target, source));
            Digest::of(serde_json::json!(inputs).to_string())
        })
    }

    fn cached_widening(&self, key: &Digest) -> Option<bool> {
        self.widenings.lock().ok()?.get(key).copied()
    }

    /// Whether [`Self::bound_agents`] can do without evaluating a condition.
    pub(super) fn knows_handoffs(&self, caller: &Caller<'_>) -> bool {
        let mut keys =
            handoffs(caller).filter_map(|(target, source)| self.cache_key(target, &source));
        keys.all(|key| self.cached_widening(&key).is_some())
    }

    fn widens(&self, target: &Profile, source: &Caller<'_>) -> bool {
        let key = self.cache_key(target, source);
        key.and_then(|key| self.cached_widening(&key)).unwrap_or_else(|| {
            let widens = self.handoffs.iter().any(|rule| rule.widens)
                && self.decide_handoff(target, source).is_ok_and(|handoff| handoff.widens);
            if let Some((key, mut cache)) = key.zip(self.widenings.lock().ok()) {
                if cache.len() >= MAX_CACHED {
                    cache.clear();
                }
                cache.insert(key, widens);
            }
            widens
        })
    }

    /// The agents that must each be allowed an action: the caller's own, and every one above it
    /// that did not hand off under a rule that widens. `None` is one that no start has named.
    pub(super) fn bound_agents<'a>(&self, caller: &Caller<'a>) -> Agents<'a> {
        let mut agents = Agents::from_slice(&[caller.agent()]);
        for (target, source) in handoffs(caller) {
            if !self.widens(target, &source) && !agents.contains(&source.agent()) {
                agents.push(source.agent());
            }
        }
        agents
    }
}

/// Each handoff that led to the caller's run, nearest first.
fn handoffs<'a>(caller: &Caller<'a>) -> impl Iterator<Item = (&'a Profile, Caller<'a>)> {
    let lineage = caller.lineage;
    lineage.iter().enumerate().filter_map(move |(depth, target)| {
        let (run, lineage) = (target.parent.as_deref(), lineage.get(depth + 1..)?);
        let source = Caller { run, lineage, ..Caller::default() };
        (source.run.is_some() || !source.lineage.is_empty()).then_some((&**target, source))
    })
}

/// Whether every run above the target has started.
fn has_started(source: &Caller<'_>) -> bool {
    source.lineage.last().is_some_and(|first| first.parent.is_none())
}

/// The first run to name a user names it for all. So the user is unknown until all have started.
fn user_of<'a>(target: &'a Profile, source: &Caller<'a>) -> Option<&'a str> {
    source.user().or(target.user.as_deref()).filter(|_| has_started(source))
}
