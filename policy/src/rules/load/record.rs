//! Loads the fields that a rule records.

use std::sync::Arc;

use super::loader::Loader;
use super::schema::{self, Action};
use crate::rules::condition::{Condition, Variable};
use crate::rules::selector::Selector;

const MAX_FIELDS: usize = 16;
const MAX_FIELD_NAME: usize = 64;

/// An auditor writes the name in CEL, as in `fields.amount`, and it heads a spreadsheet's column.
fn is_field_name(name: &str) -> bool {
    name.len() <= MAX_FIELD_NAME
        && name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && !["in", "true", "false", "null"].contains(&name)
}

impl Loader<'_, '_> {
    /// Also tells `selector` which parts of a request must be read for the fields.
    pub(super) fn record(
        &mut self,
        given: &schema::Rule,
        selector: &mut Selector,
    ) -> Vec<(Arc<str>, Condition)> {
        let Some(record) = given.record.as_ref() else { return Vec::new() };
        if record.value.len() > MAX_FIELDS {
            self.error(record.referenced, format!("a rule may record {MAX_FIELDS} fields at most"));
        }
        // Records have the agent, the time and the labels. None has one value for a whole hold.
        let mut known = Variable::all().to_vec();
        known.retain(|it| !matches!(it, Variable::Agent | Variable::Now | Variable::Labels));
        let mut fields = Vec::new();
        for (name, text) in &record.value {
            if !is_field_name(name) {
                let help = format!(
                    "use up to {MAX_FIELD_NAME} ASCII letters, digits and underscores, and begin with a letter"
                );
                self.advise(text.referenced, format!("`{name}` cannot name a field"), help);
            }
            let Some(field) = self.compile(text, |text| Condition::compile_field(text, &known))
            else {
                continue;
            };
            let is_for_calls = selector.is_only_for_calls();
            let is_for_requests =
                !selector.matches.hosts.is_empty() || given.action.value == Action::Deny;
            if !is_for_calls && (field.uses(Variable::Args) || field.uses(Variable::Tool)) {
                let help = "add a `tool` to the rule's `match`; `tool: \"*\"` is every tool";
                self.advise(text.referenced, "only a tool call has `tool` and `args`", help);
            }
            if !is_for_requests && field.variables.iter().any(|it| !it.exists_in_authorize_calls())
            {
                let message = "with no `host`, this rule covers only authorize calls";
                self.advise(text.referenced, message, "record from `args`, or add a `host`");
            }
            selector.recorded.extend(&field.variables);
            fields.push((name.as_str().into(), field));
        }
        fields
    }
}
