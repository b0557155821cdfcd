//! Decides on a recorded action, or says that the decision needs something that was not recorded.

use std::sync::Arc;

use crate::rules::condition::{HIDDEN, STEP_LIMIT};
use crate::rules::pattern::PathPattern;
use crate::rules::rule::Effect;
use crate::rules::selector::any_of;
use crate::rules::{
    Action, BodyLimits, Caller, Decision, Input, Policy, Rejection, RejectionKind, Rule, Terms,
    Tristate,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Body,
    /// A condition reads a value that was hidden.
    Value,
    /// A rule names a segment of the path that was hidden.
    Segment,
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub missing: Missing,
    /// The budgets from which the action may have taken something.
    pub budgets: Vec<Arc<str>>,
}

/// Whether `pattern` spells out a segment that is hidden in `path`, and fits the others.
fn names_hidden_segment(pattern: &PathPattern, path: &str) -> bool {
    let named = pattern.leading().zip(path.split('/').skip(1));
    let named = named.filter_map(|(name, segment)| Some((name?, segment)));
    let (hidden, shown): (Vec<_>, Vec<_>) = named.partition(|(_, it)| it.contains(HIDDEN));
    !hidden.is_empty() && shown.iter().all(|(name, segment)| name == segment)
}

impl Policy {
    /// The same as the live proxy's calls of [`mcp`](Self::mcp) and [`decide`](Self::decide).
    pub fn decide_recorded(
        &self,
        action: &Action<'_>,
        caller: &Caller<'_>,
        limits: BodyLimits,
    ) -> Result<Decision, Unknown> {
        let mcp = if let Action::Http(it) = action { self.mcp(it, limits) } else { Ok(None) };
        let input = match mcp.and_then(|_| Input::new(*action, *caller, limits)) {
            Ok(input) => input,
            Err(rejection) => return Ok(Decision::Refuse(rejection)),
        };
        let (rules, shadows) = self.index.candidates(&input);
        input.steps.hidden.watch();
        let terms = self.terms(&input, &rules);
        // A deny wins over whatever the rules that need the body would have said.
        let is_denied = terms.as_ref().is_err_and(|rejection| {
            rejection.kind == RejectionKind::PolicyDenied && rejection.rule.is_some()
        });
        let missing = match input.http() {
            _ if input.steps.hidden.was_read() => Some(Missing::Value),
            Some(request) if self.names_hidden_path(&input, request.path) => Some(Missing::Segment),
            Some(it) if it.body.is_none() && !is_denied && self.reads_body(it, limits) => {
                Some(Missing::Body)
            }
            _ => None,
        };
        if let Some(missing) = missing {
            return Err(Unknown { missing, budgets: self.budgets_for(&input) });
        }
        input.steps.left.set(STEP_LIMIT);
        let shadow = if shadows.is_empty() { Vec::new() } else { self.shadows(&input, &shadows) };
        Ok(match terms {
            Ok(terms) => Decision::Pass(Terms { shadow, ..terms }),
            Err(rejection) => Decision::Refuse(Rejection { shadow, ..rejection }),
        })
    }

    fn names_hidden_path(&self, input: &Input<'_>, path: &str) -> bool {
        let target = input.target().filter(|_| path.contains(HIDDEN));
        let rules =
            target.into_iter().flat_map(|(host, port)| self.index.for_host(host, port, None));
        let selectors = rules.filter(|rule| !rule.shadow).map(|rule| &rule.selector);
        let matchers = selectors.flat_map(|it| it.except.iter().chain([&it.matches]));
        matchers.flat_map(|it| &it.paths).any(|pattern| names_hidden_segment(pattern, path))
    }

    fn budgets_for(&self, input: &Input<'_>) -> Vec<Arc<str>> {
        let may_charge = |rule: &&Rule| {
            let (matches, path) = (&rule.selector.matches, input.http().map(|it| it.path));
            let fits = |pattern: &PathPattern| match path {
                Some(path) if !path.contains(HIDDEN) => pattern.test(path),
                path => path.is_some().into(),
            };
            matches!(rule.effect, Effect::Charge(_))
                && matches.host(input).and(|| any_of(&matches.paths, fits)) != Tristate::No
        };
        self.index.all().iter().filter(may_charge).map(|rule| rule.about.name.clone()).collect()
    }
}
