//! Puts the rules' findings together. A deny or a hold acts if it applies under any reading; the
//! action goes ahead only if, under every reading, some rule grants it.

use super::Policy;
use super::action::Action;
use super::decision::{Reach, Rejection, Shadow, Terms, Would};
use super::denial::{forbidden, ungranted};
use super::evaluate::{Finding, Trial};
use super::facts::{Facts, View};
use super::reading::mcp::Message;
use super::rule::{Effect, Rule};
use super::truth::Truth;
use super::views::Views;
use super::{budget, inject};
use crate::clearance::Stage;

/// What one rule has to say about an action, over all its readings.
pub struct Part<'r> {
    pub rule: &'r Rule,
    /// It restricts under some reading.
    pub restricts: bool,
    /// The views under which it grants.
    pub grants: Vec<usize>,
    pub fault: Option<Rejection>,
}

/// Whether `view` is an MCP handshake or list, sent to where the policy says a server is.
pub fn is_housekeeping(rules: &[&Rule], facts: &Facts<'_>, view: &View<'_>) -> bool {
    matches!(view.message, Message::Housekeeping)
        && facts.http().is_some_and(|request| {
            let has_body = request.body.is_some_and(|body| !body.is_empty());
            view.method == Some(if has_body { "POST" } else { request.method.as_str() })
        })
        && rules.iter().any(|rule| !rule.included && rule.selector.locates_server(facts, view))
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
        let mut trial = Trial::new(rule);
        for (at, (view, is_housekeeping)) in views.iter().enumerate() {
            let Finding { truth, fault } = match &rule.effect {
                // Whoever may call a server's tools may also connect to it.
                Effect::Allow | Effect::Hold { .. }
                    if *is_housekeeping && rule.selector.minds_tool() =>
                {
                    Finding { truth: rule.selector.locates_server(facts, view).into(), fault: None }
                }
                Effect::Deny if *is_housekeeping && rule.selector.minds_tool() => continue,
                Effect::Charge(_) if *is_housekeeping => continue,
                _ => trial.test(facts, view),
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

fn add_waits(terms: &mut Terms, rule: &Rule, action: &Action<'_>) -> Result<(), Rejection> {
    if let Effect::Hold { stage, hold } = &rule.effect {
        let slot = if *stage == Stage::Request { &mut terms.request } else { &mut terms.response };
        *slot = Some(slot.as_ref().map_or_else(|| hold.clone(), |sum| sum.and(hold)));
    }
    if let Some(screen) = &rule.screen {
        if !matches!(action, Action::Http(request) if request.upgrade.is_none()) {
            let reason = "Its answers are screened, which a tunnel or a WebSocket cannot be.";
            return Err(forbidden(&rule.about.name, "request", Some(reason)));
        }
        let sum = terms.screen.as_ref();
        terms.screen = Some(sum.map_or_else(|| screen.clone(), |sum| sum.and(screen)));
    }
    Ok(())
}

impl Policy {
    pub(super) fn judge(&self, facts: &Facts<'_>, rules: &[&Rule]) -> Result<Terms, Rejection> {
        let views = Views::new(facts, rules, self.answerable(&facts.caller))?;
        let parts = parts(&self.index.with_kin(rules, facts, &views), facts, &views);
        if let Some(Part { rule, .. }) = parts.iter().find(|part| part.denies()) {
            let what =
                if views.all().any(|view| view.tool().is_some()) { "tool call" } else { "request" };
            return Err(forbidden(&rule.about.name, what, rule.reason.as_deref()));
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
            let first =
                granting.clone().next().ok_or_else(|| ungranted(rules, facts, &view, at == 0))?;
            let reach = granting.clone().map(|rule| {
                let floor = if rule.grant.private { Reach::Private } else { Reach::Public };
                rule.selector.reach(facts).max(floor)
            });
            // What comes with a grant must come with it under every reading.
            terms.reach = terms.reach.min(reach.max().unwrap_or_default());
            terms.upstream_honours_keys &=
                granting.clone().any(|it| it.grant.upstream_honours_keys);
            let offered = granting.filter_map(|rule| inject::offered(rule, facts, &view));
            if at == 0 {
                terms.rule = first.about.name.clone();
                injections.extend(offered);
            } else {
                injections.retain(|kept| {
                    offered.clone().any(|it| inject::is_same(&self.injections, *kept, it))
                });
            }
        }
        terms.inject = inject::distinct(&self.injections, injections)?;
        for Part { rule, .. } in parts.iter().filter(|part| part.restricts) {
            add_waits(&mut terms, rule, &facts.action)?;
            terms.charges.extend(budget::charges(rule, rules, facts, &views)?);
        }
        if let Some(hold) = terms.request.as_ref().or(terms.response.as_ref()) {
            terms.rule = hold.rule.clone();
        }
        Ok(terms)
    }

    /// What the shadow rules would have done.
    pub(super) fn rehearse(&self, facts: &Facts<'_>, shadows: &[&Rule]) -> Vec<Shadow> {
        let shadow = |rule: &Rule, would| Shadow { rule: rule.about.name.clone(), would };
        match Views::new(facts, shadows, self.answerable(&facts.caller)) {
            Ok(views) => {
                let shadows = self.index.with_kin(shadows, facts, &views);
                parts(&shadows, facts, &views)
                    .iter()
                    .map(|it| shadow(it.rule, it.would()))
                    .collect()
            }
            Err(_) => shadows.iter().map(|rule| shadow(rule, Would::Fail)).collect(),
        }
    }
}
