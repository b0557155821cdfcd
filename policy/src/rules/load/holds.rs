//! Loads what a rule waits for: the guardrails of a hold, their fallbacks, and a screen.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::loader::Loader;
use super::schema;
use super::yaml::{Given, List, Text};
use crate::rules::problems::suggest;
use crate::rules::{Guardrail, Hold, Screen};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_WINDOW: usize = 200;
const MAX_WINDOW: usize = 100_000;

type Fallbacks = BTreeMap<Arc<str>, Arc<str>>;

impl Loader<'_, '_> {
    pub(super) fn hold(&mut self, given: &schema::Rule) -> Hold {
        if given.require.is_none() {
            let help = "name the guardrails that must clear it, as in `require: [input]`";
            self.advise(given.action.referenced, "this hold waits for nothing", help);
        }
        let require = self.required(&given.require);
        let (rule, timeout) = (Arc::from(given.name.value.as_str()), self.timeout(&given.timeout));
        Hold {
            longest: given.timeout.is_some().then(|| (timeout, Arc::clone(&rule))),
            rule,
            fallbacks: self.fallbacks(given, &require),
            require: require.into(),
            timeout,
            timeout_given: given.timeout.is_some(),
        }
    }

    fn timeout(&mut self, given: &Given<String>) -> Duration {
        given.as_ref().map_or(DEFAULT_TIMEOUT, |it| self.duration(it))
    }

    fn guardrail_name(&mut self, name: &Text) -> Arc<str> {
        if !self.policy.guardrails.contains_key(name.value.as_str()) {
            let help = suggest(&name.value, self.policy.guardrails.keys().map(|it| &**it));
            self.advise(name.referenced, format!("unknown guardrail `{}`", name.value), help);
        }
        name.value.as_str().into()
    }

    fn required(&mut self, given: &Given<List>) -> Vec<Arc<str>> {
        let mut names: Vec<_> =
            given.items().iter().map(|name| self.guardrail_name(name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// An unknown guardrail is reported as that, and not here as well.
    fn is_not_service(&self, name: &str) -> bool {
        self.policy
            .guardrails
            .get(name)
            .is_some_and(|it| !matches!(it, Guardrail::Service { .. } | Guardrail::Check(_)))
    }

    fn fallbacks(&mut self, given: &schema::Rule, require: &[Arc<str>]) -> Fallbacks {
        let mut fallbacks = BTreeMap::new();
        for (service, fallback) in given.fallback.value().into_iter().flatten() {
            let place = fallback.referenced;
            if !require.iter().any(|name| **name == **service) {
                let help = suggest(service, require.iter().map(|it| &**it));
                self.advise(place, format!("this rule does not require `{service}`"), help);
            } else if self.is_not_service(service) {
                let help =
                    "only a guardrail with `ask` or `check` can fail, and so have a fallback";
                self.advise(place, format!("`{service}` is not a service"), help);
            } else if require.iter().any(|name| **name == fallback.value) {
                let message = format!("`{}` is required anyway", fallback.value);
                self.advise(place, message, "name a guardrail that is not in `require`");
            }
            fallbacks.insert(service.as_str().into(), self.guardrail_name(fallback));
        }
        fallbacks
    }

    /// Loads `screen` and `judge_tool_calls`, which both read the answer.
    pub(super) fn screen(&mut self, given: &schema::Rule) -> Option<Screen> {
        let judges = given.judge_tool_calls.set();
        let keys = [("screen", given.screen.place()), ("judge_tool_calls", judges)];
        if given.action.value == schema::Action::Deny {
            self.forbid(&keys, "would do nothing on a deny");
        } else if given.matches.value.host.is_none() {
            self.forbid(&keys, "needs a `host`: an authorize call has no answer");
        } else if given.tunnel.set().is_some() || given.upgrade.is_some() {
            self.forbid(&keys, "cannot read a tunnel or a WebSocket");
        } else if given.screen.value().is_some_and(|screen| screen.require.is_none()) {
            let screen = [("screen", given.screen.place())];
            self.forbid(&screen, "needs `require`: the services that judge each window");
        }
        let for_calls = judges.map(|_| Screen::for_tool_calls(given.name.value.as_str().into()));
        self.guardrail_screen(given)
            .into_iter()
            .chain(for_calls)
            .reduce(|one, other| one.and(&other))
    }

    fn guardrail_screen(&mut self, given: &schema::Rule) -> Option<Screen> {
        let schema::Screen { require, window, timeout, format } = given.screen.value()?;
        let reads_text = format.value() == Some(&schema::ScreenFormat::Text);
        for name in require.items().iter() {
            if self.is_not_service(&name.value) {
                let message = format!("`{}` is not a service", name.value);
                self.advise(
                    name.referenced,
                    message,
                    "windows go to a guardrail with `ask` or `check`",
                );
            } else if let Some(Guardrail::Check(check)) = self.policy.guardrails.get(&*name.value)
                && !check.judges_text()
            {
                let help = "its `send` has neither `text` nor `messages`";
                self.advise(
                    name.referenced,
                    format!("`{}` would not see the answer", name.value),
                    help,
                );
            }
        }
        if let Some(window) = window.as_ref().filter(|it| !(1..=MAX_WINDOW).contains(&it.value)) {
            self.error(window.referenced, format!("a window is 1 to {MAX_WINDOW} characters"));
        }
        Some(Screen {
            rule: given.name.value.as_str().into(),
            require: self.required(require),
            window: window.value().copied().unwrap_or(DEFAULT_WINDOW),
            timeout: self.timeout(timeout),
            reads_model: !reads_text,
            reads_text,
            judges_tool_calls: false,
        })
    }
}
