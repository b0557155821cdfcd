//! Lists the readings of an action that the rules in play could tell apart.

use std::borrow::Cow;

use http::Method;
use http::header::CONTENT_LENGTH;

use super::action::{Action, Http};
use super::condition::Variable;
use super::decision::Rejection;
use super::facts::{Facts, View};
use super::reading::body::{
    Document, is_called_form, is_called_json, is_called_urlencoded, may_be_form,
};
use super::reading::mcp::{self, Message};
use super::reading::method;
use super::rule::Rule;
use super::selector::Selector;

const MAX_VIEWS: usize = 4096;

pub struct Views<'a> {
    methods: Vec<Option<Cow<'a, str>>>,
    paths: Vec<Option<Cow<'a, str>>>,
    pub messages: Vec<Message>,
    agents: Vec<Option<&'a str>>,
}

impl<'a> Views<'a> {
    /// The readings that need no body, for a caller who is not known.
    fn of_address(facts: &Facts<'a>, rules: &[&Rule]) -> Result<Self, Rejection> {
        let mut views = Self {
            methods: vec![None],
            paths: vec![None],
            messages: vec![Message::Other],
            agents: vec![None],
        };
        let Some(request) = facts.http() else { return Ok(views) };
        let minded = |minds: fn(&Selector) -> bool| rules.iter().any(|rule| minds(&rule.selector));
        views.methods = match minded(Selector::minds_method) {
            true => method::readings(request, facts.limits)?.into_iter().map(Some).collect(),
            false => vec![Some(method::own(request))],
        };
        views.paths = match facts.paths().filter(|_| minded(Selector::minds_path)) {
            Some(paths) => paths.map_err(Clone::clone)?.iter().cloned().map(Some).collect(),
            None => vec![Some(request.path.into())],
        };
        Ok(views)
    }

    pub fn new(
        facts: &Facts<'a>,
        rules: &[&Rule],
        agents: Vec<Option<&'a str>>,
    ) -> Result<Self, Rejection> {
        let mut views = Self::of_address(facts, rules)?;
        match &facts.action {
            Action::Tool { tool, args } => {
                let args = Document::typed((*args).clone());
                views.messages = vec![Message::Call { tool: (*tool).into(), args }];
            }
            Action::Http(request) => {
                let is_empty = request.body.is_none_or(<[u8]>::is_empty);
                if is_empty && mcp::is_session_chore(request.method, request.headers) {
                    views.messages = vec![Message::Housekeeping];
                }
                if let Some(rule) =
                    views.mcp_rule(facts, rules).filter(|rule| looks_for_calls(rule, facts))
                {
                    let body = facts.body().map_err(Clone::clone);
                    let messages = body.and_then(|body| mcp::messages(request.headers, body));
                    views.messages =
                        messages.map_err(|rejection| rejection.by(&rule.about.name))?;
                }
            }
            Action::Tunnel { .. } => {}
        }
        if views.all().count().saturating_mul(agents.len()) > MAX_VIEWS {
            return Err(Rejection::ambiguous("Servers could read this request in too many ways."));
        }
        Ok(Self { agents, ..views })
    }

    /// A rule that needs to know whether the request is an MCP call; if possible, one with a host.
    fn mcp_rule<'r>(&self, facts: &Facts<'_>, rules: &[&'r Rule]) -> Option<&'r Rule> {
        let minding = rules.iter().copied().filter(|rule| rule.selector.minds_tool());
        let applies = |rule: &&Rule| self.all().any(|view| rule.selector.may_apply(facts, &view));
        minding.filter(applies).min_by_key(|rule| !rule.names_host())
    }

    pub fn of<'v>(&'v self, message: &'v Message) -> impl Iterator<Item = View<'v>> {
        self.methods.iter().flat_map(move |method| {
            self.paths.iter().flat_map(move |path| {
                let (method, path) = (method.as_deref(), path.as_deref());
                self.agents.iter().map(move |agent| View { method, path, message, agent: *agent })
            })
        })
    }

    pub fn all(&self) -> impl Iterator<Item = View<'_>> {
        self.messages.iter().flat_map(|message| self.of(message))
    }

    pub fn agents(&self) -> &[Option<&'a str>] {
        &self.agents
    }
}

/// A rule with no host must not take every host for an MCP server, and refuse what is not JSON.
fn looks_for_calls(rule: &Rule, facts: &Facts<'_>) -> bool {
    facts.http().is_some_and(|request| match request.body {
        Some([]) => false,
        Some(body) => rule.names_host() || mcp::may_hold_call(request.headers, body, facts.limits),
        None => rule.names_host() || may_post_call(request),
    })
}

fn may_post_call(request: &Http<'_>) -> bool {
    request.method == Method::POST && is_called_json(request.headers)
}

/// Whether a rule would look in the request's body for an MCP call.
pub fn is_mcp(facts: &Facts<'_>, rules: &[&Rule]) -> bool {
    rules.iter().any(|rule| rule.selector.minds_tool())
        && Views::of_address(facts, rules).is_ok_and(|views| {
            views.mcp_rule(facts, rules).is_some_and(|rule| looks_for_calls(rule, facts))
        })
}

/// Whether a `_method` field in the body could change what `rule` makes of a POST.
fn awaits_override(rule: &Rule, facts: &Facts<'_>, request: &Http<'_>, views: &Views<'_>) -> bool {
    let (selector, headers) = (&rule.selector, request.headers);
    let length = headers.get(CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    let may_fit = length.is_none_or(|length: usize| length <= facts.limits.max_bytes);
    let escapes = !views.all().any(|view| selector.may_apply(facts, &view));
    // Uploads are multipart or have no type. They are read only lest a deny or a hold be escaped.
    let is_worth_reading = match rule.can_restrict() && (escapes || selector.uses(Variable::Method))
    {
        true => is_called_form(headers) || (may_be_form(headers) && may_fit),
        false => is_called_urlencoded(headers) && may_fit,
    };
    let as_any_method = |view| selector.may_apply_as_any_method(facts, &view);
    is_worth_reading && selector.minds_method() && views.all().any(as_any_method)
}

pub fn reads_body(facts: &Facts<'_>, request: &Http<'_>, rules: &[&Rule]) -> bool {
    let is_form_post = request.method == Method::POST && may_be_form(request.headers);
    let minds =
        |it: &Selector| it.minds_body() || it.minds_tool() || (is_form_post && it.minds_method());
    if !rules.iter().any(|rule| minds(&rule.selector)) {
        return false;
    }
    // A request whose address is ambiguous will be refused, whatever its body.
    let Ok(views) = Views::of_address(facts, rules) else { return false };
    let applies = |rule: &Rule| views.all().any(|view| rule.selector.may_apply(facts, &view));
    views.mcp_rule(facts, rules).is_some_and(|rule| rule.names_host() || may_post_call(request))
        || rules.iter().any(|rule| rule.selector.minds_body() && applies(rule))
        || (is_form_post && rules.iter().any(|rule| awaits_override(rule, facts, request, &views)))
}
