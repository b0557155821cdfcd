use std::path::Path;

use http::{HeaderMap, Method};

use crate::clearance::Profile;
use crate::rules::{Action, BodyLimits, Caller, Http, Input, Policy, ReadingSet};

/// How many of `count` rules are looked at for one MCP call, which is about rule 7.
fn looked_at(matcher: &str, count: usize) -> usize {
    let rule = |n: usize| {
        let matcher = matcher.replace('N', &n.to_string());
        format!("- {{ name: r{n}, match: {{ {matcher} }}, action: deny }}\n")
    };
    let text = format!("version: 1\nrules:\n{}", (0..count).map(rule).collect::<String>());
    let policy = Policy::load(Path::new("p"), text.as_bytes(), &mut |_| Ok(Vec::new())).unwrap();
    let body = br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t7"}}"#;
    let request = Http {
        method: &Method::POST,
        secure: true,
        host: "api.h7.test",
        port: 443,
        path: "/v1/acme/p7",
        query: None,
        headers: &HeaderMap::new(),
        body: Some(body),
        upgrade: None,
    };
    let lineage = [Profile { agent: Some("a7".into()), ..Profile::default() }.into()];
    let caller = Caller { run: Some("run"), lineage: &lineage, ..Caller::default() };
    let input = Input::new(Action::Http(request), caller, BodyLimits::default()).unwrap();
    let (rules, _) = policy.index.candidates(&input);
    let readings = ReadingSet::new(&input, &rules, policy.bound_agents(&caller)).unwrap();
    let rules = policy.index.expand_groups(&readings);
    assert!(rules.iter().any(|rule| &*rule.about.name == "r7"), "{matcher}");
    rules.len()
}

#[test]
fn no_more_rules_are_looked_at_among_a_thousand_than_among_ten() {
    for matcher in [
        "host: api.hN.test",
        "host: '*.hN.test'",
        "host: api.h7.test, path: /v1/acme/pN",
        "host: api.h7.test, path: /v1/*/pN/**",
        "host: api.h7.test, tool: tN",
        "host: api.h7.test, agent: aN",
        "host: api.h7.test, agent: a7, tool: [tN, uN]",
        "tool: tN",
    ] {
        assert_eq!(looked_at(matcher, 1000), looked_at(matcher, 10), "{matcher}");
    }
}
