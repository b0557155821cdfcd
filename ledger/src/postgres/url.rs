//! Parses `--database` as libpq parses a connection URI. The URL has a password, so no message
//! repeats it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sqlx::postgres::PgConnectOptions;

const USAGE: &str = "--database must be postgres://USER:PASSWORD@HOST:PORT/DATABASE";
/// Below the time for which callers wait, so that they are told which host did not answer.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

/// Parameters that take any value, each with the environment variable that is its default.
const FREE: &[(&str, &str)] = &[
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("dbname", "PGDATABASE"),
    ("options", ""),
    ("application_name", "PGAPPNAME"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
];
/// Parameters that take one of a few values.
const CHOICES: &[(&str, &str, &str)] = &[
    ("sslmode", "PGSSLMODE", "disable allow prefer require verify-ca verify-full"),
    ("channel_binding", "PGCHANNELBINDING", "disable prefer require"),
    ("gssencmode", "PGGSSENCMODE", "disable prefer"),
    ("sslnegotiation", "PGSSLNEGOTIATION", "postgres"),
    ("sslsni", "PGSSLSNI", "0 1"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "tlsv1 tlsv1.1 tlsv1.2 tlsv1.3"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", "any read-write read-only primary standby"),
];
/// Security settings of libpq that are not implemented, and so are refused.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslpassword", ""),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("requiressl", "PGREQUIRESSL"),
];
/// Tuning for other clients, which providers put in their URLs. None of it bears on security.
const IGNORED: &str = "keepalives keepalives_idle keepalives_interval keepalives_count \
    tcp_user_timeout client_encoding fallback_application_name load_balance_hosts sslcompression \
    pgbouncer connection_limit pool_timeout supa";

pub struct Host {
    /// A name, an address, or the folder of a Unix socket.
    pub name: String,
    /// What to dial, which is the name unless `hostaddr` is given.
    pub address: String,
    pub port: u16,
}

pub struct DatabaseUrl {
    parameters: BTreeMap<String, String>,
    pub hosts: Vec<Host>,
    pub connect_timeout: Duration,
}

impl DatabaseUrl {
    pub fn parse(url: &str, environment: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let mut parameters = split(url).context(USAGE)?;
        let choices = CHOICES.iter().map(|(name, variable, _)| (*name, *variable));
        let known: BTreeMap<_, _> =
            FREE.iter().chain(UNSUPPORTED).copied().chain(choices).collect();
        parameters.retain(|name, _| !IGNORED.split_whitespace().any(|it| it == name));
        if let Some(name) = parameters.keys().find(|name| !known.contains_key(name.as_str())) {
            // Anything but a plain word could be part of a password that was not escaped.
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
            let name = if is_word { name } else { "(not shown)" };
            bail!("--database has an unknown parameter, {name}; it takes those of libpq");
        }
        for (name, variable) in known.into_iter().filter(|(_, variable)| !variable.is_empty()) {
            if let Some(value) = environment(variable) {
                parameters.entry(name.into()).or_insert(value);
            }
        }
        parameters.retain(|_, value| !value.is_empty());
        if let Some((name, _)) = UNSUPPORTED.iter().find(|(name, _)| parameters.contains_key(*name))
        {
            bail!("--database cannot enforce the security setting {name}, and will not ignore it");
        }
        for (name, _, allowed) in CHOICES {
            let Some(value) = parameters.get_mut(*name) else { continue };
            value.make_ascii_lowercase();
            let is_allowed = allowed.split(' ').any(|it| it == value);
            ensure!(is_allowed, "{USAGE}, and {name} must be one of: {allowed}");
        }
        let seconds = parameters.get("connect_timeout").map_or(Ok(0), |it| it.parse::<u16>());
        let connect_timeout =
            match seconds.context("connect_timeout must be a number of seconds")? {
                0 => CONNECT_TIMEOUT,
                seconds => Duration::from_secs(seconds.into()),
            };
        Ok(Self { hosts: hosts(&parameters).context(USAGE)?, parameters, connect_timeout })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    /// The part that sqlx acts on: the login, including any password in `.pgpass`.
    pub fn login(&self) -> Result<PgConnectOptions> {
        let Host { name, port, .. } = self.hosts.first().context(USAGE)?;
        let pairs = ["user", "password", "dbname", "options", "application_name"]
            .into_iter()
            .filter_map(|name| Some((name, self.get(name)?)))
            .chain([("host", name.as_str())])
            .map(|(name, value)| {
                format!("&{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC))
            });
        let url = format!("postgres:///?application_name=holdshort&port={port}");
        (url + &String::from_iter(pairs)).parse().ok().context(USAGE)
    }
}

/// The private key that the URL names for logging in.
pub fn client_key_file(url: &str) -> Option<PathBuf> {
    split(url.trim())?.remove("sslkey").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Turns every part of the URL into the parameter that stands for it. The query has the last word.
fn split(url: &str) -> Option<BTreeMap<String, String>> {
    let (scheme, rest) = url.split_once("://")?;
    ["postgres", "postgresql"].contains(&scheme.to_ascii_lowercase().as_str()).then_some(())?;
    let (login, rest) = match rest.split('/').next()?.rfind('@') {
        Some(at) => (rest.get(..at)?, rest.get(at + 1..)?),
        None => ("", rest),
    };
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (hosts, dbname) = rest.split_once('/').unwrap_or((rest, ""));
    let (names, ports): (Vec<_>, Vec<_>) = (hosts.split(','))
        .map(|host| host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, "")))
        .map(|(name, port)| (name.trim_matches(['[', ']']), port))
        .unzip();
    let (names, ports) = (names.join(","), ports.join(","));
    let parts = [("user", user), ("password", password), ("dbname", dbname)];
    let parts = parts.into_iter().chain([("host", names.as_str()), ("port", ports.as_str())]);
    let query = query.split('&').filter(|pair| !pair.is_empty());
    let query = query.map(|pair| match pair {
        "ssl=true" => Some(("sslmode", "require")),
        _ => pair.split_once('='),
    });

    let decode = |text: &str| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
    let mut parameters = BTreeMap::<String, String>::new();
    for pair in parts.filter(|(_, value)| !value.is_empty()).map(Some).chain(query) {
        let (name, value) = pair?;
        let value = decode(&value.replace('+', if name == "options" { " " } else { "+" }))?;
        let is_weaker = |old: &String| old.starts_with("verify") && value == "require";
        match parameters.get_mut(name) {
            Some(old) if name == "options" => *old += &format!(" {value}"),
            Some(old) if name == "sslmode" && is_weaker(old) => {}
            _ => drop(parameters.insert(decode(name)?, value)),
        }
    }
    Some(parameters)
}

fn hosts(parameters: &BTreeMap<String, String>) -> Option<Vec<Host>> {
    let list =
        |name: &str| Vec::from_iter(parameters.get(name).iter().flat_map(|it| it.split(',')));
    let (names, addresses, ports) = (list("host"), list("hostaddr"), list("port"));
    let count = names.len().max(addresses.len()).max(1);
    (ports.len() <= 1 || ports.len() == count).then_some(())?;
    let default = PgConnectOptions::new_without_pgpass();
    let host = |index: usize| {
        let item =
            |list: &[&str]| list.get(index).filter(|it| !it.is_empty()).map(|it| it.to_string());
        let name = item(&names).or(item(&addresses)).unwrap_or_else(|| default.get_host().into());
        let port = ports.get(index).or(ports.first()).filter(|port| !port.is_empty());
        let port = port.map_or(Some(5432), |port| port.parse().ok())?;
        Some(Host { address: item(&addresses).unwrap_or_else(|| name.clone()), name, port })
    };
    (0..count).map(host).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_read_as_libpq_reads_it() {
        let text = "postgresql://a%40b:p@s?+s@one:1,[::1],%2Ftmp:3/d%20b?sslmode=Require&supa=x";
        let url = DatabaseUrl::parse(text, |_| None).unwrap();
        let hosts = Vec::from_iter(url.hosts.iter().map(|host| (host.name.as_str(), host.port)));
        assert_eq!(hosts, [("one", 1), ("::1", 5432), ("/tmp", 3)]);
        let values = ["user", "password", "dbname", "sslmode"].map(|name| url.get(name).unwrap());
        assert_eq!(values, ["a@b", "p@s?+s", "d b", "require"]);
    }

    #[test]
    fn a_security_setting_in_the_environment_is_enforced_or_refused() {
        let with = |variable: &'static str| {
            DatabaseUrl::parse("postgres://h/d", |it| (it == variable).then(|| "require".into()))
        };
        assert_eq!(with("PGCHANNELBINDING").unwrap().get("channel_binding"), Some("require"));
        assert!(with("PGSSLCRL").is_err() && with("PGGSSENCMODE").is_err());
    }
}
