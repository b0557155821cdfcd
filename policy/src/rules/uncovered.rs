//! The terms on which a sidecar that is learning lets through an action that no rule covers.

use super::{Action, Input, Policy, Reach, Rule, Tristate};

/// Records have this in place of a rule's name, for an action that only learning let through.
pub const LEARNING_RULE: &str = "(learning)";

impl Policy {
    /// From now on, what no rule covers is allowed. Every restriction still acts.
    pub fn start_learning(&mut self) {
        self.is_learning = true;
    }

    pub fn is_learning(&self) -> bool {
        self.is_learning
    }

    /// The addresses that an uncovered action may reach, or `None` if it must be dropped.
    pub(super) fn uncovered_reach(&self, input: &Input<'_>) -> Option<Reach> {
        // No rule could grant another kind of upgrade, so there is nothing to learn from one.
        let is_grantable = match input.action {
            Action::Http(it) => it.upgrade.is_none_or(|it| it.eq_ignore_ascii_case("websocket")),
            Action::Tunnel { .. } | Action::Tool { .. } => true,
        };
        if !self.is_learning || !is_grantable {
            return None;
        }
        let names_host = |rule: &&Rule| {
            let mut except = rule.selector.except.iter().filter(|it| !it.hosts.is_empty());
            rule.can_grant()
                && !rule.shadow
                && rule.names_host()
                && rule.selector.matches.host(input) == Tristate::Yes
                && !except.any(|it| it.host(input) == Tristate::Yes)
        };
        let rules = self.index.all().iter().filter(names_host);
        let reach = rules.map(|rule| rule.selector.reach(input).max(rule.grant.reach)).max();
        // A link-local address is reached only by the very requests that a rule grants.
        Some(reach.unwrap_or_default().min(Reach::Private))
    }
}
