//! Names a recorded action in a few words, for a report or a comment.

use holdshort_policy::rules::{Outline, Protocol};

use super::entry::{Action, Entry, HttpEntry, authority};
use super::paths;

const MAX_DESCRIPTION: usize = 200;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Callers chose this text, so all but printable ASCII is escaped.
pub fn printable(text: &str) -> String {
    let escape = |it: char| match it {
        ' '..='~' => it.to_string(),
        _ => it.escape_default().to_string(),
    };
    text.chars().take(MAX_DESCRIPTION).map(escape).collect()
}

fn describe_request(request: &HttpEntry) -> Option<String> {
    let address = request.address().ok()?;
    let outline = request.with_view(Outline::of).ok()?;
    let detail = match outline.map(|outline| outline.protocol) {
        _ if request.upgrade.is_some() => request.upgrade.iter().cloned().collect(),
        Some(Protocol::Mcp { tools, methods, .. }) => [tools, methods].concat(),
        Some(Protocol::Graphql(operations)) => {
            operations.into_iter().flat_map(|it| it.fields).collect()
        }
        Some(Protocol::Push(refs)) => refs.into_iter().map(|(name, _)| name).collect(),
        _ => Vec::new(),
    };
    let path =
        paths::pattern(address.path, false).filter(|it| !it.contains(['%']) && !it.contains("**"));
    let (method, host, path) =
        (&request.method, address.authority(), path.as_deref().unwrap_or(address.path));
    Some(format!("{method} {host}{path} {}", detail.join(",")))
}

/// One line of ASCII, which is the same for actions that differ only in their ids.
pub fn describe(entry: &Entry) -> String {
    let agent = |depth: usize| {
        entry.lineage.get(depth).and_then(|it| it.agent.as_deref()).unwrap_or("an unnamed agent")
    };
    let text = match &entry.action {
        Action::Http(request) => describe_request(request).unwrap_or_default(),
        Action::Tunnel { host, port } => format!("CONNECT {}", authority(host, Some(*port))),
        Action::Tool { tool, .. } => format!("tool {tool}"),
        Action::Handoff { .. } => format!("handoff from {} to {}", agent(1), agent(0)),
    };
    printable(text.trim_end())
}
