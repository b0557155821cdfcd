//! Each mistake in a policy is reported with its cause, at its place.

use crate::support::{HEAD, load, request};

/// `»` stands just before the place that must be pointed at.
fn assert_reported(marked: &str, report: impl Fn(&str) -> String, words: &str) {
    let (before, _) = marked.split_once('»').unwrap();
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().len());
    let report = report(&marked.replace('»', ""));
    let place = format!(".yaml:{line}:{}\n", column + 1);
    assert!(report.contains(words) && report.contains(&place), "{words}{place}{report}");
}

fn errors(text: &str) -> String {
    load(text, "").err().unwrap_or_else(|| panic!("this loads:\n{text}")).to_string()
}

fn with_rule(rule: &str) -> String {
    format!("{HEAD}rules:\n- {{ name: r, {rule} }}\n")
}

#[test]
fn in_a_match() {
    for (matcher, words) in [
        ("»hots: a.test", "did you mean `host`?"),
        ("host: »'https://a.test'", "give the host alone"),
        ("host: [a.test, »'a*.test']", "is not a host"),
        ("host: »'a.test:0'", "1 to 65535"),
        ("host: »bücher.test", "xn--"),
        ("host: »[]", "this list is empty"),
        ("host: a.test, path: »null", "has no value"),
        ("method: »POTS", "did you mean `POST`?"),
        ("tool: »“shell”", "a curly quote (U+201C)"),
        ("tool: »'shell, exec'", "goes in brackets"),
        ("path: »/admin\u{200b}", "an invisible character"),
        ("»tool:\u{a0}shell", "a no-break space"),
        ("path: »admin", "write `/admin`"),
        ("path: »'/a?b=1'", "no query"),
        ("path: »'/a*'", "whole segments"),
        ("path: »'/users/{id}'", "write `*`"),
    ] {
        let text = with_rule(&format!("match: {{ {matcher} }}, action: deny"));
        assert_reported(&text, errors, words);
    }
}

#[test]
fn in_a_rule() {
    for (keys, words) in [
        ("action: »Denny", "did you mean `deny`?"),
        ("action: »hold", "waits for nothing"),
        ("action: hold, require: [»inptu]", "did you mean `input`?"),
        ("action: allow, require: »input", "only `action: hold` waits"),
        ("action: hold, require: input, timeout: »30", "not a length of time"),
        ("action: hold, require: input, timeout: »5M", "not a length of time"),
        ("action: hold, require: input, fallback: { input: »person }", "not a service"),
        ("action: hold, require: input, fallback: { filter: »person }", "does not require"),
        ("action: hold, require: filter, fallback: { filter: »filter }", "required anyway"),
        ("action: hold, require: filter, fallback: { filter: »persn }", "`person`?"),
        ("action: allow, screen: { require: »person }", "not a service"),
        ("action: allow, screen: »{ window: 5 }", "needs `require`"),
        ("action: allow, screen: { require: filter, window: »0 }", "1 to 100000"),
        ("action: allow, tunnel: true, screen: »{ require: filter }", "cannot read a tunnel"),
        ("action: deny, screen: »{ require: filter }", "nothing on a deny"),
        ("action: deny, judge_tool_calls: »true", "nothing on a deny"),
        ("action: allow, tunnel: true, judge_tool_calls: »true", "cannot read a tunnel"),
        ("action: deny, private: »true", "nothing on a deny"),
        ("action: allow, inject: { header: »Host, env: K }", "cannot go in `Host`"),
        ("action: allow, inject: { header: K, env: »$K }", "bare name"),
        ("action: deny, when: '1 < »bdy.n'", "did you mean `body`?"),
        ("action: deny, when: 'path.»startswith(host)'", "did you mean `startsWith`?"),
        ("action: deny, when: 'path.»matches(host)'", "no request can choose it"),
        ("action: deny, when: 'body.n »= 1'", "this is not CEL"),
        ("action: deny, when: ! »has(body.n)", "YAML drops the `!`"),
    ] {
        assert_reported(&with_rule(&format!("match: {{ host: a.test }}, {keys}")), errors, words);
    }
}

