//! Comparisons that fail on a value of the wrong type, where CEL's own would quietly be false.
//!
//! Two strings of digits can compare one way as text and another way as numbers. Unless the policy
//! or the request says which is meant, the expression is evaluated once under each reading.

use std::cell::Cell;
use std::cmp::Ordering;

use super::library::to_cel;
use super::value::{BOOLEAN, NUMBER, Origin, Value};

/// The two kinds that could not be compared.
pub struct Mismatch(pub &'static str, pub &'static str);

/// How one evaluation reads what could be either text or a number.
#[derive(Default)]
pub struct Numerals {
    pub as_numbers: bool,
    /// Set once the other reading would have given another result.
    pub mattered: Cell<bool>,
}

/// A decimal without its padding, as (is negative, whole digits, fraction digits). Unlike a float,
/// it tells long account numbers apart.
fn decimal(text: &str) -> Option<(bool, &str, &str)> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    let is_decimal = digits.peek().is_some() && digits.all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    is_decimal.then_some((text.starts_with('-') && (whole, fraction) != ("", ""), whole, fraction))
}

/// Whether some server would take a number from `text`. An ISO date or time sorts as text.
fn starts_like_number(text: &str) -> bool {
    let has_separator = |at: usize, separator| {
        text.get(..at).is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
            && text.as_bytes().get(at) == Some(&separator)
    };
    let is_time = has_separator(4, b'-') || has_separator(2, b':');
    let start = text.trim_start().trim_start_matches(['+', '-', '.']);
    !is_time && (start.starts_with(char::is_numeric) || text.trim().parse::<f64>().is_ok())
}

fn is_version(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Compares two values of one kind. Untyped text is read as the other value's kind.
fn compare<'a>(left: &Value<'a>, right: &Value<'a>) -> Result<Option<Ordering>, Mismatch> {
    let mismatch = Mismatch(left.kind(), right.kind());
    let exact = |value: &Value<'_>| match value.as_number()? {
        Value::Int(number) => Some(i128::from(number)),
        Value::UInt(number) => Some(i128::from(number)),
        _ => None,
    };
    match (left, right) {
        _ if let Some((left, right)) = exact(left).zip(exact(right)) => Ok(Some(left.cmp(&right))),
        _ if let Some((left, right)) = left.as_double().zip(right.as_double()) => {
            Ok(left.partial_cmp(&right))
        }
        _ if let Some((left, right)) = left.as_bool().zip(right.as_bool()) => {
            Ok(Some(left.cmp(&right)))
        }
        (Value::Other(_), Value::Other(_)) if left.kind() == right.kind() => {
            let (left, right) = (to_cel(left), to_cel(right));
            let order = left.as_comparer().and_then(|it| it.compare(&*right).ok());
            Ok(order.or(left.equals(&*right).then_some(Ordering::Equal)))
        }
        _ => Err(mismatch),
    }
}

impl Numerals {
    /// Takes one of two results, of which the second is for a server that reads numbers.
    pub fn choose<T: PartialEq>(&self, as_text: T, as_numbers: T) -> T {
        self.mattered.update(|mattered| mattered || as_text != as_numbers);
        if self.as_numbers { as_numbers } else { as_text }
    }

