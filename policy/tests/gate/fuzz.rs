//! Damaged claims under a good signature, which is as far as a token can get into the parser.

use holdshort_policy::clearance::verify;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::damage::{damage, damaged};
use crate::guardrail::{T0, after, claims, key, keyring, sign_text};

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_token_that_is_accepted_means_what_plain_json_says(
        changes in select(vec![
            json!({"key": "k", "request": "ab".repeat(32), "stage": "response", "nbf": T0}),
            json!({"verdict": "deny", "reason": "no", "aud": ["a", "holdshort"]}),
            json!({"verdict": "start", "agent": "a", "parent": "p", "args": {"n": [1.5]}}),
        ]),
        edits in damage(),
    ) {
        let payload = damaged(claims(changes).to_string().as_bytes(), &edits[..1]);
        let (payload, key) = (String::from_utf8_lossy(&payload), key(1));
        let token = sign_text(r#"{"alg":"EdDSA"}"#, &payload, &key);
        if let Ok(clearance) = verify(&token, &keyring([("input", &key)]), after(0)) {
            let said: Value = serde_json::from_str(&payload).unwrap();
            let scope = &clearance.scope;
            prop_assert_eq!(
                json!([clearance.guardrail, clearance.verdict, scope.run, scope.key]),
                json!([said["iss"], said["verdict"], said["run"], said["key"]])
            );
            let is_current = said["exp"].as_f64().unwrap() + 30.0 > T0 as f64;
            prop_assert!(is_current || clearance.verdict.restricts());
        }
    }
}
