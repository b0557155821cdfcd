//! The policy: its file, and what it decides about each action.
//!
//! `load` checks a file and builds a [`Policy`]. To decide, `views` lists the ways in which servers
//! could read an action (see `reading`), `evaluate` tests each rule under each of them, and `judge`
//! lets the strictest result stand.

mod action;
mod author;
mod budget;
mod bundle;
mod condition;
mod decision;
mod denial;
mod evaluate;
mod facts;
mod guardrail;
mod handoff;
mod index;
mod inject;
mod judge;
mod load;
mod pattern;
mod problems;
mod reading;
mod rule;
mod selector;
mod truth;
mod views;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use self::action::{Action, BodyLimits, Caller, Http};
pub use self::author::{CaseResult, Explanation, Probe, TestReport};
pub use self::budget::{Breaker, Charge, Counts, Per};
pub use self::bundle::is_bundle;
use self::condition::COST_LIMIT;
pub use self::decision::{
    Decision, Injection, Reach, Rejection, RejectionKind, SecretSource, Shadow, Terms, Would,
};
use self::facts::Facts;
pub use self::guardrail::{Guardrail, Hold, Screen};
pub use self::handoff::Handoff;
use self::handoff::HandoffRule;
use self::index::Index;
pub use self::problems::{Problem, Problems};
pub use self::reading::body::shown_body;
pub use self::reading::encoding::decodes_within;
pub use self::reading::json::parse_json;
pub use self::reading::mcp::McpRequest;
pub use self::rule::About;
use self::rule::{Effect, Rule};
use crate::clearance::Keyring;
use crate::digest::Digest;

/// The steps that conditions get in [`Policy::decide_quickly`].
const QUICK_COST: i64 = COST_LIMIT / 100;

/// Gives the bytes of a file that a policy names, or says why it cannot.
pub type ReadFile<'a> = dyn FnMut(&Path) -> Result<Vec<u8>, String> + 'a;

#[derive(Debug)]
pub struct Policy {
    digest: Digest,
    serial: Option<u64>,
    text: String,
    keyring: Keyring,
    guardrails: BTreeMap<Arc<str>, Guardrail>,
    owner: Option<String>,
    index: Index,
    injections: Vec<Injection>,
    handoffs: Vec<HandoffRule>,
    /// The main file has `handoffs`, so one that no rule allows is refused.
    lists_handoffs: bool,
    breakers: Vec<Breaker>,
    warnings: Vec<Problem>,
}

impl Policy {
    /// `read` is given paths that are already joined to the folder of `name`.
    pub fn load(name: &Path, text: &[u8], read: &mut ReadFile<'_>) -> Result<Self, Problems> {
        load::load(name, text, read)
    }

