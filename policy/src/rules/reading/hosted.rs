//! The tools in a request to OpenAI or Anthropic that would run at the provider.
//!
//! Only kinds known to run in the agent's process are left out, so a new kind counts as hosted.

use serde_json::Value;

use crate::rules::pattern::same_field;

const LOCAL: [&str; 7] = [
    "function",
    "custom",
    "apply_patch",
    "computer",
    "computer_use",
    "computer_use_preview",
    "local_shell",
];

/// Anthropic's kinds end in a date, as `bash_20250124` does.
const LOCAL_DATED: [&str; 4] = ["bash", "computer", "memory", "text_editor"];

/// Fields of a request that bring hosted tools with them, and what each is listed as.
const IMPLYING_FIELDS: [(&str, &str); 3] =
    [("mcp_servers", "mcp"), ("prompt", "prompt"), ("web_search_options", "web_search")];

/// The values of `name` in `object`, however a lenient server might let it be spelt.
fn fields<'a>(object: &'a Value, name: &'a str) -> impl Iterator<Item = &'a Value> {
    let entries = object.as_object().into_iter().flatten();
    entries.filter(move |(key, value)| same_field(key, name) && !value.is_null()).map(|(_, it)| it)
}

fn is_always(object: &Value, name: &str, wanted: &str) -> bool {
    object.get(name).is_some() && fields(object, name).all(|value| value == wanted)
}

fn is_local(kind: &str, tool: &Value) -> bool {
    match (kind, kind.rsplit_once('_')) {
        ("shell", _) => fields(tool, "environment").all(|place| is_always(place, "type", "local")),
        ("tool_search", _) => is_always(tool, "execution", "client"),
        (_, Some((base, date))) if date.parse::<u32>().is_ok() => LOCAL_DATED.contains(&base),
        _ => LOCAL.contains(&kind),
    }
}

fn collect<'a>(holder: &'a Value, kinds: &mut Vec<&'a str>) {
    for tools in fields(holder, "tools") {
        let Some(tools) = tools.as_array() else {
            kinds.push("unknown");
            continue;
        };
        for tool in tools {
            // Anthropic's own functions have a name and no type.
            if fields(tool, "type").next().is_none() && tool.get("name").is_none() {
                kinds.push("unknown");
            }
            for kind in fields(tool, "type").map(|kind| kind.as_str().unwrap_or("unknown")) {
                match kind {
                    "namespace" => collect(tool, kinds),
                    _ if is_local(kind, tool) => {}
                    _ => kinds.push(kind),
                }
            }
        }
    }
}

/// The kinds of hosted tool in `body`, sorted, each once.
pub fn hosted_tools(body: &Value) -> Vec<&str> {
    let mut kinds = Vec::new();
    collect(body, &mut kinds);
    for item in fields(body, "input").filter_map(Value::as_array).flatten() {
        collect(item, &mut kinds);
    }
    for (field, kind) in IMPLYING_FIELDS {
        // A prompt that is text, as in a completion, is not a stored one.
        let brings = |value: &Value| match value {
            Value::Array(items) => items.iter().any(Value::is_object),
            _ => value.is_object(),
        };
        if fields(body, field).any(brings) {
            kinds.push(kind);
        }
    }
    if fields(body, "assistant_id").next().is_some() {
        kinds.push("assistant");
    }
    if fields(body, "model").filter_map(Value::as_str).any(|model| model.contains("-search")) {
        kinds.push("web_search");
    }
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}
