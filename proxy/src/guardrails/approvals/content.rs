//! A request's content as it is stored: what a person is shown, less the credentials in its body.

use std::collections::BTreeMap;

use holdshort_policy::rules::{BodyLimits, JsonRef, is_surely_secret_field};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::guardrails::redacted::{HIDDEN, RedactedRequest, ShownRequest};

#[derive(Serialize)]
struct StoredContent<'a> {
    #[serde(flatten)]
    members: &'a Map<String, Value>,
    #[serde(flatten)]
    documents: BTreeMap<&'a str, Option<WithoutSecrets<'a>>>,
}

/// Only text is hidden, so no amount and no further field can hide behind a credential's name.
struct WithoutSecrets<'a> {
    json: JsonRef<'a>,
    is_secret: bool,
}

impl Serialize for WithoutSecrets<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { json, is_secret } = *self;
        if json.is_object() {
            let member =
                |(name, json)| (name, Self { json, is_secret: is_surely_secret_field(name) });
            serializer.collect_map(json.sorted_entries().map(member))
        } else if json.is_array() {
            serializer.collect_seq(json.items().map(|json| Self { json, is_secret }))
        } else if is_secret && json.as_str().is_some() {
            serializer.serialize_str(HIDDEN)
        } else {
            json.serialize(serializer)
        }
    }
}

/// Whether `value` is in a text that [`WithoutSecrets`] hides. It is in lower case.
fn is_in_secret(value: &str, json: JsonRef<'_>, is_secret: bool) -> bool {
    is_secret && json.as_str().is_some_and(|text| text.to_lowercase().contains(value))
        || json.items().any(|item| is_in_secret(value, item, is_secret))
        || json.entries().any(|(name, it)| is_in_secret(value, it, is_surely_secret_field(name)))
}

/// A condition may have asked `seen` about a credential, or about a part of one.
fn hide_searched_secrets(ShownRequest { members, documents }: &mut ShownRequest) {
    let searched = members.get_mut("label_sources").and_then(|it| it.get_mut("values"));
    let searched = searched.and_then(Value::as_array_mut).into_iter().flatten();
    for value in searched.filter_map(|it| it.get_mut("value")) {
        let text = value.as_str().unwrap_or_default().to_lowercase();
        if documents.values().flatten().any(|it| is_in_secret(&text, it.root(), false)) {
            *value = HIDDEN.into();
        }
    }
}

pub(super) fn to_json(request: &RedactedRequest, limits: BodyLimits) -> serde_json::Result<String> {
    let mut shown = request.whole(limits);
    hide_searched_secrets(&mut shown);
    let ShownRequest { members, documents } = &shown;
    let documents = documents.iter().map(|(name, document)| {
        (*name, document.as_ref().map(|it| WithoutSecrets { json: it.root(), is_secret: false }))
    });
    serde_json::to_string(&StoredContent { members, documents: documents.collect() })
}
