//! The text of a policy as the ledger keeps it, without the secrets that a policy can spell out.
//!
//! Credentials are in files and variables. But whoever has a webhook's URL can post to it, and an
//! API may take its key in the URL or among a check's `options`.

use std::sync::LazyLock;

use regex::Regex;

use super::condition::HIDDEN;
use super::policy::{Policy, SecretText};

/// A URL's scheme, any user name and password, its host, and whatever follows that.
static URL: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)(https?://)(?:[^\s/?#]*@)?([^\s/?#]*)([/?#]\S+)?").ok());

/// Leaves only the scheme and the host of each URL in `text`.
fn without_paths(text: &str) -> String {
    let Some(url) = &*URL else { return HIDDEN.into() };
    let origin = |found: &regex::Captures<'_>| {
        let part = |at| found.get(at).map_or("", |part| part.as_str());
        let rest = if part(3).is_empty() { String::new() } else { format!("/{HIDDEN}") };
        format!("{}{}{rest}", part(1), part(2))
    };
    url.replace_all(text, origin).into()
}

/// An old webhook may have been commented out.
fn without_commented_paths(line: &str) -> String {
    let starts_comment =
        |at: &usize| line.get(..*at).is_some_and(|it| it.is_empty() || it.ends_with([' ', '\t']));
    let start = line.match_indices('#').map(|(at, _)| at).find(starts_comment);
    let (code, comment) = line.split_at(start.unwrap_or(line.len()));
    code.to_owned() + &without_paths(comment)
}

impl SecretText {
    fn replacement(&self) -> String {
        if self.value.contains("://") { without_paths(&self.value) } else { HIDDEN.into() }
    }
}

impl Policy {
    /// The same as [`text`](Self::text), less the path and query of each URL that the sidecar calls
    /// or that is in a comment, and less the options that are named as credentials are.
    pub fn text_without_secrets(&self) -> String {
        let mut secrets =
            Vec::from_iter(self.secrets.iter().filter(|it| it.replacement() != it.value));
        let mut text = self.text.clone();
        // From the end, so that the earlier spans stay in place. An alias repeats its anchor's span.
        secrets.sort_by_key(|it| std::cmp::Reverse(it.span.as_ref().map(|span| span.start)));
        let mut done = text.len();
        for secret in &secrets {
            let Some(span) = secret.span.clone().filter(|span| span.end <= done) else { continue };
            let Some(written) = text.get(span.clone()) else { continue };
            let hidden = match written.contains(&secret.value) {
                true => written.replace(&secret.value, &secret.replacement()),
                // It is written with escapes.
                false => format!("{:?}", secret.replacement()),
            };
            done = span.start;
            text.replace_range(span, &hidden);
        }
        // The same URL may stand elsewhere too, as in an `intent`.
        secrets.sort_by_key(|it| std::cmp::Reverse(it.value.len()));
        for secret in secrets.iter().filter(|it| it.value.contains("://")) {
            text = text.replace(&secret.value, &secret.replacement());
        }
        text.split_inclusive('\n').map(without_commented_paths).collect()
    }
}
