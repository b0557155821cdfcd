//! Loads the values that rules, budgets, handoffs and breakers have in common.

use std::time::Duration;

use serde_saphyr::Spanned;

use super::loader::Loader;
use super::schema::Match;
use super::yaml::{Given, List, Source, Text};
use crate::clearance::MAX_NAME;
use crate::rules::condition::{CompileError, Condition, Variable};
use crate::rules::pattern::{
    HostPattern, NamePattern, PathPattern, advice, parse_method, plain_names, plain_paths,
};
use crate::rules::problems::{Problem, lookalike};
use crate::rules::rule::About;
use crate::rules::selector::{Matcher, Selector};

const MAX_DURATION: Duration = Duration::from_secs(366 * 24 * 60 * 60);

/// Finds a typing mistake with which a pattern would match nothing, so that a deny never acted.
fn typo(pattern: &str) -> Option<String> {
    let is_list = pattern.contains(", ") || pattern.contains(",/");
    lookalike(pattern).or_else(|| is_list.then(|| "a list goes in brackets: `[a, b]`".into()))
}

/// Whether `name` can name a rule or a guardrail. Such names go in JSON, and never in a header.
pub(super) fn is_label(name: &str) -> bool {
    let is_visible = |it: char| it == ' ' || it.is_ascii_graphic() || it.escape_debug().len() == 1;
    // An accent can be stored apart from its letter. Some scripts, and emoji, need the joiners.
    let is_allowed = |it: char| {
        is_visible(it)
            || matches!(it, '\u{200c}' | '\u{200d}')
            || format!("a{it}").escape_debug().count() == 2
    };
    (1..=MAX_NAME).contains(&name.len()) && name.trim() == name && name.chars().all(is_allowed)
}

fn problem_in(source: &Source, text: &Text, error: CompileError) -> Problem {
    error
        .help
        .into_iter()
        .fold(source.problem_within(text, error.span, &error.message), Problem::help)
}

impl Loader<'_, '_> {
    pub(super) fn name(&mut self, name: &Text) -> std::sync::Arc<str> {
        if !is_label(&name.value) {
            let message = format!(
                "a name is 1 to {MAX_NAME} bytes of visible text, with no space at either end"
            );
            self.error(name.referenced, message);
        } else if !self.names.insert(name.value.clone()) {
            let help = "records tell rules apart by name, so give each its own";
            self.advise(name.referenced, format!("the name `{}` is taken", name.value), help);
        }
        name.value.as_str().into()
    }

    pub(super) fn about(
        &mut self,
        name: &Text,
        owner: &Given<String>,
        intent: &Given<String>,
    ) -> About {
        let owner = owner.value().or(self.owner.as_ref()).cloned();
        About { name: self.name(name), owner, intent: intent.value().cloned() }
    }

    pub(super) fn patterns<P>(
        &mut self,
        what: &str,
        list: &Given<List>,
        parse: fn(&str) -> Result<P, String>,
    ) -> Vec<P> {
        let pattern = |text: &Text| {
            let message = || format!("`{}` is not {what}", text.value);
            let parsed = typo(&text.value).map_or_else(|| parse(&text.value), Err);
            parsed.map_err(|help| self.advise(text.referenced, message(), help)).ok()
        };
        list.items().iter().filter_map(pattern).collect()
    }

    /// Warns of each pattern for which `plain` finds a spelling that was more likely meant.
    fn warn_of_syntax(&mut self, list: &Given<List>, plain: fn(&str) -> Option<Vec<String>>) {
        for text in list.items().iter().filter(|text| typo(&text.value).is_none()) {
            if let Some(patterns) = plain(&text.value) {
                let message = format!("`{}` matches only this very text", text.value);
                let problem = self.source.problem(text.referenced, message);
                self.problems.push(problem.help(advice(&patterns)).warning());
            }
        }
    }

    pub(super) fn names(&mut self, what: &str, list: &Given<List>) -> Vec<NamePattern> {
        self.warn_of_syntax(list, plain_names);
        self.patterns(what, list, NamePattern::parse)
    }

    fn matcher(&mut self, given: &Match) -> Matcher {
        self.warn_of_syntax(&given.path, plain_paths);
        Matcher {
            hosts: self.patterns("a host", &given.host, HostPattern::parse),
            methods: self.patterns("a method", &given.method, parse_method),
            paths: self.patterns("a path", &given.path, PathPattern::parse),
            agents: self.names("an agent's name", &given.agent),
            tools: self.names("a tool's name", &given.tool),
            mcp_methods: self.names("an MCP method", &given.mcp_method),
        }
    }

    pub(super) fn selector(
        &mut self,
        matches: &Spanned<Match>,
        except: &Given<Match>,
        when: &Given<String>,
    ) -> Selector {
        let when = self.condition(when, &Variable::all());
        Selector {
            matches: self.matcher(&matches.value),
            except: except.value().map(|except| self.matcher(except)),
            variables: when.iter().flat_map(|when| when.variables.clone()).collect(),
            recorded: Vec::new(),
            when,
        }
    }

    pub(super) fn condition(
        &mut self,
        text: &Given<String>,
        known: &[Variable],
    ) -> Option<Condition> {
        let text = text.as_ref()?;
        let condition = self.compile(text, |text| Condition::compile(text, known))?;
        for warning in condition.warnings(&text.value) {
            self.problems.push(problem_in(&self.source, text, warning).warning());
        }
        self.note_labels(&condition, text);
        Some(condition)
    }

    /// Compiles CEL, and reports an error at its place in the file.
    pub(super) fn compile<T>(
        &mut self,
        text: &Text,
        compile: impl FnOnce(&str) -> Result<T, CompileError>,
    ) -> Option<T> {
        if self.source.has_dropped_negation(text.defined) {
            let help = "put quotes round the whole condition";
            self.advise(text.defined, "YAML drops the `!` before this condition", help);
        }
        compile(&text.value)
            .map_err(|error| self.problems.push(problem_in(&self.source, text, error)))
            .ok()
    }

    pub(super) fn duration(&mut self, text: &Text) -> Duration {
        let parsed = humantime::parse_duration(&text.value).ok();
        // To the parser `5M` is five months, which nobody means.
        let is_valid =
            |it: &Duration| !it.is_zero() && *it <= MAX_DURATION && !text.value.contains('M');
        parsed.filter(is_valid).unwrap_or_else(|| {
            let help =
                "give a number and a unit, as in `500ms`, `30s`, `5m` or `24h`, up to a year";
            self.advise(text.referenced, format!("`{}` is not a length of time", text.value), help);
            Duration::ZERO
        })
    }
}
