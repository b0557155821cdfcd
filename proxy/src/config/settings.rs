//! The flags of `serve` and `run`. The policy says what may happen; these say where things are.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use holdshort_policy::gate;
use holdshort_policy::rules::BodyLimits;
use holdshort_policy::time::parse_duration;

use crate::net::{Dialer, ParentProxy, tls};

pub const DEFAULT_STATE: &str = "holdshort-state";
pub const DEFAULT_POLICY: &str = "holdshort.yaml";

#[derive(Clone, Args)]
pub struct Settings {
    /// The policy: a file, or the URL of a signed bundle
    #[arg(long, env = "HOLDSHORT_POLICY", default_value = DEFAULT_POLICY)]
    #[arg(value_name = "FILE|URL")]
    pub policy: String,
    /// An authority's public key; then only bundles that it has signed are taken
    #[arg(long, env = "HOLDSHORT_POLICY_AUTHORITY", value_name = "FILE")]
    pub policy_authority: Option<PathBuf>,
    /// How often a policy's URL is fetched
    #[arg(long, env = "HOLDSHORT_POLICY_POLL", default_value = "30s")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub policy_poll: Duration,
    /// Allow what no rule covers, and append all requests to this file, for `policy draft`
    #[arg(long, env = "HOLDSHORT_LEARN", value_name = "FILE")]
    pub learn: Option<PathBuf>,
    /// The folder for the ledger and the sidecar's keys; made on first start
    #[arg(long, env = "HOLDSHORT_STATE", value_name = "DIR", default_value = DEFAULT_STATE)]
    pub state: PathBuf,
    /// PostgreSQL, in place of the embedded SQLite: postgres://USER:PASSWORD@HOST:PORT/DATABASE
    #[arg(long, env = "HOLDSHORT_DATABASE", value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
    /// The proxy's address [default: 127.0.0.1:7400; for `run`, a free port]
    #[arg(long, env = "HOLDSHORT_LISTEN", value_name = "ADDR")]
    pub listen: Option<SocketAddr>,
    /// The control API's address [default: 127.0.0.1:7401; for `run`, a free port]
    #[arg(long, env = "HOLDSHORT_CONTROL", value_name = "ADDR")]
    pub control: Option<SocketAddr>,
    /// A file with the password that callers of the proxy must give
    #[arg(long, env = "HOLDSHORT_PROXY_PASSWORD_FILE", value_name = "FILE")]
    pub proxy_password_file: Option<PathBuf>,
    /// A certificate chain, to serve the control API over TLS
    #[arg(long, env = "HOLDSHORT_CONTROL_CERT", value_name = "FILE", requires = "control_key")]
    pub control_cert: Option<PathBuf>,
    /// The private key of --control-cert
    #[arg(long, env = "HOLDSHORT_CONTROL_KEY", value_name = "FILE", requires = "control_cert")]
    pub control_key: Option<PathBuf>,
    /// A name, besides localhost and addresses, by which operators reach the control API; repeatable
    #[arg(long, env = "HOLDSHORT_CONTROL_HOST", value_name = "HOST", value_delimiter = ',')]
    pub control_host: Vec<String>,
    /// The URL at which people reach the control API and its console, such as https://holdshort.example.com
    #[arg(long, env = "HOLDSHORT_CONSOLE_URL", value_name = "URL", value_parser = console_url)]
    pub console_url: Option<url::Url>,
    /// The private key that signs for people and checks, in place of the one made on first start
    #[arg(long, env = "HOLDSHORT_OPERATOR_KEY", value_name = "FILE")]
    pub operator_key: Option<PathBuf>,
    /// A file with the operator token, in place of the one made on first start
    #[arg(long, env = "HOLDSHORT_OPERATOR_TOKEN_FILE", value_name = "FILE")]
    pub operator_token_file: Option<PathBuf>,
    /// A file with the secret of the policy's `openid` client
    #[arg(long, env = "HOLDSHORT_OPENID_SECRET_FILE", value_name = "FILE")]
    pub openid_secret_file: Option<PathBuf>,
    /// A CA to intercept TLS with, in place of the one made on first start
    #[arg(long, env = "HOLDSHORT_CA_CERT", value_name = "FILE", requires = "ca_key")]
    pub ca_cert: Option<PathBuf>,
    /// The private key of --ca-cert (PKCS#8)
    #[arg(long, env = "HOLDSHORT_CA_KEY", value_name = "FILE", requires = "ca_cert")]
    pub ca_key: Option<PathBuf>,
    /// Further roots to trust upstream
    #[arg(long, env = "HOLDSHORT_UPSTREAM_CA", value_name = "FILE")]
    pub upstream_ca: Option<PathBuf>,
    /// Give a host an address, as a hosts file would; repeatable
    #[arg(long, env = "HOLDSHORT_RESOLVE", value_name = "HOST=IP")]
    #[arg(value_delimiter = ',', value_parser = host_address)]
    pub resolve: Vec<(String, IpAddr)>,
    /// Send all upstream traffic through this proxy: http://[USER:PASSWORD@]HOST:PORT
    #[arg(long, env = "HOLDSHORT_PARENT_PROXY", value_name = "URL", hide_env_values = true)]
    pub parent_proxy: Option<String>,
    /// How log lines look [default: text on a terminal, json otherwise]
    #[arg(long, env = "HOLDSHORT_LOG_FORMAT", value_name = "FORMAT", ignore_case = true)]
    pub log_format: Option<LogFormat>,
    /// error, warn, info or debug [default: info; for `run`, warn]
    #[arg(long, env = "HOLDSHORT_LOG_LEVEL", value_name = "LEVEL")]
    pub log_level: Option<tracing::Level>,
    #[command(flatten)]
    pub evidence: crate::exporters::Settings,
    #[command(flatten)]
    pub limits: Limits,
}

