//! A credential that the sidecar puts in a header, and where its secrets are read from.

use std::path::PathBuf;
use std::sync::Arc;

use http::{HeaderName, Uri};
use serde::Deserialize;

/// A credential that is added to a request as it is released, or to a call to a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Injection {
    /// The name of the rule or the check.
    pub rule: Arc<str>,
    pub header: HeaderName,
    pub kind: CredentialKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CredentialKind {
    Fixed { prefix: String, source: SecretSource },
    OAuth(Box<OAuthClient>),
    Aws(Box<AwsKey>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretSource {
    /// Already joined to the policy file's folder.
    File(PathBuf),
    Env(String),
}

/// A client that gets access tokens by the client credentials grant (RFC 6749, section 4.4).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OAuthClient {
    pub token_url: Uri,
    pub client_id: String,
    pub client_secret: SecretSource,
    pub client_auth: ClientAuth,
    /// The token request's `scope`, `audience` and `resource`, where the policy gives them.
    pub parameters: Vec<(&'static str, String)>,
}

/// Where a token request has the client's id and secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClientAuth {
    #[default]
    Basic,
    Body,
}

/// An access key that signs requests to one AWS service in one region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AwsKey {
    pub region: String,
    pub service: String,
    pub access_key_id: SecretSource,
    pub secret_access_key: SecretSource,
    pub session_token: Option<SecretSource>,
}

impl Injection {
    /// What its header has before the secret.
    pub fn prefix(&self) -> &str {
        match &self.kind {
            CredentialKind::Fixed { prefix, .. } => prefix,
            CredentialKind::OAuth(_) => "Bearer ",
            CredentialKind::Aws(_) => "AWS4-HMAC-SHA256 ",
        }
    }

    /// The environment variables that hold its secrets.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let sources = match &self.kind {
            CredentialKind::Fixed { source, .. } => [Some(source), None, None],
            CredentialKind::OAuth(client) => [Some(&client.client_secret), None, None],
            CredentialKind::Aws(key) => {
                [Some(&key.access_key_id), Some(&key.secret_access_key), key.session_token.as_ref()]
            }
        };
        sources.into_iter().filter_map(|source| match source? {
            SecretSource::Env(name) => Some(name.as_str()),
            SecretSource::File(_) => None,
        })
    }
}
