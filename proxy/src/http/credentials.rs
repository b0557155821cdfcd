//! Which headers and query parameters say who is asking, or for which account.

pub use holdshort_policy::rules::{is_secret_header, is_secret_parameter};
use http::HeaderValue;
use http::header::InvalidHeaderValue;

const ACCOUNT_HEADERS: &[&str] =
    &["openai-organization", "openai-project", "stripe-account", "stripe-context"];

/// `name` is in lower case. These are part of an idempotency key's fingerprint, which is stored.
pub fn is_credential_header(name: &str) -> bool {
    ACCOUNT_HEADERS.contains(&name) || is_secret_header(name)
}

/// A header's value that is never printed, and never put in HTTP/2's table of headers.
pub fn sensitive(text: &str) -> Result<HeaderValue, InvalidHeaderValue> {
    let mut value = HeaderValue::try_from(text)?;
    value.set_sensitive(true);
    Ok(value)
}
