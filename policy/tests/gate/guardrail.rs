//! Keys and tokens for tests. Tokens are put together here, not by the code under test.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signer as _, SigningKey};
use holdshort_policy::clearance::Keyring;
use holdshort_policy::time::Timestamp;
use serde_json::{Value, json};

/// When every test begins, in seconds since the epoch.
pub const T0: i64 = 1_800_000_000;

pub fn after(seconds: i64) -> Timestamp {
    Timestamp((T0 + seconds) * 1000)
}

pub fn key(seed: u8) -> SigningKey {
    SigningKey::from_bytes(&[seed; 32])
}

/// A keyring from pairs of a guardrail's name and one of its keys.
pub fn keyring<'a>(keys: impl IntoIterator<Item = (&'a str, &'a SigningKey)>) -> Keyring {
    let mut keyring = Keyring { audience: "holdshort".into(), ..Keyring::default() };
    for (name, key) in keys {
        keyring.guardrails.entry(name.into()).or_default().push(key.verifying_key().into());
    }
    keyring
}

/// The claims of an allow from `input` for the run `r`, but for `changes`. A null removes a claim.
pub fn claims(changes: Value) -> Value {
    let mut claims = json!({
        "iss": "input", "aud": "holdshort", "iat": T0, "exp": T0 + 600, "jti": "1",
        "verdict": "allow", "run": "r",
    });
    let fields = claims.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    claims
}

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub fn sign_text(header: &str, payload: &str, key: &SigningKey) -> String {
    let signed = format!("{}.{}", encode(header), encode(payload));
    format!("{signed}.{}", encode(key.sign(signed.as_bytes()).to_bytes()))
}

pub fn token(changes: Value, key: &SigningKey) -> String {
    sign_text(r#"{"alg":"EdDSA"}"#, &claims(changes).to_string(), key)
}
