//! Reads the values of a document in place.

use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

/// A length is written six bits to a byte, so that it is ASCII. This bit says that more follow.
pub const MORE: u8 = 0x40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Null,
    False,
    True,
    /// The payload is the number in decimal.
    Number,
    String,
    /// A string from a form, a query or a header, where a number can only be written as text.
    Untyped,
    List,
    /// The payload is keys and values in turn.
    Object,
    /// A form's field that came more than once. The payload is the list of its values, and then
    /// the number of bytes that the last of them takes.
    Repeated,
}

impl Tag {
    const ALL: [Self; 9] = {
        use Tag::*;
        [Null, False, True, Number, String, Untyped, List, Object, Repeated]
    };
}

/// What a server makes of a form's field that comes more than once.
#[derive(Clone, Copy, Debug)]
pub enum Repeats {
    All,
    First,
    Last,
}

/// One value of a document.
#[derive(Clone, Copy, Debug)]
pub struct JsonRef<'a> {
    pub(super) tag: Tag,
    pub(super) payload: &'a str,
    pub(super) repeats: Repeats,
}

impl<'a> JsonRef<'a> {
    pub const NULL: Self = Self { tag: Tag::Null, payload: "", repeats: Repeats::All };

    /// Reads the value at the start of `text`, and returns the text after it too.
    pub(super) fn split(text: &'a str, repeats: Repeats) -> Option<(Self, &'a str)> {
        let mut bytes = text.bytes();
        let (tag, mut length) = (*Tag::ALL.get(usize::from(bytes.next()?))?, 0);
        for byte in bytes.by_ref() {
            length = length << 6 | usize::from(byte & !MORE);
            if byte & MORE == 0 {
                break;
            }
        }
        let (payload, rest) = text.get(text.len() - bytes.len()..)?.split_at_checked(length)?;
        let value = Self { tag, payload, repeats };
        Some((if tag == Tag::Repeated { value.choose()? } else { value }, rest))
    }

    fn choose(self) -> Option<Self> {
        let mut members = self.members();
        let all = members.next()?;
        let start = match self.repeats {
            Repeats::All => return Some(all),
            Repeats::First => 0,
            Repeats::Last => {
                all.payload.len().checked_sub(members.next()?.payload.parse().ok()?)?
            }
        };
        Some(Self::split(all.payload.get(start..)?, self.repeats)?.0)
    }

    fn members(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.payload;
        std::iter::from_fn(move || {
            let member;
            (member, rest) = Self::split(rest, self.repeats)?;
            Some(member)
        })
    }

    fn members_of(self, tag: Tag) -> impl Iterator<Item = Self> + Clone {
        Self { payload: if self.tag == tag { self.payload } else { "" }, ..self }.members()
    }

    pub fn tag(self) -> Tag {
        self.tag
    }

    /// The bytes that it takes in its document.
    pub fn size(self) -> usize {
        self.payload.len()
    }

    pub fn is_null(self) -> bool {
        self.tag == Tag::Null
    }

    pub fn is_array(self) -> bool {
        self.tag == Tag::List
    }

    pub fn is_object(self) -> bool {
        self.tag == Tag::Object
    }

    pub fn as_str(self) -> Option<&'a str> {
        matches!(self.tag, Tag::String | Tag::Untyped).then_some(self.payload)
    }

    pub fn as_number(self) -> Option<Number> {
        let text = Some(self.payload).filter(|_| self.tag == Tag::Number)?;
        let whole = text.parse().ok().and_then(Number::from_i128);
        whole.or_else(|| Number::from_f64(text.parse().ok()?))
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.members_of(Tag::List)
    }

    /// The keys and values of an object, as they were written. Any other value has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let mut members = self.members_of(Tag::Object);
        std::iter::from_fn(move || Some((members.next()?.payload, members.next()?)))
    }

    /// The same as [`entries`](Self::entries), in the order of the keys.
    pub fn sorted_entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entry = move |start: usize| {
            Self { payload: self.payload.get(start..)?, ..self }.entries().next()
        };
        let key =
            |start: &usize| Some(Self::split(self.payload.get(*start..)?, self.repeats)?.0.payload);
        let (mut starts, mut rest) = (Vec::new(), if self.is_object() { self.payload } else { "" });
        while let Some((_, value)) = Self::split(rest, self.repeats) {
            starts.push(self.payload.len() - rest.len());
            rest = Self::split(value, self.repeats).map_or("", |(_, rest)| rest);
        }
        starts.sort_unstable_by_key(key);
        starts.into_iter().filter_map(entry)
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|(other, _)| *other == key).map(|(_, value)| value)
    }

    /// Follows `keys` through nested objects.
    pub fn at(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |value, key| value.get(key))
    }

    /// Whether `test` holds for this value, or for any value inside it.
    pub fn any(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self) || self.items().chain(self.entries().map(|it| it.1)).any(|it| it.any(test))
    }

    /// Builds the tree, which can take far more memory. It is for values that are known to be small.
    pub fn to_value(self) -> Value {
        match self.tag {
            Tag::List => self.items().map(Self::to_value).collect(),
            Tag::Object => self.entries().map(|(key, value)| (key, value.to_value())).collect(),
            Tag::String | Tag::Untyped => self.payload.into(),
            Tag::True | Tag::False => (self.tag == Tag::True).into(),
            _ => self.as_number().into(),
        }
    }
}

impl PartialEq<&str> for JsonRef<'_> {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == Some(text)
    }
}

/// Keys are written in order, so equal values have equal text.
impl Serialize for JsonRef<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.tag {
            Tag::List => out.collect_seq(self.items()),
            Tag::Object => out.collect_map(self.sorted_entries()),
            Tag::String | Tag::Untyped => out.serialize_str(self.payload),
            _ => self.to_value().serialize(out),
        }
    }
}
