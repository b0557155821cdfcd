//! Lists the readings of an action that the candidate rules could tell apart, and says whether
//! those rules need the body.

use std::borrow::Cow;

use http::Method;
use http::header::CONTENT_LENGTH;
use smallvec::{SmallVec, smallvec};

use super::condition::Variable;
use super::reading::mcp::{self, Message};
use super::reading::{body, method};
use super::selector::Selector;
use super::{Action, Http, Input, Reading, Rejection, Rule};

const MAX_READINGS: usize = 4096;

pub type Agents<'a> = SmallVec<[Option<&'a str>; 2]>;

/// Every combination of one method, path, message and agent is a reading.
pub struct ReadingSet<'a> {
    pub input: &'a Input<'a>,
    pub rules: &'a [&'a Rule],
    methods: SmallVec<[Option<Cow<'a, str>>; 1]>,
    paths: SmallVec<[Option<&'a str>; 1]>,
    pub messages: SmallVec<[Message; 1]>,
    pub agents: Agents<'a>,
}

impl<'a> ReadingSet<'a> {
    /// The readings that need no body, for a caller who is not known.
    fn of_address(input: &'a Input<'a>, rules: &'a [&'a Rule]) -> Result<Self, Rejection> {
        let any_rule = |test: fn(&Selector) -> bool| rules.iter().any(|rule| test(&rule.selector));
        let methods = match input.http() {
            Some(request) if any_rule(Selector::reads_method) => {
                method::readings(request, input.limits, || input.body())?
                    .into_iter()
                    .map(Some)
                    .collect()
            }
            request => smallvec![request.map(method::own)],
        };
        let paths = match input.paths().filter(|_| any_rule(Selector::reads_path)) {
            Some(paths) => paths.map_err(Clone::clone)?.into_iter().map(Some).collect(),
            None => smallvec![input.http().map(|request| request.path)],
        };
        Ok(Self {
            input,
            rules,
            methods,
            paths,
            messages: smallvec![Message::Other],
            agents: smallvec![None],
        })
    }

    pub fn new(
        input: &'a Input<'a>,
        rules: &'a [&'a Rule],
        agents: Agents<'a>,
    ) -> Result<Self, Rejection> {
        let mut set = Self::of_address(input, rules)?;
        match (input.action, set.mcp_rule()) {
            (Action::Tool { tool, args }, _) => {
                set.messages = smallvec![Message::Call { tool: tool.into(), args: args.clone() }];
            }
            (Action::Http(request), Some(rule)) => {
                let body = input.body().map_err(Clone::clone);
                let messages = body.and_then(|body| mcp::messages(request.headers, body));
                set.messages = messages.map_err(|rejection| rejection.by(&rule.about.name))?.into();
            }
            (Action::Http(request), None) if mcp::is_session_control(&request) => {
                set.messages = smallvec![Message::Housekeeping(None)];
            }
            _ => {}
        }
        let count = set.methods.len() * set.paths.len() * set.messages.len();
        if count.saturating_mul(agents.len()) > MAX_READINGS {
            return Err(Rejection::ambiguous("Servers could read this request in too many ways."));
        }
        set.agents = agents;
        Ok(set)
    }

    pub fn of<'r>(&'r self, message: &'r Message) -> impl Iterator<Item = Reading<'r>> {
        self.methods.iter().flat_map(move |method| {
            let (input, method) = (self.input, method.as_deref());
            self.paths.iter().flat_map(move |&path| {
                self.agents.iter().map(move |&agent| Reading {
                    input,
                    method,
                    path,
                    message,
                    agent,
                })
            })
        })
    }

    pub fn all(&self) -> impl Iterator<Item = Reading<'_>> {
        self.messages.iter().flat_map(|message| self.of(message))
    }

    fn may_apply(&self, rule: &Rule) -> bool {
        self.all().any(|reading| rule.selector.may_apply(&reading))
    }

    /// A rule that makes the body be read as MCP. A rule with no host does so only where a call is
    /// likely, or it would take every host for an MCP server and refuse all that is not JSON.
    fn mcp_rule(&self) -> Option<&'a Rule> {
        let rules = self.rules.iter().filter(|it| it.selector.reads_tool() && self.may_apply(it));
        let (rule, request) = rules.min_by_key(|rule| !rule.names_host()).zip(self.input.http())?;
        let looks_for_calls = match request.body {
            Some([]) => false,
            _ if rule.names_host() => true,
            Some(body) => mcp::may_hold_call(request.headers, body, self.input.limits),
            None => request.method == Method::POST && body::is_called_json(request.headers),
        };
        looks_for_calls.then_some(rule)
    }

    /// Whether `reading` is an MCP handshake or list, sent to where the policy says a server is.
    pub fn is_housekeeping(&self, reading: &Reading<'_>) -> bool {
        matches!(reading.message, Message::Housekeeping(_))
            && self.input.http().is_some_and(|request| {
                let has_body = request.body.is_some_and(|body| !body.is_empty());
                reading.method == Some(if has_body { "POST" } else { request.method.as_str() })
            })
            && self.rules.iter().any(|rule| !rule.included && rule.selector.locates_server(reading))
    }

    /// Whether a `_method` field in the body could change what `rule` makes of a POST.
    fn needs_method_override(&self, rule: &Rule, request: &Http<'_>) -> bool {
        let (selector, headers) = (&rule.selector, request.headers);
        let length = headers.get(CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
        let may_fit = length.is_none_or(|length: usize| length <= self.input.limits.max_bytes);
        // Uploads are multipart or have no type. They are read only if they could evade a deny or a hold.
        let may_evade =
            rule.can_restrict() && (!self.may_apply(rule) || selector.uses(Variable::Method));
        let is_worth_reading = match may_evade {
            true => body::is_called_form(headers) || may_fit,
            false => body::is_called_urlencoded(headers) && may_fit,
        };
        is_worth_reading
            && selector.reads_method()
            && self.all().any(|reading| selector.may_apply_as_any_method(&reading))
    }
}

/// A rule that would look in the request's body for an MCP call. One that names the host comes first.
pub fn mcp_rule<'a>(input: &'a Input<'a>, rules: &'a [&'a Rule]) -> Option<&'a Rule> {
    rules.iter().find(|rule| rule.selector.reads_tool())?;
    ReadingSet::of_address(input, rules).ok()?.mcp_rule()
}

pub fn reads_body(input: &Input<'_>, request: &Http<'_>, rules: &[&Rule]) -> bool {
    let is_form_post = request.method == Method::POST && body::may_be_form(request.headers);
    let may_read =
        |it: &Selector| it.reads_body() || it.reads_tool() || (is_form_post && it.reads_method());
    // A request whose address is ambiguous will be refused, whatever its body.
    rules.iter().any(|rule| may_read(&rule.selector))
        && ReadingSet::of_address(input, rules).is_ok_and(|set| {
            set.mcp_rule().is_some()
                || rules.iter().any(|rule| rule.selector.reads_body() && set.may_apply(rule))
                || (is_form_post && rules.iter().any(|it| set.needs_method_override(it, request)))
        })
}
