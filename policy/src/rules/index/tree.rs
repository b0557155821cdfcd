//! The rules for one host, filed by the segments of their paths.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use smallvec::SmallVec;

use crate::rules::pattern::{PathPattern, folded, without_format};

/// Positions in the list of rules.
pub type Positions = SmallVec<[usize; 16]>;

/// Only the policy adds keys, so a request cannot make them collide, and a quick hash will do.
pub type Trees = HashMap<String, PathTree, RandomState>;

/// A rule is filed where its path ends or comes to `**`. One with no path is filed at the root.
#[derive(Debug, Default)]
pub struct PathTree {
    rules: Vec<usize>,
    named: Trees,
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
                    Some(name) => node.named.entry(folded(name).into()).or_default(),
                    None => node.any.get_or_insert_default(),
                });
            node.rules.push(at);
        }
    }

    /// Finds every rule that could match `path`, and a few that cannot.
    pub fn find(&self, path: &str, found: &mut Positions) {
        for path in std::iter::once(path).chain(without_format(path)) {
            self.descend(path.split('/').skip(1), found);
        }
    }

    fn descend<'p>(&self, mut rest: impl Iterator<Item = &'p str> + Clone, found: &mut Positions) {
        found.extend_from_slice(&self.rules);
        let Some(segment) = rest.next() else { return };
        let named = if self.named.is_empty() { None } else { self.named.get(&*folded(segment)) };
        for branch in named.into_iter().chain(self.any.as_deref()) {
            branch.descend(rest.clone(), found);
        }
    }

    pub fn everything(&self, found: &mut Positions) {
        found.extend_from_slice(&self.rules);
        self.named.values().chain(self.any.as_deref()).for_each(|it| it.everything(found));
    }
}
