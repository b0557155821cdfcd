//! Sound input with random damage, for the readers that `parsers` does not reach. None may panic,
//! as that ends the sidecar, and none may let through what a plain reading forbids.

use std::io::{Read as _, Write as _};
use std::path::Path;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::{GzEncoder, ZlibEncoder};
use holdshort_policy::rules::{Action, BodyLimits, Caller, Policy, shown_body};
use proptest::prelude::*;
use proptest::sample::select;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::damage::{damage, damaged};
use crate::support::{HEAD, Request, json, load, policy, post, request, seeded};

static GUARDED: LazyLock<Policy> = LazyLock::new(|| {
    policy(&[
        "match: { host: [a.test, mcp.test] }, action: allow",
        "match: { host: a.test, method: POST }, when: has(body.ban), action: deny",
        "match: { host: a.test, method: GET }, when: has(query.ban), action: deny",
        "match: { host: a.test, method: DELETE }, action: deny",
        "match: { host: mcp.test, tool: erase }, action: deny",
    ])
});

const CONDITIONS: [&str; 8] = [
    "body.n + 1 > 2 && body.l[0] * body.f - body.n / 2 % 3 <= -4.5",
    "body.l.exists(a, body.l.all(b, a < b)) || body.l.map(c, c * 2).filter(d, d in [2, 4]) == []",
    r#"body.s.matches("^é.*[a-z]{2}$") ? body.s.startsWith("é") : body.s.contains("\u00e9")"#,
    r#"has(body.m.k) && size(body.m["k"]) == 1u && {"a": 1}.a == int("1") && !(null == body.z)"#,
    r#"timestamp(body.t) - duration("1h30m") < timestamp("2030-01-01T00:00:00Z") + duration(body.d)"#,
    r#"string(double(body.big)) + string(duration(body.d)) != body.s.trim().lowerAscii().split("t")[1]"#,
    r#"int(body.f) == -body.least || string(timestamp(body.t) + duration(body.d)) == string(b"é")"#,
    r#"headers["content-type"].endsWith(query.q) && path != host + method && 'x' in hosted_tools"#,
];
const OPERANDS: &str = r#"{"n": 3, "f": 1e308, "l": [1, 2, 3], "s": "été", "m": {"k": "v"}, "z": null,
    "t": "9999-12-31T23:59:59Z", "d": "2562047h", "big": 18446744073709551615,
    "least": -9223372036854775808, "tools": [{"type": "web_search"}]}"#;

fn has_ban(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Value>(bytes).is_ok_and(|it| it.get("ban").is_some())
}

fn compressed(coding: &str, text: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
    match coding {
        "gzip" => gzip.write_all(text).and_then(|()| gzip.finish()).unwrap(),
        "deflate" => zlib.write_all(text).and_then(|()| zlib.finish()).unwrap(),
        _ => compress_to_vec(text, CompressionLevel::Fastest),
    }
}

/// What a server has read by the time that its decoder ends or fails.
fn salvaged(coding: &str, bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let _ = match coding {
        "gzip" => MultiGzDecoder::new(bytes).read_to_end(&mut text),
        "deflate" => ZlibDecoder::new(bytes).read_to_end(&mut text),
        _ => Ok(0),
    };
    text
}

static COMPRESSED: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let squares: Vec<_> = (0..900).map(|number| number * number % 1009).collect();
    let texts = [json!({"ban": 1}), json!({"ban": squares, "text": OPERANDS})];
    let each = |coding| {
        texts.iter().map(move |it| (coding, compressed(coding, it.to_string().as_bytes())))
    };
    ["gzip", "deflate", "zstd"].into_iter().flat_map(each).collect()
});

/// Judges it in every way that the sidecar does.
fn passes(request: &Request, policy: &Policy) -> bool {
    let (http, limits) = (request.http(), BodyLimits::default());
    let _ = (request.is_read(policy), policy.mcp(&http, limits));
    let _ = shown_body(&request.headers, &request.body, limits);
    let (action, caller) = (Action::Http(http), Caller::default());
    if let Some(quick) = policy.decide_quickly(&action, &caller, limits) {
        assert_eq!(format!("{quick:?}"), format!("{:?}", policy.decide(&action, &caller, limits)));
    }
    request.word(policy) == "allow"
}

fn denying(when: &str) -> Option<Policy> {
    let rule = json!({"name": "r", "match": {"host": "a.test"}, "when": when, "action": "deny"});
    load(&format!("{HEAD}rules: [{rule}]"), "").ok()
}

