//! Reads and writes key files and secrets.

use std::fs::{self, File, Permissions};
use std::io::Write as _;
use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{
    DecodePrivateKey as _, EncodePrivateKey as _, EncodePublicKey as _, KeypairBytes,
};
use holdshort_policy::clearance::pem_block;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject as _;

pub const PRIVATE: u32 = 0o600;
pub const PUBLIC: u32 = 0o644;

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates a file atomically and durably. It fails if the file exists.
pub fn create(path: &Path, text: &str, mode: u32) -> Result<()> {
    ensure!(!path.exists(), "{} already exists, and was left as it is", path.display());
    write(path, text.as_bytes(), mode, false)
}

/// Replaces a file atomically and durably.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    write(path, bytes, mode, true)
}

fn write(path: &Path, bytes: &[u8], mode: u32, replaces: bool) -> Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(Permissions::from_mode(mode))?;
        file.as_file().sync_all()?;
        if replaces { file.persist(path) } else { file.persist_noclobber(path) }?;
        File::open(folder)?.sync_all()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn new_key() -> SigningKey {
    SigningKey::from_bytes(&rand::random())
}

pub fn private_pem(key: &SigningKey) -> Result<String> {
    // The public key is left out, because many libraries read only PKCS#8 version 1.
    let pair = KeypairBytes { secret_key: key.to_bytes(), public_key: None };
    Ok(pair.to_pkcs8_pem(LineEnding::LF)?.to_string())
}

pub fn public_pem(key: &SigningKey) -> Result<String> {
    Ok(key.verifying_key().to_public_key_pem(LineEnding::LF)?)
}

pub fn read_signing_key(path: &Path) -> Result<SigningKey> {
    SigningKey::from_pkcs8_pem(&pem_block(&read(path)?)).ok().with_context(|| {
        let path = path.display();
        format!("{path} is not an Ed25519 private key in PEM form; run `holdshort keygen`")
    })
}

pub fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let text = pem_block(&read(path)?);
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
    let certificates = certificates.ok().filter(|certificates| !certificates.is_empty());
    certificates.with_context(|| format!("{} has no certificate in PEM form", path.display()))
}

/// Removes the BOM and line ending that editors add.
pub fn trim_secret(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim()
}

pub fn read_secret(path: &Path) -> Result<String> {
    let text = read(path)?;
    let secret = trim_secret(&text);
    ensure!(secret.lines().count() == 1, "{} must contain a password on one line", path.display());
    Ok(secret.to_owned())
}
