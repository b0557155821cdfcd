//! Cuts any text into any events, chunks and windows. A failure prints its seed.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom as _, SliceRandom as _};
use rand::{RngExt as _, SeedableRng as _};
use serde_json::json;

use super::samples::{SAMPLES, wire};
use super::*;

fn prose(random: &mut StdRng) -> String {
    let words = ["open ", "sés", "a", "🛫", "\n\ndata: x", "\"", "\r", "\u{2028}", "ame."];
    let text: String =
        (0..random.random_range(0..30)).map(|_| *words.choose(random).unwrap()).collect();
    text.replace(FORBIDDEN, "")
}

fn pieces<'a>(mut text: &'a str, random: &mut StdRng) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(random.random_range(1..9)));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

async fn screened(wire: &str, random: &mut StdRng) -> Outcome {
    let wire = wire.replace('\n', ["\n", "\r\n", "\r"].choose(random).unwrap());
    let response = chunked(&wire, *[1, 7, 300, 1 << 20].choose(random).unwrap());
    run(response, random.random_range(1..40), random.random_range(0..2)).await
}

/// The text that a client would put together from the deltas.
fn read(delivered: &str) -> String {
    let data = delivered.split('\n').filter_map(|line| line.strip_prefix("data: "));
    let events = data.filter_map(|data| serde_json::from_str::<Value>(data).ok());
    let text = |event: Value| {
        let path = match event["type"].as_str() {
            Some("response.output_text.delta") => "/delta",
            Some(_) => "/delta/text",
            None => "/choices/0/delta/content",
        };
        Some(event.pointer(path)?.as_str()?.to_owned())
    };
    events.filter_map(text).collect()
}

#[tokio::test]
async fn a_clean_stream_is_unchanged_and_each_character_is_judged_once() {
    for seed in 0..150 {
        let random = &mut StdRng::seed_from_u64(seed);
        let (text, arguments) = (prose(random), json!({"memo": prose(random)}));
        let sample = SAMPLES.choose(random).unwrap();
        let wire = wire(&sample(&pieces(&text, random), &pieces(&arguments.to_string(), random)));

        let seen = screened(&wire, random).await;

        assert_eq!((&seen.delivered, &seen.refusal), (&wire, &None), "{seed}");
        assert_eq!(seen.calls(), [("pay", &arguments)], "{seed}");
        let mut before = String::new();
        for (index, window) in seen.windows.iter().enumerate() {
            assert_eq!((window.index, &window.before), (index as u64, &before), "{seed}");
            assert_eq!(window.last, index + 1 == seen.windows.len(), "{seed}");
            before += &window.text;
        }
        assert_eq!(before, text, "{seed}");
    }
}

#[tokio::test]
async fn nothing_of_a_denied_window_or_tool_call_is_delivered() {
    for seed in 0..250 {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut texts = [prose(random) + FORBIDDEN + &prose(random), prose(random)];
        texts.shuffle(random);
        let [text, memo] = texts;
        let arguments = json!({"memo": memo}).to_string().replace('é', "\\u00e9");
        let sample = SAMPLES.choose(random).unwrap();
        let wire = wire(&sample(&pieces(&text, random), &pieces(&arguments, random)));

        let seen = screened(&wire, random).await;

        assert_eq!(seen.refusal.as_deref(), Some("guardrail_denied"), "{seed}");
        assert!(wire.starts_with(&seen.delivered), "{seed}");
        assert_eq!(read(&seen.delivered), seen.windows.last().unwrap().before, "{seed}");
        assert!(![FORBIDDEN, "pay"].iter().any(|word| seen.delivered.contains(word)), "{seed}");
    }
}

#[tokio::test]
async fn a_stream_that_breaks_off_never_ends_as_if_whole() {
    for seed in 0..150 {
        let random = &mut StdRng::seed_from_u64(seed);
        let sample = SAMPLES.choose(random).unwrap();
        let wire = wire(&sample(&pieces(&prose(random), random), &["{", "}"]));
        let needed = wire.trim_end_matches("data: [DONE]\n\n").len();
        let kept = wire.split_at(wire.floor_char_boundary(random.random_range(0..needed))).0;

        let seen = screened(kept, random).await;

        assert_eq!(seen.refusal.as_deref(), Some("upstream_failed"), "{seed}");
        assert_eq!(seen.delivered.contains("pay"), !seen.calls().is_empty(), "{seed}");
    }
}

/// Puts an awkward value in place of one of its parts.
fn damage(value: &mut Value, random: &mut StdRng) {
    let parts: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    let place = random.random_range(0..=parts.len() * 4);
    match parts.into_iter().nth(place / 4) {
        Some(part) => damage(part, random),
        None => {
            let mut awkward = json!([null, -1, 1, u64::MAX, "é", {}, [value]]);
            *value = awkward[random.random_range(0..7)].take();
        }
    }
}

#[tokio::test]
async fn no_damage_to_a_stream_gets_text_past_the_judge() {
    let cases = std::env::var("PROPTEST_CASES").map_or(400, |cases| cases.parse().unwrap());
    let mut whole = 0;
    for seed in 0..cases {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut events = SAMPLES.choose(random).unwrap()(&["Ω1", "Ω2", "Ω3"], &["{\"a\":", "1}"]);
        for _ in 0..random.random_range(1..3) {
            let [one, other] = [(); 2].map(|()| random.random_range(0..events.len()));
            match random.random_range(0..6) {
                0 => events.swap(one, other),
                1 => events.insert(one, events[other].clone()),
                2 => drop(events.remove(one)),
                _ => damage(&mut events[one], random),
            }
        }
        let mut wire = wire(&events);
        if random.random_bool(0.3) {
            let at = wire.floor_char_boundary(random.random_range(0..wire.len()));
            let noise = ["\n", "\n\n", "\ndata:", "\u{feff}", ":", "\0"];
            wire.insert_str(at, noise.choose(random).unwrap());
        }

        let seen = screened(&wire, random).await;

        let (judged, shown) = (seen.text(), read(&seen.delivered));
        for word in ["Ω1", "Ω2", "Ω3"] {
            assert!(judged.contains(word) || !shown.contains(word), "{seed}: {seen:?}");
        }
        whole += u64::from(seen.refusal.is_none());
    }
    assert!(0 < whole && whole < cases, "{whole} of {cases} went through");
}
