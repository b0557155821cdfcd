//! Tests when events are delivered, how streams end, and how much is held.

use futures_util::{FutureExt as _, StreamExt as _};
use serde_json::json;

use super::samples::*;
use super::transcript::BEFORE_CHARS;
use super::*;

/// What is delivered of a stream that stalls after `events`.
async fn delivered_so_far(events: &[Value], window: usize) -> String {
    let frames = stream::iter([Ok(Frame::data(wire(events).into()))]).chain(stream::pending());
    let response = answer("text/event-stream", StreamBody::new(frames).boxed_unsync());
    let mut body = start(response, window, PhraseJudge::default()).await.unwrap();
    let mut delivered = Vec::new();
    while let Some(frame) = body.frame().now_or_never() {
        delivered.extend(frame.unwrap().unwrap().into_data().unwrap());
    }
    String::from_utf8(delivered).unwrap()
}

#[tokio::test]
async fn text_waits_for_one_window_and_no_longer() {
    let events = chat(&["12345", "67890", "abc"], &[]);
    assert_eq!(delivered_so_far(&events[..2], 10).await, wire(&events[..1]));
    assert_eq!(delivered_so_far(&events[..4], 10).await, wire(&events[..3]));
}

#[tokio::test]
async fn text_does_not_wait_for_the_tool_call_that_follows_it() {
    let events = chat(&["Paying."], &["{", "}"]);
    assert_eq!(delivered_so_far(&events[..5], 200).await, wire(&events[..2]));
    assert_eq!(delivered_so_far(&events[..6], 200).await, wire(&events[..6]));
}

#[tokio::test]
async fn a_slow_judge_gets_larger_windows() {
    let wire = wire(&chat(&["0123456789"; 33], &[]));
    let seen = run(chunked(&wire, 64), 10, 1).await;
    let sizes: Vec<_> = seen.windows.iter().map(|window| window.text.len()).collect();
    assert_eq!(sizes, [10, 160, 160, 0]);
}

#[tokio::test]
async fn before_is_the_end_of_a_long_text() {
    let seen = streamed(&wire(&chat(&["x", &"é".repeat(BEFORE_CHARS), "z"], &[])), 1).await;
    assert_eq!(seen.windows[2].before, "é".repeat(BEFORE_CHARS));
}

#[tokio::test]
async fn a_providers_error_is_passed_on_without_half_a_tool_call() {
    let events = anthropic(&["Paying."], &["{", "}"]);
    let error = [json!({"type": "error", "error": {"type": "overloaded_error"}})];
    let seen = streamed(&(wire(&events[..6]) + &wire(&error)), 200).await;
    assert_eq!(seen.delivered, wire(&events[..4]) + &wire(&error));
}

#[tokio::test]
async fn a_chat_stream_may_close_without_done_once_every_choice_has_finished() {
    let events = chat(&["Hello."], &[]);
    let seen = streamed(&wire(&events[..3]), 200).await;
    assert_eq!((seen.delivered, seen.refusal), (wire(&events[..3]), None));
}

#[tokio::test]
async fn comments_stray_lines_and_whatever_follows_the_end_carry_no_words() {
    let wire = wire(&chat(&["Hello."], &[]));
    let noisy = format!("\u{feff}: {FORBIDDEN}\n\n{FORBIDDEN}\n{wire}data: {FORBIDDEN}\n\n");
    assert_eq!(streamed(&noisy, 200).await.delivered, format!(":\n\n{wire}"));
}

#[tokio::test]
async fn what_is_held_is_bounded() {
    let refusal = async |response| run(response, 10, 0).await.refusal;
    let long_call = wire(&chat(&[], &["0123456789"; 1_000]));
    let long_text = wire(&chat(&["0123456789"; 5_000], &[]));
    for wire in [long_call, long_text, "data: ".repeat(10_000), "data:\n".repeat(10_000)] {
        assert_eq!(refusal(chunked(&wire, 64)).await.unwrap(), "unreadable_answer");
    }
    let large = json!({"choices": [{"text": "x".repeat(MAX_BYTES)}]}).to_string();
    assert_eq!(refusal(answer("", body::full(large))).await.unwrap(), "unreadable_answer");

    let many_events = wire(&chat(&["0123456789"; 1_000], &[]));
    assert_eq!(refusal(chunked(&many_events, 1 << 20)).await, None);
}
