//! The rules take shortcuts for ordinary input. Each is compared here with the general code, which
//! is reached by a spelling that means the same. Fewer allocations show that a shortcut was taken.

use std::cell::Cell;
use std::collections::BTreeSet;

use holdshort_policy::rules::{
    Action, BodyLimits, Caller, Decision, McpRequest, Policy, Rejection, parse_document,
};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value, json};

use crate::support::{
    AMBIGUOUS, ERROR, FALSE, Request, TRUE, denying, json, policy, request, seeded,
};

const CONDITIONS: [&str; 10] = [
    "body.on && body.amount > 1000",
    "has(body.to) && body.to.exists(it, it == 'b')",
    "body.?amount.orValue(0) == 1.5 || body.on == false",
    "body.amount in [200, 5000u, null]",
    "path.startsWith('/a/') && path != '/a/b'",
    "path.endsWith('/B') || path == '/a.json'",
    "has(query.on) && query.on",
    "headers['content-type'].contains('form') || host != '127.0.0.1'",
    "has(body.user_id) && size(body.user_id) > 1",
    "body.to == ['a', 'b'] || body.to == {'a': 1}",
];
const PATHS: [&str; 9] =
    ["/", "/a", "/a/b", "/a/b", "/a/B/", "/a.json", "/x/../a/b", "/%61", "/a//b"];
const QUERIES: [&str; 6] = ["", "", "", "?on=true", "?amount=5000&amount=1", "?_method=DELETE"];
const TYPES: [&str; 6] = [
    "application/json",
    "application/json",
    "application/json; charset=utf-8",
    "application/json; charset=utf-16",
    "application/x-www-form-urlencoded",
    "text/plain",
];
const KEYS: [&str; 7] = ["on", "amount", "to", "user_id", "userId", "Amount", "é"];
const VALUES: [&str; 11] = [
    "true",
    "false",
    "null",
    "200",
    "5000",
    "1.5",
    r#""5000""#,
    r#""x&amount=5000""#,
    r#""a\ud800""#,
    r#"["a", "b"]"#,
    r#"{"a": 1}"#,
];
const OTHER_BODIES: [&str; 6] = [
    "",
    "{",
    "on=true&amount=5000",
    "on=true&amount=1&amount=5000",
    r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "t"}}"#,
    r#"{"jsonrpc": "2.0", "id": 1, "method": "tools\u002fcall", "params": {"name": "t"}}"#,
];

