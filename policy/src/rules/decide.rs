//! Combines the rules' results into a decision. A deny or a hold acts if it applies under any
//! reading. The action goes ahead only if, under every reading, some rule grants it.

use smallvec::SmallVec;

use super::charges::charges;
use super::condition::STEP_LIMIT;
use super::deny_message::{forbidden, not_allowed};
use super::evaluate::RuleTester;
use super::matched::FieldRecorder;
use super::reading::conversation::may_be_conversation;
use super::reading::mcp::{self, McpRequest};
use super::rule::Effect;
use super::{
    Action, BodyLimits, Caller, Decision, Http, Input, LEARNING_RULE, Label, Matched, Policy,
    Reach, ReadingSet, Rejection, Rule, Shadow, Terms, Tristate, Would, inject, reading_set,
};
use crate::clearance::Stage;

/// The steps that conditions get in [`Policy::decide_quickly`].
const QUICK_STEP_LIMIT: i64 = STEP_LIMIT / 100;

/// What one rule does to an action, over all its readings.
pub struct RuleResult<'r> {
    pub rule: &'r Rule,
    /// It denies, holds, screens, records or charges under some reading.
    pub restricts: bool,
    /// It screens the answer as text, which is not waived for MCP's housekeeping.
    pub screens: bool,
    /// The positions of the readings that it grants.
    pub grants: SmallVec<[usize; 2]>,
    /// It is `Maybe` if it labels the answer under some readings only.
    labels: Tristate,
    pub error: Option<Rejection>,
}

impl RuleResult<'_> {
    fn is_match(&self) -> bool {
        !matches!(self.rule.effect, Effect::Charge(_))
            && (self.restricts || self.screens || !self.grants.is_empty())
    }

    pub fn would(&self) -> Would {
        match self.rule.effect {
            Effect::Deny if self.restricts => Would::Deny,
            _ if self.error.is_some() => Would::Fail,
            Effect::Hold { .. } if self.restricts => Would::Hold,
            _ => Would::Allow,
        }
    }
}

/// Tests each of `rules`, and leaves out those that do nothing to the action.
pub fn results<'r>(rules: &[&'r Rule], set: &ReadingSet<'_>) -> SmallVec<[RuleResult<'r>; 4]> {
    let readings: SmallVec<[_; 2]> = set.all().map(|it| (it, set.is_housekeeping(&it))).collect();
    let result = |rule: &&'r Rule| {
        let mut result = RuleResult {
            rule,
            restricts: false,
            screens: false,
            grants: SmallVec::new(),
            labels: Tristate::No,
            error: None,
        };
        let (mut tester, mut least) = (RuleTester::new(rule), Tristate::Yes);
        for (at, (reading, is_housekeeping)) in readings.iter().enumerate() {
            let (applies, error) = match (&rule.effect, rule.selector.reads_tool()) {
                _ if !is_housekeeping => tester.test(reading),
                (Effect::Deny, _) if !rule.selector.matches.mcp_methods.is_empty() => {
                    tester.test(reading)
                }
                (Effect::Deny, true) | (Effect::Charge(_), _) => continue,
                // Whoever may call a server's tools may also connect to it.
                (_, true) => (rule.selector.locates_server(reading).into(), None),
                (_, false) => tester.test(reading),
            };
            // A task's result is the answer to a tool call, so it is held and screened like one.
            let guards_result = reading.message.fetches_result() && rule.guards_answer();
            let is_waived =
                *is_housekeeping && !matches!(rule.effect, Effect::Deny) && !guards_result;
            result.screens |= applies != Tristate::No
                && rule.screen.as_ref().is_some_and(|screen| screen.reads_text)
                && (!rule.selector.reads_tool() || reading.may_fetch_result());
            result.restricts |= applies != Tristate::No && rule.can_restrict() && !is_waived;
            if applies == Tristate::Yes
                && rule.can_grant()
                && rule.grant.extends_to(&set.input.action)
            {
                result.grants.push(at);
            }
            // A handshake is not a tool's result.
            if !(rule.labels.is_empty() || *is_housekeeping && rule.selector.reads_tool()) {
                let labels = if error.is_some() { Tristate::Maybe } else { applies };
                (least, result.labels) = (least.min(labels), result.labels.max(labels));
            }
            result.error = result.error.or(error);
        }
        result.labels = result.labels.min(least.max(Tristate::Maybe));
        let acts = result.restricts || result.screens || result.labels != Tristate::No;
        (acts || !result.grants.is_empty() || result.error.is_some()).then_some(result)
    };
    rules.iter().filter_map(result).collect()
}

