//! Sorts recorded actions by host, and by the kind of rule that each needs.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use holdshort_policy::rules::{Operation, Outline, Protocol, Reach};

use crate::http::refusal::Code;
use crate::net::address;
use crate::traffic::entry::{Action, Entry, HttpEntry, authority};
use crate::traffic::paths;
use crate::traffic::reader::Traffic;

const READ_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];

/// The ends of the paths at which a model is called.
const MODEL_PATHS: &str = "/chat/completions /completions /responses /responses/compact /messages \
    /messages/count_tokens /embeddings /moderations /rerank /api/chat /api/generate /api/embed \
    /v2/chat /converse /converse-stream /invoke /invoke-with-response-stream :generateContent \
    :streamGenerateContent :countTokens :embedContent :rawPredict :streamRawPredict";
/// At these providers the path is enough, since their bodies need not name a model.
const MODEL_HOSTS: &str = ".openai.azure.com generativelanguage.googleapis.com \
    aiplatform.googleapis.com";

pub type Names = BTreeSet<String>;
/// Patterns of paths, by method.
pub type Routes = BTreeMap<String, Names>;

#[derive(Default)]
pub struct Survey {
    /// By the host as a rule names it.
    pub hosts: BTreeMap<String, Host>,
    pub tunnels: Names,
    pub local_tools: Names,
    /// The agent that hands off and the one that takes over, where they are named.
    pub handoffs: BTreeSet<[Option<Arc<str>>; 2]>,
    pub judges_tool_calls: bool,
    /// Some action that would be held names no run, so only a guardrail that is asked can clear it.
    pub lacks_runs: bool,
}

#[derive(Default)]
pub struct Host {
    /// It has a private address, which was refused while the sidecar learned.
    pub was_out_of_reach: bool,
    pub reads: Routes,
    pub writes: Routes,
    pub models: Names,
    pub websockets: Names,
    pub mcp: BTreeMap<String, McpServer>,
    pub graphql: BTreeMap<String, GraphqlServer>,
    pub git: Git,
    /// Requests that need no rule of their own if an MCP server is at their path.
    session_control: Routes,
    /// Where a POST was seen that was plainly no request to a model.
    not_models: Names,
}

#[derive(Default)]
pub struct McpServer {
    pub tools: Names,
    pub methods: Names,
    pub housekeeping: Names,
}

#[derive(Default)]
pub struct GraphqlServer {
    pub has_queries: bool,
    /// The top-level fields of its mutations and subscriptions.
    pub mutations: Names,
    /// Some request had both kinds, which one rule must then grant together.
    pub mixes_kinds: bool,
}

#[derive(Default)]
pub struct Git {
    pub fetches: Names,
    pub pushes: Names,
    pub refs: Names,
    pub deletes: bool,
    /// The refs of some push were not recorded.
    pub lacks_refs: bool,
}

/// Whether the draft should let it through. What a rule or a guardrail refused stays refused.
pub fn is_wanted(entry: &Entry) -> bool {
    let is_only_limited = [Code::BudgetExceeded, Code::RunRequired].map(Code::name);
    (entry.outcome.passes() || is_only_limited.contains(&&*entry.outcome.outcome))
        && entry.stopped.as_deref() != Some(Code::GuardrailDenied.name())
}

/// Whether an ordinary rule for the host would open an address such as a cloud's metadata service.
fn is_link_local(host: &str) -> bool {
    let check = |ip| address::check(SocketAddr::new(ip, 0), Reach::Private, &[], |_| false);
    host.parse::<IpAddr>().is_ok_and(|ip| check(ip).is_err()) || host == "metadata.google.internal"
}

fn is_model(host: &str, path: &str, protocol: &Protocol) -> bool {
    let ends_in = |text: &str, list: &str| list.split_whitespace().any(|end| text.ends_with(end));
    let is_provider = ["api.openai.com", "api.anthropic.com"].contains(&host)
        && path.matches('/').count() <= 3
        || ends_in(host, MODEL_HOSTS)
        || host.starts_with("bedrock-runtime.") && host.ends_with(".amazonaws.com");
    // A thread's or a conversation's messages are stored at the provider.
    let is_stored = ["/threads/", "/conversations/"].iter().any(|it| path.contains(it));
    ends_in(path, MODEL_PATHS)
        && !is_stored
        && (is_provider || matches!(protocol, Protocol::Prompt))
}

impl Survey {
    pub fn of(traffic: &Traffic) -> Self {
        let mut survey = Self::default();
        for (_, entry) in traffic.entries().filter(|(_, entry)| is_wanted(entry)) {
            let mut is_read = false;
            match &entry.action {
                Action::Http(request) => {
                    survey.add_request(request, traffic.was_out_of_reach(entry));
                    is_read = READ_METHODS.contains(&&*request.method) && request.upgrade.is_none();
                }
                Action::Tunnel { host, .. } if is_link_local(host) => {}
                Action::Tunnel { host, port } => {
                    survey.tunnels.insert(authority(host, Some(*port)));
                }
                Action::Tool { tool, in_answer_to, .. } => {
                    survey.local_tools.insert(tool.clone());
                    survey.judges_tool_calls |= in_answer_to.is_some();
                }
                Action::Handoff { .. } => {
                    let agent = |depth: usize| entry.lineage.get(depth)?.agent.clone();
                    survey.handoffs.insert([agent(1), agent(0)]);
                }
            }
            survey.lacks_runs |= entry.run.is_none() && !is_read;
        }
        survey.hosts.values_mut().for_each(Host::resolve_overlaps);
        // A rule cannot look at requests to a host that another rule tunnels.
        let Self { hosts, tunnels, .. } = &mut survey;
        tunnels.retain(|it| {
            !hosts.contains_key(it)
                && !it.rsplit_once(':').is_some_and(|it| hosts.contains_key(it.0))
        });
        survey
    }

