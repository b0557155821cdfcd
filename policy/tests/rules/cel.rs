//! Conditions mean what CEL's specification says.

use serde_json::json as value;

use crate::support::{AMBIGUOUS, ERROR, FALSE, TRUE, check, denying, json, request};

#[test]
fn regular_expressions_are_re2() {
    for (pattern, matching, other) in [
        ("[;|&&]", "a & b", "a b"),
        ("[a~~b]", "~", "c"),
        ("^[+--]$", ",", "."),
        ("^[[a]]$", "[]", "a"),
        ("^[]a-]+$", "]-a", "b"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[^\W_][[:upper:]]$", "aB", "_B"),
        (r"\<script\>", "<script>", "script"),
        (r"^\w+$", "ada_1", "adà"),
        (r"^\d+$", "12", "١٢"),
        (r"^\S+$", "a\u{a0}b", "a b"),
        (r"\bdrop\b", "édropé", "dropped"),
        (r"\Bop", "drop", "éop"),
        (r"^\Qa.b\E+$", "a.bb", "axb"),
        (r"^\101\x42\x{43}[\x41-\x43]$", "ABCB", "ABCD"),
        (r"^a{,2}b{2}{x}$", "a{,2}bb{x}", "abb"),
        (r"^\p{^Greek}\pL$", "aβ", "ββ"),
        (r"(?i)^(?P<word>été)$", "ÉTÉ", "ete"),
        // These are not RE2, but release 0.1.0 took them.
        (r"^\d{1, 3}$", "123", "1234"),
        (r"\b{start}drop\b{end}", "a drop", "drops"),
        (r"(?x) ^ a \u0062 $", "ab", "a b"),
    ] {
        let policy = denying(&format!("body.s.matches(r'{pattern}')"));
        let found = [matching, other].map(|it| json(&value!({"s": it}).to_string()).word(&policy));
        assert_eq!(found, [TRUE, FALSE], "{pattern}");
    }
}

#[test]
fn the_standard_functions_work_on_a_request() {
    let body = r#"{"to": "Ada@Example.org", "l": ["a", "b"], "m": {"k": 1}, "t": "2027-03-01T23:30:00-05:00"}"#;
    let cases = [
        "body.to.substring(body.to.indexOf('@') + 1).upperAscii() == 'EXAMPLE.ORG'",
        "body.to.replace('.', '_').charAt(body.to.lastIndexOf('.')) == '_'",
        "body.l.join('-').reverse() == 'b-a' && '%s:%d'.format([body.l[0], body.m.k]) == 'a:1'",
        "'a,b,,c'.split(',', 3) == ['a', 'b', ',c'] && 'ab'.split('') == body.l",
        "body.?m.k.orValue(0) == 1 && body.?x.k.orValue(7) == 7 && !body.l[?2].hasValue()",
        "body.?x.or(body.?m).optMap(m, m.k + 1).value() == 2 && [?body.?x, 1] == [1]",
        "timestamp(body.t).getHours() == 4 && timestamp(body.t).getDayOfWeek('America/New_York') == 1",
        "duration('+1h30m') == duration('5400s') && duration('1µs') == duration('1000ns')",
        "body.m == {'k': 1.0} && type(body.m) == map && dyn(body.m) != 'auto'",
    ];
    check(json, cases.map(|when| (when, body, TRUE)));
    check(
        json,
        [
            ("body.?To.hasValue()", body, AMBIGUOUS),
            ("body.to.?k.hasValue()", body, ERROR),
            ("body.l.sum() > 1", body, ERROR),
            ("body.to.matches()", body, ERROR),
            ("body.m != 'auto'", body, ERROR),
        ],
    );
}

#[test]
fn a_duration_is_read_whole_or_not_at_all() {
    let policy = denying("duration(body.d) > duration('1h')");
    let word = |text| json(&value!({"d": text}).to_string()).word(&policy);
    assert_eq!(["0", "59m59.5s", "-2h", "1h1ns"].map(word), [FALSE, FALSE, FALSE, TRUE]);
    for text in ["1mo", "1m30", "1h 5h", "1s5d", "1e3s", "1.2.3s", "m", "", "1ms.h"] {
        assert_eq!(word(text), ERROR, "{text}");
    }
}

#[test]
fn business_hours_can_be_written() {
    let when = "now.getDayOfWeek('Europe/Paris') in [0, 6] || now.getHours('Europe/Paris') >= 17";
    check(
        |time| request("GET", "/").at(time),
        [
            (when, "2027-03-01T15:59:59Z", FALSE),
            (when, "2027-03-01T16:00:00Z", TRUE),
            (when, "2027-07-01T15:00:00Z", TRUE),
            (when, "2027-03-06T10:00:00Z", TRUE),
        ],
    );
    assert_eq!(request("GET", "/").word(&denying(when)), TRUE, "with no time, a deny acts");
}
