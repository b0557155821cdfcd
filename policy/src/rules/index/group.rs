//! Groups rules that differ only in the tools and agents that they name, as in a table of who may
//! call what. Until the body is read, a group's first rule represents the whole group.

use std::collections::HashMap;

use super::tree::Positions;
use crate::rules::condition::Variable;
use crate::rules::pattern::{NamePattern, folded, loose_name};
use crate::rules::reading::mcp::Message;
use crate::rules::{ReadingSet, Rule, Tristate};

/// A rule that names more pairs of a tool and an agent than this is left on its own.
const MAX_PAIRS: usize = 4096;

/// Members by a folded name. Under `None` are those that could match any.
type ByName<T> = HashMap<Option<String>, T>;

/// By tool, and then by agent.
#[derive(Debug, Default)]
pub struct Group(ByName<ByName<Vec<usize>>>);

/// Describes all of a rule that is used before the body is read. `None` if it joins no group.
pub fn group_key(rule: &Rule) -> Option<String> {
    let (selector, matches) = (&rule.selector, &rule.selector.matches);
    let names = (matches.tools.len(), matches.agents.len());
    let address =
        (&matches.hosts, &matches.methods, &matches.paths, &matches.mcp_methods, &selector.except);
    let flags = [
        matches.tools.is_empty(),
        matches.agents.is_empty(),
        rule.shadow,
        rule.included,
        rule.grant.tunnel,
        rule.can_restrict(),
        rule.covers_requests(),
        rule.labels.is_empty(),
    ];
    let variables = Variable::all().map(|it| (selector.uses(it), selector.reads(it)));
    (names != (0, 0) && names.0 * names.1 <= MAX_PAIRS)
        .then(|| format!("{address:?}{flags:?}{variables:?}"))
}

fn keys(patterns: &[NamePattern]) -> Vec<Option<String>> {
    let names =
        patterns.iter().map(|pattern| pattern.literal().map(|name| folded(&name).into_owned()));
    names.chain(patterns.is_empty().then_some(None)).collect()
}

/// The entries that could match `name`.
fn entries_for<'m, T>(map: &'m ByName<T>, name: Option<&str>) -> impl Iterator<Item = &'m T> {
    let named = name.and_then(|name| map.get(&Some(loose_name(name).collect())));
    named.into_iter().chain(map.get(&None))
}

impl Group {
    pub fn add(&mut self, rule: &Rule, at: usize) {
        let agents = keys(&rule.selector.matches.agents);
        for tool in keys(&rule.selector.matches.tools) {
            let by_agent = self.0.entry(tool).or_default();
            agents.iter().for_each(|agent| by_agent.entry(agent.clone()).or_default().push(at));
        }
    }

    pub fn find(&self, first: &Rule, readings: &ReadingSet<'_>, found: &mut Positions) {
        for message in &readings.messages {
            // A handshake is granted by any rule for the server, and a tunnel could hold any call.
            let is_handshake =
                matches!(message, Message::Housekeeping(_)) && first.selector.reads_tool();
            if is_handshake || readings.input.hidden() == Tristate::Maybe {
                return found.extend(self.0.values().flat_map(HashMap::values).flatten().copied());
            }
            let unqualified = readings.input.unqualified_tool();
            let unqualified =
                unqualified.and_then(|name| self.0.get(&Some(loose_name(name).collect())));
            for by_agent in entries_for(&self.0, message.tool()).chain(unqualified) {
                for agent in &readings.agents {
                    match agent {
                        None if first.can_restrict() || !first.labels.is_empty() => {
                            found.extend(by_agent.values().flatten().copied())
                        }
                        _ => found.extend(entries_for(by_agent, *agent).flatten().copied()),
                    }
                }
            }
        }
    }
}
