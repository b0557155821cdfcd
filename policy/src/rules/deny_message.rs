//! Writes the text of a denial, for the model that will read it.

use std::sync::Arc;

use super::condition::Variable;
use super::reading::mcp::Message;
use super::{Action, Reading, Rejection, Rule};

/// A rule denies the action. `what` is a request, a tool call or a handoff.
pub fn forbidden(rule: &Arc<str>, what: &str, reason: Option<&str>) -> Rejection {
    let advice = reason.map_or("Do not try it again, or by another route.", str::trim);
    Rejection::denied(format!("Rule `{rule}` forbids this {what}. {advice}")).by(rule)
}

/// Cuts the caller's own text short, and keeps it on one line.
fn quoted(text: Option<&str>, length: usize) -> String {
    text.unwrap_or_default().escape_debug().take(length).collect()
}

/// No rule allows the action under `reading`. Only the first reading is the action as written.
pub fn not_allowed(rules: &[&Rule], reading: &Reading<'_>, is_first: bool) -> Rejection {
    let Reading { input, method, path, message, agent } = *reading;
    let host = input.target().map(|(host, _)| host).unwrap_or_default();
    let what = match (message.tool(), input.action) {
        (tool @ Some(_), _) => format!("the tool `{}`", quoted(tool, 100)),
        (_, Action::Http(request)) => {
            let upgrade = if request.upgrade.is_some() { "an upgrade of " } else { "" };
            format!("{upgrade}{} {host}{}", quoted(method, 20), quoted(path, 200))
        }
        _ => format!("a tunnel to {host}"),
    };
    let is_own = agent == input.caller.agent();
    let reads_agent =
        |it: &&Rule| !it.selector.matches.agents.is_empty() || it.selector.uses(Variable::Agent);
    let whom = match agent {
        Some(agent) if is_own => format!(" for the agent `{agent}`"),
        Some(agent) => format!(" for the agent `{agent}`, under which this run acts"),
        None if rules.iter().any(reads_agent) => " for a run with no signed start".into(),
        None => String::new(),
    };
    let hint = match message {
        Message::Call { .. } => "",
        _ if is_own && !is_first => " That is how some servers would read this request.",
        Message::Request(Some(_)) if rules.iter().any(|rule| rule.selector.reads_tool()) => {
            " A rule can name this MCP method with `mcp_method`."
        }
        Message::Housekeeping(_) if rules.iter().any(|rule| rule.selector.reads_tool()) => {
            " If an MCP server is there, a rule for its tools must name that `path`."
        }
        _ => "",
    };
    Rejection::denied(format!("No rule allows {what}{whom}.{hint}"))
}
