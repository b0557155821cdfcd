//! A secret that the sidecar puts in a header, and where it is read from.

use std::path::PathBuf;
use std::sync::Arc;

use http::HeaderName;

/// A credential that is added to a request as it is released, or to a call to a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Injection {
    /// The name of the rule or the check.
    pub rule: Arc<str>,
    pub header: HeaderName,
    pub prefix: String,
    pub source: SecretSource,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretSource {
    /// Already joined to the policy file's folder.
    File(PathBuf),
    Env(String),
}
