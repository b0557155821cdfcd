//! The CA that intercepts TLS, and the certificates that it makes for hosts as they are asked for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::clearance::pem_block;
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, SerialNumber,
};
use rustls::ServerConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use rustls::sign::CertifiedKey;

use crate::keyfile::{self, PRIVATE, PUBLIC};
use crate::net::tls;

const DAY: Duration = Duration::from_hours(24);
const CA_LIFE: Duration = Duration::from_hours(10 * 365 * 24);
const LEAF_LIFE: Duration = Duration::from_hours(7 * 24);
/// Callers choose the hosts, so the cache has a bound.
const MOST_LEAVES: usize = 1024;

pub struct CertificateAuthority {
    path: PathBuf,
    issuer: Issuer<'static, KeyPair>,
    chain: Vec<CertificateDer<'static>>,
    /// One key serves every leaf. It never leaves this process.
    leaf_key: KeyPair,
    leaves: Mutex<HashMap<String, Leaf>>,
}

struct Leaf {
    config: Arc<ServerConfig>,
    made: SystemTime,
}

fn params(
    names: Vec<String>,
    subject: &str,
    now: SystemTime,
    life: Duration,
) -> Result<CertificateParams> {
    let mut params = CertificateParams::new(names)?;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, subject);
    // By default it is derived from the key, which all leaves share.
    params.serial_number = Some(SerialNumber::from(rand::random::<u64>() >> 1 | 1 << 62));
    // A client's clock may be behind.
    params.not_before = (now - DAY).into();
    params.not_after = (now + life).into();
    Ok(params)
}

fn pkcs8(key: &KeyPair) -> PrivateKeyDer<'static> {
    PrivatePkcs8KeyDer::from(key.serialize_der()).into()
}

impl CertificateAuthority {
    /// Makes a new CA unless both of its files exist.
    pub fn create(certificate: &Path, key: &Path) -> Result<()> {
        let (has_certificate, has_key) = (certificate.try_exists()?, key.try_exists()?);
        if has_certificate && has_key {
            return Ok(());
        }
        if has_certificate || has_key {
            let (lost, new) = (if has_key { certificate } else { key }, certificate.display());
            tracing::warn!("{} is missing, so clients must trust the new {new}", lost.display());
        }
        if has_certificate {
            // It goes first, so that a crash cannot leave it beside a key that is not its own.
            std::fs::remove_file(certificate)?;
        }
        if !has_key {
            keyfile::create(key, &KeyPair::generate()?.serialize_pem(), PRIVATE)?;
        }
        let subject = format!("Holdshort CA {:08x}", rand::random::<u32>());
        let mut params = params(Vec::new(), &subject, SystemTime::now(), CA_LIFE)?;
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
        keyfile::create(certificate, &params.self_signed(&read_key(key)?)?.pem(), PUBLIC)
    }

    pub fn open(certificate: &Path, key_path: &Path) -> Result<Self> {
        let (chain, key) = (keyfile::read_certificates(certificate)?, read_key(key_path)?);
        CertifiedKey::from_der(chain.clone(), pkcs8(&key), &tls::PROVIDER).with_context(|| {
            format!("{} is not the key of {}", key_path.display(), certificate.display())
        })?;
        let ours = chain.first().context("no certificate")?;
        let issuer =
            check_may_sign(ours)
                .and_then(|()| Ok(Issuer::from_ca_cert_der(ours, key)?))
                .with_context(|| format!("{} cannot be used as a CA", certificate.display()))?;
        Ok(Self {
            path: std::path::absolute(certificate)?,
            issuer,
            chain,
            leaf_key: KeyPair::generate()?,
            leaves: Mutex::default(),
        })
    }

    pub fn certificate_path(&self) -> &Path {
        &self.path
    }

    pub fn config_for(&self, host: &str) -> Result<Arc<ServerConfig>> {
        self.config_at(host, SystemTime::now())
    }