    fn add_request(&mut self, request: &HttpEntry, was_out_of_reach: bool) -> Option<()> {
        let address = request.address().ok().filter(|it| !is_link_local(&it.host))?;
        let Outline { methods, paths, protocol } = request.with_view(Outline::of).ok()??;
        let (path, is_post) = (address.path, methods == ["POST"]);
        let has_body = request.body.is_some();
        let is_read = methods.iter().all(|method| READ_METHODS.contains(&&**method));
        let is_model = is_post && is_model(&address.host, path, &protocol);
        let is_git = ["/git-upload-pack", "/git-receive-pack"].iter().any(|it| path.ends_with(it))
            || path.ends_with("/info/refs")
                && address.query.is_some_and(|it| it.contains("service=git-"));
        // The name of a model or of a repository is no id, whatever it looks like.
        let patterns = paths.iter().map(|path| paths::pattern(path, is_model || is_git));
        let patterns: Names = patterns.collect::<Option<_>>()?;

        // A name with no port matches every port, and a private machine has other services on those.
        let is_machine = address.host == "localhost" || address.host.parse::<IpAddr>().is_ok();
        let name = match is_machine || was_out_of_reach {
            true => authority(&address.host, Some(address.port)),
            false => address.authority(),
        };
        let host = self.hosts.entry(name).or_default();
        host.was_out_of_reach |= was_out_of_reach;
        let add_to = |routes: &mut Routes| {
            methods
                .iter()
                .for_each(|it| routes.entry(it.clone()).or_default().extend(patterns.clone()));
        };
        match (&request.upgrade, protocol) {
            (Some(upgrade), _) if upgrade.eq_ignore_ascii_case("websocket") => {
                host.websockets.extend(patterns)
            }
            (Some(_), _) => {}
            (_, Protocol::McpSession) => add_to(&mut host.session_control),
            (_, Protocol::Mcp { tools, methods, housekeeping }) if is_post => {
                for pattern in patterns {
                    let server = host.mcp.entry(pattern).or_default();
                    server.tools.extend(tools.clone());
                    server.methods.extend(methods.clone());
                    server.housekeeping.extend(housekeeping.iter().map(ToString::to_string));
                }
            }
            (_, Protocol::Graphql(operations)) if is_post => {
                patterns
                    .into_iter()
                    .for_each(|it| host.graphql.entry(it).or_default().add(&operations));
            }
            (_, protocol) if is_post && is_git && path.ends_with("receive-pack") => {
                host.git.add_push(patterns, protocol, has_body);
            }
            _ if is_git && (is_post || methods == ["GET"]) => host.git.fetches.extend(patterns),
            _ if is_model => host.models.extend(patterns),
            _ if is_read => add_to(&mut host.reads),
            _ => {
                add_to(&mut host.writes);
                host.not_models.extend(patterns.into_iter().filter(|_| is_post && has_body));
            }
        }
        Some(())
    }
}

/// Whether a rule's `path` tells the sidecar that an MCP server is there.
pub fn locates_server(pattern: &str) -> bool {
    !pattern.trim_end_matches('/').ends_with('*') && !pattern.contains("**")
}

impl Host {
    /// Leaves each endpoint to one kind of rule.
    fn resolve_overlaps(&mut self) {
        for (method, mut patterns) in std::mem::take(&mut self.session_control) {
            patterns.retain(|it| !(self.mcp.contains_key(it) && locates_server(it)));
            let routes = if method == "GET" { &mut self.reads } else { &mut self.writes };
            routes.entry(method).or_default().extend(patterns);
        }
        // One body that looks like a prompt must not get the writes at its path allowed.
        self.models.retain(|it| !self.not_models.contains(it));
        if let Some(posts) = self.writes.get_mut("POST") {
            // A plain hold there would grant every tool, and would hold every call of the model.
            posts.retain(|it| !self.mcp.contains_key(it) && !self.models.contains(it));
            // A condition on `graphql` would refuse the requests there that are not GraphQL.
            self.graphql.retain(|pattern, _| !posts.contains(pattern));
        }
        self.reads.retain(|_, patterns| !patterns.is_empty());
        self.writes.retain(|_, patterns| !patterns.is_empty());
    }
}

impl GraphqlServer {
    fn add(&mut self, operations: &[Operation]) {
        self.mixes_kinds |= operations.len() > 1;
        for operation in operations {
            self.has_queries |= operation.is_query;
            self.mutations.extend(operation.fields.iter().filter(|_| !operation.is_query).cloned());
        }
    }
}

impl Git {
    fn add_push(&mut self, patterns: Names, protocol: Protocol, has_body: bool) {
        self.pushes.extend(patterns);
        self.lacks_refs |= !has_body;
        if let Protocol::Push(refs) = protocol {
            self.deletes |= refs.iter().any(|(_, deletes)| *deletes);
            self.refs.extend(refs.into_iter().map(|(name, _)| name));
        }
    }
}
