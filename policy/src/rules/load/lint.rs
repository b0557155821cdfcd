//! Finds rules that are valid alone, but that the other rules keep from doing what they say.

use super::loader::LocatedRule;
use crate::rules::Problem;
use crate::rules::pattern::HostPattern;
use crate::rules::rule::{Effect, Rule};
use crate::rules::selector::Matcher;

pub(super) fn lint(rules: &[LocatedRule]) -> Vec<Problem> {
    let enforced = || rules.iter().map(|located| &located.rule).filter(|rule| !rule.shadow);
    let tunnels: Vec<_> = enforced().filter(|rule| rule.grant.tunnel).collect();
    let grants_tools =
        enforced().any(|it| it.can_grant() && (!it.names_host() || it.selector.reads_tool()));
    let grants_local_tools = enforced().any(|it| it.can_grant() && !it.names_host());
    let is_unconditional =
        |rule: &&Rule| rule.selector.when.is_none() && rule.selector.except.is_none();
    let denies = enforced().filter(|rule| matches!(rule.effect, Effect::Deny));
    let denies: Vec<_> = denies.filter(is_unconditional).collect();

    let check = |LocatedRule { rule, source, place }: &LocatedRule| {
        let name = &rule.about.name;
        let problem =
            |what: &str, help| source.problem(*place, format!("`{name}` {what}")).help(help);
        let selector = &rule.selector;
        if let Some(tunnel) = tunnels.iter().find(|tunnel| is_hidden_by(rule, tunnel)) {
            let message = format!("could never see inside the tunnel of `{}`", tunnel.about.name);
            return Some(problem(
                &message,
                "drop `tunnel: true`, or leave that host out with `except`",
            ));
        }
        let warning = if selector.except.iter().any(|it| it.covers(&selector.matches)) {
            problem("can never apply", "its `except` covers all of its `match`")
        } else if let Some(deny) = denies.iter().find(|deny| overrules(deny, rule)) {
            let message =
                format!("can never apply: `{}` denies all that it matches", deny.about.name);
            problem(&message, "the strictest rule wins, in any order; give the deny an `except`")
        } else if !rule.names_host()
            && !rule.can_grant()
            && selector.is_only_for_calls()
            && !grants_tools
        {
            let help =
                "every tool call will be dropped; allow the rest with `match: { tool: \"*\" }`";
            problem("restricts tools, and no rule allows any", help)
        } else if rule.screen.as_ref().is_some_and(|it| it.judges_tool_calls) && !grants_local_tools
        {
            let help = "every answer with a tool call will be dropped; add a rule with no `host` \
                        and `match: { tool: \"*\" }`";
            problem("judges tool calls, and no rule allows any", help)
        } else {
            return None;
        };
        Some(warning.warning())
    };
    rules.iter().filter_map(check).collect()
}

fn overrules(deny: &Rule, rule: &Rule) -> bool {
    !matches!(rule.effect, Effect::Deny) && deny.selector.matches.covers(&rule.selector.matches)
}

/// Whether `rule` depends on what `tunnel` hides from it.
fn is_hidden_by(rule: &Rule, tunnel: &Rule) -> bool {
    let leaves_out = |except: &Option<Matcher>, host: &HostPattern| {
        let except = except.as_ref().filter(|it| !it.looks_inside() && it.agents.is_empty());
        except.is_some_and(|except| except.hosts.iter().any(|wide| wide.covers(host)))
    };
    let is_hidden = |opaque: &HostPattern| {
        // An allow that also names other hosts is still of use.
        let meets = |own: &HostPattern| {
            let is_met =
                if rule.can_restrict() { own.overlaps(opaque) } else { opaque.covers(own) };
            is_met && !leaves_out(&tunnel.selector.except, own)
        };
        !leaves_out(&rule.selector.except, opaque)
            && (!rule.names_host() || rule.selector.matches.hosts.iter().any(meets))
    };
    // With no host, a rule about tools looks only where another rule has found an MCP server.
    let is_elsewhere = !rule.names_host() && rule.selector.is_only_for_calls();
    !rule.shadow
        && rule.covers_requests()
        && !is_elsewhere
        && (rule.selector.looks_inside() || rule.guards_answer())
        && tunnel.selector.matches.hosts.iter().any(is_hidden)
}
