//! Policies and actions, written briefly.

use std::path::Path;
use std::sync::Arc;

use holdshort_policy::clearance::Profile;
use holdshort_policy::rules::{
    Action, BodyLimits, Caller, Decision, Http, Policy, Problems, Terms, shown_body,
};
use holdshort_policy::time::{Timestamp, parse_timestamp};
use http::{HeaderMap, Method, Uri};
use proptest::test_runner::{Config, RngSeed};

pub const KEY: &str = include_str!("../../../deploy/policies/input.pub.pem");

pub const HEAD: &str = "version: 1
guardrails:
  input: { keys: key.pem }
  filter: { keys: key.pem, ask: 'http://filter.test/' }
  second: { keys: key.pem, ask: 'https://second.test:8443/judge', timeout: 2s }
  person: { operator: true }
";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// `team` is what the file team.yaml holds.
pub fn files(team: &str) -> impl FnMut(&Path) -> Result<Vec<u8>, String> {
    move |path| match path.file_name().and_then(|name| name.to_str()) {
        Some("key.pem") => Ok(KEY.into()),
        Some("team.yaml") => Ok(team.into()),
        _ => Err("there is no such file".into()),
    }
}

pub fn load(text: &str, team: &str) -> Result<Policy, Problems> {
    Policy::load(Path::new("policy.yaml"), text.as_bytes(), &mut files(team))
}

/// A list in which each item is named for its place, as in `r0`.
pub fn listed(key: &str, prefix: &str, items: &[impl AsRef<str>]) -> String {
    let items = items.iter().enumerate();
    let items: Vec<_> =
        items.map(|(at, item)| format!("{{ name: {prefix}{at}, {} }}", item.as_ref())).collect();
    format!("{key}: [{}]\n", items.join(",\n  "))
}

pub fn policy_with(rules: &[impl AsRef<str>], more: &str) -> Policy {
    let text = format!("{HEAD}{}{more}", listed("rules", "r", rules));
    load(&text, "").unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn policy(rules: &[impl AsRef<str>]) -> Policy {
    policy_with(rules, "")
}

pub const TRUE: &str = "policy_denied";
pub const FALSE: &str = "allow";
pub const ERROR: &str = "policy_error";
pub const AMBIGUOUS: &str = "ambiguous_request";

/// A policy that allows all but what `when` holds for.
pub fn denying(when: &str) -> Policy {
    let deny = format!("match: {{ host: a.test }}, action: deny, when: {when:?}");
    policy(&["match: { host: a.test }, action: allow", &deny])
}

/// Each case is a condition, the text that `make` builds a request from, and the result.
pub fn check<const N: usize>(make: fn(&str) -> Request, cases: [(&str, &str, &str); N]) {
    let found = cases.map(|(when, input, _)| (when, input, make(input).word(&denying(when))));
    let wrong: Vec<_> = found.iter().zip(&cases).filter(|(found, case)| found != case).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[derive(Clone, Debug)]
pub struct Request {
    method: Method,
    url: Uri,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    lineage: Vec<Arc<Profile>>,
    now: Option<Timestamp>,
}

pub fn request(method: &str, url: &str) -> Request {
    let url = if url.starts_with('/') { format!("https://a.test{url}") } else { url.into() };
    let (headers, body, lineage, now) = Default::default();
    Request {
        method: method.parse().unwrap(),
        url: url.parse().unwrap(),
        headers,
        body,
        lineage,
        now,
    }
}

pub fn post(content_type: &str, body: impl Into<Vec<u8>>) -> Request {
    request("POST", "/").content(content_type, body)
}

pub fn json(body: &str) -> Request {
    post("application/json", body)
}

pub fn form(body: &str) -> Request {
    post("application/x-www-form-urlencoded", body)
}

impl Request {
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.append(name, value.parse().unwrap());
        self
    }

    pub fn content(self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.header("content-type", content_type) }
    }

    /// Each agent starts the next, and the last one sends the request.
    pub fn by(mut self, agents: &[&str]) -> Self {
        for (depth, agent) in agents.iter().enumerate() {
            let parent = depth.checked_sub(1).map(|above| format!("run-{above}").into());
            let start = Profile { agent: Some((*agent).into()), parent, ..Profile::default() };
            self.lineage.insert(0, start.into());
        }
        self
    }

    pub fn at(self, time: &str) -> Self {
        Self { now: Some(parse_timestamp(time).unwrap()), ..self }
    }

    pub fn shown(&self) -> Option<serde_json::Value> {
        let body = shown_body(&self.headers, &self.body, BodyLimits::default())?;
        Some(serde_json::to_value(body).unwrap())
    }

    pub fn http(&self) -> Http<'_> {
        Http {
            method: &self.method,
            secure: self.url.scheme_str() == Some("https"),
            host: self.url.host().unwrap().trim_matches(['[', ']']),
            port: self.url.port_u16().unwrap_or(443),
            path: self.url.path(),
            query: self.url.query(),
            headers: &self.headers,
            body: Some(&self.body),
            upgrade: self.headers.get("upgrade").map(|it| it.to_str().unwrap()),
        }
    }

    pub fn is_read(&self, policy: &Policy) -> bool {
        policy.reads_body(&Http { body: None, ..self.http() }, BodyLimits::default())
    }

    pub fn decide(&self, policy: &Policy) -> Decision {
        let caller =
            Caller { run: Some("run"), lineage: &self.lineage, now: self.now, labels: None };
        policy.decide(&Action::Http(self.http()), &caller, BodyLimits::default())
    }

    /// `allow`, `hold`, or the rejection's code.
    pub fn word(&self, policy: &Policy) -> &'static str {
        match self.decide(policy) {
            Decision::Pass(Terms { request: None, response: None, .. }) => "allow",
            Decision::Pass(_) => "hold",
            Decision::Refuse(rejection) => rejection.kind.code(),
        }
    }

    pub fn terms(&self, policy: &Policy) -> Terms {
        match self.decide(policy) {
            Decision::Pass(terms) => terms,
            Decision::Refuse(rejection) => panic!("{rejection:?}"),
        }
    }
}
