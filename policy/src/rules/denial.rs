//! Words a denial for the model that will read it.

use std::sync::Arc;

use super::action::Action;
use super::condition::Variable;
use super::decision::{Rejection, RejectionKind};
use super::facts::{Facts, View};
use super::reading::mcp::Message;
use super::rule::Rule;

/// `what` is a request, a tool call or a handoff.
pub fn forbidden(rule: &Arc<str>, what: &str, reason: Option<&str>) -> Rejection {
    let advice = reason.map_or("Do not try it again, or by another route.", str::trim);
    let detail = format!("Rule `{rule}` forbids this {what}. {advice}");
    Rejection::new(RejectionKind::PolicyDenied, detail).by(rule)
}

/// The caller's own text, short and on one line.
fn quoted(text: Option<&str>, length: usize) -> String {
    text.unwrap_or_default().escape_debug().take(length).collect()
}

/// No rule grants the action under `view`, which may not be the way that it was written.
pub fn ungranted(rules: &[&Rule], facts: &Facts<'_>, view: &View<'_>, is_first: bool) -> Rejection {
    let host = facts.target().map(|(host, _)| host).unwrap_or_default();
    let what = match (view.tool(), facts.action) {
        (Some(_), _) => format!("the tool `{}`", quoted(view.tool(), 100)),
        (_, Action::Http(request)) => {
            let upgrade = if request.upgrade.is_some() { "an upgrade of " } else { "" };
            format!("{upgrade}{} {host}{}", quoted(view.method, 20), quoted(view.path, 200))
        }
        _ => format!("a tunnel to {host}"),
    };
    let is_own = view.agent == facts.caller.agent();
    let minds_agent = |rule: &&Rule| {
        !rule.selector.matches.agents.is_empty() || rule.selector.uses(Variable::Agent)
    };
    let whom = match view.agent {
        Some(agent) if is_own => format!(" for the agent `{agent}`"),
        Some(agent) => format!(" for the agent `{agent}`, under which this run acts"),
        None if rules.iter().any(minds_agent) => " for a run with no signed start".into(),
        None => String::new(),
    };
    let hint = match view.message {
        Message::Call { .. } => "",
        _ if is_own && !is_first => " That is how some servers would read this request.",
        Message::Housekeeping if rules.iter().any(|rule| rule.selector.minds_tool()) => {
            " If an MCP server is there, a rule for its tools must name that `path`."
        }
        _ => "",
    };
    Rejection::new(RejectionKind::PolicyDenied, format!("No rule allows {what}{whom}.{hint}"))
}
