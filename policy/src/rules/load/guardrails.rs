//! Loads the guardrails: their keys, and how each is asked.

use std::time::Duration;

use http::Uri;

use super::loader::Loader;
use super::schema::{self, File};
use super::values::is_label;
use super::yaml::Text;
use crate::clearance::PublicKey;
use crate::rules::Guardrail;

const DEFAULT_AUDIENCE: &str = "holdshort";
const DEFAULT_ASK_TIMEOUT: Duration = Duration::from_secs(10);

impl Loader<'_, '_> {
    pub(super) fn guardrails(&mut self, file: &File) {
        if let Some(audience) = file.audience.as_ref().filter(|it| it.value.trim().is_empty()) {
            self.error(audience.referenced, "`audience` is empty");
        }
        self.policy.keyring.audience =
            file.audience.value().map_or(DEFAULT_AUDIENCE, |it| it).into();
        for (name, given) in file.guardrails.value().into_iter().flatten() {
            let schema::Guardrail { keys, check, operator, .. } = &given.value;
            if !is_label(name) {
                let message = "a guardrail's name is visible text, with no space at either end";
                self.error(given.referenced, message);
            }
            if keys.is_none() && check.is_none() && operator.set().is_none() {
                let help =
                    format!("run `holdshort keygen {name}`, and add `keys: [{name}.pub.pem]`");
                self.advise(given.referenced, format!("guardrail `{name}` has no keys"), help);
            }
            let files = keys.items().iter().map(|file| file.value.clone()).collect();
            self.policy.key_files.insert(name.as_str().into(), files);
            let keys = keys.items().iter().filter_map(|file| self.key(file)).collect();
            self.policy.keyring.guardrails.insert(name.as_str().into(), keys);
            let guardrail = self.guardrail(name, &given.value);
            self.policy.guardrails.insert(name.as_str().into(), guardrail);
        }
    }

    fn guardrail(&mut self, name: &str, given: &schema::Guardrail) -> Guardrail {
        let schema::Guardrail { ask, check, timeout, operator, webhook, verdict_webhook, .. } =
            given;
        if ask.is_none() && check.is_none() {
            self.forbid(
                &[("timeout", timeout.place())],
                "goes with `ask` or `check`; a rule has its own",
            );
        }
        if operator.set().is_some() {
            self.forbid(&[("ask", ask.place())], "is for a service, and this is a person");
            self.forbid(&[("check", check.place())], "is for an API, and this is a person");
            let [webhook, verdict_webhook] =
                [webhook, verdict_webhook].map(|url| url.as_ref().map(|it| self.url(it)));
            return Guardrail::Operator { webhook, verdict_webhook };
        }
        let webhooks = [("webhook", webhook.place()), ("verdict_webhook", verdict_webhook.place())];
        self.forbid(&webhooks, "goes with `operator: true`");
        let timeout = timeout.as_ref().map_or(DEFAULT_ASK_TIMEOUT, |it| self.duration(it));
        if let Some(check) = check.as_ref() {
            self.forbid(&[("ask", ask.place())], "is for a service, and this is a check");
            // A faulty check stands as a service, so that its rules report nothing further.
            let faulty = Guardrail::Service { url: Uri::default(), timeout };
            return self.check(name, check, timeout).map_or(faulty, Guardrail::Check);
        }
        ask.as_ref()
            .map_or(Guardrail::Unasked, |ask| Guardrail::Service { url: self.url(ask), timeout })
    }

    pub(super) fn url(&mut self, text: &Text) -> Uri {
        self.hide(text.defined, &text.value);
        let is_valid = |url: &Uri| {
            let (host, authority) = (url.host().unwrap_or_default(), url.authority());
            let rest = authority.and_then(|it| it.as_str().strip_prefix(host));
            let has_port = url.port_u16().is_some_and(|port| port != 0);
            matches!(url.scheme_str(), Some("http" | "https"))
                && !host.is_empty()
                && authority.is_some_and(|it| !it.as_str().contains('@'))
                && (rest == Some("") || has_port)
        };
        text.value.parse().ok().filter(is_valid).unwrap_or_else(|| {
            let help = "write it as `https://host/path`, with no user name or password";
            self.advise(text.referenced, "this is not a URL that can be called", help);
            Uri::default()
        })
    }

    pub(super) fn key(&mut self, file: &Text) -> Option<PublicKey> {
        let (path, bytes) = self.read_file(file)?;
        let key = PublicKey::from_pem(&String::from_utf8_lossy(&bytes));
        let message = |why| format!("cannot use {}: {why}", path.display());
        key.map_err(|why| self.error(file.referenced, message(why))).ok()
    }
}
