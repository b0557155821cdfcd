//! The compact form of a JSON Web Signature, which clearances and policy bundles both use.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signer as _, SigningKey};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Refused;

#[derive(Deserialize)]
pub struct Header {
    pub alg: String,
    #[serde(default)]
    pub typ: serde_json::Value,
    pub crit: Option<IgnoredAny>,
}

/// A token that has been split into its parts. Its signature has not been checked.
pub struct Jws<'a> {
    pub header: Header,
    pub payload: &'a str,
    /// The text that the signature covers.
    pub signed: &'a str,
    signature: &'a str,
}

fn decode(name: &str, part: &str) -> Result<Vec<u8>, Refused> {
    let bytes = URL_SAFE_NO_PAD.decode(part);
    bytes.map_err(|_| Refused::Malformed(format!("its {name} is not unpadded base64url")))
}

pub fn parse_part<T: DeserializeOwned>(name: &str, part: &str) -> Result<T, Refused> {
    serde_json::from_slice(&decode(name, part)?)
        .map_err(|error| Refused::Malformed(format!("in its {name}, {error}")))
}

impl<'a> Jws<'a> {
    pub fn parse(token: &'a str) -> Result<Self, Refused> {
        let not_a_jwt = || Refused::Malformed("a JWT has three parts, joined by dots".into());
        let (signed, signature) = token.rsplit_once('.').ok_or_else(not_a_jwt)?;
        let (header, payload) = signed.split_once('.').ok_or_else(not_a_jwt)?;
        Ok(Self { header: parse_part("header", header)?, payload, signed, signature })
    }

    pub fn is_ed25519(&self) -> bool {
        matches!(self.header.alg.as_str(), "EdDSA" | "Ed25519")
    }

    pub fn payload<T: DeserializeOwned>(&self) -> Result<T, Refused> {
        parse_part("claims", self.payload)
    }

    pub fn signature(&self) -> Result<Vec<u8>, Refused> {
        decode("signature", self.signature)
    }
}

pub fn sign(typ: &str, payload: &impl Serialize, key: &SigningKey) -> serde_json::Result<String> {
    let header = URL_SAFE_NO_PAD.encode(format!(r#"{{"alg":"EdDSA","typ":"{typ}"}}"#));
    let signed = format!("{header}.{}", URL_SAFE_NO_PAD.encode(serde_json::to_vec(payload)?));
    Ok(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(key.sign(signed.as_bytes()).to_bytes())))
}
