//! Text from a form, a query or a header is a number where the rule treats it as one.

use crate::support::{
    ERROR, FALSE, Request, TRUE, check, form, json, listed, policy, policy_with, post, request,
};

fn query(fields: &str) -> Request {
    request("POST", &format!("/?{fields}"))
}

fn multipart(fields: &str) -> Request {
    let part = |(name, text)| {
        format!("--X\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
    };
    let parts: String = form_urlencoded::parse(fields.as_bytes()).map(part).collect();
    post("multipart/form-data; boundary=X", parts + "--X--\r\n")
}

#[test]
fn fields_compare_and_add_as_numbers() {
    let cases = [
        ("body.refund > body.paid", "refund=1000&paid=200", TRUE),
        ("body.refund > body.paid", "refund=200&paid=1000", FALSE),
        ("body.refund > body.paid", "refund=10.5&paid=9", TRUE),
        ("body.a + body.b > 100", "a=50&b=20", FALSE),
        ("body.a + body.b + body.c == 71.5", "a=50&b=20&c=1.5", TRUE),
        ("body.a + body.b != body.total", "a=50&b=20&total=70", FALSE),
        ("body.a - body.b > 0 && -body.a < 0 && body.a % 7 == 1", "a=50&b=20", TRUE),
        ("9.5 * body.quantity > 20.0", "quantity=3", TRUE),
        ("9.5 * body.quantity > 20.0", "quantity=2", FALSE),
        ("int(body.a + body.b) == 70", "a=50&b=20", TRUE),
        ("body.l.exists(x, x > body.most)", "l[]=9&l[]=100&most=20", TRUE),
        (
            "body.l.map(x, x.n * x.price).sum() == 23",
            "l[0][n]=2&l[0][price]=1.5&l[1][n]=4&l[1][price]=5",
            TRUE,
        ),
        ("body.?n.orValue(0) > body.m", "n=100&m=20", TRUE),
        // The rule treats these as text.
        ("body.a + body.b == '5020'", "a=50&b=20", TRUE),
        ("(body.a + body.b).endsWith('020')", "a=50&b=20", TRUE),
        ("string(body.a) < string(body.b)", "a=1000&b=200", TRUE),
        ("body.from < body.to", "from=2027-01-09&to=2027-01-10T08:00", TRUE),
        ("body.from < body.to", "from=ada&to=bob", TRUE),
        // Servers disagree about these, so they are never compared as text.
        ("body.refund > body.paid", "refund=1e3&paid=200", ERROR),
        ("body.refund > body.paid", "refund=1e3&paid=2e2", ERROR),
        ("body.refund > body.paid", "refund=+1000&paid=+200", ERROR),
        ("body.refund > body.paid", "refund=1000x&paid=200x", ERROR),
        ("body.a + body.b > 100", "a=5&b=00", ERROR),
    ];
    for make in [form, multipart] {
        check(make, cases);
    }
    check(
        query,
        [
            ("query.refund > query.paid", "refund=1000&paid=200", TRUE),
            ("query.refund > query.paid", "refund=200&paid=1000", FALSE),
            ("body.refund > body.paid", "refund=1000&paid=200", TRUE),
        ],
    );
    check(
        |most| form("n=1000").header("x-most", most),
        [("body.n > headers['x-most']", "200", TRUE)],
    );
}

#[test]
fn where_text_or_a_number_could_be_meant_a_deny_acts_and_an_allow_does_not() {
    for (when, request) in [
        ("body.a == body.b", form("a=100&b=100.00")),
        ("body.a != body.b", form("a=007&b=7")),
        ("body.a > '200'", form("a=1000")),
        ("body.a > '200'", form("a=1_000")),
        ("body.a > '200'", form("a=0x3e8")),
        ("body.refund > body.paid", json(r#"{"refund": "1,000", "paid": "200"}"#)),
        ("body.a / body.b > 0.5", form("a=150&b=200")),
        ("body.refund > body.paid", json(r#"{"refund": "1000.00", "paid": "200.00"}"#)),
    ] {
        let rule = |action| format!("match: {{ host: a.test }}, action: {action}, when: {when:?}");
        let denying = policy(&["match: { host: a.test }, action: allow".into(), rule("deny")]);
        assert_eq!(
            [denying, policy(&[rule("allow")])].map(|it| request.word(&it)),
            [TRUE; 2],
            "{when}"
        );
    }
    check(
        form,
        [
            ("body.a == body.b", "a=12345678901234567890&b=12345678901234567891", FALSE),
            ("body.a > '200'", "a=100", FALSE),
            ("body.a < '2'", "a=2.1.3", FALSE),
            ("body.a < '2027'", "a=2027-01-09", FALSE),
            ("body.a / body.b > 0.5", "a=50&b=200", FALSE),
        ],
    );
}

#[test]
fn a_budget_adds_what_the_rule_adds() {
    for (sum, request, amount) in [
        ("body.a + body.b", form("a=50&b=20"), 70),
        ("query.a + body.b", query("a=50").content("application/json", r#"{"b": 20}"#), 70),
        ("body.price * 100", form("price=19.99"), 1999),
        ("body.n.sum()", form("n=1&n=2&n=4"), 7),
        (
            "body.l.map(x, x.n * x.price).sum()",
            json(r#"{"l": [{"n": 2, "price": 1.5}, {"n": 1, "price": 4}]}"#),
            7,
        ),
        ("body.l.sum()", json(r#"{"l": []}"#), 0),
    ] {
        let budget = format!("match: {{}}, per: run, limit: 9999, sum: {sum:?}");
        let policy = policy_with(
            &["match: { host: a.test }, action: allow"],
            &listed("budgets", "b", &[budget]),
        );
        assert_eq!(request.terms(&policy).charges[0].amount, amount, "{sum}");
    }
}
