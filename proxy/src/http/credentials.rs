//! Which headers and query parameters say who is asking, or for which account.

const ACCOUNT_HEADERS: &[&str] =
    &["openai-organization", "openai-project", "stripe-account", "stripe-context"];
const HEADERS: &[&str] = &["authorization", "cookie"];
const HEADER_SUFFIXES: &[&str] = &["-key", "apikey", "-token", "-secret"];

const PARAMETERS: &[&str] = &["key", "sig", "token"];
const PARAMETER_SUFFIXES: &[&str] = &[
    "access_token",
    "api-key",
    "api_key",
    "apikey",
    "credential",
    "password",
    "secret",
    "security-token",
    "signature",
];

/// `name` is in lower case. These are part of an idempotency key's fingerprint, which is stored.
pub fn is_credential_header(name: &str) -> bool {
    ACCOUNT_HEADERS.contains(&name) || is_secret_header(name)
}

/// An account is no secret, and whoever approves a payment must see whose it is.
pub fn is_secret_header(name: &str) -> bool {
    let looks_like_one = HEADER_SUFFIXES.iter().any(|end| name.ends_with(end));
    HEADERS.contains(&name) || looks_like_one && !name.ends_with("idempotency-key")
}

pub fn is_secret_parameter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    PARAMETERS.contains(&&*name) || PARAMETER_SUFFIXES.iter().any(|end| name.ends_with(end))
}
