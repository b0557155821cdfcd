//! Loads budgets and breakers.

use super::loader::Loader;
use super::schema;
use crate::rules::condition::Variable;
use crate::rules::pattern::HostPattern;
use crate::rules::rule::{Breaker, Budget, Counts, Effect, Grant, Rule};

impl Loader<'_, '_> {
    pub(super) fn budget(&mut self, given: &schema::Budget) {
        let mut selector = self.selector(&given.matches, &given.except, &given.when);
        let sum = self.condition(&given.sum, &Variable::all());
        selector.variables.extend(sum.iter().flat_map(|sum| &sum.variables));
        let window = given.window.as_ref().map(|window| self.duration(window));
        let rule = Rule {
            about: self.about(&given.name, &given.owner, &given.intent),
            selector,
            effect: Effect::Charge(Budget { per: given.per, sum, limit: given.limit, window }),
            screen: None,
            record: Vec::new(),
            grant: Grant::default(),
            labels: Vec::new(),
            reason: given.reason.value().cloned(),
            shadow: false,
            included: self.included,
        };
        self.add_rule(rule, &given.name);
    }

    pub(super) fn breaker(&mut self, given: &schema::Breaker) {
        if given.after.value == 0 {
            self.error(given.after.referenced, "`after` is at least 1");
        }
        if given.counts == Counts::Denials {
            self.forbid(&[("host", given.host.place())], "goes with `counts: failures`");
        }
        let breaker = Breaker {
            name: self.name(&given.name),
            counts: given.counts,
            after: given.after.value,
            window: self.duration(&given.window),
            pause: self.duration(&given.pause),
            hosts: self.patterns("a host", &given.host, HostPattern::parse),
        };
        self.policy.breakers.push(breaker);
    }
}
