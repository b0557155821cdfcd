//! The rules for one host, filed by the segments of their paths.

use std::collections::HashMap;

use crate::rules::pattern::{PathPattern, folded, without_format};

/// A rule is filed where its path ends or comes to `**`. One with no path is filed at the root.
#[derive(Debug, Default)]
pub struct PathTree {
    rules: Vec<usize>,
    named: HashMap<String, PathTree>,
    any: Option<Box<PathTree>>,
}

/// No branch is deeper, which keeps the recursion shallow.
const MAX_DEPTH: usize = 16;

impl PathTree {
    pub fn add(&mut self, patterns: &[PathPattern], at: usize) {
        if patterns.is_empty() {
            self.rules.push(at);
        }
        for pattern in patterns {
            let node =
                pattern.leading().take(MAX_DEPTH).fold(&mut *self, |node, name| match name {
                    Some(name) => node.named.entry(folded(name)).or_default(),
                    None => node.any.get_or_insert_default(),
                });
            node.rules.push(at);
        }
    }

    /// Finds every rule that could match `path`, and a few that cannot.
    pub fn find(&self, path: &str, found: &mut Vec<usize>) {
        for path in std::iter::once(path).chain(without_format(path)) {
            self.descend(path.split('/').skip(1), found);
        }
    }

    fn descend<'p>(&self, mut rest: impl Iterator<Item = &'p str> + Clone, found: &mut Vec<usize>) {
        found.extend(&self.rules);
        let Some(segment) = rest.next() else { return };
        let named = if self.named.is_empty() { None } else { self.named.get(&folded(segment)) };
        for branch in named.into_iter().chain(self.any.as_deref()) {
            branch.descend(rest.clone(), found);
        }
    }

    pub fn everything(&self, found: &mut Vec<usize>) {
        found.extend(&self.rules);
        self.named.values().chain(self.any.as_deref()).for_each(|it| it.everything(found));
    }
}
