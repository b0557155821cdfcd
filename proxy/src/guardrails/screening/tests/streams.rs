//! When things are delivered, how streams end, and what they may cost.

use futures_util::{FutureExt as _, StreamExt as _};
use serde_json::json;

use super::samples::*;
use super::transcript::BEFORE_CHARS;
use super::*;

/// What is delivered of a stream that stalls after `events`.
async fn delivered_so_far(events: &[Value], window: usize) -> String {
    let frames = stream::iter([Ok(Frame::data(wire(events).into()))]).chain(stream::pending());
    let response = answer("text/event-stream", StreamBody::new(frames).boxed_unsync());
    let screened = screen(response, window, BodyLimits::default(), Censor::default()).await;
    let (mut body, mut delivered) = (screened.unwrap().into_body(), Vec::new());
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
    let judge = Censor { slowness: 1, ..Censor::default() };
    let seen = watch(chunked(wire.as_bytes(), 64), 10, BodyLimits::default(), judge).await;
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
    let limits = BodyLimits { max_bytes: 4_000, ..BodyLimits::default() };
    let refusal = async |response| watch(response, 10, limits, Censor::default()).await.refusal;
    let long_call = wire(&chat(&[], &["0123456789"; 100]));
    let long_text = wire(&chat(&["0123456789"; 500], &[]));
    for wire in [long_call, long_text, "data: ".repeat(1_000), "data:\n".repeat(1_000)] {
        assert_eq!(refusal(chunked(wire.as_bytes(), 64)).await.unwrap(), "unreadable_answer");
    }
    let large = json!({"choices": [{"text": "x".repeat(4_000)}]}).to_string();
    assert_eq!(refusal(answer("", body::full(large))).await.unwrap(), "unreadable_answer");

    let many_events = wire(&chat(&["0123456789"; 100], &[]));
    assert_eq!(refusal(chunked(many_events.as_bytes(), 1 << 20)).await, None);
}

#[tokio::test]
async fn a_compressed_answer_is_refused_and_a_providers_refusal_is_not() {
    let mut compressed = chunked(wire(&chat(&[], &[])).as_bytes(), 64);
    compressed.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    let seen = watch(compressed, 10, BodyLimits::default(), Censor::default()).await;
    assert_eq!(seen.refusal.as_deref(), Some("unreadable_answer"));

    let busy = Response::builder().status(429).body(body::full("Slow down.")).unwrap();
    assert_eq!(
        watch(busy, 10, BodyLimits::default(), Censor::default()).await.delivered,
        "Slow down."
    );
}
