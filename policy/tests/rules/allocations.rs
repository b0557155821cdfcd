//! How often the rules allocate for a request that passes.

use holdshort_policy::rules::{Action, BodyLimits, Caller, Decision, Policy};

use crate::support::{Request, policy, request};

const HOLD: &str = "match: { host: 127.0.0.1, method: POST }, action: hold, require: [input]";
const LIMIT: &str = "body.external && body.recipient_count > 1000";

/// One hold, one deny that is evaluated, and denies for other paths and hosts.
fn guarded(when: &str, rules: usize) -> Policy {
    let deny = |host: &str, path: &str, when: &str| {
        format!(
            "match: {{ host: {host}, method: POST, path: {path} }}, when: {when:?}, action: deny"
        )
    };
    let others = (2..rules).map(|at| {
        let host = if at % 2 == 1 { "127.0.0.1".into() } else { format!("api-{at}.test") };
        deny(&host, &format!("/service-{at}/*"), "body.recipient_count > 1")
    });
    let first = [HOLD.into(), deny("127.0.0.1", "/broadcasts", when)];
    policy(&Vec::from_iter(first.into_iter().chain(others)))
}

fn broadcast(more: &str) -> Request {
    let text = "x".repeat(244);
    let body = format!(r#"{{"external": true, "recipient_count": 200, "text": "{text}"{more}}}"#);
    request("POST", "http://127.0.0.1:8080/broadcasts").content("application/json", body)
}

/// Makes the calls that the proxy makes. The first round fills the regular expressions' caches.
fn allocations(request: &Request, policy: &Policy) -> u64 {
    let (http, limits) = (request.http(), BodyLimits::default());
    let caller = Caller { run: Some("run"), ..Caller::default() };
    let judge = || {
        assert_eq!(policy.mcp(&http, limits), Ok(None));
        let decision = policy.decide_quickly(&Action::Http(http), &caller, limits);
        assert!(matches!(decision, Some(Decision::Pass(terms)) if terms.request.is_some()));
    };
    // Other tests' threads borrow those caches too, so the least of some rounds counts.
    (0..20).map(|_| allocation_counter::measure(judge).count_total).min().unwrap()
}

#[test]
fn a_judged_body_takes_the_same_few_allocations_under_any_number_of_rules() {
    let counts = [10, 200].map(|rules| allocations(&broadcast(""), &guarded(LIMIT, rules)));
    assert_eq!(counts, [2, 2]);
}

#[test]
fn common_conditions_add_few_allocations() {
    let request = broadcast(r#", "price": 1.5, "to": [{"name": "a"}, {"name": "b"}]"#);
    let cases = [
        ("body.price > 2.5 || body.external == false", 2),
        ("has(body.cc) || size(body.to) > 5 || body.to[0].name == 'c'", 2),
        ("body.text.startsWith('y') || body.text.matches('^y')", 2),
        ("path.endsWith('/all') || method != 'POST'", 0),
        ("body.text in ['a', 'b']", 4),
        ("body.to.exists(it, it.name == 'c')", 4),
        ("headers['content-type'] == 'text/plain'", 2),
    ];
    assert_eq!(cases.map(|(when, _)| (when, allocations(&request, &guarded(when, 2)))), cases);
}
