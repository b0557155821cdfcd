//! Loads a guardrail's `check`: a preset's defaults, and the keys that replace them.

use std::sync::Arc;
use std::time::Duration;

use http::Uri;
use http::header::AUTHORIZATION;
use serde_json::{Map, Value};
use serde_saphyr::{Location, Spanned};

use super::inject::is_loopback;
use super::loader::Loader;
use super::schema::{self, Auth, Inject};
use super::yaml::{Given, List, Text};
use crate::digest::Digest;
use crate::rules::check::presets::{PRESETS, Preset};
use crate::rules::check::{Check, REPLY_VARIABLES, Role, send_variables};
use crate::rules::condition::Expression;
use crate::rules::credential::Injection;
use crate::rules::problems::suggest;
use crate::rules::secret_names::{is_secret_field, is_secret_parameter};

const DEFAULT_CACHE: Duration = Duration::from_secs(60 * 60);
/// With less, the overlap would be too short to keep a phrase whole.
const MIN_CHARS: usize = 100;

/// A preset's value, as if it were written at `place`.
fn at(place: Location, value: &str) -> Text {
    Spanned::new(value.into(), place, place)
}

impl Loader<'_, '_> {
    /// `None` means that a problem has been reported.
    pub(super) fn check(
        &mut self,
        name: &str,
        given: &Spanned<schema::Check>,
        timeout: Duration,
    ) -> Option<Arc<Check>> {
        let (place, keys, no_preset) = (given.referenced, &given.value, Preset::default());
        let preset = keys.preset.as_ref().map_or(Some(&no_preset), |name| self.preset(name))?;
        let mut required = |key: &str, given: &Given<String>, default: &Option<String>| {
            let text = given.as_ref().cloned().or_else(|| Some(at(place, default.as_ref()?)));
            if text.is_none() {
                self.error(place, format!("this check needs `{key}`"));
            }
            text
        };
        let url = required("url", &keys.url, &preset.url);
        let send_text = required("send", &keys.send, &preset.send);
        let allow_text = required("allow_if", &keys.allow_if, &preset.allow_if);
        let (url_text, send_text, allow_text) = (url?, send_text?, allow_text?);

        let url = self.url(&url_text);
        // A preset's own address is not written in the file.
        self.policy.secrets.pop_if(|_| keys.url.is_none());
        let auth = self.auth(name, given, preset, &url);
        let send = self.compile(&send_text, |it| Expression::compile(it, &send_variables()));
        let allow_if = self.compile(&allow_text, |it| Expression::compile(it, &REPLY_VARIABLES));
        let (send, allow_if) = send.zip(allow_if)?;
        if !allow_if.names().any(|name| name == "reply") {
            self.error(allow_text.referenced, "`allow_if` does not read `reply`");
        }
        if !Check::reads_text(&send) {
            let reads_body = send.names().any(|name| name == "body");
            let about_text = [
                ("max_chars", keys.max_chars.place()),
                ("roles", keys.roles.place()),
                ("non_text", keys.non_text.place().filter(|_| !reads_body)),
            ];
            self.forbid(&about_text, "would do nothing: `send` has neither `text` nor `messages`");
        }
        if let Some(limit) = keys.max_chars.as_ref().filter(|it| it.value < MIN_CHARS) {
            self.error(limit.referenced, format!("`max_chars` is at least {MIN_CHARS}"));
        }
        let options = Value::Object(self.options(given, preset, [&send, &allow_if]));
        let fields = [name, &url_text.value, &send_text.value, &allow_text.value];
        let options_text = options.to_string();
        Some(Arc::new(Check {
            digest: Digest::of_fields(
                fields.into_iter().chain([&*options_text]).map(str::as_bytes),
            ),
            cache: self.cache(&keys.cache, &send),
            non_text: keys.non_text.value().copied().unwrap_or_default(),
            max_chars: keys.max_chars.value().copied().or(preset.max_chars).unwrap_or(usize::MAX),
            skipped_roles: self.skipped_roles(&keys.roles),
            url,
            auth,
            timeout,
            send,
            allow_if,
            options,
        }))
    }

