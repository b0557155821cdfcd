//! Signs what the sidecar posts to a guardrail's service or to a person's webhook, so that the
//! receiver can tell it from what an agent made up.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use bytes::Bytes;
use ed25519_dalek::{Signer as _, SigningKey};
use holdshort_policy::digest::Digest;
use http::header::CONTENT_TYPE;
use http::{Request, Uri};
use serde_json::json;

const HEADER: &str = "holdshort-signature";
const LIFETIME: Duration = Duration::from_secs(60);

/// The signature is a JWT that names the guardrail and the body. The same key signs people's
/// clearances, but this token has no `verdict`, so it can never be taken for one.
pub fn signed_post(
    url: &Uri,
    guardrail: &str,
    body: Bytes,
    key: &SigningKey,
) -> Result<Request<Bytes>> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?;
    let claims = json!({
        "aud": guardrail,
        "iat": now.as_secs(),
        "exp": (now + LIFETIME).as_secs(),
        "body_sha256": Digest::of(&body),
    });
    let header = BASE64.encode(r#"{"alg":"EdDSA","typ":"JWT"}"#);
    let signed = format!("{header}.{}", BASE64.encode(claims.to_string()));
    let token = format!("{signed}.{}", BASE64.encode(key.sign(signed.as_bytes()).to_bytes()));
    Ok(Request::post(url)
        .header(CONTENT_TYPE, "application/json")
        .header(HEADER, token)
        .body(body)?)
}
