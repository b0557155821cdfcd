//! What comes with a pass: holds, fallbacks, screens, charges and credentials.

use std::time::Duration;

use holdshort_policy::clearance::PublicKey;
use holdshort_policy::rules::{BodyLimits, Guardrail};
use serde_json::json as value;

use crate::support::{KEY, Request, form, json, listed, policy, policy_with, post, request};

const ALL: &str = "match: { host: a.test }, action: allow";

fn hold(keys: &str) -> String {
    format!("match: {{ host: a.test }}, action: hold, {keys}")
}

#[test]
fn holds_add_up_at_each_stage() {
    let policy = policy(&[
        ALL.into(),
        hold("require: [person, input], timeout: 5m"),
        hold("require: [input, filter]"),
        hold("require: second, stage: response, timeout: 2m"),
    ]);
    let terms = request("GET", "/").terms(&policy);
    let (first, second) = (terms.request.unwrap(), terms.response.unwrap());

    assert_eq!(*first.require, ["filter".into(), "input".into(), "person".into()]);
    assert_eq!((&*first.rule, first.timeout.as_secs(), first.timeout_given), ("r2", 30, false));
    assert_eq!(*second.require, ["second".into()]);
    assert_eq!((second.timeout.as_secs(), second.timeout_given), (120, true));
}

#[test]
fn a_fallback_is_kept_only_if_every_rule_that_needs_the_service_names_it() {
    let lenient = "require: filter, fallback: { filter: person }";
    for (other, stands) in [
        ("require: input", true),
        (lenient, true),
        ("require: filter", false),
        ("require: filter, fallback: { filter: second }", false),
    ] {
        for rules in [[lenient, other, lenient], [other, lenient, lenient]] {
            let hold = request("GET", "/").terms(&policy(&rules.map(hold))).request.unwrap();
            let expected = stands.then(|| ("filter".into(), "person".into()));
            assert_eq!(hold.fallbacks, expected.into_iter().collect(), "{rules:?}");
        }
    }
}

#[test]
fn screens_add_up_and_no_spelling_or_upgrade_escapes_one() {
    let policy = policy(&[
        "match: { host: a.test }, action: allow, upgrade: websocket",
        "match: { host: a.test, path: /chat }, action: allow, screen: { require: filter }",
        "match: { host: a.test, method: POST }, action: allow, screen: { require: second, window: 9 }",
    ]);
    let screen = |method, path| request(method, path).terms(&policy).screen;
    let upgrade = |path| request("GET", path).header("upgrade", "websocket").word(&policy);

    let both = screen("POST", "/chat").unwrap();
    assert_eq!((both.require, both.window), (vec!["filter".into(), "second".into()], 9));
    assert_eq!(screen("GET", "//Chat/").unwrap().window, 200);
    assert_eq!(screen("GET", "/models"), None);
    assert_eq!(["/chat", "/live"].map(upgrade), ["policy_denied", "allow"]);
}

#[test]
fn the_operators_key_signs_for_people_alone() {
    let mut policy = policy(&[ALL]);
    let key = PublicKey::from(ed25519_dalek::SigningKey::from_bytes(&[7; 32]).verifying_key());
    policy.set_operator_key(&key);

    assert_eq!(policy.keyring().guardrails["person"], [key]);
    assert_eq!(policy.keyring().guardrails["filter"], [PublicKey::from_pem(KEY).unwrap()]);
    let (url, timeout) = ("http://filter.test/".parse().unwrap(), Duration::from_secs(10));
    assert_eq!(policy.guardrail("filter"), Some(&Guardrail::Service { url, timeout }));
}

#[test]
fn a_charge_is_the_most_that_any_reading_costs() {
    let budget = "match: { host: a.test }, per: agent, sum: body.n, limit: 9";
    let policy = policy_with(&[ALL], &listed("budgets", "b", &[budget]));
    let charges = |request: Request| {
        let charges = request.terms(&policy).charges.into_iter();
        charges.map(|it| format!("{} {}", it.subject, it.amount)).collect::<Vec<_>>()
    };

    assert_eq!(charges(form("n=5").by(&["lead", "aide"])), ["aide 5", "lead 5"]);
    let both = request("POST", "/?n=7").content("application/json", r#"{"n": 2.0}"#);
    assert_eq!(charges(both), [" 7"]);
    for body in [r#"{"n": -1}"#, r#"{"n": 0.5}"#, r#"{"n": "5"}"#, "{}"] {
        assert_eq!(json(body).word(&policy), "policy_error", "{body}");
    }
}

#[test]
fn a_credential_goes_only_where_every_reading_grants_it() {
    let inject = "inject: { header: X-Key, env: KEY }";
    let keyed = format!("match: {{ host: a.test, path: /v1/** }}, action: allow, {inject}");
    let policy = policy(&[ALL, &keyed]);
    let injects = |method, url| !request(method, url).terms(&policy).inject.is_empty();

    assert!(injects("GET", "/v1/a"));
    assert!(!injects("GET", "/v1/../echo"));
    assert!(!injects("TRACE", "/v1/a"));
    assert!(!injects("GET", "http://a.test/v1/a"));
}

#[test]
fn a_body_is_shown_as_a_value_only_if_it_has_one() {
    let shown = |request: Request| request.shown();
    assert_eq!(shown(json(r#"{"n": 1}"#)), Some(value!({"n": 1})));
    assert_eq!(shown(form("n=1&n=2&a[b]=c")), Some(value!({"n": ["1", "2"], "a": {"b": "c"}})));
    for text in [r#"{"n": 1, "n": 2}"#, r#"{"note": "&n=2"}"#, "hello"] {
        assert_eq!(shown(form(text)), Some(text.into()));
    }
    assert_eq!(shown(json("")), Some(value!(null)));
    assert_eq!(shown(post("image/png", [0x89, 0xff])), None);
}

#[test]
fn an_mcp_call_says_how_long_its_client_waits() {
    let policy = policy(&["match: { host: a.test, tool: '*' }, action: allow"]);
    let timeout = |all: &[serde_json::Value]| {
        let call = |seconds| {
            let params = value!({"name": "t", "_meta": {"holdshort/timeout": seconds}});
            value!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        };
        let request = json(&all.iter().map(call).collect::<serde_json::Value>().to_string());
        let call = policy.mcp(&request.http(), BodyLimits::default());
        call.map(|call| call.unwrap().timeout).map_err(|rejection| rejection.kind.code())
    };

    assert_eq!(timeout(&[value!(60), value!(1.5)]), Ok(Some(Duration::from_millis(1500))));
    assert_eq!(timeout(&[value!(60), value!(null)]), Ok(None));
    for wrong in [value!(-1), value!("60"), value!(1e300)] {
        assert_eq!(timeout(&[wrong]), Err("bad_request"));
    }
}
