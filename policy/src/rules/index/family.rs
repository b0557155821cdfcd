//! Rules that are alike but for the tools and the agents that they name, as in a table of who may
//! call what. Until the body is read, the first of a family answers for all of it.

use std::collections::HashMap;

use crate::rules::condition::Variable;
use crate::rules::facts::Facts;
use crate::rules::pattern::{NamePattern, folded};
use crate::rules::reading::mcp::Message;
use crate::rules::rule::Rule;
use crate::rules::truth::Truth;
use crate::rules::views::Views;

/// A rule that names more pairs of a tool and an agent than this is left on its own.
const MAX_PAIRS: usize = 4096;

/// Members by a folded name. Under `None` are those that could match any.
type ByName<T> = HashMap<Option<String>, T>;

/// By tool, and then by agent.
#[derive(Debug, Default)]
pub struct Family(ByName<ByName<Vec<usize>>>);

/// All of a rule that is looked at before the body is read. `None` if it is in no family.
pub fn likeness(rule: &Rule) -> Option<String> {
    let (selector, matches) = (&rule.selector, &rule.selector.matches);
    let names = (matches.tools.len(), matches.agents.len());
    let address = (&matches.hosts, &matches.methods, &matches.paths, &selector.except);
    let traits = [
        matches.tools.is_empty(),
        matches.agents.is_empty(),
        rule.shadow,
        rule.included,
        rule.grant.tunnel,
        rule.can_restrict(),
        rule.covers_requests(),
    ];
    let variables = Variable::ALL.map(|variable| selector.uses(variable));
    (names != (0, 0) && names.0 * names.1 <= MAX_PAIRS)
        .then(|| format!("{address:?}{traits:?}{variables:?}"))
}

fn keys(patterns: &[NamePattern]) -> Vec<Option<String>> {
    let names = patterns.iter().map(|pattern| pattern.literal().map(|name| folded(&name)));
    names.chain(patterns.is_empty().then_some(None)).collect()
}

/// The entries that could match `name`.
fn fitting<'m, T>(map: &'m ByName<T>, name: Option<&str>) -> impl Iterator<Item = &'m T> {
    let named = name.and_then(|name| map.get(&Some(folded(name.trim()))));
    named.into_iter().chain(map.get(&None))
}

impl Family {
    pub fn add(&mut self, rule: &Rule, at: usize) {
        let agents = keys(&rule.selector.matches.agents);
        for tool in keys(&rule.selector.matches.tools) {
            let by_agent = self.0.entry(tool).or_default();
            agents.iter().for_each(|agent| by_agent.entry(agent.clone()).or_default().push(at));
        }
    }

    pub fn find(&self, first: &Rule, facts: &Facts<'_>, views: &Views<'_>, found: &mut Vec<usize>) {
        for message in &views.messages {
            // A handshake is granted by any rule for the server, and a tunnel could hold any call.
            let is_handshake =
                matches!(message, Message::Housekeeping) && first.selector.minds_tool();
            if is_handshake || facts.unseen() == Truth::Maybe {
                return found.extend(self.0.values().flat_map(HashMap::values).flatten());
            }
            for by_agent in fitting(&self.0, message.tool()) {
                for agent in views.agents() {
                    match agent {
                        None if first.can_restrict() => found.extend(by_agent.values().flatten()),
                        _ => found.extend(fitting(by_agent, *agent).flatten()),
                    }
                }
            }
        }
    }
}
