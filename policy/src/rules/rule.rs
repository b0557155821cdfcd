//! A rule or a budget, as loaded, and the index that finds those for a host.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::budget::Budget;
use super::pattern::Hosts;
use super::selector::Selector;
use crate::clearance::Stage;

#[derive(Debug)]
pub struct Rule {
    pub about: About,
    pub selector: Selector,
    pub effect: Effect,
    pub grant: Grant,
    pub reason: Option<String>,
    /// It only records what it would have done.
    pub shadow: bool,
    /// It comes from an included file, so it can restrict and never grant.
    pub included: bool,
}

/// Who answers for a rule, and what it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct About {
    pub name: Arc<str>,
    /// The rule's own, or else its file's.
    pub owner: Option<String>,
    pub intent: Option<String>,
}

#[derive(Debug)]
pub enum Effect {
    Allow,
    Hold { stage: Stage, require: Vec<Arc<str>>, timeout: Duration },
    Deny,
    Charge(Budget),
}

/// What comes with a request that the rule lets through.
#[derive(Debug, Default)]
pub struct Grant {
    pub private: bool,
    pub tunnel: bool,
    pub websocket: bool,
    pub upstream_honours_keys: bool,
    /// An index into the policy's injections.
    pub inject: Option<usize>,
    pub inject_over_plain_http: bool,
}

impl Rule {
    pub fn can_grant(&self) -> bool {
        !self.included && matches!(self.effect, Effect::Allow | Effect::Hold { .. })
    }

    pub fn can_restrict(&self) -> bool {
        !matches!(self.effect, Effect::Allow)
    }

    pub fn names_host(&self) -> bool {
        !self.selector.matches.hosts.is_empty()
    }

    /// Whether it is about requests at all: with no host, an allow or a hold is not.
    pub fn covers_requests(&self) -> bool {
        self.names_host() || matches!(self.effect, Effect::Deny | Effect::Charge(_))
    }
}

/// The rules, sorted by name so that their order in the file means nothing.
#[derive(Debug, Default)]
pub struct Index {
    rules: Vec<Rule>,
    /// By exact name, by `.suffix`, and under the empty key those for every host.
    by_host: HashMap<String, Vec<usize>>,
    hostless: Vec<usize>,
}

impl Index {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|left, right| left.about.name.cmp(&right.about.name));
        let mut index = Self::default();
        for (at, rule) in rules.iter().enumerate() {
            let keys = rule.selector.matches.hosts.iter().map(|pattern| match &pattern.hosts {
                Hosts::All => "",
                Hosts::Under(key) | Hosts::Name(key) | Hosts::Address(key) => key,
            });
            let everywhere = !rule.names_host() && rule.covers_requests();
            for key in keys.chain(everywhere.then_some("")) {
                index.by_host.entry(key.into()).or_default().push(at);
            }
            if !rule.names_host() {
                index.hostless.push(at);
            }
        }
        Self { rules, ..index }
    }

    pub fn all(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules that are about a host and port or, given none, about authorize calls.
    pub fn candidates(&self, target: Option<(&str, u16)>) -> Vec<&Rule> {
        let Some((host, port)) = target else {
            return self.hostless.iter().filter_map(|at| self.rules.get(*at)).collect();
        };
        let suffixes = host.match_indices('.').filter_map(|(dot, _)| host.get(dot..));
        let lists = suffixes.chain([host, ""]).filter_map(|key| self.by_host.get(key));
        let mut found: Vec<_> = lists.flatten().collect();
        found.sort_unstable();
        found.dedup();
        let on_port = |rule: &&Rule| {
            !rule.names_host()
                || rule.selector.matches.hosts.iter().any(|it| it.matches(host, port))
        };
        found.into_iter().filter_map(|at| self.rules.get(*at)).filter(on_port).collect()
    }
}