#[test]
fn the_undamaged_input_is_understood() {
    for when in CONDITIONS {
        assert!(denying(when).is_some(), "{when}");
    }
    for (coding, bytes) in COMPRESSED.iter() {
        let request = post("application/json", bytes.clone()).header("content-encoding", coding);
        assert_eq!(request.word(&GUARDED), "policy_denied", "{coding}");
    }
    assert!(passes(&json("{}"), &GUARDED));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_compressed_body(sample in select(COMPRESSED.as_slice()), edits in damage()) {
        let (coding, bytes) = (sample.0, damaged(&sample.1, &edits));
        let request = post("application/json", bytes.clone()).header("content-encoding", coding);
        prop_assert!(!(passes(&request, &GUARDED) && has_ban(&salvaged(coding, &bytes))));
    }

    #[test]
    fn a_json_body_and_its_type(edits in damage(), type_edits in damage()) {
        let body = damaged(br#"{"a": [1, {"_method": "GET"}], "b\u0061n": "x&y=1"}"#, &edits);
        let media = damaged(br#"application/json; charset="utf-8"; boundary=x"#, &type_edits);
        let mut request = post("application/json", body.clone());
        prop_assert!(!(passes(&request, &GUARDED) && has_ban(&body)));
        if let Ok(media) = media.try_into() {
            request.headers.insert("content-type", media);
            prop_assert!(!(passes(&request, &GUARDED) && has_ban(&body)));
        }
    }

    #[test]
    fn a_form_or_a_query(
        text in select(&["a[b][0]=1&a[b][1]=%C3%A9&b%61n=1&c[]=2", "x=1&_method=DELETE&y.z=+"]),
        edits in damage(),
    ) {
        let text = damaged(text.as_bytes(), &edits);
        let is_forbidden = form_urlencoded::parse(&text)
            .any(|(name, value)| name == "ban" || name == "_method" && value == "DELETE");
        let mut requests = vec![post("application/x-www-form-urlencoded", text.clone())];
        let url = String::from_utf8(text).ok().map(|query| format!("https://a.test/?{query}"));
        let url = url.filter(|url| url.parse::<http::Uri>().is_ok() && !url.contains('#'));
        requests.extend(url.map(|url| request("GET", &url)));
        for request in requests {
            prop_assert!(!(passes(&request, &GUARDED) && is_forbidden), "{request:?}");
        }
    }

    #[test]
    fn an_mcp_message(in_batch: bool, edits in damage()) {
        let meta = json!({"holdshort/run": "r", "holdshort/timeout": 1.5});
        let params = json!({"name": "erase", "arguments": {"all": [true]}, "_meta": meta});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let body = if in_batch { json!([{"jsonrpc": "2.0", "method": "ping"}, call]) } else { call };
        let body = damaged(body.to_string().as_bytes(), &edits);

        let read = serde_json::from_slice(&body).unwrap_or(Value::Null);
        let mut messages = read.as_array().into_iter().flatten().chain([&read]);
        let erases = messages.any(|it| it["method"] == "tools/call" && it["params"]["name"] == "erase");
        let request = request("POST", "https://mcp.test/mcp").content("application/json", body);
        prop_assert!(!(passes(&request, &GUARDED) && erases));
    }

    #[test]
    fn a_condition(when in select(&CONDITIONS), edits in damage()) {
        let when = damaged(when.as_bytes(), &edits[..1]);
        if let Some(policy) = denying(&String::from_utf8_lossy(&when)) {
            passes(&json(OPERANDS), &policy);
        }
    }

    #[test]
    fn the_values_that_a_condition_reads(at in 0..CONDITIONS.len(), edits in damage()) {
        static POLICIES: LazyLock<[Policy; 8]> =
            LazyLock::new(|| CONDITIONS.map(|when| denying(when).unwrap()));
        let body = damaged(OPERANDS.as_bytes(), &edits[..1]);
        passes(&post("application/json", body), &POLICIES[at]);
    }

    #[test]
    fn a_file_of_test_cases(edits in damage()) {
        let cases = damaged(include_bytes!("../../../deploy/policies/mcp.test.yaml"), &edits);
        if let Err(problems) = GUARDED.test(Path::new("cases.yaml"), &cases, Default::default()) {
            prop_assert!(problems.to_string().contains("cases.yaml"), "{problems}");
        }
    }
}
