//! Finds the few rules that could be about an action, so that the others cost nothing.
//!
//! Hosts are looked up by name, paths in a tree, and tools and agents within a [`Group`].

mod group;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use self::group::{Group, group_key};
use self::tree::{Positions, Trees};
use super::{Input, ReadingSet, Rule};

pub type Rules<'r> = SmallVec<[&'r Rule; 8]>;

/// The rules, sorted by name so that their order in the file means nothing. The other fields hold
/// positions in that list, and of each group only its first.
#[derive(Debug, Default)]
pub struct Index {
    rules: Vec<Rule>,
    /// By exact name, by `.suffix`, and under "" those for every host.
    by_host: Trees,
    hostless: Vec<usize>,
    /// By the name of the first member.
    groups: HashMap<Arc<str>, Group>,
    /// Whether any rule looks for tool calls.
    pub reads_tools: bool,
}

impl Index {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|left, right| left.about.name.cmp(&right.about.name));
        let mut index = Self::default();
        let mut firsts = HashMap::new();
        for (at, rule) in rules.iter().enumerate() {
            let name = &rule.about.name;
            let first = group_key(rule).map(|it| *firsts.entry(it).or_insert(name));
            if let Some(first) = first {
                index.groups.entry(first.clone()).or_default().add(rule, at);
            }
            if first.is_none_or(|first| first == name) {
                index.insert(rule, at);
            }
        }
        Self { reads_tools: rules.iter().any(|rule| rule.selector.reads_tool()), rules, ..index }
    }

    fn insert(&mut self, rule: &Rule, at: usize) {
        let matches = &rule.selector.matches;
        let keys = matches.hosts.iter().map(|pattern| pattern.key.as_str());
        let everywhere = !rule.names_host() && rule.covers_requests();
        for key in keys.chain(everywhere.then_some("")) {
            self.by_host.entry(key.into()).or_default().add(&matches.paths, at);
        }
        if !rule.names_host() {
            self.hostless.push(at);
        }
    }

    pub fn all(&self) -> &[Rule] {
        &self.rules
    }

    fn at(&self, mut positions: Positions) -> impl Iterator<Item = &Rule> {
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().filter_map(|at| self.rules.get(at))
    }

    /// The rules that could be about an authorize call.
    pub fn hostless(&self) -> Rules<'_> {
        self.at(Positions::from_slice(&self.hostless)).collect()
    }

    /// The rules for a host and port, less some that match none of `paths`, if those are known.
    pub fn for_host(&self, host: &str, port: u16, paths: Option<&[&str]>) -> Rules<'_> {
        let suffixes = host.match_indices('.').filter_map(|(dot, _)| host.get(dot..));
        let mut found = Positions::new();
        for tree in suffixes.chain([host, ""]).filter_map(|key| self.by_host.get(key)) {
            match paths {
                Some(paths) => paths.iter().for_each(|path| tree.find(path, &mut found)),
                None => tree.everything(&mut found),
            }
        }
        let on_port = |rule: &&Rule| {
            let hosts = &rule.selector.matches.hosts;
            hosts.is_empty() || hosts.iter().any(|pattern| pattern.matches(host, port))
        };
        self.at(found).filter(on_port).collect()
    }

    /// The enforced rules and the shadow rules that could apply. Of a group, it gives the first.
    pub fn candidates(&self, input: &Input<'_>) -> (Rules<'_>, Rules<'_>) {
        let rules = match input.target() {
            Some((host, port)) => {
                self.for_host(host, port, input.paths().and_then(Result::ok).as_deref())
            }
            None => self.hostless(),
        };
        match rules.iter().any(|rule| rule.shadow) {
            true => rules.into_iter().partition(|rule| !rule.shadow),
            false => (rules, Rules::new()),
        }
    }

    /// The candidates, and the members of their groups that could apply under `readings`.
    pub fn expand_groups<'r>(&'r self, readings: &ReadingSet<'r>) -> Rules<'r> {
        let mut members = Positions::new();
        for first in readings.rules {
            if let Some(group) = self.groups.get(&first.about.name) {
                group.find(first, readings, &mut members);
            }
        }
        let mut all: Rules<'_> = readings.rules.iter().copied().chain(self.at(members)).collect();
        all.sort_by_key(|rule| &rule.about.name);
        all.dedup_by_key(|rule| &rule.about.name);
        all
    }
}
