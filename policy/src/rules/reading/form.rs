//! Forms and queries as nested values: `a[b]=c` is an object, and `a[]=b` and `a[0]=b` are lists.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Document;
use super::limits::{MAX_VALUES, too_deep, too_many_values};
use crate::rules::{BodyLimits, Rejection};

/// This depth applies whatever limit is set, so that the stack is safe. JSON stops here too.
const MAX_DEPTH: usize = 128;

pub type Field<'a> = (Cow<'a, str>, Cow<'a, str>);

/// What a server makes of a name that comes more than once.
#[derive(Clone, Copy)]
enum Repeats {
    All,
    First,
    Last,
}

#[derive(Default)]
struct Node<'a> {
    /// From `a=b`.
    values: Vec<&'a str>,
    /// From `a[]=b`.
    items: Vec<Node<'a>>,
    /// From `a[b]=c` and `a[0]=c`.
    fields: BTreeMap<&'a str, Node<'a>>,
}

/// The fields of URL-encoded text, for a server that splits it at `&` or at `;` too.
pub fn every_pair(text: &[u8]) -> impl Iterator<Item = Field<'_>> {
    text.split(|byte| *byte == b';').flat_map(form_urlencoded::parse)
}

/// Every reading of URL-encoded text. Older servers split it at semicolons too.
pub fn urlencoded(text: &[u8], limits: BodyLimits) -> Result<Vec<Document>, Rejection> {
    let mut all = readings(form_urlencoded::parse(text), limits)?;
    if text.split(|byte| *byte == b';').skip(1).any(|piece| piece.contains(&b'=')) {
        all.extend(readings(every_pair(text), limits)?);
    }
    Ok(all)
}

/// Gives one reading. If a name is repeated it gives three: all its values, the first and the last.
pub fn readings<'a>(
    fields: impl Iterator<Item = Field<'a>>,
    limits: BodyLimits,
) -> Result<Vec<Document>, Rejection> {
    let fields: Vec<_> = fields.take(MAX_VALUES + 1).collect();
    let max_nesting = limits.max_nesting.min(MAX_DEPTH);
    let mut root = Node::default();
    let (mut repeated, mut values) = (false, 0);
    for (name, value) in &fields {
        let keys = keys(name, max_nesting)?;
        values += keys.len();
        if values > MAX_VALUES {
            return Err(too_many_values());
        }
        let mut node = &mut root;
        for (depth, key) in keys.into_iter().enumerate() {
            node = match key {
                "" if depth > 0 => node.items.push_mut(Node::default()),
                _ => node.fields.entry(key).or_default(),
            };
        }
        repeated |= !node.values.is_empty();
        node.values.push(value);
    }
    let ways = [Repeats::All, Repeats::First, Repeats::Last].into_iter();
    ways.take(if repeated { 3 } else { 1 })
        .map(|it| root.object(it).map(Document::untyped))
        .collect()
}

fn keys(name: &str, max_nesting: usize) -> Result<Vec<&str>, Rejection> {
    if !name.contains(['[', ']']) {
        return Ok(vec![name]);
    }
    let parts = name.strip_suffix(']').and_then(|name| name.split_once('['));
    let keys: Option<Vec<_>> = parts.map(|(first, rest)| {
        std::iter::once(first).chain(rest.split("][")).take(max_nesting.saturating_add(1)).collect()
    });
    match keys {
        Some(keys) if keys.len() > max_nesting => Err(too_deep(max_nesting)),
        Some(keys)
            if !name.starts_with('[') && !keys.iter().any(|key| key.contains(['[', ']'])) =>
        {
            Ok(keys)
        }
        _ => Err(Rejection::ambiguous("A field's name has stray brackets. Write it as a[b][c].")),
    }
}

impl Node<'_> {
    fn object(&self, repeats: Repeats) -> Result<Value, Rejection> {
        self.fields.iter().map(|(key, node)| Ok((*key, node.value(repeats)?))).collect()
    }

    fn value(&self, repeats: Repeats) -> Result<Value, Rejection> {
        match (self.values.as_slice(), self.items.as_slice(), self.fields.is_empty(), repeats) {
            ([value], [], true, _)
            | ([value, ..], [], true, Repeats::First)
            | ([.., value], [], true, Repeats::Last) => Ok((*value).into()),
            (values, [], true, _) => Ok(values.into()),
            ([], items, true, _) => items.iter().map(|item| item.value(repeats)).collect(),
            ([], [], false, _) => match self.numbered() {
                Some(items) => items.values().map(|item| item.value(repeats)).collect(),
                None => self.object(repeats),
            },
            _ => Err(Rejection::ambiguous(
                "A field is given in two shapes, as in a=1&a[b]=2. Give it in one.",
            )),
        }
    }

    /// The fields in order, if each is named by a number of its own.
    fn numbered(&self) -> Option<BTreeMap<u64, &Self>> {
        let items = self.fields.iter().map(|(key, node)| Some((key.parse().ok()?, node)));
        items.collect::<Option<BTreeMap<_, _>>>().filter(|items| items.len() == self.fields.len())
    }
}
