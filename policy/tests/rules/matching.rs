//! What `match` and `except` match.

use holdshort_policy::rules::{Action, BodyLimits, Caller, Decision, Reach};

use crate::support::{policy, request};

const ALL: &str = "match: { host: '*' }, action: allow";

/// Whether an allow with this `match` grants the request, and whether a deny with it stops it.
fn effect(matcher: &str, method: &str, url: &str) -> (bool, bool) {
    let rule = |action| format!("match: {{ {matcher} }}, action: {action}");
    let request = request(method, url);
    let grants = request.word(&policy(&[rule("allow")])) == "allow";
    (grants, request.word(&policy(&[ALL.into(), rule("deny")])) != "allow")
}

const MATCHES: (bool, bool) = (true, true);
const IN_DOUBT: (bool, bool) = (false, true);
const MISSES: (bool, bool) = (false, false);

#[test]
fn hosts() {
    for (pattern, host, expected) in [
        ("A.Test.", "a.test", MATCHES),
        ("a.test", "a.test:8443", MATCHES),
        ("a.test:443", "a.test:8443", MISSES),
        ("a.test", "b.a.test", MISSES),
        ("*.a.test", "c.b.a.test", MATCHES),
        ("*.a.test", "a.test", MISSES),
        ("*.a.test", "ba.test", MISSES),
        ("[::1]:443", "[0:0::1]", MATCHES),
        ("192.0.2.1", "[::ffff:192.0.2.1]", MATCHES),
        ("192.0.2.1", "0xc0.0.2.1", IN_DOUBT),
        ("192.0.2.1", "3221225985", IN_DOUBT),
    ] {
        let found = effect(&format!("host: '{pattern}'"), "GET", &format!("https://{host}/"));
        assert_eq!(found, expected, "{pattern} {host}");
    }
}

#[test]
fn paths() {
    for (pattern, path, expected) in [
        ("/a/*", "/a/b", MATCHES),
        ("/a/*", "/a/b/c", MISSES),
        ("/a/*", "/a", MISSES),
        ("/a/**", "/a", MATCHES),
        ("/a/**/z", "/a/b/c/z", MATCHES),
        ("/a/**", "/ab", MISSES),
        ("/a/", "/a/", MATCHES),
        ("/", "/", MATCHES),
        ("/", "/a", MISSES),
        ("/é", "/%C3%A9", MATCHES),
        ("/a", "/%61", MATCHES),
        ("/a/**", "/a/b%2Fc//d;v=1/E.txt", MATCHES),
        ("/a", "/A", IN_DOUBT),
        ("/a", "/a/", IN_DOUBT),
        ("/a", "/a.json", IN_DOUBT),
        ("/a", "/a.json/b", MISSES),
        ("/a/*", "/a/b%2Fc", IN_DOUBT),
        ("/a/**", "/a/../b", IN_DOUBT),
        ("/a/**", "/b/%252e%252e/a/c", IN_DOUBT),
    ] {
        let found = effect(&format!("host: a.test, path: '{pattern}'"), "GET", path);
        assert_eq!(found, expected, "{pattern} {path}");
    }
}

#[test]
fn methods() {
    assert_eq!(effect("host: a.test, method: get", "GET", "/"), MATCHES);
    assert_eq!(effect("host: a.test, method: GET", "HEAD", "/"), IN_DOUBT);
    assert_eq!(effect("host: a.test, method: GET", "POST", "/"), MISSES);
    assert_eq!(effect("host: a.test, method: PUT", "POST", "/?_method=put"), IN_DOUBT);
}

#[test]
fn an_exception_from_a_deny_must_match_exactly() {
    let policy = policy(&[ALL, "match: { path: /a/** }, except: { path: /a/open }, action: deny"]);
    assert_eq!(request("GET", "/a/open").word(&policy), "allow");
    for path in ["/a/OPEN", "/a/open.key", "/a/shut/../open", "/a/open/../shut"] {
        assert_eq!(request("GET", path).word(&policy), "policy_denied", "{path}");
    }
}

#[test]
fn only_a_rule_that_names_a_host_reaches_private_addresses() {
    for (rule, host, reach) in [
        ("match: { host: '*' }", "a.test", Reach::Public),
        ("match: { host: '*.test' }, private: true", "a.test", Reach::Private),
        ("match: { host: a.test }", "a.test", Reach::Private),
        ("match: { host: [b.test, '*'] }", "a.test", Reach::Public),
        ("match: { host: 192.0.2.1 }", "192.0.2.1", Reach::Literal),
    ] {
        let policy = policy(&[format!("{rule}, action: allow")]);
        assert_eq!(request("GET", &format!("https://{host}/")).terms(&policy).reach, reach);
    }
}

#[test]
fn a_tunnel_and_an_upgrade_are_each_granted_by_name() {
    let policy = policy(&[
        ALL,
        "match: { host: t.test }, action: allow, tunnel: true",
        "match: { host: w.test }, action: allow, upgrade: websocket",
    ]);
    let tunnel = |host| {
        let action = Action::Tunnel { host, port: 443 };
        let decision = policy.decide(&action, &Caller::default(), BodyLimits::default());
        (policy.tunnels(host, 443), matches!(decision, Decision::Pass(_)))
    };
    let upgrade = |url, protocol| request("GET", url).header("upgrade", protocol).word(&policy);

    assert_eq!([tunnel("t.test"), tunnel("w.test")], [(true, true), (false, false)]);
    assert_eq!(upgrade("https://w.test/", "WebSocket"), "allow");
    assert_eq!(upgrade("https://w.test/", "h2c"), "policy_denied");
    assert_eq!(upgrade("https://a.test/", "websocket"), "policy_denied");
}

#[test]
fn a_body_is_read_only_where_a_rule_would_look_at_it() {
    let policy = policy(&[ALL, "match: { path: /pay }, when: body.n > 1, action: deny"]);
    let reads = |path| request("POST", path).is_read(&policy);
    assert_eq!(["/pay", "/x/../PAY/", "/upload"].map(reads), [true, true, false]);
}

#[test]
fn an_upload_is_read_only_if_an_override_in_it_could_escape_a_rule() {
    let types = ["application/x-www-form-urlencoded", "multipart/form-data", "", "image/png"];
    let reads = |rule: &str, length: usize| {
        let policy = policy(&[ALL, rule]);
        types.map(|kind| {
            let sent = request("POST", "/upload").header("content-length", &length.to_string());
            if kind.is_empty() { sent } else { sent.header("content-type", kind) }.is_read(&policy)
        })
    };
    let deletes = "match: { host: a.test, method: DELETE }, action: deny";
    let writes = "match: { host: a.test, method: [POST, DELETE] }, action: hold, require: input";

    assert_eq!(reads(deletes, 1 << 20), [true, true, true, false]);
    assert_eq!(reads(deletes, 1 << 30), [true, true, false, false]);
    assert_eq!(reads(writes, 1 << 20), [true, false, false, false]);
    assert_eq!(reads(writes, 1 << 30), [false; 4]);
    assert_eq!(reads(&format!("{deletes}, except: {{ path: /upload }}"), 1 << 20), [false; 4]);
}
