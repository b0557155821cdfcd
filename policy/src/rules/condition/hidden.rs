//! Notices when a condition reads a value that was hidden as its request was recorded.

use std::cell::Cell;

use super::value::{OBJECT, Value};

/// This stands in place of a secret, wherever a request is shown or kept.
pub const HIDDEN: &str = "(hidden)";

/// It does nothing until [`watch`](Self::watch) is called, which the live proxy never does.
#[derive(Default)]
pub struct HiddenValues(Cell<Option<bool>>);

fn has_hidden(value: &Value<'_>) -> bool {
    match value {
        Value::Optional(Some(value)) => has_hidden(value),
        _ if let Some(mut items) = value.items() => items.any(|it| has_hidden(&it)),
        _ if let Some(mut entries) = value.entries() => entries.any(|it| has_hidden(&it.1)),
        _ => value.as_str().is_some_and(|text| text.contains(HIDDEN)),
    }
}

impl HiddenValues {
    pub fn watch(&self) {
        self.0.set(Some(false));
    }

    pub fn was_read(&self) -> bool {
        self.0.get() == Some(true)
    }

    /// Notes a value that has been reached. The members of a list or an object are not read yet.
    pub(super) fn reach(&self, value: &Value<'_>) {
        if self.0.get().is_some() && value.as_str().is_some() {
            self.read(value);
        }
    }

    pub(super) fn read_unless_object(&self, value: &Value<'_>) {
        if self.0.get().is_some() && value.kind() != OBJECT {
            self.read(value);
        }
    }

    /// Notes a value that is used with all that it contains.
    pub(super) fn read(&self, value: &Value<'_>) {
        if self.0.get() == Some(false) && has_hidden(value) {
            self.0.set(Some(true));
        }
    }
}
