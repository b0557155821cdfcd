//! Reads JSON that every parser reads alike: it has no key twice, and is within limits.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use super::limits::{MAX_VALUES, too_deep, too_many_values};
use crate::rules::Rejection;
use crate::rules::document::{Document, Tag, Writer};

/// Parses JSON, and refuses an object that has a key twice: parsers disagree on which counts.
pub fn parse_document(bytes: &[u8], max_nesting: usize) -> Result<Document, Rejection> {
    let bytes = replace_lone_surrogates(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    let writer = Writer::with_capacity(bytes.len() + bytes.len() / 8 + 64);
    let mut reader = Reader { writer, max_nesting, depth: 0, values: 0, rejection: None };
    let mut parser = serde_json::Deserializer::from_slice(&bytes);
    match reader.deserialize(&mut parser).and_then(|()| parser.end()) {
        Ok(()) => Ok(reader.writer.into()),
        Err(error) => Err(reader.rejection.unwrap_or_else(|| {
            Rejection::malformed(format!("The body is not valid JSON: {error}."))
        })),
    }
}

/// The same as [`parse_document`], for JSON that is small enough to be held as a tree.
pub fn parse_json(bytes: &[u8], max_nesting: usize) -> Result<Value, Rejection> {
    Ok(parse_document(bytes, max_nesting)?.root().to_value())
}

/// Writes `\ufffd` for half of a surrogate pair, which is what cutting an emoji in two leaves.
fn replace_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    let unit = |at: usize| {
        let mut unit = [0; 2];
        hex::decode_to_slice(json.get(at..at + 6)?.strip_prefix(b"\\u")?, &mut unit).ok()?;
        Some(u16::from_be_bytes(unit))
    };
    let (mut replaced, mut escape_end) = (Cow::from(json), 0);
    for at in memchr::memchr_iter(b'\\', json) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match unit(at) {
            Some(0xd800..0xdc00) if matches!(unit(at + 6), Some(0xdc00..0xe000)) => {
                escape_end = at + 12
            }
            Some(0xd800..0xe000) => drop(replaced.to_mut().splice(at + 2..at + 6, *b"fffd")),
            _ => {}
        }
    }
    replaced
}

struct Reader {
    writer: Writer,
    max_nesting: usize,
    depth: usize,
    values: usize,
    rejection: Option<Rejection>,
}

impl Reader {
    fn refuse<E: de::Error>(&mut self, rejection: Rejection) -> Result<(), E> {
        self.rejection = Some(rejection);
        Err(E::custom("refused"))
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth > self.max_nesting { self.refuse(too_deep(self.max_nesting)) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return self.refuse(too_many_values());
        }
        parser.deserialize_any(self)
    }
}

/// An object's key, which does not count as a value.
struct Key<'r>(&'r mut Reader);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_str(self.0)
    }
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.writer.scalar(Tag::Null, "");
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.writer.scalar(if flag { Tag::True } else { Tag::False }, "");
        Ok(())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.writer.integer(number);
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.writer.integer(number);
        Ok(())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.writer
            .number(&Number::from_f64(number).ok_or_else(|| E::custom("a number is not finite"))?);
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.writer.scalar(Tag::String, text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.descend()?;
        let list = self.writer.open(Tag::List);
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.writer.close(list);
        self.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.descend()?;
        let (object, mut keys) = (self.writer.open(Tag::Object), 0);
        while entries.next_key_seed(Key(self))?.is_some() {
            entries.next_value_seed(&mut *self)?;
            keys += 1;
        }
        if keys > 1 && self.writer.has_repeated_key(&object, keys) {
            let detail = "An object in the JSON body has the same key twice. Send each key once.";
            return self.refuse(Rejection::ambiguous(detail));
        }
        self.writer.close(object);
        self.depth -= 1;
        Ok(())
    }
}
