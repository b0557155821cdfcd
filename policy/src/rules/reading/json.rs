//! JSON that every parser reads alike: no key twice, and within limits.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::limits::{MAX_VALUES, too_deep, too_many_values};
use crate::rules::Rejection;

/// Parses JSON, and refuses an object that has a key twice: parsers disagree on which counts.
pub fn parse_json(bytes: &[u8], max_nesting: usize) -> Result<Value, Rejection> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let (values, rejection) = &Default::default();
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    let value = Level { max_nesting, depth: 0, values, rejection }.deserialize(&mut parser);
    value.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
        let malformed = || Rejection::malformed(format!("The body is not valid JSON: {error}."));
        rejection.take().unwrap_or_else(malformed)
    })
}

#[derive(Clone, Copy)]
struct Level<'a> {
    max_nesting: usize,
    depth: usize,
    values: &'a Cell<usize>,
    rejection: &'a Cell<Option<Rejection>>,
}

impl Level<'_> {
    fn refuse<T, E: de::Error>(self, rejection: Rejection) -> Result<T, E> {
        self.rejection.set(Some(rejection));
        Err(E::custom("refused"))
    }

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= self.max_nesting {
            return self.refuse(too_deep(self.max_nesting));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.values.update(|count| count + 1);
        if self.values.get() > MAX_VALUES {
            return self.refuse(too_many_values());
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(inner)? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if object.insert(key, entries.next_value_seed(inner)?).is_some() {
                return self.refuse(Rejection::ambiguous(
                    "An object in the JSON body has the same key twice. Send each key once.",
                ));
            }
        }
        Ok(object.into())
    }
}
