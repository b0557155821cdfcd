//! The values of an expression. Those that come from the request borrow from it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use cel::common::types::Kind;
use cel::common::value::Val;
use serde_json::{Number, Value as Json};

use crate::rules::document::{JsonRef, Tag};

pub const NUMBER: &str = "a number";
pub const BOOLEAN: &str = "a boolean";
pub const LIST: &str = "a list";
pub const OBJECT: &str = "an object";

/// Copying or searching this many bytes counts as a step.
pub const BYTES_A_STEP: usize = 64;

/// Where a string came from, which decides whether it can also stand for something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The policy's own text, or a value that is text by definition, such as the path.
    Policy,
    Json,
    /// A form, a query or a header. There, text can also stand for a number, a boolean or a list
    /// of one.
    Untyped,
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Double(f64),
    String(Cow<'a, str>, Origin),
    /// Untyped values joined by `+`: their text, and their total if each is a number. The
    /// operation that takes the result decides which is meant.
    Joined(Rc<(String, Option<Self>)>),
    List(Rc<Vec<Self>>),
    Map(Rc<Vec<(Self, Self)>>),
    /// A list or an object in the request.
    Json(JsonRef<'a>),
    /// An object in the request, with some fields added or replaced.
    Overlay(Rc<(JsonRef<'a>, BTreeMap<&'a str, JsonRef<'a>>)>),
    Optional(Option<Rc<Self>>),
    /// Bytes, a timestamp, a duration or a type.
    Other(Rc<dyn Val + 'a>),
}

type Entries<'i, T> = Option<Box<dyn Iterator<Item = (T, T)> + 'i>>;

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text.into(), Origin::Policy)
    }
}

impl From<&Number> for Value<'_> {
    /// Integers are signed where possible, as literals are, or `body.count + 1` would fail.
    fn from(number: &Number) -> Self {
        let whole = number.as_i64().map(Self::Int).or(number.as_u64().map(Self::UInt));
        whole.unwrap_or_else(|| Self::Double(number.as_f64().unwrap_or(f64::NAN)))
    }
}

impl<'a> From<JsonRef<'a>> for Value<'a> {
    fn from(json: JsonRef<'a>) -> Self {
        match (json.tag(), json.as_str()) {
            (Tag::Untyped, Some(text)) => Self::String(text.into(), Origin::Untyped),
            (_, Some(text)) => Self::String(text.into(), Origin::Json),
            (Tag::List | Tag::Object, _) => Self::Json(json),
            (Tag::True | Tag::False, _) => Self::Bool(json.tag() == Tag::True),
            _ => json.as_number().map_or(Self::Null, |number| (&number).into()),
        }
    }
}

impl<'a> FromIterator<Value<'a>> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(Rc::new(items.into_iter().collect()))
    }
}

