//! The files and variables with which programs in the sandbox find the sidecar and trust its CA.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustls::pki_types::CertificateDer;
use tempfile::TempDir;
use tokio::process::Command;

use super::credentials;
use super::mounts::{Access, Mounts};
use crate::config::coding_agents::{CLAUDE_CODE, CODEX, codex_trust_key};
use crate::keyfile;

/// This binary. Its folder comes first on `PATH`, so that a coding agent's hook finds it.
pub const PROGRAM: &str = "/run/holdshort/bin/holdshort";
const CA_BUNDLE: &str = "/run/holdshort/ca-bundle.pem";
const JAVA_TRUST_STORE: &str = "/run/holdshort/cacerts";
const KEY_FILE: &str = "/run/holdshort/key.pem";
/// Where distributions keep their roots. wget with GnuTLS looks nowhere else.
const SYSTEM_BUNDLES: [&str; 3] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
];

/// The files that `holdshort run` gives its command.
pub struct ClientFiles<'a> {
    pub ca_bundle: &'a mut PathBuf,
    /// What the bundle holds.
    pub certificates: &'a [CertificateDer<'static>],
    pub key: &'a mut Option<PathBuf>,
}

/// Adds bubblewrap's arguments for the files, and changes `files` to their paths in the sandbox.
/// The folder that is returned must outlive the command.
pub fn mount(bubblewrap: &mut Command, mounts: &Mounts, files: ClientFiles<'_>) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("holdshort-").tempdir()?;
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map(|()| path)
    };
    let trust_store = java_trust_store(files.certificates)?;
    let resolver = write("resolv.conf", b"nameserver 127.0.0.1\nsearch .\n")?;
    // An address from the host's file would lead nowhere.
    let hosts = write("hosts", b"127.0.0.1 localhost\n::1 localhost\n")?;

    let replaced = SYSTEM_BUNDLES.map(|path| (&*files.ca_bundle, path));
    for (source, path) in
        [(&resolver, "/etc/resolv.conf"), (&hosts, "/etc/hosts")].iter().chain(&replaced)
    {
        // A resolv.conf that links into /run is missing here, and resolvers then ask 127.0.0.1.
        let is_visible =
            |real: &PathBuf| !matches!(mounts.access(real), Access::Private | Access::Hidden);
        if let Some(real) = Path::new(path).canonicalize().ok().filter(is_visible) {
            bubblewrap.arg("--ro-bind").args([source, &real]);
        }
    }
    let mut add = |source: &Path, path: &str| {
        bubblewrap.arg("--ro-bind").arg(source).arg(path);
        PathBuf::from(path)
    };
    add(&env::current_exe()?, PROGRAM);
    add(&write("cacerts", &trust_store)?, JAVA_TRUST_STORE);
    *files.ca_bundle = add(files.ca_bundle, CA_BUNDLE);
    *files.key = files.key.as_ref().map(|key| add(key, KEY_FILE));
    Ok(folder)
}

pub fn set_environment(command: &mut Command) -> Result<()> {
    for name in credentials::VARIABLES {
        command.env_remove(name);
    }
    let prepend = |name, first: String, separator| {
        let mut value = OsString::from(first);
        value.extend(
            env::var_os(name).into_iter().flat_map(|rest| [OsString::from(separator), rest]),
        );
        (name, value)
    };
    let trust_store = format!("-Djavax.net.ssl.trustStore={JAVA_TRUST_STORE}");
    command
        .envs([prepend("PATH", PROGRAM.trim_end_matches("/holdshort").into(), ":")])
        .envs([prepend("JAVA_TOOL_OPTIONS", trust_store, " ")])
        .envs(["PIP_CERT", "CARGO_HTTP_CAINFO"].map(|name| (name, CA_BUNDLE)))
        // Otherwise git sends the proxy's user name, which is the run id, only after a 407.
        .env("GIT_HTTP_PROXY_AUTHMETHOD", "basic")
        .env("TMPDIR", "/tmp");
    for (name, folder) in [("CLAUDE_CONFIG_DIR", CLAUDE_CODE), ("CODEX_HOME", CODEX)] {
        command.envs(Path::new(folder).canonicalize().ok().map(|folder| (name, folder)));
    }
    check_codex_hook()
}

/// Codex trusts a hook by its path, and silently skips it once the project has been moved.
fn check_codex_hook() -> Result<()> {
    let Ok(hooks) = Path::new(CODEX).join("hooks.json").canonicalize() else { return Ok(()) };
    let (config, key) = (Path::new(CODEX).join("config.toml"), codex_trust_key(&hooks));
    ensure!(
        keyfile::read(&config)?.contains(&key),
        "Codex would skip its hook, most likely because this folder has moved. In {}, the hook's \
         heading must be [hooks.state.{key}]",
        config.display()
    );
    Ok(())
}

/// Writes the JKS format. Its closing digest is left out, as Java reads that only with a password.
fn java_trust_store(certificates: &[CertificateDer<'_>]) -> Result<Vec<u8>> {
    const MAGIC_AND_VERSION: [u8; 8] = [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2];
    const TRUSTED_CERTIFICATE: u32 = 2;
    let text = |text: &str| {
        anyhow::Ok([&u16::try_from(text.len())?.to_be_bytes(), text.as_bytes()].concat())
    };
    let mut store = MAGIC_AND_VERSION.to_vec();
    store.extend(u32::try_from(certificates.len())?.to_be_bytes());
    for (alias, certificate) in certificates.iter().enumerate() {
        let created = 0_u64;
        store.extend(TRUSTED_CERTIFICATE.to_be_bytes());
        store.extend(text(&alias.to_string())?);
        store.extend(created.to_be_bytes());
        store.extend(text("X.509")?);
        store.extend(u32::try_from(certificate.len())?.to_be_bytes());
        store.extend_from_slice(certificate);
    }
    Ok(store)
}
