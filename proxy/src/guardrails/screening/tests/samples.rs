//! Streams as the providers send them: some text, then perhaps one call of the tool `pay`.

use serde_json::{Value, json};

pub type Sample = fn(&[&str], &[&str]) -> Vec<Value>;

pub const SAMPLES: [Sample; 3] = [chat, responses, anthropic];

pub fn wire(events: &[Value]) -> String {
    let write = |event: &Value| match (event.as_str(), event["type"].as_str()) {
        (Some(word), _) => format!("data: {word}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    };
    events.iter().map(write).collect()
}

pub fn chunk(choice: u64, delta: Value) -> Value {
    json!({"id": "c", "object": "chat.completion.chunk", "choices": [{"index": choice, "delta": delta}]})
}

pub fn chat(text: &[&str], arguments: &[&str]) -> Vec<Value> {
    let call = |function| chunk(0, json!({"tool_calls": [{"index": 0, "function": function}]}));
    let mut events = vec![chunk(0, json!({"role": "assistant", "content": ""}))];
    events.extend(text.iter().map(|text| chunk(0, json!({"content": text}))));
    events.extend(arguments.first().map(|_| call(json!({"name": "pay"}))));
    events.extend(arguments.iter().map(|text| call(json!({"arguments": text}))));
    events.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}));
    events.push(json!("[DONE]"));
    events
}

pub fn responses(text: &[&str], arguments: &[&str]) -> Vec<Value> {
    let event = |kind: &str, index: u64, field: &str, value: Value| json!({"type": format!("response.{kind}"), "output_index": index, field: value});
    let part = |text: &str| json!({"type": "output_text", "text": text, "annotations": []});
    let call = |text: &str| json!({"type": "function_call", "call_id": "1", "name": "pay", "arguments": text});
    let (said, given) = (text.concat(), arguments.concat());
    let mut output = vec![json!({"type": "message", "content": [part(&said)]})];
    let mut events = vec![
        json!({"type": "response.created", "response": {"output": []}}),
        event("output_item.added", 0, "item", json!({"type": "message", "content": []})),
        event("content_part.added", 0, "part", part("")),
    ];
    events.extend(text.iter().map(|text| event("output_text.delta", 0, "delta", json!(text))));
    events.push(event("output_text.done", 0, "text", json!(said)));
    events.push(event("content_part.done", 0, "part", part(&said)));
    events.push(event("output_item.done", 0, "item", output[0].clone()));
    if !arguments.is_empty() {
        let delta = |text| event("function_call_arguments.delta", 1, "delta", json!(text));
        output.push(call(&given));
        events.push(event("output_item.added", 1, "item", call("")));
        events.extend(arguments.iter().map(delta));
        events.push(event("function_call_arguments.done", 1, "arguments", json!(given)));
        events.push(event("output_item.done", 1, "item", output[1].clone()));
    }
    events.push(json!({"type": "response.completed", "response": {"output": output}}));
    events
}

pub fn block(index: u64, start: Value, deltas: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let delta = |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let mut events =
        vec![json!({"type": "content_block_start", "index": index, "content_block": start})];
    events.extend(deltas.into_iter().map(delta));
    events.push(json!({"type": "content_block_stop", "index": index}));
    events
}

pub fn text_block(index: u64, text: &[&str]) -> Vec<Value> {
    let deltas = text.iter().map(|text| json!({"type": "text_delta", "text": text}));
    block(index, json!({"type": "text", "text": ""}), deltas)
}

pub fn message(blocks: &[Vec<Value>]) -> Vec<Value> {
    let mut events = vec![json!({"type": "message_start", "message": {"content": []}})];
    events.extend(blocks.concat());
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}));
    events.push(json!({"type": "message_stop"}));
    events
}

pub fn anthropic(text: &[&str], arguments: &[&str]) -> Vec<Value> {
    let start = json!({"type": "tool_use", "id": "1", "name": "pay", "input": {}});
    let deltas =
        arguments.iter().map(|text| json!({"type": "input_json_delta", "partial_json": text}));
    let call = if arguments.is_empty() { Vec::new() } else { block(1, start, deltas) };
    message(&[text_block(0, text), call])
}
