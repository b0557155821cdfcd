//! The credentials that the sidecar adds to a request as it releases it: a fixed header, an OAuth
//! access token or an AWS signature.

mod aws;
mod oauth;

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::rules::{CredentialKind, Injection, SecretSource};
use http::{HeaderName, HeaderValue};

pub use self::aws::AwsSigner;
pub use self::oauth::{TokenSource, no_token};
use crate::http::credentials::sensitive;
use crate::keyfile::trim_secret;

/// Reads a secret's file, so that the caller can watch it and hide it.
pub type ReadFile<'a> = dyn FnMut(&std::path::Path) -> std::io::Result<Vec<u8>> + 'a;

#[derive(Clone)]
pub enum Credential {
    Header(HeaderName, HeaderValue),
    OAuth(Arc<TokenSource>),
    Aws(Arc<AwsSigner>),
}

impl Credential {
    pub fn load(injection: &Injection, read: &mut ReadFile<'_>) -> Result<Self> {
        let mut secret = |source| secret(source, read);
        Ok(match &injection.kind {
            CredentialKind::Fixed { prefix, source } => {
                let value = sensitive(&format!("{prefix}{}", secret(source)?))?;
                Self::Header(injection.header.clone(), value)
            }
            CredentialKind::OAuth(client) => {
                Self::OAuth(TokenSource::new(client, &secret(&client.client_secret)?)?.into())
            }
            CredentialKind::Aws(key) => {
                let (id, private) = (secret(&key.access_key_id)?, secret(&key.secret_access_key)?);
                let session_token = key.session_token.as_ref().map(secret).transpose()?;
                Self::Aws(AwsSigner::new(key, id, private, session_token).into())
            }
        })
    }
}

fn secret(source: &SecretSource, read: &mut ReadFile<'_>) -> Result<String> {
    let (place, text) = match source {
        SecretSource::File(path) => {
            let place = path.display().to_string();
            let bytes = read(path).with_context(|| format!("cannot read {place}"))?;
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
    ensure!(HeaderValue::try_from(secret).is_ok(), "{place} must hold one line of text");
    Ok(secret.to_owned())
}
