//! Puts the rules' findings together. A deny or a hold acts if it applies under any reading; the
//! action goes ahead only if, under every reading, some rule grants it.

use std::sync::Arc;

use super::Policy;
use super::action::Action;
use super::budget;
use super::decision::{Hold, Reach, Refusal, RefusalKind, Shadow, Terms, Would};
use super::evaluate::{Finding, test};
use super::facts::{Facts, View};
use super::reading::mcp::{Message, is_usual_path};
use super::rule::{Effect, Rule};
use super::truth::Truth;
use super::views::Views;
use crate::clearance::Stage;

/// What one rule has to say about an action, over all its readings.
pub struct Part<'r> {
    pub rule: &'r Rule,
    /// It restricts under some reading.
    pub restricts: bool,
    /// The views under which it grants.
    pub grants: Vec<usize>,
    pub fault: Option<Refusal>,
}

/// Whether `view` is an MCP handshake or list, sent to where the policy says a server is.
pub fn is_housekeeping(rules: &[&Rule], facts: &Facts<'_>, view: &View<'_>) -> bool {
    let is_at_server = |rule: &&Rule| {
        let matches = &rule.selector.matches;
        !rule.included
            && rule.names_host()
            && rule.selector.minds_tool()
            && matches.path(facts, view) == Truth::Yes
            && (!matches.paths.is_empty() || view.path.is_some_and(is_usual_path))
    };
    matches!(view.message, Message::Housekeeping)
        && facts.http().is_some_and(|request| {
            let is_post = request.method == http::Method::POST;
            let is_empty = request.body.is_none_or(<[u8]>::is_empty);
            view.method == Some(request.method.as_str()) && (is_post || is_empty)
        })
        && rules.iter().any(is_at_server)
}

/// Whether a rule's grant reaches as far as a tunnel or an upgrade, if that is what is asked.
fn suits(rule: &Rule, action: &Action<'_>) -> bool {
    match action {
        Action::Http(request) => request.upgrade.is_none_or(|protocol| {
            rule.grant.websocket && protocol.eq_ignore_ascii_case("websocket")
        }),
        Action::Tunnel { .. } => rule.grant.tunnel,
        Action::Tool { .. } => true,
    }
}

/// The parts of those of `rules` that have one.
pub fn parts<'r>(rules: &[&'r Rule], facts: &Facts<'_>, views: &Views<'_>) -> Vec<Part<'r>> {
    let views: Vec<_> = views.all().map(|it| (it, is_housekeeping(rules, facts, &it))).collect();
    let part = |rule: &'r Rule| {
        let mut part = Part { rule, restricts: false, grants: Vec::new(), fault: None };
        for (at, (view, is_housekeeping)) in views.iter().enumerate() {
            let Finding { truth, fault } = match &rule.effect {
                // Whoever may call a server's tools may also connect to it.
                Effect::Allow | Effect::Hold { .. }
                    if *is_housekeeping && rule.selector.minds_tool() =>
                {
                    Finding { truth: rule.selector.matches.path(facts, view), fault: None }
                }
                Effect::Charge(_) if *is_housekeeping => continue,
                _ => test(rule, facts, view),
            };
            let is_waived = *is_housekeeping && !matches!(rule.effect, Effect::Deny);
            part.restricts |= truth != Truth::No && rule.can_restrict() && !is_waived;
            if truth == Truth::Yes && rule.can_grant() && suits(rule, &facts.action) {
                part.grants.push(at);
            }
            part.fault = part.fault.or(fault);
        }
        (part.restricts || !part.grants.is_empty() || part.fault.is_some()).then_some(part)
    };
    rules.iter().copied().filter_map(part).collect()
}

impl Part<'_> {
    pub fn denies(&self) -> bool {
        self.restricts && matches!(self.rule.effect, Effect::Deny)
    }

    pub fn would(&self) -> Would {
        match self.rule.effect {
            _ if self.denies() => Would::Deny,
            _ if self.fault.is_some() => Would::Fail,
            Effect::Hold { .. } if self.restricts => Would::Hold,
            _ => Would::Allow,
        }
    }
}

pub fn denial(name: &Arc<str>, what: &str, reason: Option<&str>) -> Refusal {
    let advice = reason.unwrap_or("Do not try it again, or by another route.");
    let detail = format!("Rule `{name}` forbids this {what}. {advice}");
    Refusal::new(RefusalKind::PolicyDenied, detail).by(name)
}

fn ungranted(facts: &Facts<'_>, view: &View<'_>, is_first: bool) -> Refusal {
    let host = facts.target().map(|(host, _)| host).unwrap_or_default();
    let mut what = match (view.tool(), facts.action) {
        (Some(tool), _) => format!("the tool `{:.100}`", tool.escape_debug().to_string()),
        (_, Action::Http(request)) => format!(
            "{}{:.20} {host}{:.200}",
            if request.upgrade.is_some() { "an upgrade of " } else { "" },
            view.method.unwrap_or_default().escape_debug().to_string(),
            view.path.unwrap_or_default().escape_debug().to_string(),
        ),
        _ => format!("a tunnel to {host}"),
    };
    match view.agent {
        Some(agent) if Some(agent) == facts.caller.agent() => {
            what += &format!(" for the agent `{agent}`")
        }
        Some(agent) => what += &format!(" for the agent `{agent}`, which this run acts under"),
        None => {}
    }
    if !is_first && view.tool().is_none() && view.agent == facts.caller.agent() {
        what += ", which is how some servers would read this request";
    }
    Refusal::new(RefusalKind::PolicyDenied, format!("No rule allows {what}."))
}

