//! The lines of a traffic file. Users keep these files, so their JSON is a format.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::clearance::Profile;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Decision, Hold, Http, Rejection, encode_content};
use holdshort_policy::time::Timestamp;
use http::uri::Authority;
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use serde::{Deserialize, Serialize};

use crate::http::refusal::Code;
use crate::http::target::canonical_host;

pub const VERSION: u64 = 1;
/// A file is read whole, so none may be larger than this.
pub const MAX_FILE: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Line {
    Start(Start),
    Action(Box<Entry>),
    End(End),
    /// Actions were left out here.
    Gap,
}

/// A sidecar has started to learn. It is the first line of a file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Start {
    pub holdshort_traffic: u64,
    pub policy: Digest,
    pub rules: usize,
    pub audience: String,
    /// The guardrails that post clearances without being asked, and their public keys' files.
    pub guardrails: BTreeMap<Arc<str>, Vec<String>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One action. It is written when the gate releases or drops it, so a file has the gate's order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub id: Arc<str>,
    /// When the rules judged it.
    pub time_ms: Timestamp,
    #[serde(flatten)]
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Arc<str>>,
    /// The signed starts of its run and of the runs above it, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lineage: Vec<Arc<Profile>>,
    /// It is the same for a request and its retries under an idempotency key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Arc<str>>,
    /// An earlier action was charged for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paid: bool,
    #[serde(flatten)]
    pub outcome: PolicyOutcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    /// No rule granted it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uncovered: bool,
    /// The code with which it was dropped although the policy let it through, as by a guardrail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Http(HttpEntry),
    Tunnel {
        host: Arc<str>,
        port: u16,
    },
    Tool {
        tool: String,
        /// As JSON text. It is absent if it was too large to keep.
        args: Option<String>,
        /// The `id` of the model's request in whose answer `judge_tool_calls` found it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        in_answer_to: Option<Arc<str>>,
    },
    /// The start of the entry's run, which is the first of its lineage.
    Handoff {
        /// False if adapters were told to leave the arguments out.
        has_args: bool,
    },
}

impl Default for Action {
    fn default() -> Self {
        Self::Http(HttpEntry::default())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HttpEntry {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// Its text, with any `Content-Encoding` undone. It is absent if it was not recorded.
    pub body: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<String>,
}

/// What became of an action that was released.
#[derive(Clone, Serialize, Deserialize)]
pub struct End {
    pub id: Arc<str>,
    /// Whether it was sent, or may have been.
    pub sent: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why it was not answered whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl End {
    /// Whether the address rules refused it. Nothing else denies a request after its release.
    pub fn is_out_of_reach(&self) -> bool {
        !self.sent && self.code.as_deref() == Some(Code::PolicyDenied.name())
    }
}

/// What a policy does to an action, if every guardrail clears it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyOutcome {
    /// `allow`, `hold`, or the code of a refusal.
    pub outcome: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub require: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub require_for_answer: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub screen: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub judge_tool_calls: bool,
}

impl PolicyOutcome {
    pub fn allow() -> Self {
        Self::named("allow")
    }

    pub fn named(outcome: &str) -> Self {
        Self { outcome: outcome.into(), ..Self::default() }
    }

    pub fn refused(rejection: &Rejection) -> Self {
        Self::named(rejection.kind.code())
    }

    pub fn of(decision: &Decision) -> Self {
        let terms = match decision {
            Decision::Pass(terms) => terms,
            Decision::Refuse(rejection) => return Self::refused(rejection),
        };
        let require =
            |hold: &Option<Hold>| hold.iter().flat_map(|it| it.require.to_vec()).collect();
        let is_held = terms.request.is_some() || terms.response.is_some();
        Self {
            outcome: if is_held { "hold" } else { "allow" }.into(),
            require: require(&terms.request),
            require_for_answer: require(&terms.response),
            screen: terms.screen.iter().flat_map(|it| it.require.clone()).collect(),
            judge_tool_calls: terms.screen.as_ref().is_some_and(|it| it.judges_tool_calls),
        }
    }

    pub fn passes(&self) -> bool {
        matches!(self.outcome.as_str(), "allow" | "hold")
    }
}

impl fmt::Display for PolicyOutcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let waits = [
            ("hold for", &self.require),
            ("hold the answer for", &self.require_for_answer),
            ("screen with", &self.screen),
        ];
        let waits = waits.iter().filter(|(_, names)| !names.is_empty());
        let waits = waits.map(|(verb, names)| format!("{verb} {}", names.join(" and ")));
        let first = Some(self.outcome.clone()).filter(|it| it != "hold");
        let last = self.judge_tool_calls.then(|| "judge tool calls".to_owned());
        out.write_str(&Vec::from_iter(first.into_iter().chain(waits).chain(last)).join(", "))
    }
}

/// The parts of a recorded URL. Its path and query keep their spelling.
pub struct Address<'a> {
    pub secure: bool,
    pub host: String,
    pub port: u16,
    pub path: &'a str,
    pub query: Option<&'a str>,
}

impl<'a> Address<'a> {
    pub fn parse(url: &'a str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let secure = ["http", "https"].iter().position(|it| *it == scheme)? == 1;
        let (authority, target) = rest.split_at_checked(rest.find('/')?)?;
        let authority: Authority = authority.parse().ok()?;
        let (path, query) = target.split_once('?').map_or((target, None), |it| (it.0, Some(it.1)));
        let port = authority.port_u16().unwrap_or(if secure { 443 } else { 80 });
        Some(Self {
            secure,
            host: canonical_host(authority.host())?.into_owned(),
            port,
            path,
            query,
        })
    }

    /// The host as a rule names it, with its port unless that is the usual one.
    pub fn authority(&self) -> String {
        authority(
            &self.host,
            Some(self.port).filter(|it| *it != if self.secure { 443 } else { 80 }),
        )
    }
}

pub fn authority(host: &str, port: Option<u16>) -> String {
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    if host.contains(':') { format!("[{host}]{port}") } else { format!("{host}{port}") }
}

impl HttpEntry {
    pub fn address(&self) -> Result<Address<'_>> {
        Address::parse(&self.url).context("its `url` is not a whole http or https URL")
    }

    pub fn header_map(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for (name, value) in &self.headers {
            let header = HeaderName::try_from(name).ok().zip(value.parse::<HeaderValue>().ok());
            let (name, value) = header.context("one of its headers is malformed")?;
            headers.try_append(name, value).context("it has too many headers")?;
        }
        Ok(headers)
    }

    /// Calls `read` with the request as the rules see it.
    pub fn with_view<T>(&self, read: impl FnOnce(&Http<'_>) -> T) -> Result<T> {
        let Address { secure, host, port, path, query } = self.address()?;
        let method = &self.method.parse::<Method>().context("its `method` is malformed")?;
        let headers = &self.header_map()?;
        let body = self.body.as_ref().and_then(|text| encode_content(headers, text.as_bytes()));
        let (host, body, upgrade) = (&*host, body.as_deref(), self.upgrade.as_deref());
        Ok(read(&Http { method, secure, host, port, path, query, headers, body, upgrade }))
    }
}
