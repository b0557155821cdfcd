//! The values of an expression. Those that come from the request borrow from it.

use std::borrow::Cow;
use std::rc::Rc;

use cel::common::types::{CelDouble, CelUInt, Kind};
use cel::common::value::Val;
use serde_json::Value as Json;

pub const NUMBER: &str = "a number";
pub const BOOLEAN: &str = "a boolean";
pub const LIST: &str = "a list";
pub const OBJECT: &str = "an object";

/// `untyped` marks what came from a form, a query or a header. There, text can also stand for a
/// number, a boolean or a list of one.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    String { text: Cow<'a, str>, untyped: bool },
    List(Rc<[Self]>),
    Map(Rc<[(Self, Self)]>),
    Json { container: &'a Json, untyped: bool },
    Other(Rc<dyn Val + 'a>),
}

type Items<'i, T> = Option<Box<dyn Iterator<Item = T> + 'i>>;

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String { text: text.into(), untyped: false }
    }
}

impl<'a> Value<'a> {
    pub fn from_json(json: &'a Json, untyped: bool) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            // Integers are signed where possible, as literals are, or `body.count + 1` would fail.
            Json::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(signed), _) => Self::Int(signed),
                (_, Some(unsigned)) => Self::Other(Rc::new(CelUInt::from(unsigned))),
                _ => Self::Other(Rc::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN)))),
            },
            Json::String(text) => Self::String { text: text.into(), untyped },
            container => Self::Json { container, untyped },
        }
    }

    /// Names the type as a message does. Values compare only with those of the same kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => BOOLEAN,
            Self::Int(_) => NUMBER,
            Self::String { .. } => "a string",
            Self::List(_) | Self::Json { container: Json::Array(_), .. } => LIST,
            Self::Map(_) | Self::Json { .. } => OBJECT,
            Self::Other(value) => match value.get_type().kind() {
                Kind::UInt | Kind::Double => NUMBER,
                Kind::Bytes => "bytes",
                Kind::Timestamp => "a timestamp",
                Kind::Duration => "a duration",
                _ => "a type",
            },
        }
    }

    pub fn is_untyped(&self) -> bool {
        matches!(self, Self::String { untyped: true, .. } | Self::Json { untyped: true, .. })
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String { text, .. } = self { Some(text) } else { None }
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

    /// Text counts only as a plain decimal: servers disagree about `010`, `1e3`, `+1` and `1_000`.
    pub fn as_number(&self) -> Option<Self> {
        let Self::String { text, untyped: true } = self else {
            return (self.kind() == NUMBER).then(|| self.clone());
        };
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        if !digits(whole) || !digits(fraction) || (whole.starts_with('0') && whole != "0") {
            return None;
        }
        Some(match whole == unsigned {
            true => Self::Int(text.parse().ok()?),
            false => Self::Other(Rc::new(CelDouble::from(text.parse::<f64>().ok()?))),
        })
    }

    pub fn as_whole_number(&self) -> Option<u64> {
        const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
        let is_whole =
            |double: &f64| double.fract() == 0.0 && (0.0..LARGEST_EXACT).contains(double);
        match self.as_number()? {
            Self::Int(signed) => signed.try_into().ok(),
            Self::Other(other) => match other.downcast_ref::<CelDouble>() {
                Some(double) => is_whole(double).then_some(**double as u64),
                None => Some(**other.downcast_ref::<CelUInt>()?),
            },
            _ => None,
        }
    }

    /// The items, if this is a list.
    pub fn items(&self) -> Items<'_, Self> {
        match *self {
            Self::List(ref items) => Some(Box::new(items.iter().cloned())),
            Self::Json { container: Json::Array(items), untyped } => {
                Some(Box::new(items.iter().map(move |item| Self::from_json(item, untyped))))
            }
            _ => None,
        }
    }

    /// The keys and values, if this is an object.
    pub fn entries(&self) -> Items<'_, (Self, Self)> {
        match *self {
            Self::Map(ref entries) => Some(Box::new(entries.iter().cloned())),
            Self::Json { container: Json::Object(fields), untyped } => {
                Some(Box::new(fields.iter().map(move |(key, value)| {
                    (Self::String { text: key.into(), untyped }, Self::from_json(value, untyped))
                })))
            }
            _ => None,
        }
    }

    /// Estimates the steps that it takes to copy or search this value.
    pub fn weight(&self) -> usize {
        let items = self.items().into_iter().flatten().map(|item| 1 + item.weight());
        let entries = self.entries().into_iter().flatten();
        let entries = entries.map(|(key, value)| 1 + key.weight() + value.weight());
        self.as_str().map_or(0, str::len) / 64 + items.chain(entries).sum::<usize>()
    }
}
