//! `graphql.operation` and `graphql.fields`.

use serde_json::json;

use crate::support::{Request, form, json, policy, request};

const ALLOW: &str = "match: { host: a.test }, action: allow";
const PROTECT: &str = r#"match: { host: a.test }, action: deny,
    when: 'graphql.operation == "mutation" && "merge" in graphql.fields'"#;

fn query(text: &str) -> Request {
    json(&json!({ "query": text, "operationName": "First", "variables": {} }).to_string())
}

#[test]
fn a_field_is_seen_through_aliases_and_fragments() {
    let policy = policy(&[ALLOW, PROTECT]);
    for text in [
        "mutation { merge(id: 1) { id } }",
        "mutation { comment: merge { id } }",
        "mutation { ... on Mutation { ... { merge } } }",
        "mutation { ...A } fragment A on Mutation { ...B ...A } fragment B on Mutation { x: merge }",
        "query First { viewer } mutation Second { merge }",
        "\u{feff}# query {\rmutation,{merge @skip(if: true)}",
        r#"mutation { comment(text: """ \""" } """) merge }"#,
    ] {
        assert!(query(text).is_read(&policy));
        assert_eq!(query(text).word(&policy), "policy_denied", "{text}");
    }
    for text in [
        "{ merge }",
        "subscription { merge }",
        "mutation { merge: comment { merge } }",
        r#"mutation { comment(text: "merge") } # merge"#,
        "mutation { comment { ...A } } fragment A on Comment { merge }",
    ] {
        assert_eq!(query(text).word(&policy), "allow", "{text}");
    }
}

#[test]
fn a_query_is_found_wherever_a_server_would_look() {
    let policy = policy(&[ALLOW, PROTECT]);
    for sent in [
        json(r#"[{"query": "{ viewer }"}, {"query": "mutation { merge }"}]"#),
        json(r#"{"query": "{ viewer }", "Query": "mutation { merge }"}"#),
        form("query=mutation%7Bmerge%7D"),
        request("GET", "/?query=mutation%7Bmerge%7D"),
        request("POST", "/?query=mutation%7Bmerge%7D")
            .content("application/json", r#"{"query": "{ viewer }"}"#),
    ] {
        assert_eq!(sent.word(&policy), "policy_denied", "{sent:?}");
    }
}

#[test]
fn a_grant_for_queries_does_not_cover_a_mutation_beside_one() {
    let policy = policy(&[format!(r#"{ALLOW}, when: 'graphql.operation == "query"'"#)]);
    assert_eq!(query("query First { a }").word(&policy), "allow");
    assert_eq!(query("query First { a } mutation Second { b }").word(&policy), "policy_denied");
}

#[test]
fn each_use_of_a_field_is_counted() {
    let policy =
        policy(&[format!(r#"{ALLOW}, when: 'graphql.fields == ["merge", "merge", "merge"]'"#)]);
    let batch = r#"[{"query": "mutation { a: merge b: merge }"}, {"query": "mutation { merge }"}]"#;
    assert_eq!(json(batch).word(&policy), "allow");
}

#[test]
fn a_request_that_cannot_be_read_is_refused() {
    let policy = policy(&[ALLOW, PROTECT]);
    let texts = [
        "mutation { merge".into(),
        "".into(),
        "mutation { ...A }".into(),
        "mutation { ...A } fragment A on M { a } fragment A on M { b }".into(),
        "type Query { a: Int } { a }".into(),
        "{ a ".repeat(10_000) + &"}".repeat(10_000),
        format!("{{ a(b: {}) }}", "[".repeat(10_000)),
        format!("query($a: {}) {{ a }}", "[".repeat(10_000)),
        format!("{{ {} }}", "a ".repeat(100_000)),
        "{ a } ".repeat(101),
    ];
    let others = [
        r#"{"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}"#,
        r#"{"query": "{ a }", "documentId": "ab"}"#,
        r#"[{"query": "{ a }"}, {"id": "ab"}]"#,
        r#"[{"query": "{ a }"}, {"query": null, "id": "ab"}]"#,
        r#"{"query": ["{ a }"]}"#,
        "{}",
    ];
    for (at, sent) in texts.iter().map(|text| query(text)).chain(others.map(json)).enumerate() {
        assert_eq!(sent.word(&policy), "bad_request", "case {at}");
    }
}
