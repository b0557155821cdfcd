//! Builds a policy from its files, and gathers all that is wrong with them.

mod grant;
mod guardrails;
mod limits;
mod lint;
mod rules;
mod schema;
mod values;
mod waits;
pub mod yaml;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_saphyr::Location;

use self::schema::File;
use self::yaml::{Source, Text};
use super::budget::Breaker;
use super::decision::Injection;
use super::guardrail::Guardrail;
use super::handoff::HandoffRule;
use super::index::Index;
use super::problems::{Problem, Problems};
use super::rule::Rule;
use super::{Policy, ReadFile};
use crate::clearance::Keyring;
use crate::digest::Digest;

const DEFAULT_AUDIENCE: &str = "holdshort";

/// A rule, and where its name is written.
struct Placed {
    rule: Rule,
    source: Arc<Source>,
    place: Location,
}

struct Loader<'a, 'r> {
    read: &'a mut ReadFile<'r>,
    /// The file in hand, its owner, and whether it is an included one.
    source: Arc<Source>,
    owner: Option<String>,
    included: bool,
    /// The digest of each file read.
    files: Vec<Digest>,
    problems: Vec<Problem>,
    names: HashSet<String>,
    text: String,
    keyring: Keyring,
    guardrails: BTreeMap<Arc<str>, Guardrail>,
    rules: Vec<Placed>,
    injections: Vec<Injection>,
    handoffs: Vec<HandoffRule>,
    breakers: Vec<Breaker>,
}

pub fn load(name: &Path, text: &[u8], read: &mut ReadFile<'_>) -> Result<Policy, Problems> {
    if super::is_bundle(text) {
        let problem =
            Problem::in_file(name, "this is a signed bundle, and there is no key to check it with");
        return Err(problem.help("give the public key of the authority that signed it").into());
    }
    let source = Arc::new(Source::new(name, text)?);
    let file: File = source.parse()?;
    let audience = file.audience.value().map_or(DEFAULT_AUDIENCE, String::as_str).into();
    let mut loader = Loader {
        read,
        source: source.clone(),
        owner: None,
        included: false,
        files: vec![Digest::of(text)],
        problems: Vec::new(),
        names: HashSet::new(),
        keyring: Keyring { audience, guardrails: Default::default() },
        guardrails: BTreeMap::new(),
        text: source.text.clone(),
        rules: Vec::new(),
        injections: Vec::new(),
        handoffs: Vec::new(),
        breakers: Vec::new(),
    };
    loader.guardrails(&file);
    loader.contents(&file);
    loader.included = true;
    for name in file.include.items() {
        loader.source = source.clone();
        loader.include(&name);
    }

    let Loader { mut problems, rules, mut handoffs, .. } = loader;
    if problems.is_empty() {
        problems = lint::lint(&rules);
    }
    problems.sort_by_key(Problem::place);
    if problems.iter().any(Problem::is_error) {
        return Err(Problems(problems));
    }
    handoffs.sort_by(|left, right| left.about.name.cmp(&right.about.name));
    Ok(Policy {
        digest: Digest::of_fields(loader.files.iter().map(|file| file.0.as_slice())),
        serial: None,
        text: loader.text,
        keyring: loader.keyring,
        guardrails: loader.guardrails,
        owner: file.owner.value().cloned(),
        index: Index::new(rules.into_iter().map(|placed| placed.rule).collect()),
        injections: loader.injections,
        handoffs,
        lists_handoffs: file.handoffs.is_some(),
        breakers: loader.breakers,
        warnings: problems,
    })
}

impl Loader<'_, '_> {
    fn error(&mut self, place: Location, message: impl AsRef<str>) {
        self.problems.push(self.source.problem(place, message));
    }

    fn advise(&mut self, place: Location, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.problems.push(self.source.problem(place, message).help(help));
    }

    /// Reports each of the `keys` that is given.
    fn forbid(&mut self, keys: &[(&str, Option<Location>)], why: &str) {
        for (key, place) in keys {
            if let Some(place) = place {
                self.error(*place, format!("`{key}` {why}"));
            }
        }
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.source.path.parent().unwrap_or(Path::new("")).join(name)
    }

    fn file(&mut self, name: &Text) -> Option<(PathBuf, Vec<u8>)> {
        let path = self.beside(&name.value);
        match (self.read)(&path) {
            Ok(bytes) => {
                self.files.push(Digest::of(&bytes));
                Some((path, bytes))
            }
            Err(why) => {
                self.error(name.referenced, format!("cannot read {}: {why}", path.display()));
                None
            }
        }
    }

    fn contents(&mut self, file: &File) {
        if file.version.value != 1 {
            let message = format!("version {} is not known", file.version.value);
            self.advise(file.version.referenced, message, "this Holdshort reads `version: 1`");
        }
        self.owner = file.owner.value().cloned();
        file.rules.iter().for_each(|rule| self.rule(rule));
        file.handoffs.value().into_iter().flatten().for_each(|handoff| self.handoff(handoff));
        file.budgets.iter().for_each(|budget| self.budget(budget));
        file.breakers.iter().for_each(|breaker| self.breaker(breaker));
    }

    fn include(&mut self, name: &Text) {
        let Some((path, bytes)) = self.file(name) else { return };
        let parsed = Source::new(&path, &bytes).and_then(|source| Ok((source.parse()?, source)));
        let (file, source): (File, _) = match parsed {
            Ok(parsed) => parsed,
            Err(problem) => return self.problems.push(problem),
        };
        self.text += &format!("\n--- # {}\n{}", name.value, source.text);
        self.source = source.into();
        // A guardrail's key can sign a `start`, and so claim to be any agent.
        let reserved = [
            ("audience", file.audience.place()),
            ("include", file.include.place()),
            ("guardrails", file.guardrails.place()),
        ];
        self.forbid(&reserved, "belongs in the main file: an included one can only restrict");
        self.contents(&file);
    }
}