    /// Covers the text, the keys and the included files.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The main file, and then each included one as a further YAML document.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn keyring(&self) -> &Keyring {
        &self.keyring
    }

    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    pub fn rule_count(&self) -> usize {
        self.index.all().iter().filter(|rule| !matches!(rule.effect, Effect::Charge(_))).count()
    }

    /// The owner and intent of the rule, budget or handoff of that name.
    pub fn about(&self, name: &str) -> Option<&About> {
        let rules = self.index.all();
        let found = rules.binary_search_by(|rule| (*rule.about.name).cmp(name)).ok();
        let mut handoffs = self.handoffs.iter().map(|rule| &rule.about);
        let rule = found.and_then(|at| rules.get(at)).map(|rule| &rule.about);
        rule.or_else(|| handoffs.find(|about| *about.name == *name))
    }

    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether an adapter should ask about its tools. Rules that are about requests do not count.
    pub fn has_authorize_rules(&self) -> bool {
        self.index.hostless().into_iter().any(|rule| {
            let is_about_tools = !rule.covers_requests() || rule.selector.is_only_for_calls();
            !rule.shadow && !rule.selector.needs_http() && is_about_tools
        })
    }

    pub fn injections(&self) -> &[Injection] {
        &self.injections
    }

    pub fn breakers(&self) -> &[Breaker] {
        &self.breakers
    }

    /// Whether a rule opts this host into an opaque tunnel.
    pub fn tunnels(&self, host: &str, port: u16) -> bool {
        let opts_in = |rule: &&Rule| {
            let except = rule.selector.except.as_ref().filter(|it| it.agents.is_empty());
            let is_excepted =
                except.is_some_and(|it| it.hosts.iter().any(|it| it.matches(host, port)));
            rule.grant.tunnel && !rule.shadow && !is_excepted
        };
        // A rule that tunnels names no path.
        let (host, root) = (pattern::canonical_host(host), ["/".into()]);
        host.is_some_and(|host| self.index.for_host(&host, port, Some(&root)).iter().any(opts_in))
    }

    /// The hosts of the rules that say `tunnel: true`, spelt as in a policy.
    pub fn tunnel_hosts(&self) -> Vec<String> {
        let rules = self.index.all().iter().filter(|rule| rule.grant.tunnel && !rule.shadow);
        rules.flat_map(|rule| &rule.selector.matches.hosts).map(ToString::to_string).collect()
    }

    /// The rules in force for an action, and those in shadow mode: of each family, the first.
    fn in_play(&self, facts: &Facts<'_>) -> (Vec<&Rule>, Vec<&Rule>) {
        let mut rules = match facts.target() {
            Some((host, port)) => {
                self.index.for_host(host, port, facts.paths().and_then(Result::ok))
            }
            None => self.index.hostless(),
        };
        let shadows = rules.extract_if(.., |rule| rule.shadow).collect();
        (rules, shadows)
    }

    /// Whether the body must be read before [`decide`](Self::decide). A shadow rule has no say:
    /// it must not turn an upload that streams into one that is too large.
    pub fn reads_body(&self, request: &Http<'_>, limits: BodyLimits) -> bool {
        let facts = Facts::new(Action::Http(*request), Caller::default(), limits);
        facts.is_ok_and(|facts| views::reads_body(&facts, request, &self.in_play(&facts).0))
    }

    /// The tool calls in a request whose body has been read. Only where a rule looks for calls is
    /// a faulty one refused.
    pub fn mcp(
        &self,
        request: &Http<'_>,
        limits: BodyLimits,
    ) -> Result<Option<McpRequest>, Rejection> {
        let Some(body) = request.body.filter(|body| !body.is_empty()) else { return Ok(None) };
        let facts = Facts::new(Action::Http(*request), Caller::default(), limits)?;
        let summary =
            || reading::mcp::summary(request.headers, facts.body().map_err(Clone::clone)?);
        if views::is_mcp(&facts, &self.in_play(&facts).0) {
            return summary();
        }
        let mentions_call = reading::mcp::may_hold_call(request.headers, body, limits);
        Ok(if mentions_call { summary().ok().flatten() } else { None })
    }

    pub fn decide(&self, action: &Action<'_>, caller: &Caller<'_>, limits: BodyLimits) -> Decision {
        self.decide_on(COST_LIMIT, Facts::new(*action, *caller, limits)).0
    }

    /// The same as [`decide`](Self::decide), or `None` if the conditions would take long.
    pub fn decide_quickly(
        &self,
        action: &Action<'_>,
        caller: &Caller<'_>,
        limits: BodyLimits,
    ) -> Option<Decision> {
        let (decision, sufficed) = self.decide_on(QUICK_COST, Facts::new(*action, *caller, limits));
        sufficed.then_some(decision)
    }

    /// The decision, and whether there was enough fuel. Shadow rules run last, on fuel of their own.
    fn decide_on(&self, fuel: i64, facts: Result<Facts<'_>, Rejection>) -> (Decision, bool) {
        let facts = match facts {
            Ok(facts) => facts,
            Err(rejection) => return (Decision::Refuse(rejection), true),
        };
        let (rules, shadows) = self.in_play(&facts);
        facts.fuel.set(fuel);
        let verdict = self.judge(&facts, &rules);
        let left = facts.fuel.replace(fuel);
        let shadow = if shadows.is_empty() { Vec::new() } else { self.rehearse(&facts, &shadows) };
        let decision = match verdict {
            Ok(terms) => Decision::Pass(Terms { shadow, ..terms }),
            Err(rejection) => Decision::Refuse(Rejection { shadow, ..rejection }),
        };
        (decision, left.min(facts.fuel.get()) >= 0)
    }
}
