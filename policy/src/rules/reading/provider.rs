//! What a request to OpenAI or Anthropic would do at the provider, besides getting an answer.
//!
//! Only the tools that are known to run in the agent's process are left out, so a new kind of tool
//! counts as hosted.

use std::collections::BTreeSet;

use crate::rules::document::{JsonRef, Tag};
use crate::rules::pattern::same_field;

type Kinds<'a> = BTreeSet<&'a str>;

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

/// Fields that make the provider keep, change or continue something, unless they are null or false.
const EFFECT_FIELDS: [&str; 6] =
    ["background", "container", "conversation", "previous_response_id", "store", "thread"];

/// The values of `name` in `object`, however a lenient server might let it be spelt.
fn fields<'a>(object: JsonRef<'a>, name: &'a str) -> impl Iterator<Item = JsonRef<'a>> {
    let entries = object.entries().filter(move |(key, it)| same_field(key, name) && !it.is_null());
    entries.map(|(_, value)| value)
}

fn items<'a>(object: JsonRef<'a>, name: &'a str) -> impl Iterator<Item = JsonRef<'a>> {
    fields(object, name).flat_map(JsonRef::items)
}

fn is_set(object: JsonRef<'_>, name: &str) -> bool {
    fields(object, name).any(|value| value.tag() != Tag::False)
}

fn has_type(object: JsonRef<'_>, wanted: &str) -> bool {
    fields(object, "type").any(|kind| kind == wanted)
}

fn is_always(object: JsonRef<'_>, name: &str, wanted: &str) -> bool {
    object.get(name).is_some() && fields(object, name).all(|value| value == wanted)
}

fn is_local(kind: &str, tool: JsonRef<'_>) -> bool {
    match (kind, kind.rsplit_once('_')) {
        ("shell", _) => fields(tool, "environment").all(|place| is_always(place, "type", "local")),
        ("tool_search", _) => is_always(tool, "execution", "client"),
        (_, Some((base, date))) if date.parse::<u32>().is_ok() => LOCAL_DATED.contains(&base),
        _ => LOCAL.contains(&kind),
    }
}

fn add_tool<'a>(tool: JsonRef<'a>, kinds: &mut Kinds<'a>) {
    // Anthropic's own functions have a name and no type.
    if fields(tool, "type").next().is_none() && tool.get("name").is_none() {
        kinds.insert("unknown");
    }
    // A tool may spell `type` in many ways, so each kind that it claims is looked into only once.
    for kind in Kinds::from_iter(fields(tool, "type").map(|it| it.as_str().unwrap_or("unknown"))) {
        match kind {
            "namespace" => add_tools(tool, kinds),
            "tool_definition" => fields(tool, "definition").for_each(|it| add_tool(it, kinds)),
            // It names a tool that is defined, and so counted, elsewhere in the request.
            "tool_reference" => {}
            "mcp_tool_reference" | "mcp_toolset_reference" => drop(kinds.insert("mcp")),
            _ if is_local(kind, tool) => {}
            _ => drop(kinds.insert(kind)),
        }
    }
}

fn add_tools<'a>(holder: JsonRef<'a>, kinds: &mut Kinds<'a>) {
    for tools in fields(holder, "tools") {
        // OpenAI's `configuration_update` has lists to add and to remove, in place of one list.
        let is_update = tools.is_object()
            && tools.entries().all(|(key, it)| ["add", "remove"].contains(&key) && it.is_array());
        if !tools.is_array() && !is_update {
            kinds.insert("unknown");
        }
        tools.items().chain(items(tools, "add")).for_each(|tool| add_tool(tool, kinds));
    }
}

/// The request itself, and each request in it if it is one of Anthropic's batches.
fn requests(body: JsonRef<'_>) -> impl Iterator<Item = JsonRef<'_>> {
    [body].into_iter().chain(items(body, "requests").flat_map(|it| fields(it, "params")))
}

/// The kinds of tool in `body` that would run at the provider.
pub fn hosted_tools(body: JsonRef<'_>) -> Kinds<'_> {
    let mut kinds = Kinds::new();
    for request in requests(body) {
        add_tools(request, &mut kinds);
        for item in items(request, "input") {
            add_tools(item, &mut kinds);
            // It makes the provider run a call that an earlier answer proposed.
            kinds.extend(has_type(item, "mcp_approval_response").then_some("mcp"));
        }
        for block in items(request, "messages").flat_map(|message| items(message, "content")) {
            let changes = [block].into_iter().chain(items(block, "tool_changes"));
            for addition in changes.filter(|change| has_type(*change, "tool_addition")) {
                fields(addition, "tool").for_each(|tool| add_tool(tool, &mut kinds));
            }
        }
        for (field, kind) in IMPLYING_FIELDS {
            // A prompt that is text, as in a completion, is not a stored one.
            let brings = |it: JsonRef<'_>| it.is_object() || it.items().any(JsonRef::is_object);
            kinds.extend(fields(request, field).any(brings).then_some(kind));
        }
        let mut models = fields(request, "model").filter_map(JsonRef::as_str);
        kinds.extend(models.any(|model| model.contains("-search")).then_some("web_search"));
        kinds.extend(fields(request, "assistant_id").next().map(|_| "assistant"));
        let has_agents = fields(request, "multi_agent").any(|it| is_set(it, "enabled"));
        kinds.extend(has_agents.then_some("multi_agent"));
    }
    kinds
}

/// The fields of `body` that would make the provider keep, change or continue something.
pub fn provider_effects(body: JsonRef<'_>) -> Kinds<'_> {
    let is_used = |field: &&str| requests(body).any(|request| is_set(request, field));
    let is_batch = requests(body).nth(1).is_some();
    EFFECT_FIELDS.into_iter().filter(is_used).chain(is_batch.then_some("requests")).collect()
}
