//! The one choice of cryptography for TLS, on every side.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore, ServerConfig};

use crate::keyfile;

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds anywhere in seconds"
)]
pub static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| rustls::crypto::ring::default_provider().into());
pub static SYSTEM_ROOTS: LazyLock<Vec<CertificateDer<'static>>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

/// The system's roots, and those in `further`.
pub fn roots(further: Option<&Path>) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(SYSTEM_ROOTS.iter().cloned());
    if let Some(path) = further {
        for certificate in keyfile::read_certificates(path)? {
            roots.add(certificate).with_context(|| format!("cannot trust {}", path.display()))?;
        }
    }
    Ok(roots)
}

pub fn client(roots: RootCertStore) -> Result<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(PROVIDER.clone());
    Ok(builder
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth())
}

pub fn server(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<ServerConfig> {
    let builder = ServerConfig::builder_with_provider(PROVIDER.clone());
    Ok(builder
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)?)
}
