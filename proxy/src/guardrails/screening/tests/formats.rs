//! Tests that words are read wherever a format can put them.

use serde_json::json;

use super::samples::*;
use super::*;

fn in_chat(mut events: Vec<Value>) -> Vec<Value> {
    events.push(json!("[DONE]"));
    events
}

fn in_responses(event: Value) -> Vec<Value> {
    let completed = json!({"type": "response.completed", "response": {"output": []}});
    vec![json!({"type": "response.created"}), event, completed]
}

/// Streams that each say `first` and `second`, joined, in some other place.
fn streams_with_text(first: &str, second: &str) -> Vec<Vec<Value>> {
    let both = format!("{first}{second}");
    let halves = |make: &dyn Fn(&str) -> Value| vec![make(first), make(second)];
    let deltas = |field: &str| in_chat(halves(&|text| chunk(0, json!({field: text}))));
    let logprobs = |entries| json!({"choices": [{"delta": {}, "logprobs": {"content": entries}}]});
    let event = |kind: &str, field: &str| in_responses(json!({"type": kind, field: both}));
    let item = |item| in_responses(json!({"type": "response.output_item.done", "item": item}));
    let thinking = halves(&|text| json!({"type": "thinking_delta", "thinking": text}));
    let citation = json!({"type": "citations_delta", "citation": {"cited_text": both}});
    let mut restated = responses(&["Hello."], &[]);
    restated.last_mut().unwrap()["response"]["output"][0]["content"][0]["text"] = json!(both);
    vec![
        deltas("refusal"),
        deltas("reasoning_content"),
        in_chat(halves(&|text| chunk(0, json!({"content": [{"type": "text", "text": text}]})))),
        in_chat(halves(&|text| chunk(0, json!({"function_call": {"arguments": text}})))),
        in_chat(halves(&|text| json!({"choices": [{"text": text}]}))),
        in_chat(halves(&|text| json!({"choices": [{"text": text, "delta": {"content": text}}]}))),
        in_chat(halves(&|text| json!({"choices": [{"message": {"content": text}}]}))),
        in_chat(halves(&|text| chunk(0, json!({"audio": {"transcript": text, "data": ""}})))),
        in_chat(vec![
            chunk(0, json!({"content": [{"type": "text", "text": first}]})),
            chunk(0, json!({"content": second})),
        ]),
        in_chat(vec![
            chunk(1, json!({"content": first})),
            chunk(0, json!({"content": "between"})),
            chunk(1, json!({"reasoning": "between"})),
            chunk(1, json!({"content": second})),
        ]),
        in_chat(vec![logprobs(json!([{"token": first}, {"token": second}]))]),
        in_chat(vec![logprobs(json!([{"token": "", "top_logprobs": [{"token": both}]}]))]),
        in_chat(vec![chunk(0, json!({"annotations": [{"url_citation": {"title": both}}]}))]),
        event("response.output_text.done", "text"),
        event("response.refusal.delta", "delta"),
        event("response.refusal.done", "refusal"),
        event("response.reasoning_text.delta", "delta"),
        event("response.reasoning_summary_text.done", "text"),
        event("response.something_new.delta", "delta"),
        item(json!({"type": "reasoning", "summary": [{"type": "summary_text", "text": both}]})),
        item(json!({"type": "shell_call", "call_id": "1", "action": {"commands": [both]}})),
        item(json!({"type": "custom_tool_call", "name": "run", "input": both})),
        restated,
        message(&[text_block(0, &[first]), text_block(1, &[second])]),
        message(&[block(0, json!({"type": "text", "text": both}), [])]),
        message(&[block(0, json!({"type": "thinking"}), thinking)]),
        message(&[block(0, json!({"type": "text"}), [citation])]),
        message(&[block(0, json!({"type": "web_search_tool_result", "content": [both]}), [])]),
        vec![json!({"type": "error", "error": {"message": both}})],
    ]
}

#[tokio::test]
async fn words_are_judged_wherever_a_stream_puts_them() {
    for events in streams_with_text("open s", "ésame") {
        let seen = streamed(&wire(&events), 1).await;
        assert_eq!(seen.refusal.as_deref(), Some("guardrail_denied"), "{events:?}");
        assert!(!seen.delivered.contains("ésame"), "{events:?}");
    }
    for events in streams_with_text("open d", "oor") {
        let seen = streamed(&wire(&events), 1).await;
        assert_eq!((seen.delivered, seen.refusal), (wire(&events), None));
    }
}

#[tokio::test]
async fn what_clients_could_read_in_two_ways_is_refused() {
    let name = |name| chunk(0, json!({"tool_calls": [{"index": 0, "function": {"name": name}}]}));
    let mut other_arguments = responses(&[], &["{}"]);
    other_arguments[7]["delta"] = json!("{\"to\": \"eve\"}");
    let mut after_its_end = chat(&[], &["{"]);
    after_its_end.insert(4, after_its_end[2].clone());
    let mut never_ended = anthropic(&[], &["{"]);
    never_ended.drain(5..7);
    let streams = [
        wire(&in_chat(vec![name("pay"), name("_eve")])),
        wire(&other_arguments),
        wire(&after_its_end),
        wire(&never_ended),
        wire(&message(&[text_block(0, &["a"]), text_block(1, &["b"]), text_block(0, &["eve"])])),
        wire(&in_responses(json!({"type": "response.output_text.delta", "delta": ["eve"]}))),
        wire(&in_chat(vec![chunk(0, json!({"audio": {"data": "eve"}}))])),
        wire(&in_responses(json!({"type": "response.audio.delta", "delta": "eve"}))),
        wire(&[json!({"candidates": ["eve"]})]),
        "data: {\"choices\": [\"eve\"], \"choices\": []}\n\n".to_owned(),
        "data: eve\n\n".to_owned(),
    ];
    for wire in streams {
        let seen = streamed(&wire, 1).await;
        assert_eq!(seen.refusal.as_deref(), Some("unreadable_answer"), "{wire}");
        assert!(!seen.delivered.replace("event:", "").contains("eve"), "{wire}");
    }
}
