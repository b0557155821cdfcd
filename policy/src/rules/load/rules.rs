//! Loads rules and handoffs.

use super::loader::Loader;
use super::schema::{self, Action};
use crate::rules::handoff;
use crate::rules::rule::{Effect, HandoffRule, Rule};

impl Loader<'_, '_> {
    pub(super) fn rule(&mut self, given: &schema::Rule) {
        let about = self.about(&given.name, &given.owner, &given.intent);
        let mut selector = self.selector(&given.matches, &given.except, &given.when);
        let record = self.record(given, &mut selector);
        let effect = self.effect(given);
        let screen = self.screen(given);
        let grant = self.grant(given, &selector);
        let labels = self.labels(given);
        if given.matches.value.host.is_none() && given.action.value != Action::Deny {
            if selector.needs_http() {
                let message =
                    "this rule can never apply: with no `host`, it covers only authorize calls";
                self.advise(
                    given.matches.referenced,
                    message,
                    "add a `host`; `host: \"*\"` is every host",
                );
            }
            let why = "needs a `host`: an authorize call has no answer to hold";
            self.forbid(&given.response_stage(), why);
        }
        let reason = given.reason.value().cloned();
        let (shadow, included) = (given.shadow.set().is_some(), self.included);
        let rule = Rule {
            about,
            selector,
            effect,
            screen,
            record,
            grant,
            labels,
            reason,
            shadow,
            included,
        };
        self.add_rule(rule, &given.name);
    }

    fn refuse_included_allow(&mut self, action: &serde_saphyr::Spanned<Action>) {
        if self.included && action.value == Action::Allow {
            let help = "allow it in the main file, and narrow that here with `deny` or `hold`";
            self.advise(action.referenced, "an included file can only restrict", help);
        }
    }

    fn effect(&mut self, given: &schema::Rule) -> Effect {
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
                hold: self.hold(given),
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
            from: self.names("an agent's name", &given.from),
            to: self.names("an agent's name", &given.to),
            when: self.condition(&given.when, &handoff::VARIABLES),
            allows: given.action.value == Action::Allow,
            widens: given.widen.set().is_some(),
            reason: given.reason.value().cloned(),
        };
        self.policy.handoffs.push(rule);
    }
}
