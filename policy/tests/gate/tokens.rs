//! Which tokens are clearances, and what each of the others is told.

use holdshort_policy::clearance::{
    Refused, Stage, Verdict, VerifiedClearance, unverified_claims, verify,
};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::Timestamp;
use serde_json::{Value, json};

use crate::guardrail::{T0, after, claims, encode, key, keyring, sign_text, token};

/// The guardrail `input` has keys 1 and 2, and `fraud` has key 3.
fn check(token: &str, now: Timestamp) -> Result<VerifiedClearance, Refused> {
    verify(token, &keyring([("input", &key(1)), ("input", &key(2)), ("fraud", &key(3))]), now)
}

fn with(changes: Value) -> Result<VerifiedClearance, Refused> {
    check(&token(changes, &key(1)), after(0))
}

fn under(header: &str) -> Result<VerifiedClearance, Refused> {
    check(&sign_text(header, &claims(json!({})).to_string(), &key(1)), after(0))
}

#[track_caller]
fn assert_refused(result: Result<VerifiedClearance, Refused>, code: &str, words: &str) {
    let refused = result.expect_err(words);
    assert_eq!(refused.code(), code, "{refused}");
    assert!(refused.to_string().contains(words), "{refused:?} should say {words:?}");
}

#[test]
fn a_clearance_says_what_its_token_said() {
    let digest = Digest::of("request");
    let allow = with(json!({"key": "k", "request": digest, "stage": "response", "reason": "ok"}));
    let allow = allow.unwrap();
    assert_eq!((&*allow.guardrail, allow.verdict), ("input", Verdict::Allow));
    assert_eq!(json!(allow.scope), json!({"run": "r", "key": "k", "request": digest}));
    assert_eq!((allow.stage, allow.reason.as_deref()), (Some(Stage::Response), Some("ok")));
    assert_eq!(allow.expires, after(630));

    let profile = json!({"agent": "a", "user": "u", "session": "s", "parent": "p", "args": [1]});
    let mut start = profile.clone();
    start["verdict"] = json!("start");
    assert_eq!(json!(with(start).unwrap().profile), profile);
}

#[test]
fn the_forms_that_libraries_write_are_accepted() {
    for header in [r#"{"alg":"Ed25519"}"#, r#"{ "typ": "JWT", "kid": "any", "alg": "EdDSA" }"#] {
        under(header).expect(header);
    }
    for changes in [
        json!({"aud": ["other", "holdshort"]}),
        json!({"iat": T0 as f64 + 0.25, "exp": T0 as f64 + 60.5}),
        json!({"exp": 1e300}),
        json!({"sub": "ada", "nbf": T0}),
        json!({"run": "r".repeat(255)}),
        json!({"run": null, "key": "order 1"}),
    ] {
        with(changes.clone()).unwrap_or_else(|refused| panic!("{changes}: {refused}"));
    }
}

#[test]
fn only_the_keys_of_the_guardrail_that_is_named_count() {
    let signed_by = |seed| check(&token(json!({}), &key(seed)), after(0));
    assert!(signed_by(1).is_ok() && signed_by(2).is_ok());
    assert_refused(signed_by(3), "bad_signature", "\"input\"");
    assert_refused(signed_by(4), "bad_signature", "\"input\"");
    assert_refused(with(json!({"iss": "Input"})), "unknown_guardrail", "\"Input\"");
}

