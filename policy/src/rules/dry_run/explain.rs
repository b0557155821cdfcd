//! Explains a decision by saying what each rule did.

use std::collections::BTreeSet;
use std::fmt;

use humantime::format_duration;

use crate::clearance::Profile;
use crate::rules::decide::{RuleResult, results};
use crate::rules::rule::Effect;
use crate::rules::{
    About, Action, BodyLimits, Caller, Decision, Input, Policy, Reading, ReadingSet, Rule, Terms,
    Tristate, Would,
};

#[derive(Clone, Debug)]
pub(super) struct RuleLine {
    pub about: About,
    pub applies: bool,
    text: String,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub(super) decision: Decision,
    /// For an allowed handoff, whether it widens.
    widens: Option<bool>,
    pub(super) lines: Vec<RuleLine>,
    notes: Vec<String>,
}

impl Explanation {
    /// Gives `allow`, `hold` or a rejection's code, and the rule that decided.
    pub(super) fn summary(&self) -> (&'static str, Option<&str>) {
        match &self.decision {
            Decision::Pass(Terms { request: None, response: None, rule, .. }) => {
                ("allow", Some(&**rule).filter(|rule| !rule.is_empty()))
            }
            Decision::Pass(terms) => ("hold", Some(&terms.rule)),
            Decision::Refuse(rejection) => (rejection.kind.code(), rejection.rule.as_deref()),
        }
    }
}

fn why_not(rule: &Rule, reading: &Reading<'_>) -> String {
    let selector = &rule.selector;
    if let Some(key) = selector.matches.first_unmatched_key(reading) {
        return format!("its `{key}` does not match");
    }
    let is_excepted = selector.except.iter().any(|it| it.first_unmatched_key(reading).is_none());
    match selector.selects(reading) {
        _ if is_excepted => "its `except` matches",
        Tristate::No => "it uses a variable that this action does not have",
        Tristate::Maybe if !rule.can_restrict() => "it matches under some readings only",
        _ if selector.when.is_some() => "its `when` does not hold",
        _ => "it does not cover a tunnel, an upgrade or an MCP handshake",
    }
    .into()
}

fn describe(result: &RuleResult<'_>, readings: usize) -> String {
    let verb = match (result.would(), &result.error) {
        (Would::Deny, _) => return "denies".into(),
        (_, Some(error)) => return format!("fails. {}", error.detail),
        _ if matches!(result.rule.effect, Effect::Charge(_)) => return "charges".into(),
        (Would::Hold, _) => "holds",
        _ => "allows",
    };
    match result.grants.len() {
        0 => format!("{verb}, and grants nothing"),
        some if some < readings => format!("{verb}, and grants {some} of {readings} readings"),
        _ => verb.into(),
    }
}

fn lines(readings: &ReadingSet<'_>) -> Vec<RuleLine> {
    let results = results(readings.rules, readings);
    let line = |rule: &&Rule| {
        let result = results.iter().find(|result| result.rule.about.name == rule.about.name);
        let text = match result {
            Some(result) => describe(result, readings.all().count()),
            None => format!("no part: {}", why_not(rule, &readings.all().next()?)),
        };
        let text = if rule.shadow { format!("(shadow) {text}") } else { text };
        Some(RuleLine { about: rule.about.clone(), applies: result.is_some(), text })
    };
    readings.rules.iter().filter_map(line).collect()
}

impl Policy {
    pub(super) fn explain(&self, action: &Action<'_>, caller: &Caller<'_>) -> Explanation {
        let decision = self.decide(action, caller, BodyLimits::default());
        let (mut all_lines, mut notes) = (Vec::new(), Vec::new());
        let Ok(input) = Input::new(*action, *caller, BodyLimits::default()) else {
            return Explanation { decision, widens: None, lines: all_lines, notes };
        };
        let is_relevant = |rule: &&Rule| match input.target() {
            Some(_) => {
                rule.covers_requests() && rule.selector.matches.host(&input) == Tristate::Yes
            }
            None => !rule.names_host(),
        };
        let relevant = self.index.all().iter().filter(is_relevant);
        let (shadows, rules): (Vec<_>, Vec<_>) = relevant.partition(|rule| rule.shadow);
        for (group, is_enforced) in [(&rules, true), (&shadows, false)] {
            let Ok(readings) = ReadingSet::new(&input, group, self.bound_agents(caller)) else {
                continue;
            };
            all_lines.extend(lines(&readings));
            let addresses =
                BTreeSet::from_iter(readings.all().filter_map(|it| it.method.zip(it.path)));
            for (method, path) in addresses.iter().filter(|_| is_enforced && addresses.len() > 1) {
                notes.push(format!("read as {method} {}", path.escape_debug()));
            }
        }
        if let Decision::Pass(terms) = &decision {
            let injections = terms.inject.iter().filter_map(|at| self.injections.get(*at));
            notes.extend(injections.map(|it| format!("`{}` injects {}", it.rule, it.header)));
        }
        let others = self.index.all().len() - rules.len() - shadows.len();
        notes
            .extend((others > 0).then(|| format!("rules that are about something else: {others}")));
        Explanation { decision, widens: None, lines: all_lines, notes }
    }

