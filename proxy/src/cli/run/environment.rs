//! Sets the variables that send a command's HTTP clients to its sidecar.

use std::ffi::OsString;
use std::io::Write as _;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use anyhow::Result;
use holdshort_policy::rules::{CredentialKind, Injection};
use pem::{EncodeConfig, LineEnding, Pem};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustls::pki_types::CertificateDer;
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::app::Sidecar;
use crate::config::settings::Settings;
use crate::keyfile;
use crate::net::tls::SYSTEM_ROOTS;

const PROXY: [&str; 4] = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
const CA_BUNDLE: [&str; 7] = [
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "GIT_SSL_CAINFO",
    "AWS_CA_BUNDLE",
    "HOLDSHORT_CA_FILE",
];
/// These would bypass the sidecar, or belong to another one.
const REMOVED: [&str; 3] = ["ALL_PROXY", "all_proxy", "HOLDSHORT_KEY_FILE"];
/// A check may use one of these, but the agent needs the same key for its model.
const MODEL_KEYS: [&str; 2] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const AWS_KEY: [&str; 2] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];

pub struct Environment {
    run: Arc<str>,
    password: String,
    proxy: SocketAddr,
    pub control_url: String,
    pub no_proxy: &'static str,
    pub ca_bundle: PathBuf,
    #[cfg(target_os = "linux")]
    pub certificates: Vec<CertificateDer<'static>>,
    pub key: Option<PathBuf>,
    secret_variables: Vec<OsString>,
    signs_for_aws: bool,
    /// It is deleted when this is dropped, so this must outlive the command.
    _ca_bundle_file: NamedTempFile,
}

impl Environment {
    pub fn new(
        sidecar: &Sidecar,
        settings: &Settings,
        run: Arc<str>,
        key: Option<&Path>,
    ) -> Result<Self> {
        // A flag whose value `--help` hides may hold a password.
        let flags = <Settings as clap::Args>::augment_args(clap::Command::default());
        let secrets = flags.get_arguments().filter(|flag| flag.is_hide_env_values_set());
        let mut secret_variables: Vec<_> =
            secrets.filter_map(clap::Arg::get_env).map(OsString::from).collect();
        let policy = sidecar.pipeline.gate.policy();
        let of_checks = policy.checks().filter_map(|(_, check)| check.auth.as_ref());
        let of_checks =
            of_checks.flat_map(Injection::variables).filter(|name| !MODEL_KEYS.contains(name));
        let injected = policy.injections().iter().flat_map(Injection::variables);
        secret_variables.extend(injected.chain(of_checks).map(OsString::from));
        let password =
            settings.proxy_password_file.as_deref().map(keyfile::read_secret).transpose()?;
        let scheme = if settings.control_cert.is_some() { "https" } else { "http" };
        let certificates = trusted_certificates(sidecar, settings)?;
        let bundle = write_bundle(&certificates)?;
        Ok(Self {
            run,
            // Several clients drop a user name that has no password.
            password: password.unwrap_or_else(|| "x".into()),
            proxy: reachable(sidecar.proxy),
            control_url: format!("{scheme}://{}", reachable(sidecar.control)),
            no_proxy: "",
            ca_bundle: bundle.path().to_owned(),
            #[cfg(target_os = "linux")]
            certificates,
            key: key.map(absolute).transpose()?,
            secret_variables,
            signs_for_aws: policy
                .injections()
                .iter()
                .any(|it| matches!(it.kind, CredentialKind::Aws(_))),
            _ca_bundle_file: bundle,
        })
    }

    pub fn apply(&self, command: &mut Command) {
        for name in REMOVED.map(OsString::from).iter().chain(&self.secret_variables) {
            command.env_remove(name);
        }
        // An AWS SDK sends nothing until it has found some key to sign with.
        if self.signs_for_aws && !AWS_KEY.iter().all(|name| is_inherited(command, name)) {
            command.envs(AWS_KEY.map(|name| (name, "holdshort-placeholder")));
            command.env_remove("AWS_SESSION_TOKEN");
        }
        let password = utf8_percent_encode(&self.password, NON_ALPHANUMERIC);
        let proxy = format!("http://{}:{password}@{}", self.run, self.proxy);
        command
            .envs(PROXY.map(|name| (name, &proxy)))
            .envs([
                ("NO_PROXY", self.no_proxy),
                ("no_proxy", self.no_proxy),
                ("NODE_USE_ENV_PROXY", "1"),
            ])
            .envs(CA_BUNDLE.map(|name| (name, &self.ca_bundle)))
            .env("HOLDSHORT_PROXY_URL", &proxy)
            .env("HOLDSHORT_CONTROL_URL", &self.control_url)
            .env("HOLDSHORT_RUN", &*self.run)
            .envs(self.key.iter().map(|key| ("HOLDSHORT_KEY_FILE", key)));
    }

    /// The header that a client makes from the proxy's URL.
    #[cfg(target_os = "linux")]
    pub fn proxy_authorization(&self) -> String {
        use base64::prelude::{BASE64_STANDARD, Engine as _};
        format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", self.run, self.password)))
    }
}

fn is_inherited(command: &Command, name: &str) -> bool {
    let is_removed = command.as_std().get_envs().any(|(key, value)| key == name && value.is_none());
    !is_removed && std::env::var_os(name).is_some()
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

/// The sidecar's CA, and the roots that verify servers behind opaque tunnels.
fn trusted_certificates(
    sidecar: &Sidecar,
    settings: &Settings,
) -> Result<Vec<CertificateDer<'static>>> {
    let mut certificates = keyfile::read_certificates(&sidecar.ca_file)?;
    for file in settings.upstream_ca.iter().chain(&settings.control_cert) {
        certificates.extend(keyfile::read_certificates(file)?);
    }
    certificates.extend_from_slice(&SYSTEM_ROOTS);
    Ok(certificates)
}

fn write_bundle(certificates: &[CertificateDer<'_>]) -> Result<NamedTempFile> {
    let blocks: Vec<_> = certificates.iter().map(|der| Pem::new("CERTIFICATE", &**der)).collect();
    let text =
        pem::encode_many_config(&blocks, EncodeConfig::new().set_line_ending(LineEnding::LF));
    let mut file = tempfile::Builder::new().prefix("holdshort-").suffix(".pem").tempfile()?;
    file.write_all(text.as_bytes())?;
    // The command may change its user, as `sudo` and containers do.
    file.as_file().set_permissions(PermissionsExt::from_mode(keyfile::PUBLIC))?;
    Ok(file)
}
