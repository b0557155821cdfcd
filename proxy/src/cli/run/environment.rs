//! The variables that send a command's HTTP clients to its sidecar.

use std::io::Write as _;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, absolute};

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use holdshort_policy::rules::SecretSource;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::app::Sidecar;
use crate::config::settings::Settings;
use crate::keyfile;

const PROXY: [&str; 4] = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
const ROOTS: [&str; 6] = [
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "GIT_SSL_CAINFO",
    "AWS_CA_BUNDLE",
];
/// These lead round the sidecar, or belong to another one.
const REMOVED: [&str; 3] = ["ALL_PROXY", "all_proxy", "HOLDSHORT_KEY_FILE"];

/// Returns the file of roots, which must outlive the command.
pub fn set(
    command: &mut Command,
    sidecar: &Sidecar,
    settings: &Settings,
    key: Option<&Path>,
) -> Result<NamedTempFile> {
    for name in REMOVED {
        command.env_remove(name);
    }
    // What `--help` does not show may hold a password.
    let flags = <Settings as clap::Args>::augment_args(clap::Command::default());
    let secrets = flags.get_arguments().filter(|flag| flag.is_hide_env_values_set());
    for name in secrets.filter_map(clap::Arg::get_env) {
        command.env_remove(name);
    }
    for injection in sidecar.pipeline.gate.rulebook().policy.injections() {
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
    let roots = roots(sidecar, settings)?;
    command
        .envs(PROXY.map(|name| (name, &proxy)))
        .envs([("NO_PROXY", ""), ("no_proxy", ""), ("NODE_USE_ENV_PROXY", "1")])
        .envs(ROOTS.map(|name| (name, roots.path())))
        .env("HOLDSHORT_PROXY_URL", &proxy)
        .env("HOLDSHORT_CONTROL_URL", format!("{scheme}://{}", reachable(sidecar.control)))
        .env("HOLDSHORT_CA_FILE", &sidecar.ca_file)
        .env("HOLDSHORT_RUN", &run);
    if let Some(key) = key {
        command.env("HOLDSHORT_KEY_FILE", absolute(key)?);
    }
    Ok(roots)
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

/// The sidecar's CA, and the roots that an opaque tunnel's far end needs.
fn roots(sidecar: &Sidecar, settings: &Settings) -> Result<NamedTempFile> {
    let mut certificates = keyfile::read_certificates(&sidecar.ca_file)?;
    for file in settings.upstream_ca.iter().chain(&settings.control_cert) {
        certificates.extend(keyfile::read_certificates(file)?);
    }
    certificates.extend(rustls_native_certs::load_native_certs().certs);
    let mut text = Vec::new();
    for certificate in certificates {
        let encoded = STANDARD.encode(certificate);
        writeln!(text, "-----BEGIN CERTIFICATE-----")?;
        text.extend(encoded.as_bytes().chunks(64).flat_map(|line| line.iter().chain(b"\n")));
        writeln!(text, "-----END CERTIFICATE-----")?;
    }
    let mut file = tempfile::Builder::new().prefix("holdshort-").suffix(".pem").tempfile()?;
    file.write_all(&text)?;
    Ok(file)
}
