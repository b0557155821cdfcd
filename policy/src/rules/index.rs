//! Finds the rules for a host and a path, so that the others cost nothing.

use std::borrow::Cow;
use std::collections::HashMap;

use super::pattern::{Hosts, fold};
use super::rule::Rule;

/// The rules for one host, as positions in the index.
#[derive(Debug, Default)]
struct Shelf {
    /// Under the folded segments before a path's first wildcard; with no path, under "".
    by_prefix: HashMap<String, Vec<usize>>,
    longest_prefix: usize,
}

impl Shelf {
    fn add(&mut self, prefix: String, at: usize) {
        self.longest_prefix = self.longest_prefix.max(prefix.len());
        self.by_prefix.entry(prefix).or_default().push(at);
    }

    fn find(&self, path: &str, found: &mut Vec<usize>) {
        let mut prefix = String::new();
        for letter in path.chars().chain(['/']) {
            if prefix.len() > self.longest_prefix {
                return;
            }
            if letter == '/' || prefix.is_empty() {
                found.extend(self.by_prefix.get(&prefix).into_iter().flatten());
            }
            prefix.push(fold(letter));
        }
    }
}

/// The rules, sorted by name so that their order in the file means nothing.
#[derive(Debug, Default)]
pub struct Index {
    rules: Vec<Rule>,
    /// By exact name, by `.suffix`, and under "" those for every host.
    by_host: HashMap<String, Shelf>,
    hostless: Vec<usize>,
}

impl Index {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|left, right| left.about.name.cmp(&right.about.name));
        let mut index = Self::default();
        for (at, rule) in rules.iter().enumerate() {
            let matches = &rule.selector.matches;
            let keys = matches.hosts.iter().map(|pattern| match &pattern.hosts {
                Hosts::All => "",
                Hosts::Under(key) | Hosts::Name(key) | Hosts::Address(key) => key,
            });
            let everywhere = !rule.names_host() && rule.covers_requests();
            for key in keys.chain(everywhere.then_some("")) {
                let shelf = index.by_host.entry(key.into()).or_default();
                let prefixes = matches.paths.iter().map(|path| path.folded_prefix());
                for prefix in prefixes.chain(matches.paths.is_empty().then(String::new)) {
                    shelf.add(prefix, at);
                }
            }
            if !rule.names_host() {
                index.hostless.push(at);
            }
        }
        Self { rules, ..index }
    }

    pub fn all(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules that could be about an authorize call.
    pub fn hostless(&self) -> Vec<&Rule> {
        self.hostless.iter().filter_map(|at| self.rules.get(*at)).collect()
    }

    /// The rules for a host and port, less some that match none of `paths`, if those are known.
    pub fn for_host(&self, host: &str, port: u16, paths: Option<&[Cow<'_, str>]>) -> Vec<&Rule> {
        let suffixes = host.match_indices('.').filter_map(|(dot, _)| host.get(dot..));
        let mut found = Vec::new();
        for shelf in suffixes.chain([host, ""]).filter_map(|key| self.by_host.get(key)) {
            match paths {
                Some(paths) => paths.iter().for_each(|path| shelf.find(path, &mut found)),
                None => found.extend(shelf.by_prefix.values().flatten()),
            }
        }
        found.sort_unstable();
        found.dedup();
        let on_port = |rule: &&Rule| {
            let hosts = &rule.selector.matches.hosts;
            hosts.is_empty() || hosts.iter().any(|pattern| pattern.matches(host, port))
        };
        found.into_iter().filter_map(|at| self.rules.get(at)).filter(on_port).collect()
    }
}
