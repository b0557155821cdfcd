//! `when`: a value of the wrong type or spelling is an error, and never a quiet "no".

use holdshort_policy::rules::Decision;

use crate::support::{AMBIGUOUS, ERROR, FALSE, TRUE, check, denying, form, json, request};

#[test]
fn json_keeps_its_types() {
    check(
        json,
        [
            ("body.n + 1 > 500", r#"{"n": 500}"#, TRUE),
            ("body.n == 500", r#"{"n": 5e2}"#, TRUE),
            ("body.n > 500", r#"{"n": 500.5}"#, TRUE),
            ("body.n > 500", r#"{"n": 18446744073709551615}"#, TRUE),
            ("body.n > 500", r#"{"n": 100000000000000000000000}"#, TRUE),
            ("body.n > 500", r#"{"n": 500}"#, FALSE),
            ("body.n == 500", r#"{"n": "500"}"#, ERROR),
            ("body.n in [500]", r#"{"n": "500"}"#, ERROR),
            ("body.n > 500", r#"{"n": null}"#, ERROR),
            ("body.n > 500", "{}", ERROR),
            ("has(body.n) && body.n > 500", "{}", FALSE),
            ("has(body.n) && body.n > 500", r#"[{"n": 501}]"#, ERROR),
            ("body.to == 'eve'", r#"{"to": ["eve"]}"#, ERROR),
            ("'eve' in body.to", r#"{"to": "eve"}"#, ERROR),
            ("'eve' in body.to", r#"{"to": [["eve"]]}"#, ERROR),
            ("body.to.exists(x, x == 'eve')", r#"{"to": "eve"}"#, ERROR),
            ("body.all_users", r#"{"all_users": 1}"#, ERROR),
            ("body.all_users == true", r#"{"all_users": "true"}"#, ERROR),
            ("has(body.all_users)", r#"{"allUsers": true}"#, AMBIGUOUS),
            ("body.n > 500", r#"{"n": 1, "N": 501}"#, AMBIGUOUS),
            ("body.n > 500", r#"{"n": 1, "m": 1, "M": 2}"#, FALSE),
            ("body.n", r#"{"n": 1}"#, ERROR),
        ],
    );
}

#[test]
fn a_forms_text_is_read_as_the_rule_expects_it() {
    check(
        form,
        [
            ("body.n > 500", "n=501", TRUE),
            ("body.n > 500", "n=99", FALSE),
            ("body.n > 500", "n=1e3", ERROR),
            ("body.n > 500", "n=0501", ERROR),
            ("body.on", "on=True", TRUE),
            ("body.on", "on=1", ERROR),
            ("body.items[1].n > 5", "items[0][n]=1&items[1][n]=6", TRUE),
            ("body.to.exists(x, x == 'eve')", "to=eve", TRUE),
            ("body.to.exists(x, x == 'eve')", "to=ada&to=bob", FALSE),
            ("body.to == 'eve'", "to=ada&to=eve", TRUE),
            ("body.to == 'eve'", "to=ada;to=eve", TRUE),
            ("body.to == 'eve'", "to=ada&to[]=eve", AMBIGUOUS),
        ],
    );
}

#[test]
fn the_query_and_the_path_have_their_readings_too() {
    check(
        |path| request("GET", path),
        [
            ("query.n > 500", "/?%6e=501", TRUE),
            ("query.n > 500", "/?n=1", FALSE),
            ("has(body.n)", "/?n=1", TRUE),
            ("path.startsWith('/admin')", "/x/../Admin", TRUE),
            ("path == '/admin'", "/admin/", TRUE),
            ("path == '/admin'", "/admin.json", TRUE),
            ("path.endsWith('.exe')", "/a.EXE", TRUE),
            ("path.endsWith('.exe')", "/a.exe.txt", FALSE),
            ("!path.endsWith('.txt')", "/a.txt", FALSE),
            ("!path.matches('^/[a-z]+[.]txt$')", "/a.txt", FALSE),
            ("path.startsWith('/admin')", "/x/admin", FALSE),
        ],
    );
}

#[test]
fn a_header_is_found_in_any_case_and_twice_is_not_once() {
    let policy = denying("headers['X-Mode'] == 'live'");
    let once = request("GET", "/").header("x-mode", "test");
    assert_eq!(once.word(&policy), FALSE);
    assert_eq!(once.header("x-mode", "live").word(&policy), ERROR);
    assert_eq!(request("GET", "/").header("x-mode", "live").word(&policy), TRUE);
}

#[test]
fn a_null_field_is_present_unless_the_condition_cannot_read_it() {
    let null = r#"{"cc": null, "admin": null}"#;
    check(
        json,
        [
            ("has(body.cc) && size(body.cc) > 5", null, FALSE),
            ("has(body.cc) && size(body.cc) > 1", r#"{"cc": ["a", "b"]}"#, TRUE),
            ("has(body.cc) && body.cc.exists(x, x == 'eve')", null, FALSE),
            ("!has(body.cc) || body.cc.startsWith('a')", null, TRUE),
            ("body.?cc.orValue(0) > 5", null, FALSE),
            ("has(body.cc)", null, TRUE),
            ("(!has(body.cc) || size(body.cc) < 5) && has(body.admin)", null, TRUE),
            ("size(body.cc) > 5", null, ERROR),
            ("has(body.cc) && size(body.cc) > 5", r#"{"cc": 7}"#, ERROR),
        ],
    );
}

#[test]
fn a_lone_surrogate_is_judged_as_replaced_and_as_dropped() {
    check(
        json,
        [
            ("body.n > 5", r#"{"n": 1, "note": "cut \ud83d"}"#, FALSE),
            ("body.n > 5", r#"{"n": 6, "note": "\udc00\ud83d\ud83d"}"#, TRUE),
            ("body.s == '😀'", r#"{"s": "\ud83d\ude00"}"#, TRUE),
            (r"body.s == '\\ud83d'", r#"{"s": "\\ud83d"}"#, TRUE),
            (r"body.s == 'a\ufffd'", r#"{"s": "a\ud83d"}"#, TRUE),
            ("'admin' in body.roles", r#"{"roles": ["ad\ud800min"]}"#, TRUE),
            ("has(body.admin)", r#"{"ad\ud800min": true}"#, AMBIGUOUS),
        ],
    );
}

#[test]
fn a_condition_cannot_build_far_more_than_the_body_holds() {
    let long = |text: &str| {
        json(&format!(r#"{{"s": "{}", "t": "{}"}}"#, text.repeat(50_000), "y".repeat(50_000)))
    };
    check(
        long,
        [
            ("size(body.s.replace('x', body.t)) < 0", "a", FALSE),
            ("size(body.s.replace('x', body.t)) < 0", "x", ERROR),
            ("size(body.s.split('x').join(body.t)) < 0", "x", ERROR),
            ("size(body.s.split('x')) < 0", "x", FALSE),
            ("size(body.s.split('x')) < 0", "xxxxxxxxxxxxxxxxxxxx", ERROR),
        ],
    );
}

#[test]
fn a_condition_that_would_run_long_is_cut_off_even_inside_an_or() {
    let policy = denying("body.l.exists(a, body.l.exists(b, body.l.exists(c, c < 0))) && false");
    let list = |length| json(&format!(r#"{{"l": {:?}}}"#, vec![1; length]));
    assert_eq!(list(5).word(&policy), FALSE);
    let Decision::Refuse(rejection) = list(5000).decide(&policy) else { panic!("it passed") };
    assert!(rejection.detail.contains("steps"), "{rejection:?}");
}

#[test]
fn an_error_names_the_rule_and_the_field_but_no_value() {
    for when in ["body.card > 5", "int(body.card) > 5", "body.card + 1 > 5", "body.card[0] > 5"] {
        let decision = json(r#"{"card": "s3cret"}"#).decide(&denying(when));
        let Decision::Refuse(rejection) = decision else { panic!("{when} passed") };
        assert_eq!(rejection.rule.as_deref(), Some("r1"));
        assert!(!rejection.detail.contains("s3cret"), "{rejection:?}");
        assert!(when != "body.card > 5" || rejection.detail.contains("`body.card`"));
    }
}
