//! Signed bundles: a policy and the files that it names, as one compact JWS.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signature, Signer as _, SigningKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::problems::{Problem, Problems};
use super::{Policy, ReadFile};
use crate::clearance::PublicKey;

/// Being signed, it keeps anything else that the same key signs from passing for a bundle.
const TYPE: &str = "holdshort-policy";

#[derive(Serialize, Deserialize)]
struct Header {
    alg: String,
    typ: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    serial: u64,
    policy: String,
    /// By the names that the policy gives them.
    files: BTreeMap<PathBuf, String>,
}

fn unwrapped(bytes: &[u8]) -> Option<&str> {
    Some(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').trim())
}

fn decode<T: DeserializeOwned>(part: &str) -> Option<T> {
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(part).ok()?).ok()
}

fn header(bytes: &[u8]) -> Option<Header> {
    let (header, _) = unwrapped(bytes)?.split_once('.')?;
    decode(header).filter(|header: &Header| header.typ == TYPE)
}

/// Whether `bytes` claim to be a bundle. It checks no signature.
pub fn is_bundle(bytes: &[u8]) -> bool {
    header(bytes).is_some()
}

/// The payload, if `authority` signed it.
fn verified<'a>(bytes: &'a [u8], authority: &PublicKey) -> Option<&'a str> {
    header(bytes).filter(|header| matches!(header.alg.as_str(), "EdDSA" | "Ed25519"))?;
    let (signed, signature) = unwrapped(bytes)?.rsplit_once('.')?;
    let signature = Signature::from_slice(&URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
    authority.signed(signed.as_bytes(), &signature).then_some(signed.split_once('.')?.1)
}

impl Policy {
    /// Checks a policy, and returns it with its bundle. Injected secrets are never put in.
    pub fn sign(
        name: &Path,
        text: &[u8],
        read: &mut ReadFile<'_>,
        serial: u64,
        key: &SigningKey,
    ) -> Result<(Self, String), Problems> {
        let folder = name.parent().unwrap_or(Path::new(""));
        let mut files = BTreeMap::new();
        let policy = Self::load(name, text, &mut |path| {
            let text = String::from_utf8(read(path)?).map_err(|_| "it is not in UTF-8")?;
            files.insert(path.strip_prefix(folder).unwrap_or(path).to_owned(), text.clone());
            Ok(text.into_bytes())
        })?;
        let contents = Contents { serial, policy: String::from_utf8_lossy(text).into(), files };
        let encode = |json: serde_json::Result<Vec<u8>>| match json {
            Ok(json) => Ok(URL_SAFE_NO_PAD.encode(json)),
            Err(error) => Err(Problem::in_file(name, error.to_string())),
        };
        let header = encode(serde_json::to_vec(&Header { alg: "EdDSA".into(), typ: TYPE.into() }))?;
        let signed = format!("{header}.{}", encode(serde_json::to_vec(&contents))?);
        let signature = URL_SAFE_NO_PAD.encode(key.sign(signed.as_bytes()).to_bytes());
        Ok((Self { serial: Some(serial), ..policy }, format!("{signed}.{signature}")))
    }

    /// Loads a bundle that `authority` signed. `inject` looks for files in the folder of `name`.
    pub fn load_bundle(name: &Path, bytes: &[u8], authority: &PublicKey) -> Result<Self, Problems> {
        let refuse = |message, help| Problem::in_file(name, message).help(help);
        if !is_bundle(bytes) {
            let help =
                "with an authority's key only bundles count; `holdshort policy sign` makes one";
            return Err(refuse("this is not a signed bundle", help).into());
        }
        let payload = verified(bytes, authority).ok_or_else(|| {
            refuse(
                "the bundle's signature is not the authority's",
                "it was changed, or signed with another key",
            )
        })?;
        let Contents { serial, policy, files } = decode(payload).ok_or_else(|| {
            refuse(
                "the bundle's contents are not understood",
                "sign it with this version of Holdshort",
            )
        })?;
        let folder = name.parent().unwrap_or(Path::new(""));
        let policy = Self::load(name, policy.as_bytes(), &mut |path| {
            let file = files.iter().find(|(file, _)| folder.join(file) == path);
            Ok(file.ok_or("it is not in the bundle")?.1.clone().into_bytes())
        })?;
        Ok(Self { serial: Some(serial), ..policy })
    }

    /// A bundle's number. A newer bundle has a higher one.
    pub fn serial(&self) -> Option<u64> {
        self.serial
    }
}
