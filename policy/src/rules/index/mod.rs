//! Finds the few rules that could be about an action, so that the others cost nothing.
//!
//! Hosts are looked up by name, paths in a tree, and tools and agents within a [`Family`].

mod family;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use self::family::Family;
use self::tree::PathTree;
use super::facts::Facts;
use super::pattern::Hosts;
use super::rule::Rule;
use super::views::Views;

/// The rules, sorted by name so that their order in the file means nothing. The other fields hold
/// positions in that list, and of each family only its first.
#[derive(Debug, Default)]
pub struct Index {
    rules: Vec<Rule>,
    /// By exact name, by `.suffix`, and under "" those for every host.
    by_host: HashMap<String, PathTree>,
    hostless: Vec<usize>,
    /// By the name of the first member.
    families: HashMap<Arc<str>, Family>,
}

impl Index {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|left, right| left.about.name.cmp(&right.about.name));
        let mut index = Self::default();
        let mut firsts = HashMap::new();
        for (at, rule) in rules.iter().enumerate() {
            let name = &rule.about.name;
            let first = family::likeness(rule).map(|it| *firsts.entry(it).or_insert(name));
            if let Some(first) = first {
                index.families.entry(first.clone()).or_default().add(rule, at);
            }
            if first.is_none_or(|first| first == name) {
                index.shelve(rule, at);
            }
        }
        Self { rules, ..index }
    }

    fn shelve(&mut self, rule: &Rule, at: usize) {
        let matches = &rule.selector.matches;
        let keys = matches.hosts.iter().map(|pattern| match &pattern.hosts {
            Hosts::All => "",
            Hosts::Under(key) | Hosts::Name(key) | Hosts::Address(key) => key,
        });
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

    fn at(&self, mut positions: Vec<usize>) -> impl Iterator<Item = &Rule> {
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().filter_map(|at| self.rules.get(at))
    }

    /// The rules that could be about an authorize call.
    pub fn hostless(&self) -> Vec<&Rule> {
        self.at(self.hostless.clone()).collect()
    }

    /// The rules for a host and port, less some that match none of `paths`, if those are known.
    pub fn for_host(&self, host: &str, port: u16, paths: Option<&[Cow<'_, str>]>) -> Vec<&Rule> {
        let suffixes = host.match_indices('.').filter_map(|(dot, _)| host.get(dot..));
        let mut found = Vec::new();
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

    /// `rules`, and those of their families that could have a part under `views`.
    pub fn with_kin<'r>(
        &'r self,
        rules: &[&'r Rule],
        facts: &Facts<'_>,
        views: &Views<'_>,
    ) -> Vec<&'r Rule> {
        let mut kin = Vec::new();
        for first in rules {
            if let Some(family) = self.families.get(&first.about.name) {
                family.find(first, facts, views, &mut kin);
            }
        }
        let mut all: Vec<_> = rules.iter().copied().chain(self.at(kin)).collect();
        all.sort_by_key(|rule| &rule.about.name);
        all.dedup_by_key(|rule| &rule.about.name);
        all
    }
}