    fn config_at(&self, host: &str, now: SystemTime) -> Result<Arc<ServerConfig>> {
        let is_fresh = |leaf: &&Leaf| now.duration_since(leaf.made).is_ok_and(|age| age < DAY);
        if let Some(leaf) = self.leaves.lock().get(host).filter(is_fresh) {
            return Ok(leaf.config.clone());
        }
        let chain = [self.issue(host, now)?].into_iter().chain(self.chain.iter().cloned());
        let mut config = tls::server(chain.collect(), pkcs8(&self.leaf_key))?;
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into(), b"http/1.0".into()];
        let config = Arc::new(config);
        let mut leaves = self.leaves.lock();
        if leaves.len() >= MOST_LEAVES {
            leaves.clear();
        }
        leaves.insert(host.to_owned(), Leaf { config: config.clone(), made: now });
        Ok(config)
    }

    fn issue(&self, host: &str, now: SystemTime) -> Result<CertificateDer<'static>> {
        // A common name has 64 characters at most; clients go by the alternative name.
        let subject = host.get(..64).unwrap_or(host);
        let mut params = params(vec![host.to_owned()], subject, now, LEAF_LIFE)?;
        params.is_ca = IsCa::ExplicitNoCa;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        Ok(params.signed_by(&self.leaf_key, &self.issuer)?.into())
    }
}

/// Clients would refuse every leaf of any other certificate, and blame their own settings.
fn check_may_sign(certificate: &[u8]) -> Result<()> {
    let (_, certificate) = x509_parser::parse_x509_certificate(certificate)?;
    ensure!(certificate.is_ca(), "its basic constraints lack CA:TRUE");
    let usage = certificate.key_usage()?;
    ensure!(usage.is_none_or(|usage| usage.value.key_cert_sign()), "its usages lack keyCertSign");
    let end = certificate.validity().not_after;
    ensure!(x509_parser::time::ASN1Time::now() < end, "it expired on {end}");
    Ok(())
}

fn read_key(path: &Path) -> Result<KeyPair> {
    KeyPair::from_pem(&pem_block(&keyfile::read(path)?)).with_context(|| {
        format!(
            "{} is not a private key in PKCS#8 form; `openssl pkcs8 -topk8 -nocrypt` converts one",
            path.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use rustls::pki_types::UnixTime;
    use rustls::time_provider::TimeProvider;
    use rustls::{ClientConfig, RootCertStore};
    use tokio_rustls::{TlsAcceptor, TlsConnector};

    use super::*;

    #[derive(Debug)]
    struct Clock(SystemTime);

    impl TimeProvider for Clock {
        fn current_time(&self) -> Option<UnixTime> {
            Some(UnixTime::since_unix_epoch(self.0.duration_since(SystemTime::UNIX_EPOCH).unwrap()))
        }
    }

    async fn is_trusted(
        authority: &CertificateAuthority,
        config: Arc<ServerConfig>,
        now: SystemTime,
    ) -> bool {
        let mut roots = RootCertStore::empty();
        roots.add(authority.chain[0].clone()).unwrap();
        let client =
            ClientConfig::builder_with_details(tls::PROVIDER.clone(), Arc::new(Clock(now)))
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_root_certificates(roots)
                .with_no_client_auth();
        let (near, far) = tokio::io::duplex(1 << 16);
        let connect =
            TlsConnector::from(Arc::new(client)).connect("a.example".try_into().unwrap(), near);
        tokio::join!(connect, TlsAcceptor::from(config).accept(far)).0.is_ok()
    }

    #[tokio::test]
    async fn a_long_lived_process_serves_a_new_leaf_before_the_old_one_expires() {
        let folder = tempfile::tempdir().unwrap();
        let (certificate, key) = (folder.path().join("ca.pem"), folder.path().join("ca.key"));
        CertificateAuthority::create(&certificate, &key).unwrap();
        let authority = CertificateAuthority::open(&certificate, &key).unwrap();
        let (now, later) = (SystemTime::now(), SystemTime::now() + LEAF_LIFE + DAY);

        let first = authority.config_at("a.example", now).unwrap();
        assert!(Arc::ptr_eq(&first, &authority.config_at("a.example", now + DAY / 2).unwrap()));
        assert!(is_trusted(&authority, first.clone(), now).await);
        assert!(!is_trusted(&authority, first, later).await);
        assert!(
            is_trusted(&authority, authority.config_at("a.example", later).unwrap(), later).await
        );
    }
}
