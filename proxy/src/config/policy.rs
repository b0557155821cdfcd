//! A policy together with the secrets that it injects, read from files and the environment.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Injection, Policy, SecretSource};
use http::{HeaderMap, HeaderName, HeaderValue};

use crate::keyfile::trim_secret;

pub struct LoadedPolicy {
    pub policy: Policy,
    credentials: Vec<(HeaderName, HeaderValue)>,
    check_credentials: HashMap<Arc<str>, (HeaderName, HeaderValue)>,
    files: Vec<PathBuf>,
    secret_files: Vec<PathBuf>,
}

/// The files that a load read or tried to read, and what each held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sources(Vec<(PathBuf, Option<Digest>)>);

impl Sources {
    pub fn read(&mut self, path: &Path) -> std::io::Result<Vec<u8>> {
        let bytes = std::fs::read(path);
        self.0.push((path.to_owned(), bytes.as_ref().ok().map(Digest::of)));
        bytes
    }

    fn paths_from(&self, first: usize) -> Vec<PathBuf> {
        self.0.iter().skip(first).map(|(path, _)| path.clone()).collect()
    }

    /// The same files as they are now.
    pub fn again(&self) -> Self {
        let mut now = Self::default();
        for (path, _) in &self.0 {
            let _ = now.read(path);
        }
        now
    }
}

impl LoadedPolicy {
    pub(super) fn new(policy: Policy, sources: &mut Sources) -> Result<Self> {
        let files = sources.paths_from(0);
        let credentials = policy.injections().iter().map(|injection| {
            let value = credential(injection, sources).with_context(|| {
                format!("the rule \"{}\" has no credential to inject", injection.rule)
            })?;
            Ok((injection.header.clone(), value))
        });
        let credentials = credentials.collect::<Result<_>>()?;
        let mut check_credentials = HashMap::new();
        for (name, auth) in policy.checks().filter_map(|(name, it)| Some((name, it.auth.as_ref()?)))
        {
            let value = credential(auth, sources)
                .with_context(|| format!("the check \"{name}\" has no credential"))?;
            check_credentials.insert(name.clone(), (auth.header.clone(), value));
        }
        for warning in policy.warnings() {
            tracing::warn!("{warning}");
        }
        let secret_files = sources.paths_from(files.len());
        Ok(Self { policy, credentials, check_credentials, files, secret_files })
    }

    pub fn check_credential(&self, guardrail: &str) -> Option<(HeaderName, HeaderValue)> {
        self.check_credentials.get(guardrail).cloned()
    }

    /// The policy's own file, what it includes, and its public keys.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn secret_files(&self) -> &[PathBuf] {
        &self.secret_files
    }

    /// Sets the policy's injections of these numbers, in place of whatever the caller sent.
    pub fn inject(&self, injections: &[usize], headers: &mut HeaderMap) {
        for (name, value) in injections.iter().filter_map(|number| self.credentials.get(*number)) {
            headers.insert(name, value.clone());
        }
    }
}

impl Deref for LoadedPolicy {
    type Target = Policy;

    fn deref(&self) -> &Policy {
        &self.policy
    }
}

fn credential(injection: &Injection, sources: &mut Sources) -> Result<HeaderValue> {
    let (place, text) = match &injection.source {
        SecretSource::File(path) => {
            let place = path.display().to_string();
            let bytes = sources.read(path).with_context(|| format!("cannot read {place}"))?;
            (place, String::from_utf8(bytes).ok())
        }
        SecretSource::Env(name) => {
            let value = std::env::var_os(name);
            let value = value.with_context(|| format!("the variable {name} is not set"))?;
            (format!("the variable {name}"), value.into_string().ok())
        }
    };
    let text = text.with_context(|| format!("{place} is not UTF-8 text"))?;
    let secret = trim_secret(&text);
    ensure!(!secret.is_empty(), "{place} is empty");
    let mut value = HeaderValue::try_from(format!("{}{secret}", injection.prefix))
        .with_context(|| format!("{place} must hold one line of text"))?;
    value.set_sensitive(true);
    Ok(value)
}
