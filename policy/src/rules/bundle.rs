//! Signed bundles: a policy and the files that it names, as one compact JWS.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ed25519_dalek::SigningKey;
use serde::{Deserialize, Serialize};

use super::{Policy, Problem, Problems, ReadFile};
use crate::clearance::PublicKey;
use crate::clearance::jws::{self, Jws};

/// The header's `typ`. It keeps anything else that the same key signs from passing for a bundle.
const TYPE: &str = "holdshort-policy";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    serial: u64,
    policy: String,
    /// The files, under the names that the policy gives them.
    files: BTreeMap<PathBuf, String>,
}

fn parse(bytes: &[u8]) -> Option<Jws<'_>> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').trim();
    Jws::parse(text).ok().filter(|jws| jws.header.typ == TYPE)
}

/// Whether `bytes` claim to be a bundle. It checks no signature.
pub fn is_bundle(bytes: &[u8]) -> bool {
    parse(bytes).is_some()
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
        let bundle =
            jws::sign(TYPE, &contents, key).map_err(|it| Problem::in_file(name, it.to_string()))?;
        Ok((Self { serial: Some(serial), ..policy }, bundle))
    }

    /// Loads a bundle that `authority` signed. `inject` looks for files in the folder of `name`.
    pub fn load_bundle(name: &Path, bytes: &[u8], authority: &PublicKey) -> Result<Self, Problems> {
        let refuse = |message, help| Problem::in_file(name, message).help(help);
        let help = "with an authority's key only bundles count; `holdshort policy sign` makes one";
        let jws = parse(bytes).ok_or_else(|| refuse("this is not a signed bundle", help))?;
        if !jws.is_ed25519() || !jws.signature().is_ok_and(|it| authority.verifies(jws.signed, &it))
        {
            let help = "it was changed, or signed with another key";
            return Err(refuse("the bundle's signature is not the authority's", help).into());
        }
        let help = "sign it with this version of Holdshort";
        let Contents { serial, policy, files } =
            jws.payload().map_err(|_| refuse("the bundle's contents are not understood", help))?;
        let folder = name.parent().unwrap_or(Path::new(""));
        let policy = Self::load(name, policy.as_bytes(), &mut |path| {
            let file = files.iter().find(|(file, _)| folder.join(file) == path);
            Ok(file.ok_or("it is not in the bundle")?.1.clone().into_bytes())
        })?;
        Ok(Self { serial: Some(serial), ..policy })
    }
}
