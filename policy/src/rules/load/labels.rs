//! Loads the labels that rules give, and checks that conditions ask about no others.

use std::sync::Arc;

use super::loader::{Loader, MAIN_FILE_ONLY};
use super::schema::{self, Action};
use super::values::is_label;
use super::yaml::Text;
use crate::labels::USER;
use crate::rules::condition::{Condition, Variable};
use crate::rules::problems::suggest;

impl Loader<'_, '_> {
    pub(super) fn labels(&mut self, given: &schema::Rule) -> Vec<Arc<str>> {
        let key = [("label", given.label.place())];
        if given.action.value == Action::Deny {
            self.forbid(&key, "would do nothing on a deny");
        } else if self.included {
            // A label can make content trusted.
            self.forbid(&key, MAIN_FILE_ONLY);
        } else if given.shadow.set().is_some() {
            self.forbid(&key, "would do nothing in shadow mode: give it in a rule of its own");
        }
        let mut labels = Vec::new();
        for name in given.label.items() {
            if !is_label(&name.value) || name.value.contains(',') {
                let help = "give a word such as `untrusted`, or a list in brackets: `[a, b]`";
                self.advise(name.referenced, format!("`{}` is not a label", name.value), help);
            }
            labels.push(Arc::from(name.value));
        }
        self.policy.labels.extend(labels.iter().cloned());
        labels
    }

    /// Notes the labels that a condition asks about. A later rule may be the one that gives them.
    pub(super) fn note_labels(&mut self, condition: &Condition, text: &Text) {
        if condition.uses(Variable::Labels) {
            self.policy.labels.insert(USER.into());
        }
        for (label, is_searched) in condition.labels() {
            self.policy.searched_labels.extend(is_searched.then(|| label.into()));
            let span = text.value.find(label).map_or(0..0, |at| at..at + label.len());
            let message = format!("no rule gives the label `{label}`");
            self.named_labels
                .push((label.into(), self.source.problem_within(text, span, &message)));
        }
    }

    /// A misspelt label would turn a hold off without a word, so it is an error.
    pub(super) fn check_labels(&mut self) {
        let labels = &mut self.policy.labels;
        if !labels.is_empty() {
            labels.insert(USER.into());
        }
        for (label, problem) in self.named_labels.drain(..) {
            if !labels.contains(label.as_str()) {
                self.problems.push(problem.help(suggest(&label, labels.iter().map(|it| &**it))));
            }
        }
    }
}
