//! libpq's `sslmode`: whether to use TLS, and what the server's certificate must prove.

use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result, ensure};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject as _;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use sha2::{Digest as _, Sha256, Sha384, Sha512};
use x509_parser::{oid_registry as oid, parse_x509_certificate};

use super::url::DatabaseUrl;

static SYSTEM_ROOTS: LazyLock<Vec<CertificateDer<'static>>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

/// Returns `sslmode`, or its default.
pub fn mode(url: &DatabaseUrl) -> &str {
    let default = if url.get("sslrootcert") == Some("system") { "verify-full" } else { "prefer" };
    url.get("sslmode").unwrap_or(default)
}

/// Reads the files anew for each connection, so that a renewed certificate needs no restart.
pub fn config(url: &DatabaseUrl) -> Result<ClientConfig> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
    let provider = crypto::ring::default_provider();
    let (roots, mut store) = (roots(url)?, RootCertStore::empty());
    store.add_parsable_certificates(roots.iter().flatten().cloned());
    let verifier = Verifier {
        roots: roots.map(|roots| (roots, store)),
        checks_name: mode(url) == "verify-full",
        algorithms: provider.signature_verification_algorithms,
    };
    let versions = match url.get("ssl_min_protocol_version") {
        Some("tlsv1.3") => &[&rustls::version::TLS13][..],
        _ => rustls::DEFAULT_VERSIONS,
    };
    let builder =
        ClientConfig::builder_with_provider(provider.into()).with_protocol_versions(versions)?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match (url.get("sslcert"), url.get("sslkey")) {
        (None, None) => builder.with_no_client_auth(),
        (chain, key) => {
            let (chain, key) =
                chain.zip(key).context("sslcert and sslkey must be given together")?;
            let key = PrivateKeyDer::from_pem_slice(&read("sslkey", key)?);
            let key = key.context("sslkey has no unencrypted private key")?;
            builder.with_client_auth_cert(certificates("sslcert", chain)?, key)?
        }
    };
    config.enable_sni = url.get("sslsni") != Some("0");
    Ok(config)
}

/// Returns the only certificates to trust, or `None` if the server is not to be verified.
fn roots(url: &DatabaseUrl) -> Result<Option<Vec<CertificateDer<'static>>>> {
    let usual = std::env::home_dir().map(|home| home.join(".postgresql/root.crt"));
    let usual = usual.as_deref().filter(|path| path.exists()).and_then(|path| path.to_str());
    match (url.get("sslrootcert").or(usual), mode(url)) {
        (Some("system") | None, "verify-full") => Ok(Some(SYSTEM_ROOTS.clone())),
        // Anyone can get a certificate from a public CA, so only its name proves anything.
        (Some("system"), _) | (None, "verify-ca") => anyhow::bail!(
            "the system's CAs prove nothing without sslmode=verify-full; use that, or name the \
             server's own CA with sslrootcert"
        ),
        (Some(file), _) => certificates("sslrootcert", file).map(Some),
        (None, _) => Ok(None),
    }
}

/// A value is a file's path, or the PEM text itself.
fn read(parameter: &str, value: &str) -> Result<Vec<u8>> {
    if value.contains("-----BEGIN") {
        return Ok(value.into());
    }
    let bytes = std::fs::read(value).with_context(|| format!("cannot read {parameter} {value}"))?;
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).into())
}

fn certificates(parameter: &str, value: &str) -> Result<Vec<CertificateDer<'static>>> {
    let found: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(&read(parameter, value)?).collect();
    let found = found.with_context(|| format!("{parameter} is not in PEM format"))?;
    ensure!(!found.is_empty(), "{parameter} has no certificate");
    Ok(found)
}

/// The `tls-server-end-point` channel binding of RFC 5929.
pub fn channel_binding(certificate: &[u8]) -> Option<Vec<u8>> {
    let algorithm = parse_x509_certificate(certificate).ok()?.1.signature_algorithm.algorithm;
    Some(if [oid::OID_PKCS1_SHA384WITHRSA, oid::OID_SIG_ECDSA_WITH_SHA384].contains(&algorithm) {
        Sha384::digest(certificate).to_vec()
    } else if [oid::OID_PKCS1_SHA512WITHRSA, oid::OID_SIG_ECDSA_WITH_SHA512].contains(&algorithm) {
        Sha512::digest(certificate).to_vec()
    } else {
        Sha256::digest(certificate).to_vec()
    })
}

#[derive(Debug)]
struct Verifier {
    roots: Option<(Vec<CertificateDer<'static>>, RootCertStore)>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some((roots, store)) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(leaf)?;
        let (_, fields) =
            parse_x509_certificate(leaf).map_err(|_| rustls::CertificateError::BadEncoding)?;
        // A self-signed certificate may be its own root. rustls alone would refuse it for being a CA.
        if !(roots.contains(leaf) && fields.validity().is_valid()) {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                store,
                chain,
                now,
                self.algorithms.all,
            )?;
        }
        // As in libpq, the common name counts if the certificate has no alternative names.
        let mut common_names =
            fields.subject().iter_common_name().filter_map(|it| it.as_str().ok());
        let has_common_name = matches!(fields.subject_alternative_name(), Ok(None))
            && common_names.next().is_some_and(|it| it.eq_ignore_ascii_case(&name.to_str()));
        if self.checks_name && !has_common_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, leaf, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, leaf, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
