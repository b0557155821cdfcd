//! The readers of paths, JSON, forms, multipart and the policy itself, on random input.

use std::sync::LazyLock;

use holdshort_policy::rules::{Policy, parse_document, parse_json};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::support::{form, load, policy, post, request, seeded};

static GUARDED: LazyLock<Policy> = LazyLock::new(|| {
    policy(&[
        "match: { host: a.test }, action: allow",
        "match: { host: a.test, path: /ab/cd }, action: deny",
        "match: { host: a.test, method: POST }, when: has(body.ban), action: deny",
    ])
});

const MULTIPART: &str = "multipart/form-data; boundary=XX";

fn multipart<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let part = |(name, text)| {
        format!("--XX\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
    };
    fields.into_iter().map(part).chain(["--XX--\r\n".into()]).collect()
}

fn values(leaf: BoxedStrategy<Value>, least: usize) -> impl Strategy<Value = Value> {
    leaf.prop_recursive(3, 20, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), least..4).prop_map(Value::from),
            prop::collection::btree_map("[a-cé &=]{1,3}", inner, least..4)
                .prop_map(Value::from_iter),
        ]
    })
}

fn json_values() -> impl Strategy<Value = Value> {
    let (flags, numbers) = (any::<Option<bool>>(), any::<i64>());
    let leaves = (flags.prop_map(Value::from), numbers.prop_map(Value::from));
    values(prop_oneof![leaves.0, leaves.1, ".{0,5}".prop_map(Value::from)].boxed(), 0)
}

/// As Stripe's libraries write a nested value.
fn flatten(name: String, value: &Value, fields: &mut Vec<(String, String)>) {
    let mut under = |key: String, value| flatten(format!("{name}[{key}]"), value, fields);
    match value {
        Value::Array(items) => items.iter().zip(0..).for_each(|(it, at)| under(at.to_string(), it)),
        Value::Object(entries) => entries.iter().for_each(|(key, it)| under(key.clone(), it)),
        text => fields.push((name, text.as_str().unwrap().into())),
    }
}

fn spliced(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    for (at, removed, added) in edits {
        let start = at.index(letters.len());
        letters.splice(start..(start + removed).min(letters.len()), added.chars());
    }
    letters.into_iter().collect()
}

