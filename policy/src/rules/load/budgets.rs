//! Loads budgets and breakers.

use std::sync::Arc;

use super::loader::{Loader, LocatedRule};
use super::schema;
use crate::rules::condition::Variable;
use crate::rules::pattern::HostPattern;
use crate::rules::rule::{Breaker, Budget, Counts, Effect, Grant, Rule};
use crate::rules::{Per, Problem};

impl Loader<'_, '_> {
    pub(super) fn budget(&mut self, given: &schema::Budget) {
        let mut selector = self.selector(&given.matches, &given.except, &given.when);
        let sum = self.condition(&given.sum, &Variable::all());
        selector.variables.extend(sum.iter().flat_map(|sum| &sum.variables));
        let window = given.window.as_ref().map(|window| self.duration(window));
        let (per, limit, free_statuses) = (given.per, given.limit, self.free_statuses(given));
        if per != Per::Agent {
            self.forbid(&[("shared", given.shared.set())], "goes with `per: agent`");
        }
        let shared = given.shared.set().is_some();
        let rule = Rule {
            about: self.about(&given.name, &given.owner, &given.intent),
            selector,
            effect: Effect::Charge(Budget { per, sum, limit, window, free_statuses, shared }),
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

    fn free_statuses(&mut self, given: &schema::Budget) -> Arc<[u16]> {
        let mut statuses = Vec::new();
        for item in given.free_statuses.value().into_iter().flatten().filter_map(|it| it.as_ref()) {
            let Ok(status @ 300..=599) = u16::try_from(item.value) else {
                let message = format!("{} is not a status that means nothing was done", item.value);
                self.advise(item.referenced, message, "give statuses from 300 to 599");
                continue;
            };
            if matches!(status, 302 | 303 | 500 | 502 | 504) {
                let message =
                    format!("a request that is answered with {status} may have taken effect");
                let help = "remove it, or the budget can be exceeded";
                self.problems
                    .push(self.source.problem(item.referenced, message).help(help).warning());
            }
            statuses.push(status);
        }
        statuses.into()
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

/// Warns of each allowance that one user could use up for all the others. That is taken to be meant
/// if the budget says so, or if a budget for each user covers the same actions.
pub(super) fn shared_allowances(rules: &[LocatedRule]) -> Vec<Problem> {
    let budgets = rules.iter().filter_map(|located| match &located.rule.effect {
        Effect::Charge(budget) => Some((located, budget)),
        _ => None,
    });
    let per_user: Vec<_> = budgets.clone().filter(|(_, budget)| budget.per == Per::User).collect();
    let is_unmeant = |(located, budget): &(&LocatedRule, &Budget)| {
        let actions = &located.rule.selector.matches;
        budget.per == Per::Agent
            && !budget.shared
            && !per_user.iter().any(|(other, _)| other.rule.selector.matches.covers(actions))
    };
    let warn = |(LocatedRule { rule, source, place }, _): (&LocatedRule, _)| {
        let message = format!(
            "`{}` is one allowance for all of an agent's users, so one of them can use it up",
            rule.about.name
        );
        let help =
            "write `per: user` to give each their own, or add `shared: true` if this is meant";
        source.problem(*place, message).help(help).warning()
    };
    budgets.filter(is_unmeant).map(warn).collect()
}
