//! Sets the variables that send a command's HTTP clients to its sidecar.

use std::io::Write as _;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, absolute};

use anyhow::Result;
use holdshort_policy::rules::SecretSource;
use pem::{EncodeConfig, LineEnding, Pem};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::app::Sidecar;
use crate::config::settings::Settings;
use crate::keyfile;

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

/// Returns the CA bundle, which must outlive the command.
pub fn set(
    command: &mut Command,
    sidecar: &Sidecar,
    settings: &Settings,
    key: Option<&Path>,
) -> Result<NamedTempFile> {
    for name in REMOVED {
        command.env_remove(name);
    }
    // A flag whose value `--help` hides may hold a password.
    let flags = <Settings as clap::Args>::augment_args(clap::Command::default());
    let secrets = flags.get_arguments().filter(|flag| flag.is_hide_env_values_set());
    for name in secrets.filter_map(clap::Arg::get_env) {
        command.env_remove(name);
    }
    for injection in sidecar.pipeline.gate.policy().injections() {
        if let SecretSource::Env(name) = &injection.source {
            command.env_remove(name);
        }
    }

    let run = format!("run-{:032x}", rand::random::<u128>());
    // Several clients drop a user name that has no password.
    let password = settings.proxy_password_file.as_deref().map(keyfile::read_secret).transpose()?;
    let password = utf8_percent_encode(password.as_deref().unwrap_or("x"), NON_ALPHANUMERIC);
    let proxy = format!("http://{run}:{password}@{}", reachable(sidecar.proxy));
    let scheme = if settings.control_cert.is_some() { "https" } else { "http" };
    let bundle = ca_bundle(sidecar, settings)?;
    command
        .envs(PROXY.map(|name| (name, &proxy)))
        .envs([("NO_PROXY", ""), ("no_proxy", ""), ("NODE_USE_ENV_PROXY", "1")])
        .envs(CA_BUNDLE.map(|name| (name, bundle.path())))
        .env("HOLDSHORT_PROXY_URL", &proxy)
        .env("HOLDSHORT_CONTROL_URL", format!("{scheme}://{}", reachable(sidecar.control)))
        .env("HOLDSHORT_RUN", &run);
    if let Some(key) = key {
        command.env("HOLDSHORT_KEY_FILE", absolute(key)?);
    }
    Ok(bundle)
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

/// Writes the sidecar's CA, and the roots that verify servers behind opaque tunnels.
fn ca_bundle(sidecar: &Sidecar, settings: &Settings) -> Result<NamedTempFile> {
    let mut certificates = keyfile::read_certificates(&sidecar.ca_file)?;
    for file in settings.upstream_ca.iter().chain(&settings.control_cert) {
        certificates.extend(keyfile::read_certificates(file)?);
    }
    certificates.extend(rustls_native_certs::load_native_certs().certs);
    let blocks: Vec<_> = certificates.iter().map(|der| Pem::new("CERTIFICATE", &**der)).collect();
    let text =
        pem::encode_many_config(&blocks, EncodeConfig::new().set_line_ending(LineEnding::LF));
    let mut file = tempfile::Builder::new().prefix("holdshort-").suffix(".pem").tempfile()?;
    file.write_all(text.as_bytes())?;
    // The command may change its user, as `sudo` and containers do.
    file.as_file().set_permissions(PermissionsExt::from_mode(keyfile::PUBLIC))?;
    Ok(file)
}