    pub fn order<'a>(&self, left: &Value<'a>, right: &Value<'a>) -> Result<Ordering, Mismatch> {
        let Some((left_text, right_text)) = left.as_str().zip(right.as_str()) else {
            let is_type = left.kind() == "a type";
            return compare(left, right)?
                .filter(|_| !is_type)
                .ok_or(Mismatch(left.kind(), right.kind()));
        };
        let as_text = left_text.cmp(right_text);
        if left.is_untyped() && right.is_untyped() {
            return match left.as_number().zip(right.as_number()) {
                Some((left, right)) => self.order(&left, &right),
                None if starts_like_number(left_text) || starts_like_number(right_text) => {
                    Err(Mismatch(NUMBER, "text that is not a plain decimal"))
                }
                None => Ok(as_text),
            };
        }
        // Many APIs write amounts in JSON as strings, and a policy may put quotes round a number.
        let number =
            |value: &Value<'_>| value.as_double().or_else(|| value.as_str()?.trim().parse().ok());
        let is_from_request = left.origin().max(right.origin()) > Origin::Policy;
        // Servers disagree about `1_000` and `0x3e8`, so either may be the larger. `2.1.3` is text.
        let is_unclear = |text: &str| starts_like_number(text) && !is_version(text);
        let numbers = match (number(left), number(right)) {
            _ if !is_from_request => None,
            (Some(left), Some(right)) => left.partial_cmp(&right),
            (None, Some(_)) if is_unclear(left_text) => Some(as_text.reverse()),
            (Some(_), None) if is_unclear(right_text) => Some(as_text.reverse()),
            _ => None,
        };
        Ok(self.choose(as_text, numbers.unwrap_or(as_text)))
    }

    pub fn equal<'a>(&self, left: &Value<'a>, right: &Value<'a>) -> Result<bool, Mismatch> {
        if let Some((left_text, right_text)) = left.as_str().zip(right.as_str()) {
            let same_text = left_text == right_text;
            return Ok(match (left, right) {
                _ if !left.is_untyped() || !right.is_untyped() => same_text,
                // `body.a + body.b == body.total` is about numbers wherever it can be.
                (Value::Joined(_), _) | (_, Value::Joined(_))
                    if let Ok(order) = compare(left, right) =>
                {
                    order == Some(Ordering::Equal)
                }
                _ => {
                    let same_number =
                        decimal(left_text).is_some_and(|it| Some(it) == decimal(right_text));
                    self.choose(same_text, same_text || same_number)
                }
            });
        }
        match (left, right) {
            (Value::Null, _) | (_, Value::Null) => Ok(left.kind() == right.kind()),
            (Value::Optional(Some(left)), Value::Optional(Some(right))) => self.equal(left, right),
            (Value::Optional(left), Value::Optional(right)) => {
                Ok(left.is_none() && right.is_none())
            }
            _ if left.kind() != right.kind()
                && ![NUMBER, BOOLEAN].iter().any(|it| [left.kind(), right.kind()].contains(it)) =>
            {
                Err(Mismatch(left.kind(), right.kind()))
            }
            _ if left.count().zip(right.count()).is_some_and(|(left, right)| left != right) => {
                Ok(false)
            }
            _ if let Some((left, right)) = left.items().zip(right.items()) => {
                self.all_equal(left.zip(right))
            }
            _ if let Some((left, right)) = sorted_entries(left).zip(sorted_entries(right)) => {
                // An object's members may be of any type, so there a mismatch is only a difference.
                let pairs = left
                    .zip(right)
                    .flat_map(|(left, right)| [(left.0, right.0), (left.1, right.1)]);
                Ok(self.all_equal(pairs).unwrap_or(false))
            }
            _ => Ok(compare(left, right)? == Some(Ordering::Equal)),
        }
    }

    fn all_equal<'a>(
        &self,
        pairs: impl Iterator<Item = (Value<'a>, Value<'a>)>,
    ) -> Result<bool, Mismatch> {
        Ok(!any_is(false, pairs.map(|(left, right)| self.equal(&left, &right)))?)
    }
}

fn sorted_entries<'a>(
    object: &Value<'a>,
) -> Option<Box<dyn Iterator<Item = (Value<'a>, Value<'a>)> + 'a>> {
    if let Value::Json(json) = object {
        return Some(Box::new(
            json.sorted_entries().map(|(key, value)| (key.into(), value.into())),
        ));
    }
    let mut entries: Vec<_> = object.entries()?.collect();
    entries.sort_by(|(left, _), (right, _)| {
        let by_value = || compare(left, right).ok().flatten().unwrap_or(Ordering::Equal);
        (left.kind(), left.as_str()).cmp(&(right.kind(), right.as_str())).then_with(by_value)
    });
    Some(Box::new(entries.into_iter()))
}

/// Whether any of `results` is `wanted`. As in CEL's `||`, an error counts only if none is.
pub fn any_is<E>(wanted: bool, results: impl Iterator<Item = Result<bool, E>>) -> Result<bool, E> {
    let mut found = Ok(false);
    for result in results {
        match result {
            Ok(flag) if flag == wanted => return Ok(true),
            Ok(_) => {}
            Err(error) => found = Err(error),
        }
    }
    found
}
