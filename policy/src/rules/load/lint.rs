//! Finds rules that are sound one by one and cannot do what they say, given the others.

use super::Placed;
use crate::rules::pattern::HostPattern;
use crate::rules::problems::Problem;
use crate::rules::rule::{Effect, Rule};
use crate::rules::selector::Matcher;

pub(super) fn lint(rules: &[Placed]) -> Vec<Problem> {
    let enforced = || rules.iter().map(|placed| &placed.rule).filter(|rule| !rule.shadow);
    let tunnels: Vec<_> = enforced().filter(|rule| rule.grant.tunnel).collect();
    let grants: Vec<_> = enforced().filter(|rule| rule.can_grant()).collect();
    let is_absolute = |rule: &&Rule| rule.selector.when.is_none() && rule.selector.except.is_none();
    let denies = enforced().filter(|rule| matches!(rule.effect, Effect::Deny));
    let denies: Vec<_> = denies.filter(is_absolute).collect();

    let check = |Placed { rule, source, place }: &Placed| {
        let name = &rule.about.name;
        let problem = |message: String, help: &str| source.problem(*place, message).help(help);
        let selector = &rule.selector;
        if let Some(tunnel) = tunnels.iter().find(|tunnel| is_blinded(rule, tunnel)) {
            let message =
                format!("`{name}` could never see inside the tunnel of `{}`", tunnel.about.name);
            return Some(problem(
                message,
                "drop `tunnel: true`, or leave that host out with `except`",
            ));
        }
        let (message, help) =
            if selector.except.as_ref().is_some_and(|it| it.covers(&selector.matches)) {
                (format!("`{name}` can never apply"), "its `except` takes in all of its `match`")
            } else if let Some(deny) = denies.iter().find(|deny| overrules(deny, rule)) {
                let message = format!(
                    "`{name}` can never apply: `{}` denies all that it matches",
                    deny.about.name
                );
                (message, "the strictest rule wins, in any order; give the deny an `except`")
            } else if !rule.names_host()
                && !rule.can_grant()
                && selector.is_only_for_calls()
                && !grants.iter().any(|rule| !rule.names_host() || rule.selector.minds_tool())
            {
                let message = format!("`{name}` restricts tools, and no rule allows any");
                (
                    message,
                    "every tool call will be dropped; allow the rest with `match: { tool: \"*\" }`",
                )
            } else {
                return None;
            };
        Some(problem(message, help).warning())
    };
    rules.iter().filter_map(check).collect()
}

fn overrules(deny: &Rule, rule: &Rule) -> bool {
    !matches!(rule.effect, Effect::Deny) && deny.selector.matches.covers(&rule.selector.matches)
}

/// Whether `rule` depends on what `tunnel` hides from it.
fn is_blinded(rule: &Rule, tunnel: &Rule) -> bool {
    let leaves_out = |except: &Option<Matcher>, host: &HostPattern| {
        let except = except.as_ref().filter(|it| !it.looks_inside() && it.agents.is_empty());
        except.is_some_and(|except| except.hosts.iter().any(|wide| wide.covers(host)))
    };
    let is_hidden = |opaque: &HostPattern| {
        let meets = |own: &HostPattern| match rule.can_restrict() {
            true => own.overlaps(opaque) && !leaves_out(&tunnel.selector.except, own),
            // An allow for other hosts too is still of use.
            false => opaque.covers(own) && !leaves_out(&tunnel.selector.except, own),
        };
        !leaves_out(&rule.selector.except, opaque)
            && (!rule.names_host() || rule.selector.matches.hosts.iter().any(meets))
    };
    let holds_answer = rule.screen.is_some()
        || matches!(rule.effect, Effect::Hold { stage: crate::clearance::Stage::Response, .. });
    // With no host, a rule about tools looks only where another rule has found an MCP server.
    let is_elsewhere = !rule.names_host() && rule.selector.is_only_for_calls();
    !rule.shadow
        && rule.covers_requests()
        && !is_elsewhere
        && (rule.selector.looks_inside() || holds_answer)
        && tunnel.selector.matches.hosts.iter().any(is_hidden)
}
