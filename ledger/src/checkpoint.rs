//! Checkpoints: the tree's size and root, signed as a C2SP note (`tlog-checkpoint`).

use std::fmt;
use std::str::FromStr;

use anyhow::{Context as _, Result, ensure};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine as _};
use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use holdshort_policy::digest::Digest;

use super::merkle::Tree;

/// The signed-note type of an Ed25519 key.
const ED25519: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub size: u64,
    pub root: Digest,
}

impl Checkpoint {
    pub fn empty() -> Self {
        Self::from(&Tree::default())
    }
}

impl From<&Tree> for Checkpoint {
    fn from(tree: &Tree) -> Self {
        Self { size: tree.size(), root: tree.root() }
    }
}

/// Reads the size from one of this sidecar's own notes, without checking the signature.
pub fn stated_size(note: &str) -> Option<u64> {
    note.lines().nth(1)?.parse().ok()
}

/// A ledger's public key, and its name, which is also the checkpoint's origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerKey {
    name: String,
    key: VerifyingKey,
}

impl LedgerKey {
    pub fn name(&self) -> &str {
        &self.name
    }

    fn id(&self) -> [u8; 4] {
        let bytes = [self.name.as_bytes(), &[b'\n', ED25519], self.key.as_bytes()].concat();
        let [a, b, c, d, ..] = Digest::of(bytes).0;
        [a, b, c, d]
    }

    /// Reads a note if this key signed it. Other signatures, such as a witness's, are ignored.
    pub fn open(&self, note: &str) -> Result<Checkpoint> {
        let (text, signatures) = note.split_once("\n\n").context("the checkpoint is not signed")?;
        let text = format!("{text}\n");
        let ours = format!("— {} ", self.name);
        let signature = signatures
            .lines()
            .filter_map(|line| BASE64.decode(line.strip_prefix(&ours)?).ok())
            .find_map(|bytes| Signature::from_slice(bytes.strip_prefix(&self.id())?).ok())
            .with_context(|| format!("the checkpoint has no signature by {}", self.name))?;
        ensure!(
            self.key.verify_strict(text.as_bytes(), &signature).is_ok(),
            "the checkpoint's signature does not match its text"
        );
        let mut lines = text.lines();
        ensure!(lines.next() == Some(&self.name), "the checkpoint is another ledger's");
        let size = lines.next().and_then(|size| size.parse().ok());
        let root = lines.next().and_then(|root| BASE64.decode(root).ok()?.try_into().ok());
        let (size, root) = size.zip(root).context("the checkpoint has no size and root")?;
        Ok(Checkpoint { size, root: Digest(root) })
    }
}

/// The verifier key of a signed note: `name+id+key`.
impl fmt::Display for LedgerKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = BASE64.encode([&[ED25519], self.key.as_bytes().as_slice()].concat());
        write!(formatter, "{}+{}+{key}", self.name, hex::encode(self.id()))
    }
}

impl FromStr for LedgerKey {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (name, rest) = text.trim_start_matches('\u{feff}').trim().split_once('+')?;
            let (id, key) = rest.split_once('+')?;
            let key = BASE64.decode(key).ok()?;
            let key = VerifyingKey::try_from(key.strip_prefix(&[ED25519])?).ok()?;
            let key = Self { name: name.to_owned(), key };
            id.eq_ignore_ascii_case(&hex::encode(key.id())).then_some(key)
        };
        parse().context("it is not a ledger's public key; use ledger.pub from the state folder")
    }
}

pub struct LedgerSigner {
    key: SigningKey,
    public: LedgerKey,
    id: [u8; 4],
}

impl LedgerSigner {
    pub fn new(key: SigningKey) -> Self {
        let public = key.verifying_key();
        let name = format!("holdshort/{:.16}", Digest::of(public.as_bytes()).to_string());
        let public = LedgerKey { name, key: public };
        Self { key, id: public.id(), public }
    }

    pub fn public(&self) -> &LedgerKey {
        &self.public
    }

    pub fn sign(&self, Checkpoint { size, root }: Checkpoint) -> String {
        let name = &self.public.name;
        let text = format!("{name}\n{size}\n{}\n", BASE64.encode(root.0));
        let signature = self.key.sign(text.as_bytes()).to_bytes();
        format!("{text}\n— {name} {}\n", BASE64.encode([self.id.as_slice(), &signature].concat()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_opens_only_unchanged_and_with_its_own_key() {
        let signer = LedgerSigner::new(SigningKey::from_bytes(&[1; 32]));
        let other = LedgerSigner::new(SigningKey::from_bytes(&[2; 32]));
        let checkpoint = Checkpoint { size: 7, root: Digest::of("root") };
        let note = signer.sign(checkpoint);

        let key: LedgerKey = format!("\u{feff}{}\r\n", signer.public()).parse().unwrap();
        assert_eq!(key.open(&note).unwrap(), checkpoint);
        assert!(key.open(&note.replace("\n7\n", "\n6\n")).is_err());
        assert!(other.public().open(&note).is_err());
    }
}
