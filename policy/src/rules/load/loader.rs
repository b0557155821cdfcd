//! The state of one load: the policy so far, the file being read, and the problems found.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_saphyr::Location;

use super::yaml::{Source, Text};
use crate::digest::Digest;
use crate::rules::policy::SecretText;
use crate::rules::{Policy, Problem, ReadFile, Rule};

pub const MAIN_FILE_ONLY: &str = "belongs in the main file: an included one can only restrict";

/// A rule, and where its name is written.
pub struct LocatedRule {
    pub rule: Rule,
    pub source: Arc<Source>,
    pub place: Location,
}

pub struct Loader<'a, 'r> {
    read: &'a mut ReadFile<'r>,
    /// The file being read, its owner, and whether it is an included one.
    pub source: Arc<Source>,
    pub owner: Option<String>,
    pub included: bool,
    pub digests: Vec<Digest>,
    pub problems: Vec<Problem>,
    pub names: HashSet<String>,
    /// Each label that a condition names, and the problem to report if no rule gives it.
    pub named_labels: Vec<(String, Problem)>,
    pub rules: Vec<LocatedRule>,
    pub policy: Policy,
}

impl<'a, 'r> Loader<'a, 'r> {
    pub fn new(read: &'a mut ReadFile<'r>, source: Arc<Source>, digest: Digest) -> Self {
        let policy = Policy { text: source.text.clone(), ..Policy::default() };
        let (digests, (owner, included, problems, names, named_labels, rules)) =
            (vec![digest], Default::default());
        Self {
            read,
            source,
            owner,
            included,
            digests,
            problems,
            names,
            named_labels,
            rules,
            policy,
        }
    }

    pub fn add_rule(&mut self, rule: Rule, name: &Text) {
        self.rules.push(LocatedRule { rule, source: self.source.clone(), place: name.referenced });
    }

    pub fn error(&mut self, place: Location, message: impl AsRef<str>) {
        self.problems.push(self.source.problem(place, message));
    }

    pub fn advise(&mut self, place: Location, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.problems.push(self.source.problem(place, message).help(help));
    }

    /// Reports each of the `keys` that is given.
    pub fn forbid(&mut self, keys: &[(&str, Option<Location>)], why: &str) {
        for (key, place) in keys {
            if let Some(place) = place {
                self.error(*place, format!("`{key}` {why}"));
            }
        }
    }

    /// Keeps `value`, which is written at `place` in the main file, out of the ledger.
    pub fn hide(&mut self, place: Location, value: &str) {
        let span = self.source.span(place).filter(|_| !self.included);
        self.policy.secrets.push(SecretText { span, value: value.into() });
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.source.path.parent().unwrap_or(Path::new("")).join(name)
    }

    pub fn read_file(&mut self, name: &Text) -> Option<(PathBuf, Vec<u8>)> {
        let path = self.path_of(&name.value);
        match (self.read)(&path) {
            Ok(bytes) => {
                self.digests.push(Digest::of(&bytes));
                Some((path, bytes))
            }
            Err(why) => {
                self.error(name.referenced, format!("cannot read {}: {why}", path.display()));
                None
            }
        }
    }
}
