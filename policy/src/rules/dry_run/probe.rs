//! An action that a person has described, given to the rules just as the sidecar would give it.

use std::sync::Arc;

use http::header::{CONTENT_TYPE, UPGRADE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};
use serde_json::Value;

use super::Explanation;
use crate::clearance::Profile;
use crate::digest::Digest;
use crate::labels::{Echoes, Labels, NewEntry, Source, texts_of};
use crate::rules::problems::suggest;
use crate::rules::{Action, BodyLimits, Caller, Decision, Document, Http, Policy};
use crate::time::Timestamp;

/// One of `url`, `tool` and `handoff` says what kind of action it is.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub url: Option<String>,
    /// By default GET, or POST if there is a body.
    pub method: Option<String>,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
    /// The body's type, unless `headers` has one, is JSON and not a form.
    pub is_json: bool,
    pub tool: Option<String>,
    /// The agent that is handed off to.
    pub handoff: Option<String>,
    /// Of the tool call or the handoff.
    pub args: Option<Value>,
    /// A chain of agents, each of which started the next. The last is the caller.
    pub agents: Vec<String>,
    /// The arguments of those starts.
    pub start_args: Option<Value>,
    pub user: Option<String>,
    pub now: Option<Timestamp>,
    pub labels: Vec<String>,
    /// Content that the run has read, each with its label.
    pub seen: Vec<(String, String)>,
}

fn run_name(depth: usize) -> Arc<str> {
    format!("run-{depth}").into()
}

impl Probe {
    fn start(&self, depth: usize, agent: Option<&String>, args: &Option<Value>) -> Profile {
        Profile {
            agent: agent.map(|agent| agent.as_str().into()),
            user: self.user.as_deref().map(Arc::from),
            session: None,
            parent: depth.checked_sub(1).map(run_name),
            args: args.clone(),
        }
    }

    fn labels(&self, policy: &Policy) -> Result<Labels, String> {
        let source = |label: &str| match policy.labels().get(label) {
            Some(label) => Ok(Source { label: label.clone(), ..Source::default() }),
            None if !policy.has_labels() => Err("this policy has no labels".to_owned()),
            None => {
                let help = suggest(label, policy.labels().iter().map(|it| &**it));
                Err(format!("no rule gives the label `{label}`; {help}"))
            }
        };
        let (mut labels, now) = (Labels::default(), self.now.unwrap_or_default());
        for label in &self.labels {
            labels.add(&NewEntry::label(source(label)?, now));
        }
        for (label, content) in &self.seen {
            let hashes = labels.key.hashes(&texts_of(content), Some(&Echoes::default()));
            let id = Digest::of_fields([label, content].map(String::as_bytes));
            labels.add(&NewEntry::content(id, source(label)?, now, hashes));
        }
        Ok(labels)
    }

    fn headers(&self) -> Result<HeaderMap, String> {
        let mut headers = HeaderMap::new();
        for (name, value) in &self.headers {
            let header = HeaderName::try_from(name.trim()).ok().zip(value.trim().try_into().ok());
            let (name, value) =
                header.ok_or_else(|| format!("the header `{name}` is malformed"))?;
            headers.append::<HeaderName>(name, value);
        }
        if self.body.is_some() {
            let usual =
                if self.is_json { "application/json" } else { "application/x-www-form-urlencoded" };
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(usual));
        }
        Ok(headers)
    }

    fn request(
        &self,
        url: &str,
        policy: &Policy,
        caller: &Caller<'_>,
    ) -> Result<Explanation, String> {
        let not_a_url = || format!("`{url}` is not a URL such as https://api.example.com/things");
        let uri: Uri = url.parse().map_err(|_| not_a_url())?;
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme));
        let (scheme, host) = scheme.zip(uri.host()).ok_or_else(not_a_url)?;
        let (secure, host) = (scheme == "https", host.to_lowercase());
        let host = host.strip_suffix('.').unwrap_or(&host).trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(if secure { 443 } else { 80 });
        if secure && policy.tunnels(host, port) {
            return Ok(policy.explain(&Action::Tunnel { host, port }, caller));
        }
        let method =
            self.method.as_deref().unwrap_or(if self.body.is_some() { "POST" } else { "GET" });
        let method: Method = method.parse().map_err(|_| format!("`{method}` is not a method"))?;
        let headers = self.headers()?;
        let request = Http {
            method: &method,
            secure,
            host,
            port,
            path: uri.path(),
            query: uri.query(),
            headers: &headers,
            body: Some(self.body.as_deref().unwrap_or_default()),
            upgrade: headers.get(UPGRADE).and_then(|protocol| protocol.to_str().ok()),
        };
        let mut labels = self.labels(policy)?;
        for new in policy.label_messages(&request, caller, BodyLimits::default()) {
            labels.add_name(new.entry.source.label.clone());
        }
        let caller = &Caller { labels: Some(&labels), ..*caller };
        let mut explanation = policy.explain(&Action::Http(request), caller);
        if let Err(rejection) = policy.mcp(&request, BodyLimits::default()) {
            explanation.decision = Decision::Refuse(rejection);
        }
        Ok(explanation)
    }

    /// The error says what is wrong with the probe itself.
    pub fn run(&self, policy: &Policy) -> Result<Explanation, String> {
        let mut lineage: Vec<Arc<Profile>> = Vec::new();
        for depth in 0..self.agents.len().max(self.user.iter().len()) {
            let start = self.start(depth, self.agents.get(depth), &self.start_args);
            if let Some(parent) = &start.parent {
                let source =
                    Caller { run: Some(parent), lineage: &lineage, now: self.now, labels: None };
                let explanation = policy.explain_handoff(&start, &source);
                if matches!(explanation.decision, Decision::Refuse(_)) {
                    return Ok(explanation);
                }
            }
            lineage.insert(0, start.into());
        }
        let depth = lineage.len().saturating_sub(1);
        let run = run_name(depth);
        let labels = self.labels(policy)?;
        let caller =
            Caller { run: Some(&run), lineage: &lineage, now: self.now, labels: Some(&labels) };
        let is_request = self.method.is_some() || self.body.is_some() || !self.headers.is_empty();
        match (&self.url, &self.tool, &self.handoff) {
            (Some(url), None, None) if self.args.is_none() => self.request(url, policy, &caller),
            (Some(_), None, None) => Err("a request has a body, and no `args`".into()),
            (None, Some(_), None) | (None, None, Some(_)) if is_request => {
                Err("only a request has a method, headers or a body".into())
            }
            (None, Some(tool), None) => {
                let args = self.args.as_ref().map_or_else(Document::empty_object, Document::from);
                Ok(policy.explain(&Action::Tool { tool, args: &args }, &caller))
            }
            (None, None, target @ Some(_)) => Ok(policy
                .explain_handoff(&self.start(depth + 1, target.as_ref(), &self.args), &caller)),
            _ => Err("give one of a request, a tool and a handoff".into()),
        }
    }
}
