//! Says what a tool call asks the agent to run, in the form that an adapter's authorize call has.

use holdshort_policy::rules::parse_json;
use serde_json::{Value, json};

use super::errors::{Result, unreadable};
use super::json::{field, list, text};
use super::window::{CallKind, ToolCall};
use crate::http::refusal::Refusal;

/// Each action costs a record and a commit, and they all stay in memory until the last is released.
const MAX_ACTIONS: usize = 1024;

/// Returns the tool and the arguments of each action in `calls`.
pub fn local_calls(calls: &[ToolCall], max_nesting: usize) -> Result<Vec<(String, Value)>> {
    let mut all = Vec::new();
    for call in calls {
        all.extend(actions(call, max_nesting)?);
        if all.len() > MAX_ACTIONS {
            return Err(unreadable("it has too many tool calls"));
        }
    }
    Ok(all)
}

/// A tool that the provider ran has none.
fn actions(call: &ToolCall, max_nesting: usize) -> Result<Vec<(String, Value)>> {
    let given = &call.arguments;
    let name = qualified(&call.namespace, &call.name);
    let (name, actions) = match (&call.kind, call.name.as_str()) {
        (CallKind::Hosted, _) => return Ok(Vec::new()),
        (CallKind::Function, _) => (name, vec![given.clone()]),
        (CallKind::Custom(input), _) => (name, vec![json!({ "input": input })]),
        (CallKind::BuiltIn, "mcp_approval_request") => {
            let arguments = text(given, "arguments")?;
            let parsed = parse_json(arguments.as_bytes(), max_nesting).unwrap_or(arguments.into());
            (qualified(text(given, "server_label")?, text(given, "name")?), vec![parsed])
        }
        (CallKind::BuiltIn, kind) => {
            (kind.trim_end_matches("_call").into(), built_in(kind, given)?)
        }
    };
    let with_name = |args| match args {
        Value::Object(_) => Ok((name.clone(), args)),
        _ if args.is_null() || args.as_str().is_some_and(|it| it.trim().is_empty()) => {
            Ok((name.clone(), json!({})))
        }
        // Clients repair broken JSON in different ways, so nobody knows what would run.
        _ => Err(Refusal::ambiguous(
            "The answer was withheld. The arguments of a tool call in it are cut short, repeat a \
             key or are not a JSON object, so the rules cannot judge them.",
        )),
    };
    actions.into_iter().map(with_name).collect()
}

fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
}

/// The arguments of the tools that OpenAI defines and the agent runs.
fn built_in(kind: &str, item: &Value) -> Result<Vec<Value>> {
    let one_or_many = |one, many| {
        let all = item.get(one).filter(|it| !it.is_null()).into_iter().chain(list(item, many)?);
        Ok::<Vec<_>, Refusal>(all.cloned().collect())
    };
    let (mut actions, optional): (_, &[&str]) = match kind {
        "shell_call" => (one_or_many("action", "actions")?, &["timeout_ms", "max_output_length"]),
        "local_shell_call" => {
            (one_or_many("action", "actions")?, &["timeout_ms", "user", "working_directory"])
        }
        "apply_patch_call" => (one_or_many("operation", "operations")?, &["diff", "move_to"]),
        "computer_call" => (one_or_many("action", "actions")?, &[]),
        "tool_search_call" => (vec![field(item, "arguments").clone()], &[]),
        _ => (Vec::new(), &[]),
    };
    for action in actions.iter_mut().filter_map(Value::as_object_mut) {
        for name in optional {
            action.entry(*name).or_insert(Value::Null);
        }
    }
    if actions.is_empty() {
        // A computer call that has no action still takes a screenshot.
        let is_computer = kind == "computer_call";
        actions.push(if is_computer { json!({ "type": "screenshot" }) } else { item.clone() });
    }
    Ok(actions)
}