#[test]
fn no_other_algorithm_counts_even_over_a_good_signature() {
    for name in ["none", "None", "HS256", "ES256", "Ed448", "eddsa", ""] {
        assert_refused(under(&json!({"alg": name}).to_string()), "wrong_algorithm", "`alg`");
    }
    let unsigned = [r#"{"alg":"none"}"#.into(), claims(json!({})).to_string(), String::new()];
    assert_refused(check(&unsigned.map(encode).join("."), after(0)), "wrong_algorithm", "none");
    assert_refused(under("{}"), "malformed", "`alg`");
    assert_refused(under(r#"{"alg":"none","alg":"EdDSA"}"#), "malformed", "`alg`");
    assert_refused(under(r#"{"alg":"EdDSA","crit":["b64"]}"#), "malformed", "`crit`");
}

#[test]
fn a_token_with_any_character_changed_or_cut_off_is_refused() {
    let keyring = keyring([("input", &key(1))]);
    let good = token(json!({}), &key(1));
    assert!(verify(&good, &keyring, after(0)).is_ok());
    for (at, character) in good.char_indices() {
        let mut changed = good.clone();
        changed.replace_range(at..=at, if character == 'B' { "C" } else { "B" });
        for bad in [changed.as_str(), good.get(..at).unwrap()] {
            assert!(verify(bad, &keyring, after(0)).is_err(), "{bad}");
        }
    }
}

#[test]
fn text_that_is_no_jwt_is_told_which_part_is_wrong() {
    let good = token(json!({}), &key(1));
    let signed = |payload: &str| sign_text(r#"{"alg":"EdDSA"}"#, payload, &key(1));
    let twice = |extra: &str| signed(&claims(json!({})).to_string().replacen('{', extra, 1));
    for (text, words) in [
        (String::new(), "three parts"),
        ("a.b".into(), "three parts"),
        (format!("é{good}"), "its header"),
        (format!("{good}=="), "its signature"),
        (format!("{good}.AAAA"), "its claims"),
        (signed("[]"), "its claims"),
        (signed(&"[".repeat(10_000)), "its claims"),
        (twice(r#"{"verdict":"deny","#), "`verdict`"),
        (twice(r#"{"run":"other","#), "`run`"),
    ] {
        assert_refused(check(&text, after(0)), "malformed", words);
    }
}

#[test]
fn claims_that_are_missing_or_make_no_sense_are_named() {
    for claim in ["iss", "aud", "iat", "exp", "jti", "verdict"] {
        assert_refused(with(json!({claim: null})), "malformed", &format!("`{claim}`"));
    }
    for claim in ["run", "key", "parent"] {
        for name in ["", " r", "r ", "r\n", "ré", &"r".repeat(256)] {
            assert_refused(with(json!({claim: name})), "malformed", &format!("`{claim}` must"));
        }
    }
    for claim in ["agent", "user", "session", "parent", "args"] {
        assert_refused(with(json!({claim: "x"})), "malformed", "belong on a `start`");
    }
    for (changes, words) in [
        (json!({"jti": ""}), "`jti`"),
        (json!({"aud": 7}), "`aud`"),
        (json!({"exp": "tomorrow"}), "tomorrow"),
        (json!({"verdict": "Allow"}), "`Allow`"),
        (json!({"stage": "later"}), "`later`"),
        (json!({"request": "abc"}), "64 hexadecimal"),
        (json!({"run": null}), "covers nothing"),
        (json!({"verdict": "start", "key": "k"}), "`start` is about a whole run"),
        (json!({"verdict": "end", "request": Digest::of("")}), "a whole run"),
    ] {
        assert_refused(with(changes), "malformed", words);
    }
}

#[test]
fn every_verdict_must_be_for_our_audience() {
    for verdict in ["start", "allow", "deny", "end"] {
        for aud in [json!("Holdshort"), json!(["staging"]), json!([])] {
            let result = with(json!({"verdict": verdict, "aud": aud}));
            assert_refused(result, "wrong_audience", "\"holdshort\"");
        }
    }
}

#[test]
fn the_leeway_is_thirty_seconds_each_way() {
    let allow = token(json!({}), &key(1));
    let just_before = |seconds| Timestamp(after(seconds).0 - 1);
    assert!(check(&allow, after(-30)).is_ok() && check(&allow, just_before(630)).is_ok());
    assert_refused(check(&allow, just_before(-30)), "not_yet_valid", "another 30 s");
    assert_refused(check(&allow, after(630)), "expired", "30 s ago");
    assert_refused(with(json!({"nbf": T0 + 31})), "not_yet_valid", "another 31 s");
    assert_refused(with(json!({"exp": -1e300})), "expired", "sign a new one");
}

#[test]
fn only_what_takes_authority_away_is_excused_its_age_and_unknown_claims() {
    for (claim, value, code) in [
        ("exp", 0, "expired"),
        ("iat", T0 * 2, "not_yet_valid"),
        ("max_amount", 100, "unknown_claim"),
    ] {
        let result = |verdict| with(json!({"verdict": verdict, claim: value}));
        let codes = ["start", "allow", "deny", "end"].map(|v| result(v).err().map(|e| e.code()));
        assert_eq!(codes, [Some(code), Some(code), None, None]);
    }
}

#[test]
fn the_same_claims_from_the_same_key_are_one_clearance() {
    let id = with(json!({})).unwrap().id;
    assert_eq!(under(r#"{"alg":"Ed25519","kid":"1"}"#).unwrap().id, id);
    assert_ne!(with(json!({"jti": "2"})).unwrap().id, id);
    // Were `jti` alone its name, a deny that reused one would pass for a repeat.
    assert_ne!(with(json!({"verdict": "deny"})).unwrap().id, id);
}

#[test]
fn a_starts_arguments_may_be_nested_sixty_four_deep() {
    let wrappers: [fn(Value) -> Value; 2] = [|it| json!([0, it]), |it| json!({"a": 0, "b": it})];
    for wrap in wrappers {
        let nested = |depth| (0..depth).fold(json!(0), |inner, _| wrap(inner));
        let start = |depth| with(json!({"verdict": "start", "args": nested(depth)}));
        assert!(start(64).is_ok());
        assert_refused(start(65), "malformed", "nested 64 levels");
    }
}

#[test]
fn a_token_is_kept_as_it_came_and_can_be_read_without_its_key() {
    let text = token(json!({}), &key(1));
    assert_eq!(check(&text, after(0)).unwrap().token(), text);
    assert_eq!(json!(unverified_claims(&text)), claims(json!({})));
    assert!(unverified_claims("a.b.c").is_none());
}