fn bodies() -> impl Strategy<Value = String> {
    let fields = prop::collection::vec((select(&KEYS), select(&VALUES)), 0..4);
    let object = fields.prop_map(|fields| {
        let fields = Vec::from_iter(fields.iter().map(|(key, it)| format!(r#""{key}": {it}"#)));
        format!("{{{}}}", fields.join(", "))
    });
    let sound = (any::<bool>(), 0..2000)
        .prop_map(|(on, amount)| json!({"on": on, "amount": amount, "to": ["a"]}).to_string());
    prop_oneof![3 => object, 2 => sound, 1 => select(&OTHER_BODIES).prop_map(String::from)]
}

/// `more` is a rule that no request here can match.
fn guarded(when: &str, more: &str) -> Policy {
    policy(&[
        "match: { host: 127.0.0.1, method: POST }, action: hold, require: [input]",
        &format!("match: {{ host: 127.0.0.1 }}, when: {when:?}, action: deny"),
        "match: { host: 127.0.0.1, path: /a/b }, action: hold, require: [person]",
        &format!("match: {{ host: other.test{more} }}, action: deny"),
    ])
}

type Judged = (Result<Option<McpRequest>, Rejection>, Decision);

fn judge(request: &Request, policy: &Policy) -> (Option<Judged>, u64) {
    let mut judged = None;
    let counts = allocation_counter::measure(|| {
        judged = Some((policy.mcp(&request.http(), BodyLimits::default()), request.decide(policy)));
    });
    (judged, counts.count_total)
}

#[test]
fn a_request_is_judged_alike_with_each_shortcut_and_without_it() {
    const CASES: u32 = 600;
    let policies = CONDITIONS.map(|when| (guarded(when, ""), guarded(when, ", tool: t")));
    let (taken, [passed, cheap]) = <([Cell<u32>; 4], [Cell<u32>; 2])>::default();
    let cases = (0..policies.len(), select(&PATHS), select(&QUERIES), select(&TYPES), bodies());
    let result = TestRunner::new(seeded(CASES)).run(&cases, |(at, path, query, media, body)| {
        let (policy, with_tools) = &policies[at];
        let send = |host: &str, media: &str| {
            request("POST", &format!("http://{host}{path}{query}")).content(media, body.clone())
        };
        let usual = send("127.0.0.1", media);
        let (expected, least) = judge(&usual, policy);
        let others = [
            judge(&send("[::ffff:127.0.0.1]", media), policy),
            judge(&send("127.0.0.1", &format!("{media};")), policy),
            judge(&usual.clone().header("x-original-url", path), policy),
            judge(&usual, with_tools),
        ];
        for ((found, count), taken) in others.iter().zip(&taken) {
            prop_assert_eq!(found, &expected);
            taken.update(|it| it + u32::from(*count > least));
        }
        cheap.update(|it| it + u32::from(least <= 4));
        passed.update(|it| it + u32::from(matches!(expected, Some((_, Decision::Pass(_))))));
        Ok(())
    });
    result.unwrap();
    assert!(taken.iter().all(|it| it.get() > CASES / 5), "{taken:?}");
    assert!(cheap.get() > CASES / 30, "{cheap:?}");
    assert!((CASES / 5..CASES * 4 / 5).contains(&passed.get()), "{passed:?}");
}

/// An object that a condition builds is searched by the general code, and a space before each name
/// makes the names be compared letter by letter.
#[test]
fn a_field_is_found_alike_in_the_request_and_in_a_copy() {
    const NAMES: [&str; 14] =
        ["a", "A", "b", "a_b", "aB", "_a", "-a", "s", "ſ", "é", "a\0b", "\ta", "1", ""];
    let direct = denying("body.object[body.name] == 1");
    let copy = "{body.k[0]: body.v[0], body.k[1]: body.v[1], body.k[2]: body.v[2]}[body.name] == 1";
    let (copy, words) = (denying(copy), Cell::new(Vec::new()));
    let values =
        prop::collection::vec(select(vec![json!(1), json!(2), json!(null), json!("1")]), 3);
    let cases = (subsequence(&NAMES, 3), values, select(&NAMES));
    let result = TestRunner::new(seeded(600)).run(&cases, |(keys, values, name)| {
        let object = Map::from_iter(keys.iter().map(ToString::to_string).zip(values.clone()));
        let word = json(&json!({"object": object, "name": name}).to_string()).word(&direct);
        let keys = Vec::from_iter(keys.iter().map(|key| format!(" {key}")));
        let spaced = json!({"k": keys, "v": values, "name": format!(" {name}")});
        prop_assert_eq!(word, json(&spaced.to_string()).word(&copy));
        words.set([words.take(), vec![word]].concat());
        Ok(())
    });
    result.unwrap();
    let words = words.take();
    for word in [TRUE, FALSE, ERROR, AMBIGUOUS] {
        assert!(words.iter().filter(|it| **it == word).count() > 10, "{word}");
    }
}

/// After many dots and slashes, a body is searched by the whole pattern.
#[test]
fn a_method_or_a_call_is_found_alike_with_the_quick_search_and_without_it() {
    let policy = policy(&[
        "match: { host: a.test }, action: allow",
        "match: { host: a.test, method: DELETE }, action: deny",
        "match: { tool: erase }, action: deny",
    ]);
    let names =
        ["_method", "_METHOD", ".Method", r"\u005fmethod", r"_m\u0065thod", "method", "a_b"];
    let methods = [
        "tools/call",
        "TOOLS/CALL",
        r"tools\/call",
        r"tools\u002fcall",
        r"tools/\ud800call",
        "tools/c\0all",
        "tools/list",
        "notifications/cancelled",
    ];
    let overrides = names.map(|name| format!(r#""{name}": "DELETE""#));
    let calls = methods.map(|it| format!(r#""method": "{it}", "params": {{"name": "erase"}}"#));
    let mut allowed = 0;
    for fields in overrides.iter().chain(&calls) {
        let [quick, whole] = [String::new(), "./".repeat(100)].map(|id| {
            let request = json(&format!(r#"{{"jsonrpc": "2.0", "id": "{id}", {fields}}}"#));
            let mcp = policy.mcp(&request.http(), BodyLimits::default());
            (request.word(&policy), mcp.map(|it| it.is_some()).ok())
        });
        assert_eq!(quick, whole, "{fields}");
        allowed += usize::from(quick.0 == "allow");
    }
    assert_eq!(allowed, 4);
}

/// The condition takes five steps, and a step for each key and for each 64 bytes of one. The body
/// takes one for each KiB.
#[test]
fn each_key_that_a_search_passes_costs_its_steps() {
    let policy = denying("body.a == 1");
    let is_quick = |count: usize| {
        let keys = (0..count).map(|at| (format!("{at:0640}"), Value::Null));
        let body = Value::from_iter(keys.chain([("a".into(), 1.into())]));
        let request = json(&body.to_string());
        let action = Action::Http(request.http());
        policy.decide_quickly(&action, &Caller::default(), BodyLimits::default()).is_some()
    };
    assert_eq!([1719, 1720].map(is_quick), [true, false]);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_key_twice_is_found_in_an_object_of_any_size(keys in prop::collection::vec(0..300, 0..40)) {
        let fields = Vec::from_iter(keys.iter().map(|key| format!(r#""{key}": {{"{key}": 0}}"#)));
        let parsed = parse_document(format!("{{{}}}", fields.join(",")).as_bytes(), 64);
        prop_assert_eq!(parsed.is_ok(), BTreeSet::from_iter(&keys).len() == keys.len());
    }
}
