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

pub(super) fn to_json(request: &RedactedRequest, limits: BodyLimits) -> serde_json::Result<String> {
    let ShownRequest { members, documents } = &request.whole(limits);
    let documents = documents.iter().map(|(name, document)| {
        (*name, document.as_ref().map(|it| WithoutSecrets { json: it.root(), is_secret: false }))
    });
    serde_json::to_string(&StoredContent { members, documents: documents.collect() })
}