/// Whether `text` is a plain decimal. Servers disagree about `010`, `1e3`, `+1` and `1_000`.
fn is_plain_decimal(text: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    digits(whole) && digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

impl<'a> Value<'a> {
    /// Converts a small tree. With `untyped`, its strings are read as a form's are.
    pub fn from_json(json: &'a Json, untyped: bool) -> Self {
        let origin = if untyped { Origin::Untyped } else { Origin::Json };
        let entry =
            |(key, it): (&'a String, _)| (key.as_str().into(), Self::from_json(it, untyped));
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => number.into(),
            Json::String(text) => Self::String(text.into(), origin),
            Json::Array(items) => items.iter().map(|item| Self::from_json(item, untyped)).collect(),
            Json::Object(fields) => Self::Map(Rc::new(fields.iter().map(entry).collect())),
        }
    }

    /// Names the type as a message does. Values compare only with those of the same kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => BOOLEAN,
            Self::Int(_) | Self::UInt(_) | Self::Double(_) => NUMBER,
            Self::String(..) | Self::Joined(_) => "a string",
            Self::List(_) => LIST,
            Self::Json(json) if json.is_array() => LIST,
            Self::Map(_) | Self::Json(_) | Self::Overlay(_) => OBJECT,
            Self::Optional(_) => "an optional",
            Self::Other(value) => match value.get_type().kind() {
                Kind::Bytes => "bytes",
                Kind::Timestamp => "a timestamp",
                Kind::Duration => "a duration",
                _ => "a type",
            },
        }
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::String(_, origin) => *origin,
            Self::Joined(_) => Origin::Untyped,
            _ => Origin::Policy,
        }
    }

    pub fn is_untyped(&self) -> bool {
        self.origin() == Origin::Untyped
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text, _) => Some(text),
            Self::Joined(joined) => Some(&joined.0),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match (self, self.as_str().filter(|_| self.is_untyped())) {
            (Self::Bool(flag), _) => Some(*flag),
            // Python's HTTP clients write `True`.
            (_, Some("true" | "True")) => Some(true),
            (_, Some("false" | "False")) => Some(false),
            _ => None,
        }
    }

    /// A number, or untyped text that every server reads as the same number.
    pub fn as_number(&self) -> Option<Self> {
        match self {
            Self::Int(_) | Self::UInt(_) | Self::Double(_) => Some(self.clone()),
            Self::Joined(joined) => joined.1.clone(),
            Self::String(text, Origin::Untyped) if is_plain_decimal(text) => {
                match text.contains('.') {
                    true => text.parse().ok().map(Self::Double),
                    false => text.parse().ok().map(Self::Int),
                }
            }
            _ => None,
        }
    }

    pub fn as_double(&self) -> Option<f64> {
        match self.as_number()? {
            Self::Int(number) => Some(number as f64),
            Self::UInt(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_whole_number(&self) -> Option<u64> {
        const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
        // In binary, `19.99 * 100.0` falls just short of 1999.
        const ROUNDING_ERROR: f64 = 1e-12;
        match self.as_number()? {
            Self::Int(number) => number.try_into().ok(),
            Self::UInt(number) => Some(number),
            Self::Double(number) if (0.0..LARGEST_EXACT).contains(&number) => {
                let whole = number.round();
                ((number - whole).abs() <= whole * ROUNDING_ERROR).then_some(whole as u64)
            }
            _ => None,
        }
    }

    /// The items, if this is a list.
    pub fn items(&self) -> Option<impl Iterator<Item = Self>> {
        let (built, given) = match self {
            Self::List(items) => (items.as_slice(), JsonRef::NULL),
            Self::Json(json) if json.is_array() => (Default::default(), *json),
            _ => return None,
        };
        Some(built.iter().cloned().chain(given.items().map(Self::from)))
    }

    /// The keys and values, if this is an object.
    pub fn entries(&self) -> Entries<'_, Self> {
        let entry = |(key, value): (&'a str, JsonRef<'a>)| {
            (Self::String(key.into(), Origin::Json), value.into())
        };
        match self {
            Self::Map(entries) => Some(Box::new(entries.iter().cloned())),
            Self::Json(json) if json.is_object() => Some(Box::new(json.entries().map(entry))),
            Self::Overlay(overlay) => {
                let (object, added) = &**overlay;
                let kept = object.entries().filter(|(key, _)| !added.contains_key(key));
                Some(Box::new(added.iter().map(|(key, it)| (*key, *it)).chain(kept).map(entry)))
            }
            _ => None,
        }
    }

    /// The number of items or entries.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Json(json) if json.is_array() => Some(json.items().count()),
            _ => self.entries().map(Iterator::count),
        }
    }

    pub fn item(&self, index: usize) -> Option<Self> {
        match self {
            Self::List(items) => items.get(index).cloned(),
            Self::Json(json) => json.items().nth(index).map(Self::from),
            _ => None,
        }
    }

    /// Estimates the steps that it takes to copy or search this value.
    pub fn weight(&self) -> usize {
        match self {
            Self::Optional(Some(value)) => value.weight(),
            Self::Other(value) => {
                value.as_sizer().map_or(0, |it| *it.size() as usize / BYTES_A_STEP)
            }
            _ if let Some(items) = self.items() => items.map(|item| 1 + item.weight()).sum(),
            _ if let Some(all) = self.entries() => {
                all.map(|it| 1 + it.0.weight() + it.1.weight()).sum()
            }
            _ => self.as_str().map_or(0, str::len) / BYTES_A_STEP,
        }
    }
}
