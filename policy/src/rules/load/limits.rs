//! Loads budgets and breakers.

use super::{Loader, Placed, schema};
use crate::rules::budget::{Breaker, Budget, Counts};
use crate::rules::condition::{Condition, Variable};
use crate::rules::pattern::HostPattern;
use crate::rules::rule::{Effect, Grant, Rule};

impl Loader<'_, '_> {
    pub(super) fn budget(&mut self, given: &schema::Budget) {
        let mut selector = self.selector(&given.matches, &given.except, &given.when);
        let sum = self.condition(&given.sum, &Variable::ALL);
        selector.variables.extend(sum.iter().flat_map(Condition::variables));
        let window = given.window.as_ref().map(|window| self.duration(window));
        let rule = Rule {
            about: self.about(&given.name, &given.owner, &given.intent),
            selector,
            effect: Effect::Charge(Budget { per: given.per, sum, limit: given.limit, window }),
            screen: None,
            grant: Grant::default(),
            reason: given.reason.value().cloned(),
            shadow: false,
            included: self.included,
        };
        self.rules.push(Placed { rule, source: self.source.clone(), place: given.name.referenced });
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
        self.breakers.push(breaker);
    }
}
