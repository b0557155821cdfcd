//! Which actions a rule is about: its `match`, its `except` and its `when`.

use super::condition::{Condition, Variable};
use super::pattern::{HostPattern, NamePattern, PathPattern};
use super::reading::mcp::is_usual_path;
use super::{Action, Input, Reach, Reading, Tristate};

/// A `match` or an `except`. An empty list is a key that was left out.
#[derive(Debug, Default)]
pub struct Matcher {
    pub hosts: Vec<HostPattern>,
    pub methods: Vec<String>,
    pub paths: Vec<PathPattern>,
    pub agents: Vec<NamePattern>,
    pub tools: Vec<NamePattern>,
    pub mcp_methods: Vec<NamePattern>,
}

pub fn any_of<P>(patterns: &[P], test: impl Fn(&P) -> Tristate) -> Tristate {
    patterns.iter().map(test).max().unwrap_or(Tristate::Yes)
}

impl Matcher {
    pub fn host(&self, input: &Input<'_>) -> Tristate {
        let target = input.target();
        any_of(&self.hosts, |it| target.is_some_and(|(host, port)| it.matches(host, port)).into())
    }

    fn path(&self, reading: &Reading<'_>) -> Tristate {
        any_of(&self.paths, |it| reading.path.map_or(reading.input.hidden(), |path| it.test(path)))
    }

    fn method(&self, reading: &Reading<'_>) -> Tristate {
        any_of(&self.methods, |wanted| match reading.method {
            // Frameworks answer HEAD by running the handler for GET.
            Some("HEAD") if wanted == "GET" => Tristate::Maybe,
            Some(method) => (method == wanted).into(),
            None => reading.input.hidden(),
        })
    }

    fn agent(&self, reading: &Reading<'_>) -> Tristate {
        any_of(&self.agents, |pattern| pattern.test(reading.agent))
    }

    fn tool(&self, reading: &Reading<'_>) -> Tristate {
        // A name without its namespace is enough to restrict a tool, but not to allow it.
        let unqualified = |pattern: &NamePattern| match reading.input.unqualified_tool() {
            None => Tristate::No,
            name => pattern.test(name).min(Tristate::Maybe),
        };
        let test = |it: &NamePattern| it.test(reading.message.tool()).max(unqualified(it));
        any_of(&self.tools, |it| reading.is_call().and(|| test(it)))
    }

    fn mcp_method(&self, reading: &Reading<'_>) -> Tristate {
        any_of(&self.mcp_methods, |pattern| match (reading.message.method(), reading.method) {
            (Some(method), Some("POST")) => pattern.test(method),
            (Some(method), _) => pattern.test(method).min(Tristate::Maybe),
            (None, _) => reading.input.hidden(),
        })
    }

    fn reads_message(&self) -> bool {
        !self.tools.is_empty() || !self.mcp_methods.is_empty()
    }

    /// Tests the keys that need neither the body nor the caller.
    fn address(&self, reading: &Reading<'_>) -> Tristate {
        self.method(reading).and(|| self.path(reading)).and(|| self.host(reading.input))
    }

    fn test(&self, reading: &Reading<'_>) -> Tristate {
        let message = || self.tool(reading).and(|| self.mcp_method(reading));
        self.address(reading).and(|| self.agent(reading)).and(message)
    }

    pub fn first_unmatched_key(&self, reading: &Reading<'_>) -> Option<&'static str> {
        let keys = [
            ("host", self.host(reading.input)),
            ("method", self.method(reading)),
            ("path", self.path(reading)),
            ("agent", self.agent(reading)),
            ("tool", self.tool(reading)),
            ("mcp_method", self.mcp_method(reading)),
        ];
        keys.into_iter().find(|(_, result)| *result == Tristate::No).map(|(key, _)| key)
    }

    pub fn looks_inside(&self) -> bool {
        !self.methods.is_empty() || !self.paths.is_empty() || self.reads_message()
    }

    /// Whether it matches all that `other` does. It can be wrongly false, and never wrongly true.
    pub fn covers(&self, other: &Self) -> bool {
        fn each<P>(wide: &[P], narrow: &[P], covers: impl Fn(&P, &P) -> bool) -> bool {
            let is_covered = |narrow| wide.iter().any(|wide| covers(wide, narrow));
            wide.is_empty() || (!narrow.is_empty() && narrow.iter().all(is_covered))
        }
        each(&self.hosts, &other.hosts, HostPattern::covers)
            && each(&self.methods, &other.methods, String::eq)
            && each(&self.paths, &other.paths, PathPattern::covers)
            && each(&self.agents, &other.agents, NamePattern::covers)
            && each(&self.tools, &other.tools, NamePattern::covers)
            && each(&self.mcp_methods, &other.mcp_methods, NamePattern::covers)
    }
}

#[derive(Debug)]
pub struct Selector {
    pub matches: Matcher,
    pub except: Option<Matcher>,
    pub when: Option<Condition>,
    /// The variables that the rule's `when` and `sum` use.
    pub variables: Vec<Variable>,
    /// The variables that its `record` uses. They are read, but never narrow what the rule matches.
    pub recorded: Vec<Variable>,
}

impl Selector {
    pub fn uses(&self, variable: Variable) -> bool {
        self.variables.contains(&variable)
    }

