//! What a model request would do at the provider.

use serde_json::{Value, json as value};

use crate::support::{TRUE, denying, json};

fn assert_listed(variable: &str, cases: Vec<(Value, &str)>) {
    for (body, expected) in cases {
        let policy = denying(&format!("{variable}.join(' ') == '{expected}'"));
        assert_eq!(json(&body.to_string()).word(&policy), TRUE, "{body}");
    }
}

#[test]
fn a_tool_counts_as_hosted_wherever_it_is_added_unless_it_is_known_to_be_local() {
    let addition = |tool| value!({"type": "tool_addition", "tool": tool});
    let defined = |tool| addition(value!({"type": "tool_definition", "definition": tool}));
    let said = |block| value!({"messages": [{"role": "system", "content": [block]}]});
    let update =
        |tool| value!({"input": [{"type": "configuration_update", "tools": {"add": [tool]}}]});
    let fetch = || value!({"type": "web_fetch_20260318", "name": "web_fetch"});
    assert_listed(
        "hosted_tools",
        vec![
            (
                value!({"tools": [{"type": "function"}, {"name": "own"}, {"type": "bash_20250124"}]}),
                "",
            ),
            (value!({"tools": [{"type": "shell", "environment": {"type": "local"}}]}), ""),
            (value!({"tools": [{"type": "shell", "environment": {"type": "box"}}]}), "shell"),
            (
                value!({"tools": [{"type": "namespace", "tools": [{"type": "next_year"}]}]}),
                "next_year",
            ),
            (value!({"mcp_servers": [{}]}), "mcp"),
            (value!({"input": [{"type": "mcp_approval_response", "approve": true}]}), "mcp"),
            (value!({"multi_agent": {"enabled": true}}), "multi_agent"),
            (value!({"multi_agent": {"enabled": false}}), ""),
            (update(value!({"type": "web_search"})), "web_search"),
            (update(value!({"type": "function"})), ""),
            (said(defined(fetch())), "web_fetch_20260318"),
            (said(defined(value!({"name": "own"}))), ""),
            (said(addition(value!({"type": "tool_reference", "name": "own"}))), ""),
            (said(addition(value!({"type": "mcp_toolset_reference"}))), "mcp"),
            (
                said(value!({"type": "compaction", "tool_changes": [defined(fetch())]})),
                "web_fetch_20260318",
            ),
            (value!({"requests": [{"params": {"tools": [fetch()]}}]}), "web_fetch_20260318"),
            (value!({"requests": [{"params": said(defined(fetch()))}]}), "web_fetch_20260318"),
        ],
    );
}

#[test]
fn what_the_provider_would_keep_or_continue_is_listed() {
    assert_listed(
        "provider_effects",
        vec![
            (value!({"store": false, "background": false, "conversation": null}), ""),
            (
                value!({"conversation": {"id": "conv_1"}, "background": true}),
                "background conversation",
            ),
            (value!({"previousResponseId": "resp_1", "store": true}), "previous_response_id store"),
            (value!({"thread": {"type": "create"}, "container": "c_1"}), "container thread"),
            (value!({"requests": [{"params": {}}]}), "requests"),
        ],
    );
}
