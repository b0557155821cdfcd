//! Loads the values that rules, budgets, handoffs and breakers have in common.

use std::time::Duration;

use serde_saphyr::Spanned;

use super::loader::Loader;
use super::schema::Match;
use super::yaml::{Given, List, Text};
use crate::clearance::{MAX_NAME, is_name};
use crate::rules::condition::{CompileError, Condition, Variable};
use crate::rules::pattern::{HostPattern, NamePattern, PathPattern};
use crate::rules::problems::{lookalike, suggest};
use crate::rules::rule::About;
use crate::rules::selector::{Matcher, Selector};

const MAX_DURATION: Duration = Duration::from_secs(366 * 24 * 60 * 60);

/// A misspelt method in a deny would never match, so only these are taken.
const METHODS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS TRACE QUERY PURGE SEARCH REPORT \
    PROPFIND PROPPATCH MKCOL MKCALENDAR COPY MOVE LOCK UNLOCK MERGE LINK UNLINK LIST";

fn method(text: &str) -> Result<String, String> {
    let method = text.to_ascii_uppercase();
    match method.as_str() {
        "CONNECT" => Err("each request in a tunnel is judged by its own method".into()),
        "*" => Err("leave `method` out to match every method".into()),
        _ if METHODS.split(' ').any(|known| known == method) => Ok(method),
        _ => Err(suggest(&method, METHODS.split(' '))),
    }
}

/// Finds a typing mistake with which a pattern would match nothing, so that a deny never acted.
fn typo(pattern: &str) -> Option<String> {
    let is_list = pattern.contains(", ") || pattern.contains(",/");
    lookalike(pattern).or_else(|| is_list.then(|| "a list goes in brackets: `[a, b]`".into()))
}

impl Loader<'_, '_> {
    pub(super) fn name(&mut self, name: &Text) -> std::sync::Arc<str> {
        if !is_name(&name.value) {
            let message = format!("a name is 1 to {MAX_NAME} printable ASCII characters");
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

    fn matcher(&mut self, given: &Match) -> Matcher {
        Matcher {
            hosts: self.patterns("a host", &given.host, HostPattern::parse),
            methods: self.patterns("a method", &given.method, method),
            paths: self.patterns("a path", &given.path, PathPattern::parse),
            agents: self.patterns("an agent's name", &given.agent, NamePattern::parse),
            tools: self.patterns("a tool's name", &given.tool, NamePattern::parse),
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
            when,
        }
    }

    pub(super) fn condition(
        &mut self,
        text: &Given<String>,
        known: &[Variable],
    ) -> Option<Condition> {
        self.compile(text.as_ref()?, |text| Condition::compile(text, known))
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
        let report = |CompileError { message, help, span }| {
            let problem = self.source.problem_within(text, span, &message);
            self.problems.push(help.into_iter().fold(problem, |problem, help| problem.help(help)));
        };
        compile(&text.value).map_err(report).ok()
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