#[test]
fn in_a_guardrail() {
    for (keys, words) in [
        ("»{ ask: 'http://g.test' }", "has no keys"),
        ("{ keys: »lost.pem }", "cannot read lost.pem"),
        ("{ keys: »team.yaml }", "not an Ed25519 public key"),
        ("{ keys: key.pem, ask: »g.test }", "not a URL"),
        ("{ keys: key.pem, ask: »'ftp://g.test' }", "not a URL"),
        ("{ keys: key.pem, ask: »'http://g.test:99999/' }", "not a URL"),
        ("{ keys: key.pem, ask: »'http://me:pw@g.test' }", "no user name"),
        ("{ keys: key.pem, timeout: »1s }", "goes with `ask`"),
        ("{ keys: key.pem, webhook: »'http://g.test' }", "goes with `operator: true`"),
        ("{ operator: true, ask: »'http://g.test' }", "this is a person"),
    ] {
        assert_reported(&format!("{HEAD}  new: {keys}\n"), errors, words);
    }
}

#[test]
fn in_the_file() {
    let (deny, breaker) = ("match: {}, action: deny", "counts: denials, window: 1s, pause: 1s");
    for (text, words) in [
        ("rules: []\n»rules: []".into(), "rules"),
        (format!("rules: [{{ name: a, {deny} }}, {{ name: »a, {deny} }}]"), "is taken"),
        ("rules: [{ name: a, match: »{ method: GET }, action: allow }]".into(), "add a `host`"),
        ("handoffs: [{ name: a, action: »hold }]".into(), "`allow` or `deny`"),
        ("handoffs: [{ name: a, action: deny, when: »body.n }]".into(), "unknown variable"),
        ("budgets: [{ name: a, match: {}, per: run, limit: »-1 }]".into(), "whole number"),
        ("budgets: [{ name: a, match: {}, per: run, limit: »20.000 }]".into(), "whole number"),
        ("budgets: [{ name: a, match: {}, per: run, limit: »'20,000' }]".into(), "whole number"),
        (format!("rules: [{{ name: »\"a\\u202e\", {deny} }}]"), "visible text"),
        (format!("breakers: [{{ name: a, {breaker}, after: »0 }}]"), "at least 1"),
    ] {
        assert_reported(&format!("version: 1\n{text}\n"), errors, words);
    }
    assert_reported("version: »2\n", errors, "reads `version: 1`");
}

#[test]
fn an_included_file_that_would_loosen_anything() {
    let main = format!("{HEAD}include: team.yaml\n");
    let hold = "name: a, match: { host: a.test }, action: hold, require: input";
    for team in [
        "rules: [{ name: a, match: { host: a.test }, action: »allow }]".into(),
        format!("rules: [{{ {hold}, private: »true }}]"),
        format!("rules: [{{ {hold}, inject: »{{ header: K, env: K }} }}]"),
        "handoffs: [{ name: a, action: »allow }]".into(),
        "guardrails: »{ input: { keys: key.pem } }".into(),
        "audience: »other".into(),
        "include: »team.yaml".into(),
    ] {
        let report = |team: &str| load(&main, team).unwrap_err().to_string();
        assert_reported(&format!("version: 1\n{team}\n"), report, "can only restrict");
    }
}