    /// Whether any of the rule's expressions needs `variable`.
    pub fn reads(&self, variable: Variable) -> bool {
        self.uses(variable) || self.recorded.contains(&variable)
    }

    fn either(&self, test: impl Fn(&Matcher) -> bool) -> bool {
        test(&self.matches) || self.except.iter().any(test)
    }

    pub fn reads_method(&self) -> bool {
        self.either(|it| !it.methods.is_empty())
            || self.reads(Variable::Method)
            || self.reads_tool()
    }

    pub fn reads_path(&self) -> bool {
        self.either(|it| !it.paths.is_empty()) || self.reads(Variable::Path) || self.reads_tool()
    }

    pub fn reads_tool(&self) -> bool {
        self.either(Matcher::reads_message) || self.evaluates_call()
    }

    pub fn reads_body(&self) -> bool {
        let is_from_body =
            |it: &Variable| it.needs_document() || matches!(it, Variable::Git | Variable::Graphql);
        self.variables.iter().chain(&self.recorded).any(is_from_body)
    }

    fn evaluates_call(&self) -> bool {
        self.uses(Variable::Tool) || self.uses(Variable::Args)
    }

    pub fn is_only_for_calls(&self) -> bool {
        !self.matches.tools.is_empty() || self.evaluates_call()
    }

    /// Whether it depends on something that an opaque tunnel hides.
    pub fn looks_inside(&self) -> bool {
        self.either(Matcher::looks_inside)
            || self.variables.iter().chain(&self.recorded).any(|it| !it.exists_in_tunnels())
    }

    /// Whether only an HTTP request could match it.
    pub fn needs_http(&self) -> bool {
        !self.matches.methods.is_empty()
            || !self.matches.paths.is_empty()
            || !self.matches.mcp_methods.is_empty()
            || self.variables.iter().any(|variable| !variable.exists_in_authorize_calls())
    }

    /// Whether it could apply, judging by what is known before the body is read.
    pub fn may_apply(&self, reading: &Reading<'_>) -> bool {
        self.matches.address(reading) != Tristate::No
            && !self.except.iter().any(|except| except.test(reading) == Tristate::Yes)
    }

    /// Whether it could apply if the request had another method.
    pub fn may_apply_as_any_method(&self, reading: &Reading<'_>) -> bool {
        self.matches.path(reading) != Tristate::No
            && !self
                .except
                .iter()
                .any(|it| it.methods.is_empty() && it.test(reading) == Tristate::Yes)
    }

    /// Whether it says that an MCP server is at this very address.
    pub fn locates_server(&self, reading: &Reading<'_>) -> bool {
        let Some(path) = reading.path.filter(|_| self.reads_tool()) else { return false };
        let is_named = |it: &PathPattern| it.is_specific() && it.test(path) == Tristate::Yes;
        let is_excepted = |it: &Matcher| {
            !it.reads_message() && it.agents.is_empty() && it.address(reading) != Tristate::No
        };
        !self.matches.hosts.is_empty()
            && self.matches.path(reading) == Tristate::Yes
            && (is_usual_path(path) || self.matches.paths.iter().any(is_named))
            && !self.except.iter().any(is_excepted)
    }

    /// Whether it applies, leaving its `when` aside. A rule does not apply to an action that lacks
    /// one of its variables.
    pub fn selects(&self, reading: &Reading<'_>) -> Tristate {
        let has_variables = || match reading.input.action {
            Action::Tool { .. } => (!self.needs_http()).into(),
            // With no host, a rule about tools looks only where another has found an MCP server.
            Action::Tunnel { .. } if self.matches.hosts.is_empty() && self.is_only_for_calls() => {
                Tristate::No
            }
            _ if self.evaluates_call() => reading.is_call(),
            _ => Tristate::Yes,
        };
        let excepted = || self.except.as_ref().map_or(Tristate::No, |it| it.test(reading));
        self.matches.test(reading).and(has_variables).and(|| !excepted())
    }

    pub fn reach(&self, input: &Input<'_>) -> Reach {
        let is_target = |it: &&HostPattern| input.target().is_some_and(|to| it.matches(to.0, to.1));
        self.matches.hosts.iter().filter(is_target).map(|host| host.reach).max().unwrap_or_default()
    }
}
