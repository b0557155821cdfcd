//! What is known of one action, each part worked out only if a rule asks for it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use serde_json::{Map, Value};

use super::action::{Action, BodyLimits, Caller, Http};
use super::condition::{COST_LIMIT, Datum};
use super::decision::{Rejection, RejectionKind};
use super::pattern::canonical_host;
use super::reading::body::{self, Document};
use super::reading::mcp::Message;
use super::reading::{form, path};
use super::truth::Truth;

type Documents = Result<Vec<Document>, Rejection>;

pub struct Facts<'a> {
    pub action: Action<'a>,
    pub caller: Caller<'a>,
    pub limits: BodyLimits,
    /// What the conditions may still spend.
    pub fuel: Cell<i64>,
    target: Option<(Cow<'a, str>, u16)>,
    paths: OnceCell<Result<Vec<Cow<'a, str>>, Rejection>>,
    body: OnceCell<Documents>,
    query: OnceCell<Documents>,
    headers: OnceCell<Datum>,
}

impl<'a> Facts<'a> {
    pub fn new(
        action: Action<'a>,
        caller: Caller<'a>,
        limits: BodyLimits,
    ) -> Result<Self, Rejection> {
        let target = match action {
            Action::Http(Http { host, port, .. }) | Action::Tunnel { host, port } => {
                let host = canonical_host(host).ok_or_else(|| {
                    Rejection::ambiguous("Give the host as a plain name, or an address in full.")
                })?;
                Some((host, port))
            }
            Action::Tool { .. } => None,
        };
        let (paths, body, query, headers) = Default::default();
        Ok(Self {
            action,
            caller,
            limits,
            fuel: COST_LIMIT.into(),
            target,
            paths,
            body,
            query,
            headers,
        })
    }

    /// Takes `steps` from the fuel, and says whether there were so many.
    pub fn spend(&self, steps: usize) -> bool {
        self.fuel.update(|fuel| fuel.saturating_sub_unsigned(steps as u64));
        self.fuel.get() >= 0
    }

    pub fn target(&self) -> Option<(&str, u16)> {
        self.target.as_ref().map(|(host, port)| (host.as_ref(), *port))
    }

    pub fn http(&self) -> Option<&Http<'a>> {
        match &self.action {
            Action::Http(request) => Some(request),
            _ => None,
        }
    }

    /// Whether something that the action does not show could be there all the same.
    pub fn unseen(&self) -> Truth {
        if matches!(self.action, Action::Tunnel { .. }) { Truth::Maybe } else { Truth::No }
    }

    /// The readings of the path, if the action has one.
    pub fn paths(&self) -> Option<Result<&[Cow<'a, str>], &Rejection>> {
        let request = self.http()?;
        Some(self.paths.get_or_init(|| path::readings(request)).as_deref())
    }

    pub fn body(&self) -> Result<&[Document], &Rejection> {
        let read = || match self.http() {
            Some(Http { headers, body: Some(bytes), .. }) => {
                body::readings(headers, bytes, self.limits)
            }
            _ => Err(Rejection::new(
                RejectionKind::PolicyError,
                "A rule needs a body that was not read.",
            )),
        };
        self.body.get_or_init(read).as_deref()
    }

    pub fn query(&self) -> Result<&[Document], &Rejection> {
        let text = self.http().and_then(|request| request.query).unwrap_or_default();
        let read = || {
            let readings = form::urlencoded(text.as_bytes(), self.limits.max_nesting)?;
            Ok(readings.into_iter().map(Document::text).collect())
        };
        self.query.get_or_init(read).as_deref()
    }

    /// A header that comes twice is a list, so that no test of one string can pass on it.
    pub fn headers(&self) -> Option<&Datum> {
        let headers = self.http()?.headers;
        Some(self.headers.get_or_init(|| {
            let entries = headers.keys().map(|name| {
                let values = headers.get_all(name).iter();
                let texts: Vec<_> =
                    values.map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
                let value = match texts.as_slice() {
                    [only] => Value::from(only.as_ref()),
                    _ => texts.into(),
                };
                (name.to_string(), value)
            });
            Datum::from(&entries.collect::<Map<_, _>>().into())
        }))
    }
}

/// One reading of an action, as taken by one of the agents that must answer for it.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub method: Option<&'a str>,
    pub path: Option<&'a str>,
    pub message: &'a Message,
    /// `None` without a signed start.
    pub agent: Option<&'a str>,
}

impl View<'_> {
    pub fn tool(&self) -> Option<&str> {
        self.message.tool()
    }

    pub fn is_call(&self, facts: &Facts<'_>) -> Truth {
        match (self.tool(), self.method) {
            (Some(_), None | Some("POST")) => Truth::Yes,
            // A call in the body of a DELETE must not win it the call's permissions.
            (Some(_), Some(_)) => Truth::Maybe,
            (None, _) => facts.unseen(),
        }
    }
}
