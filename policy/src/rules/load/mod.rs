//! Builds a policy from its files, and collects every problem in them.

mod budgets;
mod check;
mod grant;
mod guardrails;
mod holds;
mod inject;
mod labels;
mod lint;
mod loader;
mod operators;
mod record;
mod rules;
mod scalar;
mod schema;
mod values;
pub mod yaml;

use std::path::Path;
use std::sync::Arc;

use self::loader::Loader;
use self::schema::File;
use self::yaml::{Source, Text};
use super::index::Index;
use super::{Policy, Problem, Problems, ReadFile, is_bundle};
use crate::digest::Digest;

impl Policy {
    /// `read` is given paths that are already joined to the folder of `name`.
    pub fn load(name: &Path, text: &[u8], read: &mut ReadFile<'_>) -> Result<Self, Problems> {
        if is_bundle(text) {
            let message = "this is a signed bundle, and there is no key to check it with";
            let help = "give the public key of the authority that signed it";
            return Err(Problem::in_file(name, message).help(help).into());
        }
        let source = Arc::new(Source::new(name, text)?);
        let file: File = source.parse()?;
        let mut loader = Loader::new(read, source.clone(), Digest::of(text));
        loader.guardrails(&file);
        loader.operators(&file);
        loader.contents(&file);
        loader.included = true;
        for name in file.include.items() {
            loader.source = source.clone();
            loader.include(&name);
        }
        loader.check_labels();

        let Loader { mut policy, mut problems, rules, digests, .. } = loader;
        if !problems.iter().any(Problem::is_error) {
            problems.extend(lint::lint(&rules));
            problems.extend(budgets::shared_allowances(&rules));
        }
        problems.sort_by_key(Problem::place);
        if problems.iter().any(Problem::is_error) {
            return Err(Problems(problems));
        }
        policy.handoffs.sort_by(|left, right| left.about.name.cmp(&right.about.name));
        Ok(Self {
            digest: Digest::of_fields(digests.iter().map(|digest| digest.0.as_slice())),
            owner: file.owner.value().cloned(),
            index: Index::new(rules.into_iter().map(|located| located.rule).collect()),
            lists_handoffs: file.handoffs.is_some(),
            warnings: problems,
            ..policy
        })
    }
}

impl Loader<'_, '_> {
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
        let Some((path, bytes)) = self.read_file(name) else { return };
        let parsed = Source::new(&path, &bytes).and_then(|source| Ok((source.parse()?, source)));
        let (file, source): (File, _) = match parsed {
            Ok(parsed) => parsed,
            Err(problem) => return self.problems.push(problem),
        };
        self.policy.text += &format!("\n--- # {}\n{}", name.value, source.text);
        self.source = source.into();
        // A guardrail's key can sign a `start`, and so claim to be any agent.
        let reserved = [
            ("audience", file.audience.place()),
            ("include", file.include.place()),
            ("guardrails", file.guardrails.place()),
            ("operators", file.operators.place()),
            ("openid", file.openid.place()),
        ];
        self.forbid(&reserved, loader::MAIN_FILE_ONLY);
        self.contents(&file);
    }
}
