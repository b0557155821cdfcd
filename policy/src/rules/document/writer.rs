//! Writes the values of a document, in order.

use std::io::{Cursor, Write as _};

use serde_json::{Number, Value};
use smallvec::SmallVec;

use super::view::{JsonRef, MORE, Repeats, Tag};

/// A container's length is not known until it ends, so it is given this many bytes.
const LENGTH_BYTES: u32 = 6;
/// Up to this many keys, comparing each pair is quicker than sorting.
const FEW_KEYS: usize = 16;

#[derive(Default)]
pub struct Writer(pub(super) String);

/// Where the payload of a container that has not ended begins.
#[must_use]
pub struct Open(usize);

fn digits(length: usize, count: u32) -> impl Iterator<Item = char> {
    let digit = move |place: u32| (length as u64 >> (6 * place)) as u8 & (MORE - 1);
    (0..count).rev().map(move |place| char::from(digit(place) | if place > 0 { MORE } else { 0 }))
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(String::with_capacity(bytes))
    }

    pub fn written(&self) -> usize {
        self.0.len()
    }

    pub fn scalar(&mut self, tag: Tag, payload: &str) {
        self.0.push(char::from(tag as u8));
        self.0.extend(digits(payload.len(), payload.len().max(1).ilog2() / 6 + 1));
        self.0.push_str(payload);
    }

    pub fn integer(&mut self, number: impl itoa::Integer) {
        self.scalar(Tag::Number, itoa::Buffer::new().format(number));
    }

    pub fn number(&mut self, number: &Number) {
        match number.as_i128() {
            Some(whole) => self.integer(whole),
            None => self.double(number.as_f64().unwrap_or_default()),
        }
    }

    /// The exponent keeps it short, and tells it from an integer. No double takes over 24 bytes.
    fn double(&mut self, number: f64) {
        let mut text = Cursor::new([0; 32]);
        let _ = write!(text, "{number:e}");
        let written = text.get_ref().get(..text.position() as usize).unwrap_or_default();
        self.scalar(Tag::Number, str::from_utf8(written).unwrap_or_default());
    }

    pub fn open(&mut self, tag: Tag) -> Open {
        self.0.push(char::from(tag as u8));
        self.0.extend(digits(0, LENGTH_BYTES));
        Open(self.0.len())
    }

    pub fn close(&mut self, Open(start): Open) {
        let mut length = [0; LENGTH_BYTES as usize];
        for (byte, digit) in length.iter_mut().zip(digits(self.0.len() - start, LENGTH_BYTES)) {
            *byte = digit as u8;
        }
        let length = str::from_utf8(&length).unwrap_or_default();
        self.0.replace_range(start - length.len()..start, length);
    }

    /// Whether the object that is being written has some key twice among its `count`.
    pub fn has_repeated_key(&self, Open(start): &Open, count: usize) -> bool {
        let payload = self.0.get(*start..).unwrap_or_default();
        let object = JsonRef { tag: Tag::Object, payload, repeats: Repeats::All };
        if count <= FEW_KEYS {
            let mut earlier = SmallVec::<[&str; FEW_KEYS]>::new();
            return object.entries().any(|(key, _)| {
                let is_repeated = earlier.contains(&key);
                earlier.push(key);
                is_repeated
            });
        }
        let mut previous = None;
        object.sorted_entries().any(|(key, _)| previous.replace(key) == Some(key))
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.scalar(Tag::Null, ""),
            Value::Bool(flag) => self.scalar(if *flag { Tag::True } else { Tag::False }, ""),
            Value::Number(number) => self.number(number),
            Value::String(text) => self.scalar(Tag::String, text),
            Value::Array(items) => {
                let list = self.open(Tag::List);
                items.iter().for_each(|item| self.value(item));
                self.close(list);
            }
            Value::Object(entries) => {
                let object = self.open(Tag::Object);
                for (key, value) in entries {
                    self.scalar(Tag::String, key);
                    self.value(value);
                }
                self.close(object);
            }
        }
    }

    /// Copies `value`, and leaves `character` out of its strings.
    pub(super) fn copy_without(&mut self, value: JsonRef<'_>, character: char) {
        if !value.is_array() && !value.is_object() {
            return self.scalar(value.tag, &value.payload.replace(character, ""));
        }
        let container = self.open(value.tag);
        value.items().for_each(|item| self.copy_without(item, character));
        for (key, value) in value.entries() {
            self.scalar(Tag::String, key);
            self.copy_without(value, character);
        }
        self.close(container);
    }
}
