//! Loads what a rule grants besides passage: private addresses, tunnels, upgrades and credentials.

use std::sync::Arc;

use http::{HeaderName, HeaderValue};
use serde_saphyr::Spanned;

use super::Loader;
use super::schema::{self, Action, Inject};
use crate::clearance::Stage;
use crate::rules::decision::{Injection, SecretSource};
use crate::rules::pattern::HostPattern;
use crate::rules::rule::Grant;
use crate::rules::selector::Selector;

/// Headers that frame or route a request, or that the rules rely on.
const RESERVED: &str = "host connection content-length content-type content-encoding expect \
    idempotency-key keep-alive proxy-authorization proxy-connection te trailer transfer-encoding upgrade";

impl Loader<'_, '_> {
    pub(super) fn grant(
        &mut self,
        given: &schema::Rule,
        selector: &Selector,
        name: &Arc<str>,
    ) -> Grant {
        let seeing = [
            ("upgrade", given.upgrade.place()),
            ("idempotency", given.idempotency.place()),
            ("inject", given.inject.place()),
        ];
        let blind = [("private", given.private.set()), ("tunnel", given.tunnel.set())];
        let all = [seeing.as_slice(), &blind].concat();
        if given.action.value == Action::Deny {
            self.forbid(&all, "would do nothing on a deny");
        } else if self.included {
            self.forbid(&all, "belongs in the main file: an included one can only restrict");
        } else if given.matches.value.host.is_none() {
            self.forbid(&all, "needs a `host`");
        } else if let Some(tunnel) = given.tunnel.set() {
            let is_response = given.stage.value() == Some(&Stage::Response);
            self.forbid(&seeing, "cannot work in an opaque tunnel");
            self.forbid(
                &[("stage: response", given.stage.place().filter(|_| is_response))],
                "cannot work in an opaque tunnel",
            );
            if selector.looks_inside() {
                self.advise(
                    tunnel,
                    "this rule looks at something that an opaque tunnel hides",
                    "of a tunnel only `host`, `run`, `agent` and `user` are known",
                );
            }
        }
        let injection = given.inject.as_ref().and_then(|it| self.injection(it, selector, name));
        // A shadow rule injects nothing, so its secret need not be there.
        let inject = injection.filter(|_| given.shadow.set().is_none()).map(|injection| {
            self.injections.push(injection);
            self.injections.len() - 1
        });
        Grant {
            private: given.private.set().is_some(),
            tunnel: given.tunnel.set().is_some(),
            websocket: given.upgrade.is_some(),
            upstream_honours_keys: given.idempotency.is_some(),
            inject,
            inject_over_plain_http: given.inject.value().is_some_and(|inject| inject.plain_http),
        }
    }

    fn injection(
        &mut self,
        given: &Spanned<Inject>,
        selector: &Selector,
        rule: &Arc<str>,
    ) -> Option<Injection> {
        let Inject { header, prefix, file, env, .. } = &given.value;
        if selector.matches.hosts.iter().any(HostPattern::is_wildcard) {
            let help = "name each host exactly, so that the secret goes nowhere else";
            self.advise(given.referenced, "`inject` cannot be used with a wildcard host", help);
        }
        if let Some(prefix) = prefix.as_ref().filter(|it| HeaderValue::from_str(&it.value).is_err())
        {
            self.error(prefix.referenced, "a header cannot hold this prefix");
        }
        let is_variable = |name: &str| !name.is_empty() && !name.contains(['=', '\0', '$', ' ']);
        let source = match (file.value(), env.as_ref()) {
            (Some(file), None) => Some(SecretSource::File(self.beside(file))),
            (None, Some(env)) if is_variable(&env.value) => {
                Some(SecretSource::Env(env.value.clone()))
            }
            (None, Some(env)) => {
                self.error(env.referenced, "give the variable's bare name, as in `env: API_KEY`");
                None
            }
            _ => {
                self.error(given.referenced, "`inject` takes either `file` or `env`");
                None
            }
        };
        let name = header.value.parse().ok().filter(|name: &HeaderName| {
            !name.as_str().starts_with("holdshort-") && !RESERVED.split(' ').any(|it| name == it)
        });
        if name.is_none() {
            self.error(header.referenced, format!("a credential cannot go in `{}`", header.value));
        }
        let prefix = prefix.value().cloned().unwrap_or_default();
        Some(Injection { rule: rule.clone(), header: name?, prefix, source: source? })
    }
}
