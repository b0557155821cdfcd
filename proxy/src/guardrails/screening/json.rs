//! Reads the fields of an answer. A field that is missing or null reads as empty, and a field of
//! the wrong type makes the answer unreadable.

use std::borrow::Cow;

use serde_json::Value;

use super::errors::{Result, wrong_type};

/// The most memory that `json` takes once it is parsed. An object allocates a whole B-tree node.
pub fn parsed_size(json: &[u8]) -> usize {
    let cost = |byte: &u8| match byte {
        b'{' => 640,
        b'[' | b':' | b',' => 128,
        _ => 1,
    };
    json.iter().map(cost).sum()
}

pub fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.get(name).unwrap_or(&Value::Null)
}

pub fn text<'a>(value: &'a Value, name: &str) -> Result<&'a str> {
    match field(value, name) {
        Value::Null => Ok(""),
        other => other.as_str().ok_or_else(|| wrong_type(name)),
    }
}

/// A string as it is, nothing for null, and any other value as JSON.
pub fn to_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// Servers write an absent field as null, as false, or as an empty string, list or object.
pub fn has_content(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => true,
    }
}

pub fn number(value: &Value, name: &str) -> Result<u64> {
    match field(value, name) {
        Value::Null => Ok(0),
        other => other.as_u64().ok_or_else(|| wrong_type(name)),
    }
}

pub fn list<'a>(value: &'a Value, name: &str) -> Result<&'a [Value]> {
    match field(value, name) {
        Value::Null => Ok(&[]),
        other => Ok(other.as_array().ok_or_else(|| wrong_type(name))?),
    }
}

/// The fields that could hold words, except those in `known`. Labels, ids and ciphertext cannot.
pub fn others<'a>(value: &'a Value, known: &[&str]) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let is_opaque = |name: &str| {
        matches!(name, "type" | "role" | "status" | "id" | "obfuscation")
            || name.ends_with("_id")
            || name.ends_with("signature")
            || name.starts_with("encrypted_")
    };
    let fields = value.as_object().into_iter().flatten().map(|(name, value)| (&**name, value));
    fields.filter(move |(name, _)| !known.contains(name) && !is_opaque(name))
}

/// Every string in `value` that could hold words, outside its `known` fields.
pub fn strings<'a>(value: &'a Value, known: &[&str]) -> Vec<&'a str> {
    match value {
        Value::String(text) if !text.is_empty() => vec![text],
        Value::Array(items) => items.iter().flat_map(|item| strings(item, &[])).collect(),
        _ => others(value, known).flat_map(|(_, value)| strings(value, &[])).collect(),
    }
}
