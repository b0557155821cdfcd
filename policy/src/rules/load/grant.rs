//! Loads what comes with a rule's allow: private addresses, tunnels, upgrades and credentials.

use super::loader::{Loader, MAIN_FILE_ONLY};
use super::schema::{self, Action};
use crate::rules::Reach;
use crate::rules::pattern::HostPattern;
use crate::rules::rule::Grant;
use crate::rules::selector::Selector;

impl Loader<'_, '_> {
    pub(super) fn grant(&mut self, given: &schema::Rule, selector: &Selector) -> Grant {
        let needs_http = [
            ("upgrade", given.upgrade.place()),
            ("idempotency", given.idempotency.place()),
            ("inject", given.inject.place()),
        ];
        let others = [("private", given.private.set()), ("tunnel", given.tunnel.set())];
        let all = [needs_http.as_slice(), &others].concat();
        if given.action.value == Action::Deny {
            self.forbid(&all, "would do nothing on a deny");
        } else if self.included {
            self.forbid(&all, MAIN_FILE_ONLY);
        } else if given.matches.value.host.is_none() {
            self.forbid(&all, "needs a `host`");
        } else if let Some(tunnel) = given.tunnel.set() {
            let why = "cannot work in an opaque tunnel";
            self.forbid(&needs_http, why);
            self.forbid(&given.response_stage(), why);
            if selector.looks_inside() {
                let help = "of a tunnel only `host`, `run`, `agent` and `user` are known";
                self.advise(
                    tunnel,
                    "this rule looks at something that an opaque tunnel hides",
                    help,
                );
            }
        }
        if selector.matches.hosts.iter().any(HostPattern::is_wildcard)
            && let Some(inject) = given.inject.place()
        {
            let help = "name each host exactly, so that the secret goes nowhere else";
            self.advise(inject, "`inject` cannot be used with a wildcard host", help);
        }
        let injection = given.inject.as_ref().and_then(|it| self.injection(it, &given.name.value));
        // A shadow rule injects nothing, so its secret need not be there.
        let inject = injection.filter(|_| given.shadow.set().is_none()).map(|injection| {
            self.policy.injections.push(injection);
            self.policy.injections.len() - 1
        });
        Grant {
            reach: given.private.set().map_or(Reach::Public, |_| Reach::Private),
            tunnel: given.tunnel.set().is_some(),
            websocket: given.upgrade.is_some(),
            upstream_honours_keys: given.idempotency.is_some(),
            inject,
            inject_over_plain_http: given.inject.value().is_some_and(|inject| inject.plain_http),
        }
    }
}