fn add_hold(terms: &mut Terms, rule: &Rule) {
    let Effect::Hold { stage, require, timeout } = &rule.effect else { return };
    let slot = if *stage == Stage::Request { &mut terms.request } else { &mut terms.response };
    let name = || rule.about.name.clone();
    let hold =
        slot.get_or_insert_with(|| Hold { rule: name(), require: Vec::new(), timeout: *timeout });
    if *timeout < hold.timeout {
        (hold.rule, hold.timeout) = (name(), *timeout);
    }
    hold.require.extend(require.iter().cloned());
    hold.require.sort_unstable();
    hold.require.dedup();
}

impl Policy {
    pub(super) fn judge(&self, facts: &Facts<'_>, rules: &[&Rule]) -> Result<Terms, Refusal> {
        let views = Views::new(facts, rules, self.answerable(&facts.caller))?;
        let parts = parts(rules, facts, &views);
        if let Some(Part { rule, .. }) = parts.iter().find(|part| part.denies()) {
            let what = if facts.target().is_some() { "request" } else { "tool call" };
            return Err(denial(&rule.about.name, what, rule.reason.as_deref()));
        }
        if let Some(fault) = parts.iter().find_map(|part| part.fault.as_ref()) {
            return Err(fault.clone());
        }

        let mut terms =
            Terms { reach: Reach::Literal, upstream_honours_keys: true, ..Terms::default() };
        let mut injections = Vec::new();
        for (at, view) in views.all().enumerate() {
            let granting = parts.iter().filter(|part| part.grants.binary_search(&at).is_ok());
            let granting = granting.map(|part| part.rule);
            let first = granting.clone().next().ok_or_else(|| ungranted(facts, &view, at == 0))?;
            let reach = granting.clone().map(|rule| {
                let floor = if rule.grant.private { Reach::Private } else { Reach::Public };
                rule.selector.reach(facts).max(floor)
            });
            // What comes with a grant must come with it under every reading.
            terms.reach = terms.reach.min(reach.max().unwrap_or_default());
            terms.upstream_honours_keys &=
                granting.clone().any(|it| it.grant.upstream_honours_keys);
            let offered = granting.filter_map(|rule| injection(rule, facts, &view));
            if at == 0 {
                terms.rule = first.about.name.clone();
                injections.extend(offered);
            } else {
                injections.retain(|kept| offered.clone().any(|it| self.same_secret(*kept, it)));
            }
        }
        terms.inject = self.distinct(injections)?;
        for Part { rule, .. } in parts.iter().filter(|part| part.restricts) {
            add_hold(&mut terms, rule);
            terms.charges.extend(budget::charges(rule, rules, facts, &views)?);
        }
        if let Some(hold) = terms.request.as_ref().or(terms.response.as_ref()) {
            terms.rule = hold.rule.clone();
        }
        Ok(terms)
    }

    /// What the shadow rules would have done. They run last, on fuel of their own.
    pub(super) fn rehearse(&self, facts: &Facts<'_>, shadows: &[&Rule]) -> Vec<Shadow> {
        let shadow = |rule: &Rule, would| Shadow { rule: rule.about.name.clone(), would };
        facts.fuel.set(super::condition::COST_LIMIT);
        match Views::new(facts, shadows, self.answerable(&facts.caller)) {
            Ok(views) => {
                parts(shadows, facts, &views).iter().map(|it| shadow(it.rule, it.would())).collect()
            }
            Err(_) => shadows.iter().map(|rule| shadow(rule, Would::Fail)).collect(),
        }
    }

    fn same_secret(&self, left: usize, right: usize) -> bool {
        let secret = |at| {
            self.injections
                .get(at)
                .map(|it: &super::Injection| (&it.header, &it.prefix, &it.source))
        };
        secret(left) == secret(right)
    }

    /// Leaves one injection a header, and refuses to choose between two secrets.
    fn distinct(&self, offered: Vec<usize>) -> Result<Vec<usize>, Refusal> {
        let mut kept: Vec<(usize, &super::Injection)> = Vec::new();
        for (at, new) in offered.into_iter().filter_map(|at| Some((at, self.injections.get(at)?))) {
            match kept.iter().find(|(_, old)| old.header == new.header) {
                None => kept.push((at, new)),
                Some((other, _)) if self.same_secret(*other, at) => {}
                Some((_, old)) => {
                    let detail = format!(
                        "Rules `{}` and `{}` would put different credentials in `{}`.",
                        old.rule, new.rule, new.header
                    );
                    return Err(Refusal::new(RefusalKind::PolicyError, detail).by(&new.rule));
                }
            }
        }
        Ok(kept.into_iter().map(|(at, _)| at).collect())
    }
}

fn injection(rule: &Rule, facts: &Facts<'_>, view: &View<'_>) -> Option<usize> {
    let is_private = facts.http()?.secure || rule.grant.inject_over_plain_http;
    // The answer to a TRACE would hand the credential to the agent.
    rule.grant.inject.filter(|_| is_private && !matches!(view.method, Some("TRACE" | "TRACK")))
}