fn edits(
    pieces: &[&'static str],
) -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> + use<> {
    prop::collection::vec((any::<Index>(), 0..3usize, select(pieces.to_vec())), 1..4)
}

/// An authorize call's digest covers this text, so it must stay as `serde_json` writes it.
#[test]
fn a_document_is_written_with_its_keys_in_order_and_its_numbers_unchanged() {
    let text = r#"{"z": [1.0, -0, 1e300, 0.1, 18446744073709551615, -9223372036854775808, 1e2], "é": {"b": "\n", "a": 1}, "": null}"#;
    let expected = serde_json::from_str::<Value>(text).unwrap().to_string();
    assert_eq!(parse_document(text.as_bytes(), 64).unwrap().to_string(), expected);
}

#[test]
fn a_form_keeps_the_order_of_its_lists_and_of_its_repeated_fields() {
    let shown =
        form("b[]=2&a=z&b[]=1&c[10]=x&c[9]=y&a=y&d[][k]=2&d[][j]=1&ab=&e[01]=p&e[1]=q").shown();
    let expected = serde_json::json!({
        "a": ["z", "y"], "ab": "", "b": ["2", "1"], "c": ["y", "x"],
        "d": [{"k": "2"}, {"j": "1"}], "e": {"01": "p", "1": "q"},
    });
    assert_eq!(shown, Some(expected));
}

#[test]
fn a_document_is_never_much_larger_than_its_text() {
    for item in ["0", "[]", "{}", r#"{"a":0}"#, r#""""#, "[[[0]]]", "0.5", "1e9"] {
        let text = format!("[{}]", vec![item; 1000].join(","));
        let size = parse_document(text.as_bytes(), 64).unwrap().root().size();
        assert!(size <= 3 * text.len() + 3, "{item}: {size}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_disguise_takes_a_path_past_a_deny(
        path in r"/(/|\./|x/\.\./|x/%2[eE]%2e/|x/\.\.;/)?(a|A|%61|%2541)b(;v=1)?(/|//|%2[fF]|%5c|/\./)(c|C|%43)d(/|/\.|;x|%00|%20|\.|\.xml|%3f)?",
    ) {
        prop_assert_ne!(request("GET", &path).word(&GUARDED), "allow");
    }

    #[test]
    fn an_odd_path_that_no_rule_matches_passes(path in r"(/(x|Y|\.|\.\.|%20|x\.y|a%2Fb|x;v|)){1,4}") {
        prop_assert_eq!(request("GET", &path).word(&GUARDED), "allow");
    }

    #[test]
    fn json_is_read_as_serde_reads_it(
        value in json_values(),
        edits in edits(&["", "\"", "{", "]", ",", "\\u00", "1e999"]),
    ) {
        prop_assert_eq!(parse_json(value.to_string().as_bytes(), 64), Ok(value.clone()));
        prop_assert_eq!(parse_document(value.to_string().as_bytes(), 64).unwrap().to_string(), value.to_string());
        let damaged = spliced(&format!("[[[{value}]]]   "), &edits);
        if let Ok(read) = parse_json(damaged.as_bytes(), 64) {
            prop_assert_eq!(Some(read), serde_json::from_str(&damaged).ok());
        }
    }

    #[test]
    fn a_key_twice_is_refused_at_any_depth(value in json_values(), depth in 0..9usize) {
        let (open, close) = (r#"[{"a":"#.repeat(depth), "}]".repeat(depth));
        let text = format!(r#"{open}{{"k":{value},"\u006b":{value}}}{close}"#);
        let code = parse_json(text.as_bytes(), 64).map_err(|rejection| rejection.kind.code());
        prop_assert_eq!(code, Err("ambiguous_request"));
    }

    #[test]
    fn a_form_gives_back_the_value_that_was_written(
        value in values("[a-z&=;+%é\r\n -]{0,6}".prop_map(Value::from).boxed(), 1),
    ) {
        let mut fields = Vec::new();
        flatten("top".into(), &value, &mut fields);
        let encoded = form_urlencoded::Serializer::new(String::new()).extend_pairs(&fields).finish();
        let parts = multipart(fields.iter().map(|(name, text)| (&**name, &**text)));
        let expected = Some(serde_json::json!({ "top": value }));
        prop_assert_eq!(form(&encoded).shown(), expected.clone());
        prop_assert_eq!(post(MULTIPART, parts).shown(), expected);
    }

    /// The model is the most forgiving parser: it takes any line that names the field for a part.
    #[test]
    fn damage_to_a_multipart_body_hides_no_field(
        edits in edits(&["", "\r", "\n", "\r\n", "--XX", "--XX--\r\n", " ", ";", "\""]),
    ) {
        let body = spliced(&multipart([("a", "1"), ("ban", "2"), ("c", "3")]), &edits);
        let lines: Vec<_> = body.lines().map(str::trim).collect();
        let is_seen = lines.windows(2).any(|pair| {
            matches!(pair, [before, line] if before.ends_with("--XX") && line.contains("name=\"ban\""))
        });
        prop_assert!(!is_seen || post(MULTIPART, body).word(&GUARDED) != "allow");
    }

    #[test]
    fn a_damaged_policy_loads_or_is_refused_with_a_place(
        edits in edits(&["", "é", "\n", "\t", ": ", "*", "&a", "!", "\"", "(", "[", "#", "\0"]),
    ) {
        let stripe = include_str!("../../../deploy/policies/stripe.yaml");
        let sound: Vec<_> = stripe.lines().filter(|line| !line.starts_with('#')).collect();
        let sound = sound.join("\n").replace("input.pub.pem", "key.pem");
        if let Err(problems) = load(&spliced(&sound, &edits), "") {
            prop_assert!(problems.to_string().contains("policy.yaml:"), "{problems}");
        }
    }
}