    fn preset(&mut self, name: &Text) -> Option<&'static Preset> {
        let preset = PRESETS.get(&name.value.to_ascii_lowercase());
        if preset.is_none() {
            let help = suggest(&name.value, PRESETS.keys().map(String::as_str));
            self.advise(name.referenced, format!("unknown preset `{}`", name.value), help);
        }
        preset
    }

    fn auth(
        &mut self,
        name: &str,
        check: &Spanned<schema::Check>,
        preset: &Preset,
        url: &Uri,
    ) -> Option<Injection> {
        let (given, no_keys) = (&check.value.auth, Auth::default());
        let place = given.place().unwrap_or(check.referenced);
        let auth = given.value().unwrap_or(&no_keys);
        let env = match given.value() {
            Some(auth) => auth.env.as_ref().cloned(),
            // A preset's variable goes only to the preset's own address.
            None if preset.url.as_ref().is_some_and(|own| *url == **own) => {
                Some(at(place, preset.env.as_ref()?))
            }
            None => return None,
        };
        if url.scheme_str() == Some("http") && !is_loopback(url) && !auth.plain_http {
            let help = "use an `https` URL, or add `plain_http: true` to `auth`";
            self.advise(place, "this credential would cross the network unencrypted", help);
        }
        let default_header = preset.header.as_deref().unwrap_or(AUTHORIZATION.as_str());
        let header = auth.header.as_ref().cloned().unwrap_or_else(|| at(place, default_header));
        let is_bearer = auth.header.is_none() && preset.header.is_none();
        let prefix = auth.prefix.as_ref().cloned().or(is_bearer.then(|| at(place, "Bearer ")));
        if auth.file.is_some() == env.is_some() {
            self.error(place, "`auth` takes either `file` or `env`");
            return None;
        }
        let (file, plain_http) = (auth.file.as_ref().cloned().into(), auth.plain_http);
        let (header, prefix, env) = (Some(header).into(), prefix.into(), env.into());
        let inject = Inject { header, prefix, file, env, plain_http, ..Inject::default() };
        self.injection(&Spanned::new(inject, place, place), name)
    }

    fn options(
        &mut self,
        check: &Spanned<schema::Check>,
        preset: &Preset,
        expressions: [&Expression; 2],
    ) -> Map<String, Value> {
        let is_read = |name: &str| expressions.iter().any(|it| it.mentions(name));
        let mut options = preset.options.clone();
        for (name, given) in check.value.options.value().into_iter().flatten() {
            if is_secret_field(name) || is_secret_parameter(name) {
                self.hide(given.defined, given.value.as_str().unwrap_or(&given.value.to_string()));
            }
            let default = options.insert(name.clone(), given.value.clone());
            if default.is_none() && !preset.options.is_empty() && !is_read(name) {
                let help = suggest(name, preset.options.keys().map(String::as_str));
                self.advise(given.referenced, format!("unknown option `{name}`"), help);
            } else if !is_read(name) {
                let message = format!("neither `send` nor `allow_if` reads the option `{name}`");
                self.error(given.referenced, message);
            } else if let Some(default) = default.filter(|it| !it.is_null())
                && std::mem::discriminant(&default) != std::mem::discriminant(&given.value)
            {
                let help = format!("its default is {default}");
                self.advise(given.referenced, format!("`{name}` has the wrong type"), help);
            }
        }
        for (name, _) in options.iter().filter(|(name, value)| value.is_null() && is_read(name)) {
            let help = format!("add `options: {{ {name}: ... }}`");
            self.advise(check.referenced, format!("this check needs the option `{name}`"), help);
        }
        options
    }

    fn cache(&mut self, given: &Given<String>, send: &Expression) -> Option<Duration> {
        let Some(text) = given.as_ref() else {
            return Check::can_cache(send).then_some(DEFAULT_CACHE);
        };
        if ["off", "false"].iter().any(|word| text.value.eq_ignore_ascii_case(word)) {
            return None;
        }
        if !Check::can_cache(send) {
            let help = "only a `send` that has the text, and not the whole request, can be cached";
            self.advise(text.referenced, "`cache` would do nothing", help);
        }
        Some(self.duration(text))
    }

    fn skipped_roles(&mut self, given: &Given<List>) -> Vec<Role> {
        let judged = self.patterns("a role", given, str::parse::<Role>);
        let all = Role::NAMES.into_iter().map(|(_, role)| role);
        all.filter(|role| given.is_some() && !judged.contains(role)).collect()
    }
}
