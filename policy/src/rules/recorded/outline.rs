//! What a rule would have to name in order to grant a request, found by the rules' own readers.

use std::collections::BTreeSet;

use http::Method;

use crate::rules::pattern::parse_method;
use crate::rules::reading::mcp::{self, Message};
use crate::rules::reading::method;
use crate::rules::{Action, BodyLimits, Caller, Document, Http, Input, JsonRef};

#[derive(Debug)]
pub struct Outline {
    /// Every method and path that a server could take the request to have.
    pub methods: Vec<String>,
    pub paths: Vec<String>,
    pub protocol: Protocol,
}

#[derive(Debug)]
pub enum Protocol {
    /// `methods` has every method but that of a tool call.
    Mcp {
        tools: Vec<String>,
        methods: Vec<String>,
        housekeeping: Vec<&'static str>,
    },
    /// It would open an MCP session's event stream or end the session, if a server is there.
    McpSession,
    Graphql(Vec<Operation>),
    /// A git push: each ref, and whether it is deleted.
    Push(Vec<(String, bool)>),
    /// JSON that names a model and gives it something to read.
    Prompt,
    Other,
}

/// The operations of one kind in a GraphQL request.
#[derive(Debug)]
pub struct Operation {
    pub is_query: bool,
    pub fields: BTreeSet<String>,
}

impl Outline {
    /// It is `None` for a request that no rule could grant.
    pub fn of(request: &Http<'_>) -> Option<Self> {
        let limits = BodyLimits::default();
        let input = Input::new(Action::Http(*request), Caller::default(), limits).ok()?;
        let methods = method::readings(request, limits, || input.body()).ok()?;
        let methods = methods.iter().map(|it| parse_method(it).ok()).collect::<Option<_>>()?;
        let paths = input.paths()?.ok()?.into_iter().map(String::from).collect();
        let protocol = match *request.method {
            Method::POST => of_mcp(&input)
                .or_else(|| of_push(&input))
                .or_else(|| of_graphql(&input))
                .or_else(|| of_prompt(&input)),
            _ => mcp::is_session_control(request).then_some(Protocol::McpSession),
        };
        Some(Self { methods, paths, protocol: protocol.unwrap_or(Protocol::Other) })
    }
}

fn of_mcp(input: &Input<'_>) -> Option<Protocol> {
    let (request, body) = input.http().zip(input.body().ok())?;
    mcp::summary(request, body, false).ok()??;
    let (mut tools, mut methods, mut housekeeping) = (Vec::new(), Vec::new(), Vec::new());
    for message in mcp::messages(request.headers, body).ok()? {
        match message {
            Message::Call { tool, .. } => tools.push(tool),
            Message::Request(method) => methods.extend(method),
            Message::Housekeeping(method) => housekeeping.extend(method),
            Message::Other => {}
        }
    }
    Some(Protocol::Mcp { tools, methods, housekeeping })
}

fn of_push(input: &Input<'_>) -> Option<Protocol> {
    let pushes = input.git()?.ok()?.first()?.root().get("pushes")?;
    let push = |it: JsonRef<'_>| {
        Some((it.get("ref")?.as_str()?.to_owned(), it.get("delete")?.to_value().as_bool()?))
    };
    let pushes: Vec<_> = pushes.items().filter_map(push).collect();
    (!pushes.is_empty()).then_some(Protocol::Push(pushes))
}

fn of_graphql(input: &Input<'_>) -> Option<Protocol> {
    let operation = |reading: &Document| {
        let fields = reading.root().get("fields")?.items().filter_map(JsonRef::as_str);
        let is_query = reading.root().get("operation")? == "query";
        Some(Operation { is_query, fields: fields.map(str::to_owned).collect() })
    };
    Some(Protocol::Graphql(input.graphql().ok()?.iter().filter_map(operation).collect()))
}

fn of_prompt(input: &Input<'_>) -> Option<Protocol> {
    let body = input.body().ok()?.first()?.root();
    let has_text = ["messages", "input", "prompt"].iter().any(|name| body.get(name).is_some());
    (has_text && body.get("model")?.as_str().is_some()).then_some(Protocol::Prompt)
}