#[test]
fn a_rule_that_can_never_apply() {
    let report = |text: &str| match load(text, "") {
        Ok(policy) => policy.warnings().iter().map(ToString::to_string).collect(),
        Err(problems) => problems.to_string(),
    };
    let others = "rules:
- { name: admin, match: { host: '*.a.test', path: /admin/** }, action: deny }
- { name: opaque, match: { host: t.test }, action: allow, tunnel: true }";
    for (rule, words) in [
        ("match: { host: b.a.test, path: /admin/* }, action: allow", "`admin` denies all"),
        ("match: { host: b.test }, except: { host: '*' }, action: deny", "its `except`"),
        ("match: { host: t.test, method: POST }, action: deny", "error: `r` could never see"),
        ("match: { tool: shell }, action: deny", "no rule allows any"),
    ] {
        assert_reported(&format!("{HEAD}{others}\n- {{ name: »r, {rule} }}\n"), report, words);
    }
    assert_eq!(report(&format!("{HEAD}{others}\n")), "");
}

fn warnings(text: &str) -> String {
    load(text, "").unwrap().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_pattern_that_cannot_match_what_it_seems_to_loads_with_advice() {
    for (matcher, words) in [
        ("tool: »'delete_*|drop_*'", r#"write `["delete_*", "drop_*"]`"#),
        ("tool: »'^delete'", r#"write `"delete*"`"#),
        ("tool: [a, »'^(rm|mv)$']", r#"write `["rm", "mv"]`"#),
        ("tool: »'delete_.*'", r#"write `"delete_*"`"#),
        ("tool: »'.*'", r#"write `"*"`"#),
        ("tool: »'{get,put}_file'", r#"write `["get_file", "put_file"]`"#),
        ("agent: »'billing,support'", r#"write `["billing", "support"]`"#),
        ("path: »'/v[12]/admin'", r#"write `["/v1/admin", "/v2/admin"]`"#),
        ("path: »'/(admin|root)/**'", r#"write `["/admin/**", "/root/**"]`"#),
        (r"path: »'/users/\d+$'", r#"write `"/users/*"`"#),
        ("path: »'/users/[^/]+/keys'", r#"write `"/users/*/keys"`"#),
        ("path: »'/users/<id>'", r#"write `"/users/*"`"#),
    ] {
        let text = with_rule(&format!("match: {{ host: a.test, {matcher} }}, action: deny"));
        assert_reported(&text, warnings, words);
    }
}

#[test]
fn a_condition_that_can_never_hold_loads_with_advice() {
    for (when, words) in [
        (r#"method == "»post""#, "write `POST`"),
        (r#"method in ["GET", "»DELTE"]"#, "did you mean `DELETE`?"),
        (r#""»https://A.test/" == host"#, "write `a.test`"),
        (r#"host == "»*.a.test""#, "endsWith"),
        (r#"path.startsWith("»admin")"#, "write `/admin`"),
        (r#"path.contains("»?all=1")"#, "test `query`"),
        (r#"tool == "»delete_*""#, "wildcard only in `match`"),
        (r#"body.to.lowerAscii().endsWith("»@Evil.test")"#, "write `@evil.test`"),
        (r#"body.q.matches("[a-z»&&[^b]]")"#, "no special meaning"),
        (r#"body.q.matches("»\bdrop")"#, "raw string"),
        (r#"now - timestamp(body.t) > »duration("1mo")"#, "the units"),
        (r#"now.»getHours("Europe/Londn") > 17"#, "a time zone is"),
    ] {
        let text = with_rule(&format!("match: {{ host: a.test }}, action: deny, when: '{when}'"));
        assert_reported(&text, warnings, words);
    }
    assert!(warnings(&with_rule("match: {}, action: deny, when: 1 > 2")).contains("never true"));
}

#[test]
fn names_and_paths_that_real_apis_have_draw_no_warning() {
    let matcher = r#"tool: [files.*, a/b, "*_x", "ns:do it"], agent: ["Billing (EU)", "dependabot[bot]"], path: [/$batch, "/Users('a')/x", "/a,b", /a.json, /c++]"#;
    let when = r#"method != "SUBSCRIBE" && path.contains("*") && agent != "Smith, J" && host.endsWith(".test") && path.startsWith("/a") && now.getHours("UTC") < 9"#;
    assert_eq!(
        warnings(&with_rule(&format!(
            "match: {{ host: a.test, {matcher} }}, action: deny, when: '{when}'"
        ))),
        ""
    );
}

#[test]
fn words_and_numbers_mean_the_same_however_they_are_typed() {
    let clean = "version: 1
guardrails: { équipe: { operator: true } }
rules: [{ name: remboursé 退款, match: { host: a.test }, action: hold, stage: response, require: équipe, private: true }]
budgets: [{ name: b, match: {}, per: run, limit: 20000 }]
breakers: [{ name: k, counts: denials, after: 3, window: 1s, pause: 1s }]";
    let retyped = [
        (": 1\n", ": '1'\n"),
        ("hold", "HOLD"),
        ("response", "Response"),
        ("private: true", "private: 'True'"),
        ("operator: true", "operator: yes"),
        ("run", "{ Run }"),
        ("20000", "\"20000\""),
        ("denials", "DENIALS"),
        (": 3", ": '3'"),
    ];
    let typed = retyped.iter().fold(clean.to_owned(), |text, (old, new)| text.replace(old, new));
    let [clean, typed] = [clean, &typed].map(|text| {
        let policy = load(text, "").unwrap_or_else(|problems| panic!("{problems}"));
        (request("GET", "/").terms(&policy), format!("{:?}", policy.breakers()))
    });
    assert_eq!(clean, typed);
    assert_eq!((&*typed.0.rule, typed.0.charges[0].limit), ("remboursé 退款", 20000));
}
