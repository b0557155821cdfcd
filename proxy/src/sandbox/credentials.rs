//! Where common tools keep their credentials.

use std::env;
use std::path::PathBuf;

const UNDER_HOME: [&str; 16] = [
    ".aws",
    ".azure",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".docker",
    ".git-credentials",
    ".gnupg",
    ".kube",
    ".local/share/keyrings",
    ".netrc",
    ".oci",
    ".pgpass",
    ".pypirc",
    ".ssh",
    ".terraform.d",
    ".vault-token",
];
/// Under `~/.config`, and under `XDG_CONFIG_HOME`.
const UNDER_CONFIG: [&str; 3] = ["gcloud", "gh", "git/credentials"];
/// Variables that name another place for them.
const PATH_VARIABLES: [&str; 14] = [
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AZURE_CONFIG_DIR",
    "AZURE_FEDERATED_TOKEN_FILE",
    "CLOUDSDK_CONFIG",
    "DOCKER_CONFIG",
    "GH_CONFIG_DIR",
    "GNUPGHOME",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "HOLDSHORT_TOKEN_FILE",
    "KUBECONFIG",
    "NETRC",
    "PGPASSFILE",
    "PGSSLKEY",
];
/// Variables that hold a credential, or lead to one.
pub const VARIABLES: [&str; 10] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AZURE_CLIENT_SECRET",
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "DBUS_SESSION_BUS_ADDRESS",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "PGPASSWORD",
    "SSH_AUTH_SOCK",
    "VAULT_TOKEN",
];

/// Those that exist.
pub fn paths() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let home = env::home_dir();
    paths.extend(home.iter().flat_map(|home| UNDER_HOME.map(|path| home.join(path))));
    let config =
        [home.map(|it| it.join(".config")), env::var_os("XDG_CONFIG_HOME").map(Into::into)];
    for folder in config.into_iter().flatten().filter(|folder| folder.is_absolute()) {
        paths.extend(UNDER_CONFIG.map(|path| folder.join(path)));
    }
    for list in PATH_VARIABLES.into_iter().filter_map(env::var_os) {
        paths.extend(env::split_paths(&list));
    }
    // Such a variable is often set to /dev/null, or to /tmp, which the sandbox replaces anyway.
    paths.retain(|path| path.is_file() || (path.is_dir() && path != "/tmp"));
    paths
}
