//! A policy together with the secrets that it injects, read from files and the environment.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{CredentialKind, Policy};
use http::{HeaderName, HeaderValue};

use crate::credentials::{AwsSigner, Credential, TokenSource};

pub struct LoadedPolicy {
    pub policy: Policy,
    credentials: Vec<Credential>,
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
        let mut read = |path: &Path| sources.read(path);
        let mut credentials: Vec<Credential> = Vec::new();
        for injection in policy.injections() {
            // Rules that name the same OAuth client share its token.
            let is_client = matches!(injection.kind, CredentialKind::OAuth(_));
            let mut earlier =
                policy.injections().iter().zip(&credentials).take_while(|_| is_client);
            let credential = match earlier.find(|(other, _)| other.kind == injection.kind) {
                Some((_, shared)) => shared.clone(),
                None => Credential::load(injection, &mut read).with_context(|| {
                    format!("the rule \"{}\" has no credential to inject", injection.rule)
                })?,
            };
            credentials.push(credential);
        }
        let mut check_credentials = HashMap::new();
        for (name, auth) in policy.checks().filter_map(|(name, it)| Some((name, it.auth.as_ref()?)))
        {
            let credential = Credential::load(auth, &mut read)
                .with_context(|| format!("the check \"{name}\" has no credential"))?;
            if let Credential::Header(header, value) = credential {
                check_credentials.insert(name.clone(), (header, value));
            }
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

    /// The values of the fixed headers that it injects and that it sends to checks.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let injected = self.credentials.iter().filter_map(|credential| match credential {
            Credential::Header(_, value) => Some(value),
            Credential::OAuth(_) | Credential::Aws(_) => None,
        });
        let of_checks = self.check_credentials.values().map(|(_, value)| value);
        injected.chain(of_checks).filter_map(|value| value.to_str().ok())
    }

    /// The policy's own file, what it includes, and its public keys.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn secret_files(&self) -> &[PathBuf] {
        &self.secret_files
    }

    /// The credentials of the injections with these numbers.
    pub fn credentials(&self, injections: &[usize]) -> impl Iterator<Item = &Credential> {
        injections.iter().filter_map(|number| self.credentials.get(*number))
    }

    /// The OAuth client among the injections with these numbers.
    pub fn token_source(&self, injections: &[usize]) -> Option<&Arc<TokenSource>> {
        self.credentials(injections).find_map(|credential| match credential {
            Credential::OAuth(source) => Some(source),
            _ => None,
        })
    }

    /// The AWS signer among the injections with these numbers.
    pub fn signer(&self, injections: &[usize]) -> Option<&AwsSigner> {
        self.credentials(injections).find_map(|credential| match credential {
            Credential::Aws(signer) => Some(&**signer),
            _ => None,
        })
    }
}

impl Deref for LoadedPolicy {
    type Target = Policy;

    fn deref(&self) -> &Policy {
        &self.policy
    }
}
