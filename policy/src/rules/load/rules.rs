//! Loads rules and handoffs.

use std::sync::Arc;

use super::schema::{self, Action};
use super::{Loader, Placed};
use crate::clearance::Stage;
use crate::rules::handoff::{self, HandoffRule};
use crate::rules::pattern::NamePattern;
use crate::rules::rule::{Effect, Rule};

impl Loader<'_, '_> {
    pub(super) fn rule(&mut self, given: &schema::Rule) {
        let about = self.about(&given.name, &given.owner, &given.intent);
        let selector = self.selector(&given.matches, &given.except, &given.when);
        let effect = self.effect(given, &about.name);
        let screen = self.screen(given, &about.name);
        let grant = self.grant(given, &selector, &about.name);
        if given.matches.value.host.is_none() && given.action.value != Action::Deny {
            if selector.needs_http() {
                self.advise(
                    given.matches.referenced,
                    "this rule can never apply: with no `host`, it covers only authorize calls",
                    "add a `host`; `host: \"*\"` is every host",
                );
            }
            let response =
                given.stage.place().filter(|_| given.stage.value() == Some(&Stage::Response));
            self.forbid(
                &[("stage: response", response)],
                "needs a `host`: an authorize call has no answer to hold",
            );
        }
        let (reason, shadow) = (given.reason.value().cloned(), given.shadow.set().is_some());
        let rule = Rule {
            about,
            selector,
            effect,
            screen,
            grant,
            reason,
            shadow,
            included: self.included,
        };
        self.rules.push(Placed { rule, source: self.source.clone(), place: given.name.referenced });
    }

    fn refuse_included_allow(&mut self, action: &serde_saphyr::Spanned<Action>) {
        if self.included && action.value == Action::Allow {
            let help = "allow it in the main file, and narrow that here with `deny` or `hold`";
            self.advise(action.referenced, "an included file can only restrict", help);
        }
    }

    fn effect(&mut self, given: &schema::Rule, name: &Arc<str>) -> Effect {
        self.refuse_included_allow(&given.action);
        if given.action.value != Action::Hold {
            let keys = [
                ("require", given.require.place()),
                ("stage", given.stage.place()),
                ("timeout", given.timeout.place()),
                ("fallback", given.fallback.place()),
            ];
            self.forbid(&keys, "would do nothing here: only `action: hold` waits");
        }
        match given.action.value {
            Action::Allow => Effect::Allow,
            Action::Deny => Effect::Deny,
            Action::Hold => Effect::Hold {
                stage: given.stage.value().copied().unwrap_or_default(),
                hold: self.hold(given, name),
            },
        }
    }

    pub(super) fn handoff(&mut self, given: &schema::Handoff) {
        self.refuse_included_allow(&given.action);
        match given.action.value {
            Action::Allow => {}
            Action::Deny => {
                self.forbid(&[("widen", given.widen.set())], "would do nothing on a deny")
            }
            Action::Hold => self.error(given.action.referenced, "a handoff is `allow` or `deny`"),
        }
        let rule = HandoffRule {
            about: self.about(&given.name, &given.owner, &given.intent),
            from: self.patterns("an agent's name", &given.from, NamePattern::parse),
            to: self.patterns("an agent's name", &given.to, NamePattern::parse),
            when: self.condition(&given.when, &handoff::VARIABLES),
            allows: given.action.value == Action::Allow,
            widens: given.widen.set().is_some(),
            reason: given.reason.value().cloned(),
        };
        self.handoffs.push(rule);
    }
}
