//! Which actions a rule is about: its `match`, its `except` and its `when`.

use super::action::Action;
use super::condition::{Condition, Variable};
use super::decision::Reach;
use super::facts::{Facts, View};
use super::pattern::{HostPattern, NamePattern, PathPattern};
use super::reading::mcp::is_usual_path;
use super::truth::Truth;

/// A `match` or an `except`. An empty list is a key that was left out.
#[derive(Debug, Default)]
pub struct Matcher {
    pub hosts: Vec<HostPattern>,
    pub methods: Vec<String>,
    pub paths: Vec<PathPattern>,
    pub agents: Vec<NamePattern>,
    pub tools: Vec<NamePattern>,
}

pub fn any_of<P>(patterns: &[P], test: impl Fn(&P) -> Truth) -> Truth {
    if patterns.is_empty() { Truth::Yes } else { Truth::any(patterns.iter().map(test)) }
}

impl Matcher {
    pub fn host(&self, facts: &Facts<'_>) -> Truth {
        let target = facts.target();
        any_of(&self.hosts, |it| target.is_some_and(|(host, port)| it.matches(host, port)).into())
    }

    pub fn path(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        any_of(&self.paths, |pattern| view.path.map_or(facts.unseen(), |path| pattern.test(path)))
    }

    fn method(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        any_of(&self.methods, |wanted| match view.method {
            // Frameworks answer HEAD by running the handler for GET.
            Some("HEAD") if wanted == "GET" => Truth::Maybe,
            Some(method) => (method == wanted).into(),
            None => facts.unseen(),
        })
    }

    /// The part that needs neither the body nor the caller.
    pub fn address(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        self.method(facts, view).and(|| self.path(facts, view)).and(|| self.host(facts))
    }

    fn test(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        self.address(facts, view).and(|| self.agent(view)).and(|| self.tool(facts, view))
    }

    fn agent(&self, view: &View<'_>) -> Truth {
        any_of(&self.agents, |pattern| pattern.test(view.agent))
    }

    fn tool(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        any_of(&self.tools, |pattern| view.is_call(facts).and(|| pattern.test(view.tool())))
    }

    /// The first key that does not match.
    pub fn miss(&self, facts: &Facts<'_>, view: &View<'_>) -> Option<&'static str> {
        let keys = [
            ("host", self.host(facts)),
            ("method", self.method(facts, view)),
            ("path", self.path(facts, view)),
            ("agent", self.agent(view)),
            ("tool", self.tool(facts, view)),
        ];
        keys.into_iter().find(|(_, truth)| *truth == Truth::No).map(|(key, _)| key)
    }

    pub fn looks_inside(&self) -> bool {
        !(self.methods.is_empty() && self.paths.is_empty() && self.tools.is_empty())
    }

    /// Whether it matches all that `other` does. It may miss a case, and never makes one up.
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
    }
}

#[derive(Debug)]
pub struct Selector {
    pub matches: Matcher,
    pub except: Option<Matcher>,
    pub when: Option<Condition>,
    /// The variables that any of the rule's expressions use.
    pub variables: Vec<Variable>,
}

impl Selector {
    pub fn uses(&self, variable: Variable) -> bool {
        self.variables.contains(&variable)
    }

    fn either(&self, test: impl Fn(&Matcher) -> bool) -> bool {
        test(&self.matches) || self.except.as_ref().is_some_and(test)
    }

    pub fn minds_method(&self) -> bool {
        self.either(|it| !it.methods.is_empty()) || self.uses(Variable::Method) || self.minds_tool()
    }

    pub fn minds_path(&self) -> bool {
        self.either(|it| !it.paths.is_empty()) || self.uses(Variable::Path) || self.minds_tool()
    }

    pub fn minds_tool(&self) -> bool {
        self.either(|matcher| !matcher.tools.is_empty()) || self.evaluates_call()
    }

    pub fn minds_body(&self) -> bool {
        self.uses(Variable::Body) || self.uses(Variable::HostedTools)
    }

    fn evaluates_call(&self) -> bool {
        self.uses(Variable::Tool) || self.uses(Variable::Args)
    }

    /// Whether it applies to tool calls and to nothing else.
    pub fn is_only_for_calls(&self) -> bool {
        !self.matches.tools.is_empty() || self.evaluates_call()
    }

    /// Whether it depends on something that an opaque tunnel hides.
    pub fn looks_inside(&self) -> bool {
        self.either(Matcher::looks_inside) || !self.variables.iter().all(|it| it.is_of_tunnels())
    }

    /// Whether only an HTTP request could meet it.
    pub fn needs_http(&self) -> bool {
        !self.matches.methods.is_empty()
            || !self.matches.paths.is_empty()
            || self.variables.iter().any(|variable| !variable.is_of_authorize_calls())
    }

    /// Whether it could apply, for all that is known before the body is read.
    pub fn may_apply(&self, facts: &Facts<'_>, view: &View<'_>) -> bool {
        let is_excepted = |except: &Matcher| except.test(facts, view) == Truth::Yes;
        self.matches.address(facts, view) != Truth::No
            && !self.except.as_ref().is_some_and(is_excepted)
    }

    /// Whether it could apply, were the request's method another.
    pub fn may_apply_as_any_method(&self, facts: &Facts<'_>, view: &View<'_>) -> bool {
        let is_excepted =
            |it: &Matcher| it.methods.is_empty() && it.test(facts, view) == Truth::Yes;
        self.matches.path(facts, view) != Truth::No
            && !self.except.as_ref().is_some_and(is_excepted)
    }

    /// Whether it says that an MCP server is at this very address.
    pub fn locates_server(&self, facts: &Facts<'_>, view: &View<'_>) -> bool {
        let Some(path) = view.path.filter(|_| self.minds_tool()) else { return false };
        let is_named = |it: &PathPattern| it.is_specific() && it.test(path) == Truth::Yes;
        let is_excepted = |it: &Matcher| {
            it.tools.is_empty() && it.agents.is_empty() && it.address(facts, view) != Truth::No
        };
        !self.matches.hosts.is_empty()
            && self.matches.path(facts, view) == Truth::Yes
            && (is_usual_path(path) || self.matches.paths.iter().any(is_named))
            && !self.except.as_ref().is_some_and(is_excepted)
    }

    /// Whether it applies, but for its `when`. A rule is not about an action that lacks one of
    /// its variables.
    pub fn selects(&self, facts: &Facts<'_>, view: &View<'_>) -> Truth {
        let has_variables = || match facts.action {
            Action::Tool { .. } => (!self.needs_http()).into(),
            // With no host, a rule about tools looks only where another has found an MCP server.
            Action::Tunnel { .. } if self.matches.hosts.is_empty() && self.is_only_for_calls() => {
                Truth::No
            }
            _ if self.evaluates_call() => view.is_call(facts),
            _ => Truth::Yes,
        };
        let excepted = || self.except.as_ref().map_or(Truth::No, |it| it.test(facts, view));
        self.matches.test(facts, view).and(has_variables).and(|| !excepted())
    }

    pub fn reach(&self, facts: &Facts<'_>) -> Reach {
        let is_target = |it: &&HostPattern| facts.target().is_some_and(|to| it.matches(to.0, to.1));
        let hosts = self.matches.hosts.iter().filter(is_target);
        hosts.map(HostPattern::reach).max().unwrap_or_default()
    }
}