    pub(super) fn explain_handoff(&self, target: &Profile, source: &Caller<'_>) -> Explanation {
        let lines = self.handoffs.iter().map(|rule| {
            let (applies, text) = match rule.test(target, source) {
                Err(error) => (true, format!("fails. {}", error.detail)),
                Ok(Tristate::No) => {
                    (false, "no part: its `from`, `to` or `when` does not hold".into())
                }
                Ok(_) if !rule.allows => (true, "denies".into()),
                Ok(Tristate::Maybe) => {
                    (false, "no part: the agent or the user is not known".into())
                }
                Ok(Tristate::Yes) => (true, "allows".into()),
            };
            RuleLine { about: rule.about.clone(), applies, text }
        });
        let handoff = self.decide_handoff(target, source);
        let widens = handoff.as_ref().ok().map(|handoff| handoff.widens);
        let decision = handoff.map_or_else(Decision::Refuse, |handoff| {
            Decision::Pass(Terms { rule: handoff.rule.unwrap_or_default(), ..Terms::default() })
        });
        Explanation { decision, widens, lines: lines.collect(), notes: Vec::new() }
    }
}

fn write_terms(out: &mut fmt::Formatter<'_>, terms: &Terms) -> fmt::Result {
    for (what, hold) in [("action", &terms.request), ("answer", &terms.response)] {
        let Some(hold) = hold else { continue };
        let (timeout, require) = (format_duration(hold.timeout), hold.require.join(" and "));
        writeln!(out, "  the {what} waits up to {timeout} for {require}")?;
        for (service, fallback) in &hold.fallbacks {
            writeln!(out, "  if {service} fails, {fallback} stands in")?;
        }
    }
    if let Some(screen) = &terms.screen {
        let (require, window) = (screen.require.join(" and "), screen.window);
        if !screen.reads_model {
            writeln!(out, "  the answer goes to {require}, as text")?;
        } else if !require.is_empty() {
            writeln!(out, "  the answer goes to {require}, {window} characters at a time")?;
        }
        if screen.judges_tool_calls {
            writeln!(out, "  each tool call in the answer must meet the rules that have no host")?;
        }
    }
    for (name, value) in terms.matched.iter().flat_map(|matched| &matched.fields) {
        writeln!(out, "  it records `{name}` as {value}")?;
    }
    for label in &terms.labels {
        writeln!(out, "  the run gets the label `{}`", label.name)?;
    }
    for it in &terms.charges {
        writeln!(out, "  it takes {} of the {} in `{}`", it.amount, it.limit, it.budget)?;
    }
    Ok(())
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, rule) = self.summary();
        writeln!(out, "{word}{}", rule.map(|rule| format!(" ({rule})")).unwrap_or_default())?;
        match (&self.decision, self.widens) {
            (Decision::Refuse(rejection), _) => writeln!(out, "  {}", rejection.detail),
            (_, Some(true)) => writeln!(out, "  the target is not bound by what the source may do"),
            (_, Some(false)) => writeln!(out, "  the target may do only what both agents may"),
            (Decision::Pass(terms), None) => write_terms(out, terms),
        }?;
        let width =
            self.lines.iter().map(|line| line.about.name.chars().count()).max().unwrap_or(0);
        let (applying, others): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| line.applies);
        for RuleLine { about, applies, text } in applying.into_iter().chain(others) {
            write!(out, "\n{:width$}  {text}", about.name)?;
            for (label, text) in [("owner", &about.owner), ("intent", &about.intent)] {
                if let Some(text) = text.as_ref().filter(|_| *applies) {
                    write!(out, "\n{:width$}    {label}: {}", "", text.trim())?;
                }
            }
        }
        self.notes.iter().try_for_each(|note| write!(out, "\nnote: {note}"))
    }
}