/// Each label once, from a rule that gives it for certain if there is one.
pub fn labels_of(results: &[RuleResult<'_>]) -> Vec<Label> {
    let labellers = results.iter().filter(|result| result.labels != Tristate::No);
    let mut labels: Vec<_> =
        labellers.flat_map(|it| it.rule.gives(it.labels == Tristate::Yes)).collect();
    labels.sort_by_key(|label| (label.name.clone(), !label.is_certain));
    labels.dedup_by(|label, earlier| label.name == earlier.name);
    labels
}

fn add_restrictions(
    terms: &mut Terms,
    rule: &Rule,
    readings: &ReadingSet<'_>,
) -> Result<(), Rejection> {
    match &rule.effect {
        Effect::Hold { stage: Stage::Request, .. }
            if readings.all().all(|it| readings.is_housekeeping(&it)) => {}
        Effect::Hold { stage, hold } => {
            let sum =
                if *stage == Stage::Request { &mut terms.request } else { &mut terms.response };
            *sum = Some(sum.as_ref().map_or_else(|| hold.clone(), |sum| sum.and(hold)));
        }
        Effect::Charge(budget) => terms.charges.extend(charges(rule, budget, readings)?),
        Effect::Allow | Effect::Deny => {}
    }
    Ok(())
}

fn add_screen(terms: &mut Terms, rule: &Rule, readings: &ReadingSet<'_>) -> Result<(), Rejection> {
    if let Some(screen) = &rule.screen {
        if readings.input.http().is_none_or(|request| request.upgrade.is_some()) {
            let reason = "Its answers are screened, which a tunnel or a WebSocket cannot be.";
            return Err(forbidden(&rule.about.name, "request", Some(reason)));
        }
        terms.screen = Some(terms.screen.as_ref().unwrap_or(screen).and(screen));
    }
    Ok(())
}

impl Policy {
    /// Whether the body must be read before [`decide`](Self::decide). Shadow rules are left out,
    /// because they must not turn an upload that streams into one that is too large.
    pub fn reads_body(&self, request: &Http<'_>, limits: BodyLimits) -> bool {
        if self.has_labels() && may_be_conversation(request) {
            return true;
        }
        let input = Input::new(Action::Http(*request), Caller::default(), limits);
        input.is_ok_and(|it| reading_set::reads_body(&it, request, &self.index.candidates(&it).0))
    }

    /// The MCP messages in a request whose body has been read. A faulty call is refused only where
    /// a rule looks for calls.
    pub fn mcp(
        &self,
        request: &Http<'_>,
        limits: BodyLimits,
    ) -> Result<Option<McpRequest>, Rejection> {
        let Some(body) = request.body.filter(|body| !body.is_empty()) else { return Ok(None) };
        let input = Input::new(Action::Http(*request), Caller::default(), limits)?;
        let rules = self.index.reads_tools.then(|| self.index.candidates(&input).0);
        let rule = rules.as_ref().and_then(|rules| reading_set::mcp_rule(&input, rules));
        let is_named = rule.is_some_and(Rule::names_host);
        let summary = || mcp::summary(request, input.body().map_err(Clone::clone)?, is_named);
        if rule.is_some() {
            return summary();
        }
        let mentions_call = mcp::has_mcp_header(request.headers)
            || mcp::may_hold_call(request.headers, body, limits);
        Ok(if mentions_call { summary().ok().flatten() } else { None })
    }

    pub fn decide(&self, action: &Action<'_>, caller: &Caller<'_>, limits: BodyLimits) -> Decision {
        self.decide_within(STEP_LIMIT, Input::new(*action, *caller, limits)).0
    }

    /// The same as [`decide`](Self::decide), or `None` if the conditions would take long.
    pub fn decide_quickly(
        &self,
        action: &Action<'_>,
        caller: &Caller<'_>,
        limits: BodyLimits,
    ) -> Option<Decision> {
        self.knows_handoffs(caller).then_some(())?;
        let input = Input::new(*action, *caller, limits);
        let (decision, finished) = self.decide_within(QUICK_STEP_LIMIT, input);
        finished.then_some(decision)
    }

    /// Also says whether `steps` were enough. Shadow rules run last, and get as many steps again.
    fn decide_within(&self, steps: i64, input: Result<Input<'_>, Rejection>) -> (Decision, bool) {
        let input = match input {
            Ok(input) => input,
            Err(rejection) => return (Decision::Refuse(rejection), true),
        };
        let (rules, shadows) = self.index.candidates(&input);
        input.steps.left.set(steps);
        let terms = self.terms(&input, &rules);
        let left = input.steps.left.replace(steps);
        let shadow = if shadows.is_empty() { Vec::new() } else { self.shadows(&input, &shadows) };
        let decision = match terms {
            Ok(terms) => Decision::Pass(Terms { shadow, ..terms }),
            Err(rejection) => Decision::Refuse(Rejection { shadow, ..rejection }),
        };
        (decision, left.min(input.steps.left.get()) >= 0)
    }

    pub(super) fn terms(&self, input: &Input<'_>, rules: &[&Rule]) -> Result<Terms, Rejection> {
        let readings = ReadingSet::new(input, rules, self.bound_agents(&input.caller))?;
        let results = results(&self.index.expand_groups(&readings), &readings);
        let matching = || results.iter().filter(|it| it.is_match()).map(|it| it.rule);
        let mut recorder = FieldRecorder::new(&readings);
        matching().for_each(|rule| recorder.add(rule));
        let terms = self.combine(rules, &readings, &results);
        let terms = terms.and_then(|terms| recorder.error.map_or(Ok(terms), Err));

        let decided = terms.as_ref().map_or_else(|it| it.rule.as_ref(), |it| Some(&it.rule));
        let names = || matching().map(|rule| &rule.about.name);
        // An MCP handshake is granted by every rule for the server, though it is about none of them.
        let lists_rules = names().any(|name| Some(name) != decided)
            && !readings.all().all(|it| readings.is_housekeeping(&it));
        let matched = (lists_rules || !recorder.fields.is_empty()).then(|| {
            let rules = names().filter(|_| lists_rules).cloned().collect();
            Box::new(Matched { rules, fields: recorder.fields })
        });
        match terms {
            Ok(terms) => Ok(Terms { matched, ..terms }),
            Err(rejection) => Err(Rejection { matched, ..rejection }),
        }
    }

    fn combine(
        &self,
        rules: &[&Rule],
        readings: &ReadingSet<'_>,
        results: &[RuleResult<'_>],
    ) -> Result<Terms, Rejection> {
        let input = readings.input;
        if let Some(RuleResult { rule, .. }) = results.iter().find(|it| it.would() == Would::Deny) {
            let is_call = readings.messages.iter().any(|message| message.tool().is_some());
            let what = if is_call { "tool call" } else { "request" };
            return Err(forbidden(&rule.about.name, what, rule.reason.as_deref()));
        }
        if let Some(error) = results.iter().find_map(|result| result.error.clone()) {
            return Err(error);
        }

        // What comes with a grant must come with it under every reading.
        let mut terms =
            Terms { reach: Reach::Literal, upstream_honours_keys: true, ..Terms::default() };
        for (at, reading) in readings.all().enumerate() {
            let granting = results.iter().filter(|result| result.grants.binary_search(&at).is_ok());
            let granting = granting.map(|result| result.rule);
            let Some(first) = granting.clone().next() else {
                let reach = self.uncovered_reach(input);
                let reach = reach.ok_or_else(|| not_allowed(rules, &reading, at == 0))?;
                let (rule, reach) = (LEARNING_RULE.into(), terms.reach.min(reach));
                terms = Terms { rule, reach, is_uncovered: true, ..Terms::default() };
                continue;
            };
            let reach =
                granting.clone().map(|rule| rule.selector.reach(input).max(rule.grant.reach));
            terms.reach = terms.reach.min(reach.max().unwrap_or_default());
            terms.upstream_honours_keys &=
                granting.clone().any(|it| it.grant.upstream_honours_keys);
            let offered = granting.filter_map(|rule| inject::offered(rule, &reading));
            if at == 0 {
                terms.rule = first.about.name.clone();
                terms.inject.extend(offered.clone());
            }
            let all = &self.injections;
            terms.inject.retain(|kept| offered.clone().any(|it| inject::is_same(all, *kept, it)));
        }
        terms.inject = inject::distinct(&self.injections, terms.inject)?;
        for result in results.iter().filter(|result| result.restricts || result.screens) {
            if result.restricts {
                add_restrictions(&mut terms, result.rule, readings)?;
            }
            add_screen(&mut terms, result.rule, readings)?;
        }
        if let Some(hold) = terms.request.as_ref().or(terms.response.as_ref()) {
            terms.rule = hold.rule.clone();
        }
        if self.has_labels() {
            terms.labels = labels_of(results);
        }
        Ok(terms)
    }

    /// What the shadow rules would have done.
    pub(super) fn shadows(&self, input: &Input<'_>, rules: &[&Rule]) -> Vec<Shadow> {
        let shadow = |rule: &Rule, would| Shadow { rule: rule.about.name.clone(), would };
        let Ok(readings) = ReadingSet::new(input, rules, self.bound_agents(&input.caller)) else {
            return rules.iter().map(|rule| shadow(rule, Would::Fail)).collect();
        };
        let results = results(&self.index.expand_groups(&readings), &readings);
        let would = |result: &RuleResult<'_>| {
            let mut recorder = FieldRecorder::new(&readings);
            recorder.add(result.rule);
            match result.would() {
                Would::Allow | Would::Hold if recorder.error.is_some() => Would::Fail,
                would => would,
            }
        };
        results.iter().map(|result| shadow(result.rule, would(result))).collect()
    }
}
