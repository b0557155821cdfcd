//! One reading of a body, a query or a tool's arguments.

use serde_json::Value;

#[derive(Debug)]
pub struct Document {
    pub json: Value,
    /// It came from a form, where numbers and booleans can only be written as text.
    pub is_untyped: bool,
    /// The decoded length of the body that it was read from.
    pub size: usize,
}

impl Document {
    pub fn typed(json: Value) -> Self {
        Self { json, is_untyped: false, size: 0 }
    }

    pub fn untyped(json: Value) -> Self {
        Self { json, is_untyped: true, size: 0 }
    }
}