impl Settings {
    /// The names by which operators may reach the control API.
    pub fn control_hosts(&self) -> Vec<String> {
        let public = self.console_url.iter().filter_map(|url| url.domain().map(String::from));
        self.control_host.iter().cloned().chain(public).collect()
    }

    /// How every connection is made, for agents and for the sidecar itself.
    pub fn dialer(&self) -> anyhow::Result<Dialer> {
        let parent = self.parent_proxy.as_deref().map(ParentProxy::new).transpose()?;
        let roots = tls::roots(self.upstream_ca.as_deref())?;
        if roots.is_empty() {
            tracing::warn!(
                "no root certificates were found, so no HTTPS upstream can be verified; give --upstream-ca"
            );
        }
        let dialer = Dialer::new(roots, self.limits.connect_timeout)?;
        Ok(Dialer { hosts: self.resolve.clone(), parent, ..dialer })
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Json,
    Text,
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Requests held at once
    #[arg(long, env = "HOLDSHORT_MAX_HOLDS", value_name = "N", default_value_t = 20_000)]
    pub max_holds: usize,
    /// Requests held at once for one run
    #[arg(long, env = "HOLDSHORT_MAX_HOLDS_PER_RUN", value_name = "N", default_value_t = 1000)]
    pub max_holds_per_run: usize,
    /// Bytes of all held requests together
    #[arg(long, env = "HOLDSHORT_MAX_HELD_BYTES", default_value = "256MiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_held_bytes: usize,
    /// Requests in flight to one host and port
    #[arg(long, env = "HOLDSHORT_MAX_IN_FLIGHT", value_name = "N", default_value = "4096")]
    pub max_in_flight: NonZeroUsize,
    /// A body that is held, keyed or read by a condition, before and after decoding
    #[arg(long, env = "HOLDSHORT_MAX_BODY", default_value = "32MiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_body: usize,
    /// Levels of nesting in a body that a condition reads
    #[arg(long, env = "HOLDSHORT_MAX_NESTING", value_name = "N", default_value_t = 64)]
    pub max_nesting: usize,
    /// A request's URL and headers
    #[arg(long, env = "HOLDSHORT_MAX_HEADER_BYTES", default_value = "64KiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_header_bytes: usize,
    /// One clearance
    #[arg(long, env = "HOLDSHORT_MAX_TOKEN_BYTES", default_value = "16KiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_token_bytes: usize,
    /// For a client to send its headers, or each 64 KiB of a body that is read whole
    #[arg(long, env = "HOLDSHORT_CLIENT_TIMEOUT", default_value = "30s")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub client_timeout: Duration,
    /// To resolve, reach and shake hands with an upstream
    #[arg(long, env = "HOLDSHORT_CONNECT_TIMEOUT", default_value = "10s")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub connect_timeout: Duration,
    /// For an answer, a stream or a tunnel on which nothing moves
    #[arg(long, env = "HOLDSHORT_IDLE_TIMEOUT", default_value = "10m")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub idle_timeout: Duration,
    /// For what is in flight to finish, after SIGTERM
    #[arg(long, env = "HOLDSHORT_DRAIN_TIMEOUT", default_value = "20s")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub drain_timeout: Duration,
    /// How long an idempotency key stays taken
    #[arg(long, env = "HOLDSHORT_IDEMPOTENCY_TTL", default_value = "24h")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub idempotency_ttl: Duration,
    /// How long a question to a person outlasts its caller, and an approval waits to be used
    #[arg(long, env = "HOLDSHORT_QUESTION_TTL", default_value = "1h")]
    #[arg(value_name = "TIME", value_parser = parse_duration)]
    pub question_ttl: Duration,
    /// Questions to people that stay open for one run after their callers have gone
    #[arg(long, env = "HOLDSHORT_MAX_QUESTIONS_PER_RUN", value_name = "N", default_value_t = 250)]
    pub max_questions_per_run: usize,
    /// One answer that is kept for retries
    #[arg(long, env = "HOLDSHORT_MAX_STORED_ANSWER", default_value = "1MiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_stored_answer: usize,
    /// All answers that are kept for retries; the oldest go first
    #[arg(long, env = "HOLDSHORT_MAX_STORED_BYTES", default_value = "256MiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_stored_bytes: usize,
    /// The file of --learn; nothing is added past this
    #[arg(long, env = "HOLDSHORT_MAX_LEARN_BYTES", default_value = "256MiB")]
    #[arg(value_name = "SIZE", value_parser = size)]
    pub max_learn_bytes: usize,
}

impl Limits {
    pub fn gate(&self) -> gate::Limits {
        gate::Limits {
            holds: self.max_holds,
            holds_per_run: self.max_holds_per_run,
            held_bytes: self.max_held_bytes,
            key_lifetime: self.idempotency_ttl,
        }
    }

    pub fn body(&self) -> BodyLimits {
        BodyLimits { max_bytes: self.max_body, max_nesting: self.max_nesting }
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = text.trim().parse::<ByteSize>().ok();
    bytes
        .and_then(|bytes| bytes.as_u64().try_into().ok())
        .ok_or("write a size such as 64KiB or 32MiB")
}

fn console_url(text: &str) -> Result<url::Url, &'static str> {
    let text = text.trim().trim_end_matches('/');
    let url = url::Url::parse(text.strip_suffix("/console").unwrap_or(text)).ok();
    let is_plain = |url: &url::Url| {
        matches!(url.scheme(), "http" | "https")
            && (url.username(), url.password(), url.query(), url.fragment())
                == ("", None, None, None)
    };
    url.filter(is_plain)
        .ok_or("write a URL such as https://holdshort.example.com, with no user or query")
}

fn host_address(text: &str) -> Result<(String, IpAddr), &'static str> {
    let pair = text.split_once('=').and_then(|(host, address)| {
        let host = host.trim().trim_end_matches('.').to_ascii_lowercase();
        Some((host, address.trim().trim_matches(['[', ']']).parse().ok()?))
    });
    pair.ok_or("write HOST=IP, such as api.example.com=10.0.0.7")
}
