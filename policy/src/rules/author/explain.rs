//! A decision, with the part that each rule had in it.

use std::fmt;
use std::sync::Arc;

use humantime::format_duration;

use crate::clearance::Profile;
use crate::rules::facts::{Facts, View};
use crate::rules::judge::{Part, parts};
use crate::rules::rule::{About, Effect, Rule};
use crate::rules::truth::Truth;
use crate::rules::views::Views;
use crate::rules::{
    Action, BodyLimits, Caller, Decision, Handoff, Policy, Rejection, Shadow, Terms,
};

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "it mirrors `Decision`")]
pub(super) enum Outcome {
    Passed(Terms),
    HandedOff(Handoff),
    Refused(Rejection),
}

impl From<Decision> for Outcome {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Pass(terms) => Self::Passed(terms),
            Decision::Refuse(rejection) => Self::Refused(rejection),
        }
    }
}

impl Outcome {
    /// `allow`, `hold`, or a rejection's code.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Passed(terms) if terms.request.is_some() || terms.response.is_some() => "hold",
            Self::Passed(_) | Self::HandedOff(_) => "allow",
            Self::Refused(rejection) => rejection.kind.code(),
        }
    }

    pub fn shadow(&self) -> &[Shadow] {
        match self {
            Self::Passed(Terms { shadow, .. }) | Self::Refused(Rejection { shadow, .. }) => shadow,
            Self::HandedOff(_) => &[],
        }
    }

    pub fn rule(&self) -> Option<&Arc<str>> {
        match self {
            Self::Passed(terms) => Some(&terms.rule),
            Self::HandedOff(Handoff { rule, .. }) | Self::Refused(Rejection { rule, .. }) => {
                rule.as_ref()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub about: About,
    pub applies: bool,
    text: String,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub(super) outcome: Outcome,
    pub(super) lines: Vec<Line>,
    pub(super) notes: Vec<String>,
}

fn why_not(rule: &Rule, facts: &Facts<'_>, view: &View<'_>) -> String {
    let selector = &rule.selector;
    if let Some(key) = selector.matches.miss(facts, view) {
        return format!("its `{key}` does not match");
    }
    let is_excepted = selector.except.as_ref().is_some_and(|it| it.miss(facts, view).is_none());
    match selector.selects(facts, view) {
        _ if is_excepted => "its `except` matches",
        Truth::No => "it uses a variable that this action does not have",
        Truth::Maybe if !rule.can_restrict() => "it matches under some readings only",
        _ if selector.when.is_some() => "its `when` does not hold",
        _ => "it does not cover a tunnel, an upgrade or an MCP handshake",
    }
    .into()
}

fn role(part: &Part<'_>, views: usize) -> String {
    let verb = match &part.rule.effect {
        _ if part.denies() => return "denies".into(),
        _ if let Some(fault) = &part.fault => return format!("fails. {}", fault.detail),
        Effect::Charge(_) => return "charges".into(),
        Effect::Hold { .. } if part.restricts => "holds",
        _ => "allows",
    };
    match part.grants.len() {
        0 => format!("{verb}, and grants nothing"),
        some if some < views => format!("{verb}, and grants {some} of {views} readings"),
        _ => verb.into(),
    }
}

fn lines(rules: &[&Rule], facts: &Facts<'_>, views: &Views<'_>) -> Vec<Line> {
    let parts = parts(rules, facts, views);
    let line = |rule: &&Rule| {
        let part = parts.iter().find(|part| part.rule.about.name == rule.about.name);
        let text = match part {
            Some(part) => role(part, views.all().count()),
            None => format!("no part: {}", why_not(rule, facts, &views.all().next()?)),
        };
        let text = if rule.shadow { format!("(shadow) {text}") } else { text };
        Some(Line { about: rule.about.clone(), applies: part.is_some(), text })
    };
    rules.iter().filter_map(line).collect()
}

impl Policy {
    pub(super) fn explain(&self, action: &Action<'_>, caller: &Caller<'_>) -> Explanation {
        let outcome = self.decide(action, caller, BodyLimits::default()).into();
        let mut explanation = Explanation { outcome, lines: Vec::new(), notes: Vec::new() };
        let Ok(facts) = Facts::new(*action, *caller, BodyLimits::default()) else {
            return explanation;
        };
        let is_near = |rule: &&Rule| match facts.target() {
            Some(_) => rule.covers_requests() && rule.selector.matches.host(&facts) == Truth::Yes,
            None => !rule.names_host(),
        };
        let mut rules: Vec<_> = self.index.all().iter().filter(is_near).collect();
        let shadows: Vec<_> = rules.extract_if(.., |rule| rule.shadow).collect();
        for (group, is_enforced) in [(&rules, true), (&shadows, false)] {
            let Ok(views) = Views::new(&facts, group, self.answerable(caller)) else { continue };
            explanation.lines.extend(lines(group, &facts, &views));
            let mut addresses: Vec<_> =
                views.all().filter_map(|it| it.method.zip(it.path)).collect();
            addresses.sort_unstable();
            addresses.dedup();
            if is_enforced && addresses.len() > 1 {
                let note = |(method, path): (&str, &str)| {
                    format!("read as {method} {}", path.escape_debug())
                };
                explanation.notes.extend(addresses.into_iter().map(note));
            }
        }
        if let Outcome::Passed(terms) = &explanation.outcome {
            let injections = terms.inject.iter().filter_map(|at| self.injections.get(*at));
            let note =
                |it: &crate::rules::Injection| format!("`{}` injects {}", it.rule, it.header);
            explanation.notes.extend(injections.map(note));
        }
        let others = self.index.all().len() - rules.len() - shadows.len();
        if others > 0 {
            explanation.notes.push(format!("rules that are about something else: {others}"));
        }
        explanation
    }

    pub(super) fn explain_handoff(&self, target: &Profile, source: &Caller<'_>) -> Explanation {
        let lines = self.handoffs.iter().map(|rule| {
            let (applies, text) = match rule.test(target, source) {
                Err(fault) => (true, format!("fails. {}", fault.detail)),
                Ok(Truth::No) => {
                    (false, "no part: its `from`, `to` or `when` does not hold".into())
                }
                Ok(_) if !rule.allows => (true, "denies".into()),
                Ok(Truth::Maybe) => (false, "no part: the agent or the user is not known".into()),
                Ok(Truth::Yes) => (true, "allows".into()),
            };
            Line { about: rule.about.clone(), applies, text }
        });
        let outcome =
            self.decide_handoff(target, source).map_or_else(Outcome::Refused, Outcome::HandedOff);
        Explanation { outcome, lines: lines.collect(), notes: Vec::new() }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.word())?;
        self.rule().map_or(Ok(()), |rule| write!(out, " ({rule})"))?;
        let terms = match self {
            Self::Refused(rejection) => return write!(out, "\n  {}", rejection.detail),
            Self::HandedOff(Handoff { widens: true, .. }) => {
                return write!(out, "\n  the target is not bound by what the source may do");
            }
            Self::HandedOff(_) => {
                return write!(out, "\n  the target may do only what both agents may");
            }
            Self::Passed(terms) => terms,
        };
        for (what, hold) in [("action", &terms.request), ("answer", &terms.response)] {
            if let Some(hold) = hold {
                let (timeout, require) =
                    (format_duration(hold.timeout), hold.require.join(" and "));
                write!(out, "\n  the {what} waits up to {timeout} for {require}")?;
                for (service, stand_in) in &hold.fallbacks {
                    write!(out, "\n  if {service} fails, {stand_in} stands in")?;
                }
            }
        }
        if let Some(screen) = &terms.screen {
            let require = screen.require.join(" and ");
            write!(
                out,
                "\n  the answer goes to {require}, {} characters at a time",
                screen.window
            )?;
        }
        terms.charges.iter().try_for_each(|charge| {
            write!(
                out,
                "\n  it takes {} of the {} in `{}`",
                charge.amount, charge.limit, charge.budget
            )
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.outcome)?;
        let width = self.lines.iter().map(|line| line.about.name.len()).max().unwrap_or(0);
        let (applying, others): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| line.applies);
        for Line { about, applies, text } in applying.into_iter().chain(others) {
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
