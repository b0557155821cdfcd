//! The kinds of operation in a GraphQL request, and their top-level fields.
//!
//! Every operation in the request counts, whatever `operationName` picks, and so does every field,
//! whatever `@skip` says.

use std::collections::{BTreeMap, HashMap, HashSet};

use apollo_parser::Parser;
use apollo_parser::cst::{self, Definition, Selection};
use serde_json::json;

use crate::rules::pattern::same_field;
use crate::rules::{Document, JsonRef, Rejection};

/// These limits are for the whole request.
const MAX_TOKENS: usize = 100_000;
const MAX_OPERATIONS: usize = 100;
const MAX_NESTING: usize = 128;
/// A fragment's names are copied for each operation that spreads it.
const MAX_NAME_BYTES: usize = 4 << 20;
/// With one of these a server may run a query that it has stored, in place of the one sent.
const STORED_QUERY_KEYS: [&str; 4] = ["documentId", "docId", "queryId", "operationId"];

#[derive(Default)]
struct Operations {
    fields: BTreeMap<&'static str, Vec<String>>,
    count: usize,
    tokens: usize,
}

/// The selections at the top of an operation or a fragment, with inline fragments opened.
#[derive(Default)]
struct TopLevel {
    fields: Vec<String>,
    spreads: Vec<String>,
}

fn unreadable(why: &str) -> Rejection {
    Rejection::malformed(format!("A rule must read this GraphQL request, and cannot: {why}."))
}

/// One value of `graphql` for each kind of operation, in the body or in the URL's query.
pub fn readings(body: &[Document], query: &[Document]) -> Result<Vec<Document>, Rejection> {
    let mut operations = Operations::default();
    for document in body.iter().chain(query) {
        let root = document.root();
        if root.is_array() && root.items().all(has_query_text) {
            root.items().try_for_each(|request| operations.add_request(request))?;
        } else {
            operations.add_request(root)?;
        }
    }
    if operations.fields.is_empty() {
        return Err(unreadable("it has no `query` with an operation. Send the query's text"));
    }
    let value = |(kind, fields)| Document::from(&json!({ "operation": kind, "fields": fields }));
    Ok(operations.fields.into_iter().map(value).collect())
}

fn has_query_text(request: JsonRef<'_>) -> bool {
    request.get("query").and_then(JsonRef::as_str).is_some()
}

impl Operations {
    fn add_request(&mut self, request: JsonRef<'_>) -> Result<(), Rejection> {
        if !request.is_object() {
            return Err(unreadable("a part of it has no `query`"));
        }
        for (key, value) in request.entries().filter(|(_, value)| !value.is_null()) {
            if STORED_QUERY_KEYS.iter().any(|stored| same_field(stored, key)) {
                return Err(unreadable("it names a stored query. Send only the query's text"));
            }
            if same_field("query", key) {
                self.add_text(
                    value.as_str().ok_or_else(|| unreadable("`query` is not one string"))?,
                )?;
            }
        }
        if !has_query_text(request) && request.get("extensions").is_some_and(|it| !it.is_null()) {
            return Err(unreadable("it may name a stored query. Send the query's text"));
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<(), Rejection> {
        let parser = Parser::new(text).recursion_limit(MAX_NESTING);
        let tree = parser.token_limit(MAX_TOKENS.saturating_sub(self.tokens)).parse();
        self.tokens += tree.token_limit().high;
        match tree.errors().next() {
            Some(error) if error.is_limit() => {
                return Err(unreadable(&format!(
                    "it has over {MAX_TOKENS} tokens or {MAX_NESTING} levels"
                )));
            }
            Some(error) => {
                return Err(unreadable(&format!("its syntax is wrong at byte {}", error.index())));
            }
            None => {}
        }
        let (mut operations, mut fragments) = (Vec::new(), HashMap::new());
        for definition in tree.document().definitions() {
            match definition {
                Definition::OperationDefinition(it) => operations.push(it),
                Definition::FragmentDefinition(it) => {
                    let name = text_of(it.fragment_name().and_then(|it| it.name()));
                    if fragments.insert(name, TopLevel::of(it.selection_set())).is_some() {
                        return Err(unreadable("two fragments have one name"));
                    }
                }
                _ => return Err(unreadable("it defines a type")),
            }
        }
        self.count += operations.len();
        if self.count > MAX_OPERATIONS {
            return Err(unreadable(&format!("it has over {MAX_OPERATIONS} operations")));
        }
        for operation in operations {
            let kind = match operation.operation_type() {
                Some(it) if it.mutation_token().is_some() => "mutation",
                Some(it) if it.subscription_token().is_some() => "subscription",
                _ => "query",
            };
            let fields = self.fields.entry(kind).or_default();
            TopLevel::of(operation.selection_set()).collect(&fragments, fields)?;
        }
        Ok(())
    }
}

fn text_of(name: Option<cst::Name>) -> String {
    name.map(|name| name.text().to_string()).unwrap_or_default()
}

impl TopLevel {
    fn of(set: Option<cst::SelectionSet>) -> Self {
        let mut top = Self::default();
        let mut pending = Vec::from_iter(set);
        while let Some(set) = pending.pop() {
            for selection in set.selections() {
                match selection {
                    Selection::Field(it) => top.fields.push(text_of(it.name())),
                    Selection::InlineFragment(it) => pending.extend(it.selection_set()),
                    Selection::FragmentSpread(it) => {
                        top.spreads.push(text_of(it.fragment_name().and_then(|it| it.name())));
                    }
                }
            }
        }
        top
    }

    /// A fragment counts once however often it is spread, as it does at the server.
    fn collect(
        &self,
        fragments: &HashMap<String, Self>,
        fields: &mut Vec<String>,
    ) -> Result<(), Rejection> {
        let (mut pending, mut seen) = (vec![self], HashSet::new());
        let length = |names: &[String]| names.iter().map(String::len).sum::<usize>();
        let mut bytes = length(fields);
        while let Some(top) = pending.pop() {
            bytes += length(&top.fields);
            if bytes > MAX_NAME_BYTES {
                return Err(unreadable("the names of its top-level fields are too long"));
            }
            fields.extend_from_slice(&top.fields);
            for name in top.spreads.iter().filter(|name| seen.insert(*name)) {
                pending.push(
                    fragments.get(name).ok_or_else(|| unreadable("a fragment is not defined"))?,
                );
            }
            if fields.len() > MAX_TOKENS {
                return Err(unreadable(&format!("it has over {MAX_TOKENS} top-level fields")));
            }
        }
        Ok(())
    }
}
