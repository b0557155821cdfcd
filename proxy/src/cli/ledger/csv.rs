//! Writes rows as CSV (RFC 4180) in which a spreadsheet finds no formula.

use std::collections::BTreeSet;
use std::io::{Result, Write};
use std::sync::Arc;

use holdshort_ledger::evidence::requests::Row;
use serde_json::Value;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that expects another separator than the comma begins a new cell after these.
const CELL_BREAKS: [char; 4] = [';', '\t', '\r', '\n'];

/// Quotes text, and puts an apostrophe before whatever could be taken for a formula.
fn text_cell(text: &str) -> String {
    let guard = |part: &str| {
        let start =
            part.trim_start_matches(|it: char| it == '"' || it.is_whitespace() || it.is_control());
        let apostrophe = if start.starts_with(FORMULA_STARTS) { "'" } else { "" };
        format!("{apostrophe}{}", part.replace('"', "\"\""))
    };
    format!("\"{}\"", text.split_inclusive(CELL_BREAKS).map(guard).collect::<String>())
}

fn plain(value: &Value) -> String {
    let joined = |items: Vec<&Value>, by| Vec::from_iter(items.into_iter().map(plain)).join(by);
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().collect(), ", "),
        // This is a shadow rule, and what it would have done.
        Value::Object(members) => joined(members.values().collect(), ": "),
        other => other.to_string(),
    }
}

fn cell(value: &Value) -> String {
    match plain(value) {
        text if text.is_empty() || value.is_number() || value.is_boolean() => text,
        text => text_cell(&text),
    }
}

/// Each recorded field has a column of its own, such as `fields.amount`.
pub struct Columns(pub BTreeSet<Arc<str>>);

impl Columns {
    fn write(
        &self,
        out: &mut impl Write,
        own: impl Fn(&str) -> String,
        field: impl Fn(&str) -> String,
    ) -> Result<()> {
        let mut cells = Vec::new();
        for name in Row::NAMES {
            match *name {
                "fields" => cells.extend(self.0.iter().map(|name| field(name))),
                _ => cells.push(own(name)),
            }
        }
        write!(out, "{}\r\n", cells.join(","))
    }

    pub fn write_header(&self, out: &mut impl Write) -> Result<()> {
        self.write(out, text_cell, |name| text_cell(&format!("fields.{name}")))
    }

    pub fn write_row(&self, out: &mut impl Write, row: &Row) -> Result<()> {
        let field = |name: &str| row.fields.get(name).map(cell).unwrap_or_default();
        self.write(out, |name| cell(&row.get(name)), field)
    }
}
