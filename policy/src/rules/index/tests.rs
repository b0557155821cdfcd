use std::path::Path;

use http::{HeaderMap, Method};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tree::PathTree;
use crate::clearance::Profile;
use crate::rules::facts::Facts;
use crate::rules::pattern::PathPattern;
use crate::rules::truth::Truth;
use crate::rules::views::Views;
use crate::rules::{Action, BodyLimits, Caller, Http, Policy};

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
    let caller = Caller { run: Some("run"), lineage: &lineage };
    let facts = Facts::new(Action::Http(request), caller, BodyLimits::default()).unwrap();
    let (rules, _) = policy.in_play(&facts);
    let views = Views::new(&facts, &rules, policy.answerable(&caller)).unwrap();
    let rules = policy.index.with_kin(&rules, &facts, &views);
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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_tree_misses_no_pattern_that_matches(
        pattern in r"(/(a|S|a\.x|\*|\*\*)){1,3}/?",
        path in r"(/(a|A|s|ſ|a\.x|s\.x|)){1,3}",
    ) {
        let patterns = [PathPattern::parse(&pattern).unwrap()];
        let (mut tree, mut found) = (PathTree::default(), Vec::new());
        tree.add(&patterns, 0);
        tree.find(&path, &mut found);
        prop_assert!(patterns[0].test(&path) == Truth::No || !found.is_empty());
    }
}
