//! Hides one action's credentials in text, JSON and forms, and changes nothing else in them.

use std::borrow::Cow;

use holdshort_policy::rules::{HIDDEN, parse_document};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::pseudonyms::Pseudonyms;
use super::secrets::{Secrecy, hide_in_text};
use crate::http::credentials::is_secret_parameter;

/// A shorter credential is not searched for elsewhere, because it could be an ordinary word.
const MIN_SEARCHED: usize = 12;
/// Each of these costs a pass over the body.
const MAX_SEARCHED: usize = 256;
/// How often JSON in a string is looked into, as a tool call's `arguments` is.
const MAX_EMBEDDING: usize = 3;
const RUN_KEY: &str = "holdshort/run";

pub struct Redactor {
    names: Pseudonyms,
    /// The credentials that this action is known to have, and what stands for each.
    known: Vec<(String, String)>,
}

pub fn is_json(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// The length of the string, punctuation mark or bare word with which `json` starts.
fn token_length(json: &str) -> usize {
    let is_mark = |it: char| "{}[],:\"".contains(it) || it.is_ascii_whitespace();
    let mut is_escaped = false;
    let is_end = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    match json.strip_prefix('"') {
        Some(rest) => rest.bytes().position(is_end).map_or(json.len(), |end| end + 2),
        None => json.find(is_mark).unwrap_or(json.len()).max(1),
    }
}

fn unquoted(token: &str) -> Cow<'_, str> {
    let parsed = token.contains('\\').then(|| parse_document(token.as_bytes(), 1).ok()).flatten();
    let parsed = parsed.and_then(|it| it.root().as_str().map(str::to_owned));
    parsed.map_or(token.trim_matches('"').into(), Cow::from)
}

impl Redactor {
    pub fn new(names: Pseudonyms) -> Self {
        Self { names, known: Vec::new() }
    }

    fn add(&mut self, secret: &str, replacement: &str) {
        if secret.len() >= MIN_SEARCHED && self.known.len() < MAX_SEARCHED {
            self.known.push((secret.into(), replacement.into()));
        }
    }

    pub fn add_run(&mut self, run: &str) {
        self.add(run, &self.names.run(run));
    }

    /// Takes a header's value, which may be a scheme and a token, or a list of cookies.
    pub fn add_credential(&mut self, value: &str) {
        for word in value.split([' ', ';']) {
            let cookie = word.trim_end_matches('=').split_once('=').map(|(_, value)| value);
            self.add(cookie.filter(|it| Secrecy::IfRandom.hides(it)).unwrap_or(word), HIDDEN);
        }
    }

    pub fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = Cow::from(text);
        for (secret, replacement) in &self.known {
            if text.contains(secret) {
                text = text.replace(secret, replacement).into();
            }
        }
        match hide_in_text(&text) {
            Cow::Owned(hidden) => hidden.into(),
            Cow::Borrowed(_) => text,
        }
    }

    /// Takes a URL without its query. Its host stays, or nothing could be said of the request.
    pub fn address(&self, url: &str) -> String {
        let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
        let (origin, path) = url.split_at_checked(path).unwrap_or_default();
        format!("{origin}{}", self.text(path))
    }

    /// The value of a field, which may be JSON itself.
    pub fn value<'t>(&self, secrecy: Secrecy, value: &'t str, depth: usize) -> Cow<'t, str> {
        match () {
            () if secrecy.hides(value) => HIDDEN.into(),
            () if depth < MAX_EMBEDDING && is_json(value) => self.json_at(value, depth + 1).into(),
            () => self.text(value),
        }
    }

    /// Takes a query or a URL-encoded form. Its credentials are then looked for elsewhere too.
    pub fn form(&mut self, form: &str) -> String {
        let mut hide = |field: &str| {
            let (name, value) = form_urlencoded::parse(field.as_bytes()).next()?;
            let secrecy =
                if is_secret_parameter(&name) { Secrecy::Always } else { Secrecy::of(&name) };
            let (shown_name, shown) = (self.text(&name), self.value(secrecy, &value, 0));
            if secrecy.hides(&value) {
                self.add(&value, HIDDEN);
            }
            let encode = |text: &str| match text {
                HIDDEN => HIDDEN.to_owned(),
                _ => form_urlencoded::byte_serialize(text.as_bytes()).collect(),
            };
            let is_changed = (&shown_name, &shown) != (&name, &value);
            is_changed.then(|| format!("{}={}", encode(&shown_name), encode(&shown)))
        };
        let fields = form.split('&').map(|field| hide(field).unwrap_or_else(|| field.into()));
        Vec::from_iter(fields).join("&")
    }

    pub fn json(&self, json: &str) -> String {
        self.json_at(json, 0)
    }

    /// It goes token by token, so a repeated key or a mistake of syntax is still there afterwards.
    fn json_at(&self, mut rest: &str, depth: usize) -> String {
        let mut output = String::with_capacity(rest.len());
        // Everything inside a secret's list or object is secret too.
        let (mut enclosing, mut secrecy) = (Vec::new(), Secrecy::Never);
        // A list of headers or variables gives each as `{"name": …, "value": …}`.
        let (mut key, mut named) = (Cow::from(""), Secrecy::Never);
        while let Some((token, after)) =
            rest.split_at_checked(token_length(rest)).filter(|_| !rest.is_empty())
        {
            rest = after;
            let inherited = enclosing.last().copied().unwrap_or_default();
            let mut replacement = None;
            match token.trim_ascii() {
                "" | ":" | "," | "true" | "false" | "null" => {}
                "{" | "[" => enclosing.push(secrecy),
                "}" | "]" => {
                    enclosing.pop();
                    (secrecy, named) =
                        (enclosing.last().copied().unwrap_or_default(), Secrecy::Never);
                }
                _ if after.trim_ascii_start().starts_with(':') => {
                    key = unquoted(token);
                    secrecy = inherited.max(if key == "value" { named } else { Secrecy::of(&key) });
                    replacement = Some(self.text(&key).into_owned()).filter(|it| *it != key);
                }
                _ => {
                    let value = unquoted(token);
                    if key == "name" || key == "key" {
                        named = Secrecy::of(&value);
                    }
                    let shown = match key == RUN_KEY && token.starts_with('"') {
                        true => self.names.run(&value).to_string().into(),
                        false => self.value(secrecy, &value, depth),
                    };
                    replacement = (shown != value).then(|| shown.into_owned());
                }
            }
            match replacement {
                Some(text) => output += &Value::from(text).to_string(),
                None => output += token,
            }
        }
        output
    }
}
