//! The one line that tells a person what a request would do.

use serde_json::{Map, Value, json};

use crate::guardrails::redacted::RedactedRequest;

/// Each part is cut by itself, so that a long one cannot push an amount out of sight.
const MAX_TARGET: usize = 200;
const MAX_VALUE: usize = 80;

/// What is listed of a request, however large it is.
pub(super) fn of(request: &RedactedRequest) -> Map<String, Value> {
    let mut summary = request.summary();
    summary.insert("fields".into(), json!(request.fields.fields));
    summary.insert("summary".into(), line(request).into());
    summary
}

fn line(request: &RedactedRequest) -> String {
    let fields = &request.fields;
    let [method, host, path, tool] = [&fields.method, &fields.host, &fields.path, &fields.tool]
        .map(|part| part.as_deref().unwrap_or_default());
    let target = visible(&format!("{method} {host}{path}"), MAX_TARGET);
    let mut line = format!("{target} {}", tool_name(tool)).trim().to_owned();
    // Text keeps its quotes, so that a value cannot pass for a further field.
    let field = |(name, value): (_, &Value)| match value {
        Value::String(text) => format!("{name}: {}", json!(clip(text, MAX_VALUE))),
        _ => format!("{name}: {value}"),
    };
    if !fields.fields.is_empty() {
        let recorded = Vec::from_iter(fields.fields.iter().map(field)).join(", ");
        line += &format!(" ({})", visible(&recorded, usize::MAX));
    }
    line.extend(request.user.iter().map(|user| format!(" for {}", visible(user, MAX_VALUE))));
    line
}

/// The caller chooses this name. An odd one is quoted, so that it cannot pass for recorded fields.
fn tool_name(tool: &str) -> String {
    let name = clip(tool, MAX_VALUE);
    if tool.chars().all(|it| it.is_ascii_alphanumeric() || "_-.,/:".contains(it)) {
        return name;
    }
    visible(&json!(name).to_string(), usize::MAX)
}

fn clip(text: &str, characters: usize) -> String {
    let mut rest = text.chars();
    let start: String = rest.by_ref().take(characters).collect();
    if rest.next().is_some() { start + "…" } else { start }
}

/// Writes the characters that could hide or reorder text by their code.
fn visible(text: &str, characters: usize) -> String {
    let mut shown = String::new();
    for character in clip(text, characters).chars() {
        let is_plain =
            character.escape_debug().len() == 1 || matches!(character, '"' | '\'' | '\\');
        if is_plain {
            shown.push(character);
        } else {
            shown += &format!("⟨U+{:04X}⟩", u32::from(character));
        }
    }
    shown
}
