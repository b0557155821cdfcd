//! The names of the headers and parameters that carry credentials.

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

/// `name` is in lower case. An account is no secret, and whoever approves a payment must see whose
/// it is.
pub fn is_secret_header(name: &str) -> bool {
    let looks_like_one = HEADER_SUFFIXES.iter().any(|end| name.ends_with(end));
    HEADERS.contains(&name) || looks_like_one && !name.ends_with("idempotency-key")
}

pub fn is_secret_parameter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    PARAMETERS.contains(&&*name) || PARAMETER_SUFFIXES.iter().any(|end| name.ends_with(end))
}

/// Whether a field of a body, or a tool's argument, is named as a credential is. There, a plain
/// `key` is more often the name of an object or a ticket.
pub fn is_secret_field(name: &str) -> bool {
    const SUFFIXES: &[&str] = &[
        "apikeys",
        "authorization",
        "clientassertion",
        "cookie",
        "credentials",
        "cvc",
        "cvv",
        "jwt",
        "passphrase",
        "passwd",
        "passwordconfirmation",
        "passwords",
        "privatekey",
        "secretkey",
        "secretstring",
        "secretvalue",
        "signingkey",
        "token",
    ];
    let letters = name.to_ascii_lowercase().replace(['_', '-'], "");
    letters != "key"
        && (is_secret_parameter(name)
            || letters.ends_with("accesskey")
            || SUFFIXES.iter().any(|end| letters.ends_with(end)))
}

/// Whether a field is a credential beyond doubt. A plain `token` may be a currency or a card, and a
/// `signature` may end an email. Whoever approves must see those.
pub fn is_surely_secret_field(name: &str) -> bool {
    const TOKENS: &[&str] = &["access", "api", "auth", "bearer", "refresh", "security", "session"];
    let letters = name.to_ascii_lowercase().replace(['_', '-'], "");
    match letters.strip_suffix("token") {
        Some(kind) => TOKENS.iter().any(|end| kind.ends_with(end)),
        None => is_secret_field(name) && letters != "sig" && !letters.ends_with("signature"),
    }
}
