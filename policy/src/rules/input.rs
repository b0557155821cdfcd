//! One action as the rules see it. Each part is parsed only if a rule asks for it, and only once.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::condition::Steps;
use super::document::{Document, Tag, Writer};
use super::pattern::canonical_host;
use super::reading::body::Documents;
use super::reading::mcp::Message;
use super::reading::path::Paths;
use super::reading::{body, form, git, graphql, path};
use super::{Action, BodyLimits, Caller, Http, Rejection, Tristate};

type Readings<T = Vec<Document>> = OnceCell<Result<T, Rejection>>;

pub struct Input<'a> {
    pub action: Action<'a>,
    pub caller: Caller<'a>,
    pub limits: BodyLimits,
    pub steps: Steps,
    target: Option<(Cow<'a, str>, u16)>,
    paths: Readings<Option<Vec<String>>>,
    body: Readings<Documents>,
    query: Readings,
    git: Readings,
    graphql: Readings,
    headers: OnceCell<Document>,
}

impl<'a> Input<'a> {
    pub fn new(
        action: Action<'a>,
        caller: Caller<'a>,
        limits: BodyLimits,
    ) -> Result<Self, Rejection> {
        let unclear =
            || Rejection::ambiguous("Give the host as a plain name, or an address in full.");
        let target = match action {
            Action::Http(Http { host, port, .. }) | Action::Tunnel { host, port } => {
                Some((canonical_host(host).ok_or_else(unclear)?, port))
            }
            Action::Tool { .. } => None,
        };
        let (steps, paths, body, query, git, graphql, headers) = Default::default();
        Ok(Self {
            action,
            caller,
            limits,
            steps,
            target,
            paths,
            body,
            query,
            git,
            graphql,
            headers,
        })
    }

    pub fn target(&self) -> Option<(&str, u16)> {
        self.target.as_ref().map(|(host, port)| (host.as_ref(), *port))
    }

    pub fn http(&self) -> Option<&Http<'a>> {
        if let Action::Http(request) = &self.action { Some(request) } else { None }
    }

    /// Whether something that the action does not show could be there: a tunnel can hide anything.
    pub fn hidden(&self) -> Tristate {
        if matches!(self.action, Action::Tunnel { .. }) { Tristate::Maybe } else { Tristate::No }
    }

    pub fn paths(&self) -> Option<Result<Paths<'_>, &Rejection>> {
        let request = self.http()?;
        let readings = self.paths.get_or_init(|| path::readings(request)).as_ref();
        Some(readings.map(|readings| match readings {
            Some(paths) => paths.iter().map(String::as_str).collect(),
            None => Paths::from_slice(&[request.path]),
        }))
    }

    pub fn body(&self) -> Result<&[Document], &Rejection> {
        let read = || match self.http() {
            Some(Http { headers, body: Some(it), .. }) => body::readings(headers, it, self.limits),
            _ => Err(Rejection::error("A rule needs a body that was not read.")),
        };
        self.body.get_or_init(read).as_deref()
    }

    pub fn query(&self) -> Result<&[Document], &Rejection> {
        let text = self.http().and_then(|request| request.query).unwrap_or_default();
        self.query.get_or_init(|| form::urlencoded(text.as_bytes(), self.limits)).as_deref()
    }

    pub fn git(&self) -> Option<Result<&[Document], &Rejection>> {
        let (request, paths) = self.http().zip(self.paths())?;
        let read = || git::read(request, &paths.map_err(Clone::clone)?, self.limits);
        Some(self.git.get_or_init(|| read().map(|document| vec![document])).as_deref())
    }

    pub fn graphql(&self) -> Result<&[Document], &Rejection> {
        let read = || {
            graphql::readings(
                self.body().map_err(Clone::clone)?,
                self.query().map_err(Clone::clone)?,
            )
        };
        self.graphql.get_or_init(read).as_deref()
    }

    /// A header that comes twice is a list, so that no test of one string can pass on it.
    pub fn headers(&self) -> Option<&Document> {
        let headers = self.http()?.headers;
        Some(self.headers.get_or_init(|| {
            let bytes = headers.iter().map(|(name, value)| name.as_str().len() + value.len() + 6);
            let mut writer = Writer::with_capacity(bytes.sum::<usize>() + 16);
            let object = writer.open(Tag::Object);
            for name in headers.keys() {
                writer.scalar(Tag::String, name.as_str());
                let values = headers.get_all(name);
                let list = values.iter().nth(1).map(|_| writer.open(Tag::List));
                for value in values {
                    writer.scalar(Tag::Untyped, &String::from_utf8_lossy(value.as_bytes()));
                }
                list.into_iter().for_each(|list| writer.close(list));
            }
            writer.close(object);
            writer.into()
        }))
    }
}

/// One way in which a server could read an action, for one of the agents that must be allowed it.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub input: &'a Input<'a>,
    pub method: Option<&'a str>,
    pub path: Option<&'a str>,
    pub message: &'a Message,
    /// `None` if the run has no signed start.
    pub agent: Option<&'a str>,
}

impl Input<'_> {
    /// The name of a tool without its namespace, if an authorize call gives it one.
    pub fn unqualified_tool(&self) -> Option<&str> {
        let Action::Tool { tool, .. } = self.action else { return None };
        tool.rsplit_once('.').map(|(_, name)| name)
    }
}

impl Reading<'_> {
    /// Whether an MCP server could answer this with the result of an earlier call. It does so on
    /// the session's event stream, and when it is asked about a task.
    pub fn may_fetch_result(&self) -> bool {
        let Message::Housekeeping(method) = self.message else { return false };
        self.method == Some("GET")
            || method.is_some_and(|it| it.starts_with("tasks/") || it == "subscriptions/listen")
    }

    pub fn is_call(&self) -> Tristate {
        match (self.message.tool(), self.method) {
            (Some(_), None | Some("POST")) => Tristate::Yes,
            // A call in the body of a DELETE must not win it the call's permissions.
            (Some(_), Some(_)) => Tristate::Maybe,
            (None, _) => self.input.hidden(),
        }
    }
}
