//! Laws that hold for any policy, tried on random ones.

use holdshort_policy::rules::{Decision, Policy, Probe};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{HEAD, Request, listed, load, policy, request, seeded};

const RESTRICTIONS: [&str; 4] = [
    "action: deny",
    "action: hold, require: input",
    "action: hold, require: filter, timeout: 5m",
    "action: hold, require: filter, fallback: { filter: person }",
];

fn rules(actions: Vec<&'static str>) -> impl Strategy<Value = Vec<String>> {
    let parts = (
        select(vec!["", "", ", method: POST", ", path: /mcp", ", path: /a/**"]),
        select(vec!["", ", tool: x", ", tool: [y, Z]", ", tool: 'x*'"]),
        select(vec!["", "", ", agent: p", ", agent: q"]),
        select(vec!["", "", "", ", when: args.n > 1"]),
        select(actions),
    );
    let rule = parts.prop_map(|(address, tool, agent, when, action)| {
        format!("match: {{ host: a.test{address}{tool}{agent} }}{when}, {action}")
    });
    prop::collection::vec(rule, 1..8)
}

fn any_rules() -> impl Strategy<Value = Vec<String>> {
    rules([["action: allow"; 4], RESTRICTIONS].concat())
}

fn requests() -> impl Strategy<Value = Vec<Request>> {
    let call = |tool: &str, n: u8| {
        let params = format!(r#"{{"name":"{tool}","arguments":{{"n":{n}}}}}"#);
        format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#)
    };
    let mut bodies = ["x", "X ", "y", "z", "xx"].map(|tool| call(tool, 1)).to_vec();
    bodies.push(format!("[{},{}]", call("x", 2), call("y", 1)));
    bodies.extend([r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#.into(), "{}".into()]);
    let parts = (
        select(vec!["POST", "POST", "PUT"]),
        select(vec!["/mcp", "/mcp", "/a/b", "/a/../mcp"]),
        select(bodies),
        select(vec![&[][..], &["p"], &["q"], &["P"], &["p", "q"]]),
    );
    let one = parts.prop_map(|(method, path, body, agents)| {
        request(method, path).content("application/json", body).by(agents)
    });
    prop::collection::vec(one, 24)
}

/// Whether all that `strict` lets through, `base` does too, and waits for no more.
fn is_no_looser(strict: &Policy, base: &Policy, request: &Request) -> bool {
    match (request.decide(strict), request.decide(base)) {
        (Decision::Refuse(_), _) => true,
        (Decision::Pass(_), Decision::Refuse(_)) => false,
        (Decision::Pass(strict), Decision::Pass(base)) => base.request.is_none_or(|base| {
            strict.request.is_some_and(|strict| {
                let binds = |name| {
                    let fallback = strict.fallbacks.get(name);
                    strict.require.contains(name)
                        && (fallback.is_none() || fallback == base.fallbacks.get(name))
                };
                base.require.iter().all(binds)
                    && strict.timeout <= base.timeout
                    && strict.timeout_given <= base.timeout_given
            })
        }),
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn order_means_nothing(rules in any_rules(), requests in requests()) {
        let reversed: Vec<_> = rules.iter().rev().collect();
        let (one, other) = (policy(&rules), policy(&reversed));
        for request in &requests {
            prop_assert!(is_no_looser(&one, &other, request) && is_no_looser(&other, &one, request));
        }
    }

    /// An `except` of its own puts each rule in a group of one.
    #[test]
    fn grouping_changes_no_decision(rules in any_rules(), requests in requests()) {
        let apart = rules.iter().enumerate();
        let apart: Vec<_> =
            apart.map(|(at, rule)| format!("{rule}, except: {{ host: h{at}.test }}")).collect();
        let (grouped, apart) = (policy(&rules), policy(&apart));
        for request in &requests {
            prop_assert_eq!(request.decide(&grouped), request.decide(&apart));
            prop_assert_eq!(request.is_read(&grouped), request.is_read(&apart));
        }
    }

    /// An explanation tests every rule of the host, where a decision looks paths up in a tree.
    #[test]
    fn the_index_misses_no_rule_that_applies(
        pattern in r"(/(a|S|a\.x|\*|\*\*)){1,3}/?",
        paths in prop::collection::vec(r"(/(a|A|s|%C5%BF|a\.x|s\.x|)){1,3}", 30),
    ) {
        let policy = policy(&[format!("match: {{ path: '{pattern}' }}, action: deny")]);
        for path in paths {
            let probe = Probe { url: Some(format!("https://a.test{path}")), ..Probe::default() };
            let explanation = probe.run(&policy).unwrap().to_string();
            prop_assert_eq!(explanation.contains("r0  denies"), explanation.contains("(r0)"));
        }
    }

    #[test]
    fn an_included_file_never_loosens(
        main in any_rules(),
        team in rules(RESTRICTIONS.into()),
        requests in requests(),
    ) {
        let text = format!("{HEAD}include: team.yaml\n{}", listed("rules", "r", &main));
        let both = load(&text, &format!("version: 1\n{}", listed("rules", "t", &team))).unwrap();
        let alone = policy(&main);
        for request in &requests {
            prop_assert!(is_no_looser(&both, &alone, request), "{request:?}");
        }
    }

    #[test]
    fn a_shadow_rule_changes_nothing(
        rules in any_rules(),
        shadows in any_rules(),
        requests in requests(),
    ) {
        let shadows = shadows.iter().map(|rule| format!("{rule}, shadow: true"));
        let both: Vec<_> = rules.iter().cloned().chain(shadows).collect();
        let (both, alone) = (policy(&both), policy(&rules));
        for request in &requests {
            let mut decision = request.decide(&both);
            match &mut decision {
                Decision::Pass(terms) => terms.shadow.clear(),
                Decision::Refuse(rejection) => rejection.shadow.clear(),
            }
            prop_assert_eq!(decision, request.decide(&alone));
        }
    }

    #[test]
    fn a_handoff_gains_nothing(rules in any_rules(), requests in requests()) {
        let policy = policy(&rules);
        for sent in &requests {
            let plain = request("POST", sent.http().path).content("application/json", &*sent.body);
            let passes = |agents: &[&str]| {
                matches!(plain.clone().by(agents).decide(&policy), Decision::Pass(_))
            };
            prop_assert_eq!(passes(&["p", "q"]), passes(&["p"]) && passes(&["q"]));
        }
    }
}
