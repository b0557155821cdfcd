//! Reads words, numbers and booleans as people type them: in any letter case, and with or without
//! quotes. The key says which type is meant, so none of these is ambiguous.

use std::fmt;

use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use crate::rules::problems::suggest;

/// For `deserialize_with`, on a key that is required.
pub fn as_typed<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    T::deserialize(Forgiving(input))
}

/// The same as [`as_typed`], for a value that knows its place.
pub fn spanned<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Spanned<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent, bound = "T: Deserialize<'de>")]
    struct AsTyped<T>(#[serde(deserialize_with = "as_typed")] T);

    let Spanned { value: AsTyped(value), referenced, defined, .. } = Spanned::deserialize(input)?;
    Ok(Spanned::new(value, referenced, defined))
}

struct Forgiving<D>(D);

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Forgiving<D> {
    type Error = D::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Word { choices, visitor })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_bool(self.0.deserialize_any(Boolean)?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_u64(self.0.deserialize_any(WholeNumber)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_u64(visitor)
    }

    forward! {
        deserialize_any() deserialize_f64() deserialize_str() deserialize_string()
        deserialize_option() deserialize_seq() deserialize_map()
        deserialize_newtype_struct(name: &'static str)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
        ignored_any
    }
}

struct Word<V> {
    choices: &'static [&'static str],
    visitor: V,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Word<V> {
    type Value = V::Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("one word")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<V::Value, E> {
        match self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(word.trim())) {
            Some(choice) => self.visitor.visit_enum(choice.into_deserializer()),
            None => {
                let help = suggest(word, self.choices.iter().copied());
                Err(E::custom(format!("unknown value `{word}`: {help}")))
            }
        }
    }

    /// Release 0.1.0 also took a word as a key with no value, as in `action: { deny }`.
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<V::Value, A::Error> {
        match (map.next_entry::<String, ()>()?, map.next_key::<de::IgnoredAny>()?) {
            (Some((word, ())), None) => self.visit_str(&word),
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

struct Boolean;

impl Visitor<'_> for Boolean {
    type Value = bool;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("`true` or `false`")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<bool, E> {
        Ok(flag)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<bool, E> {
        match word.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(E::custom("this is neither `true` nor `false`")),
        }
    }
}

struct WholeNumber;

fn not_whole<E: de::Error>() -> E {
    E::custom(
        "this is not a whole number, or is too large: write it in digits alone, with no sign or separators",
    )
}

impl Visitor<'_> for WholeNumber {
    type Value = u64;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a whole number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        number.try_into().map_err(|_| not_whole())
    }

    /// `20.000` is twenty in some countries, and twenty thousand in others.
    fn visit_f64<E: de::Error>(self, _: f64) -> Result<u64, E> {
        Err(not_whole())
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<u64, E> {
        digits.trim().parse().map_err(|_| not_whole())
    }
}
