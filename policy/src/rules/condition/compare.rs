//! Comparisons that fail on a value of the wrong type, where CEL's own would quietly say "no".

use std::cmp::Ordering;

use cel::common::types::{CelBool, CelDouble, CelInt, CelList, CelString, CelUInt, Kind};
use cel::common::value::Val;

/// The two kinds that could not be compared.
pub struct Mismatch(pub &'static str, pub &'static str);

const NUMBER: &str = "a number";
const BOOLEAN: &str = "a boolean";
const NULL: &str = "null";

pub fn kind(value: &dyn Val) -> &'static str {
    match value.get_type().kind() {
        Kind::Int | Kind::UInt | Kind::Double => NUMBER,
        Kind::Boolean => BOOLEAN,
        Kind::NullType => NULL,
        Kind::String => "a string",
        Kind::List => "a list",
        Kind::Map => "an object",
        Kind::Bytes => "bytes",
        Kind::Timestamp => "a timestamp",
        Kind::Duration => "a duration",
        _ => "a type",
    }
}

pub fn text<'a>(value: &'a (dyn Val + '_)) -> Option<&'a str> {
    value.downcast_ref::<CelString<'_>>().map(CelString::inner)
}

/// Only plain decimals: servers disagree about `010`, `1e3`, `+1` and `1_000`.
fn number(text: &str) -> Option<Box<dyn Val>> {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    if !digits(whole) || !digits(fraction) || (whole.starts_with('0') && whole != "0") {
        return None;
    }
    Some(match whole == unsigned {
        true => Box::new(CelInt::from(text.parse::<i64>().ok()?)),
        false => Box::new(CelDouble::from(text.parse::<f64>().ok()?)),
    })
}

pub fn boolean(text: &str) -> Option<CelBool> {
    // Python's HTTP clients write `True`.
    match text {
        "true" | "True" => Some(true.into()),
        "false" | "False" => Some(false.into()),
        _ => None,
    }
}

pub fn whole_number(value: &dyn Val, is_text: bool) -> Option<u64> {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    if let Some(text) = text(value).filter(|_| is_text) {
        return whole_number(number(text)?.as_ref(), false);
    }
    if let Some(double) = value.downcast_ref::<CelDouble>().map(|double| *double.inner()) {
        let is_whole = double.fract() == 0.0 && (0.0..LARGEST_EXACT).contains(&double);
        return is_whole.then_some(double as u64);
    }
    match value.downcast_ref::<CelInt>() {
        Some(signed) => u64::try_from(*signed.inner()).ok(),
        None => value.downcast_ref::<CelUInt>().map(|unsigned| *unsigned.inner()),
    }
}

/// Calls `compare` on two values of one kind. If `is_text`, a string may be read as the other's.
fn alike<T>(
    left: &dyn Val,
    right: &dyn Val,
    is_text: bool,
    compare: impl FnOnce(&dyn Val, &dyn Val) -> Option<T>,
) -> Result<T, Mismatch> {
    let read_as = |value: &dyn Val, kind| match (text(value).filter(|_| is_text)?, kind) {
        (text, NUMBER) => number(text),
        (text, BOOLEAN) => boolean(text).map(|flag| Box::new(flag) as Box<dyn Val>),
        _ => None,
    };
    let result = if kind(left) == kind(right) {
        compare(left, right)
    } else if let Some(left) = read_as(left, kind(right)) {
        compare(left.as_ref(), right)
    } else {
        read_as(right, kind(left)).and_then(|right| compare(left, right.as_ref()))
    };
    result.ok_or(Mismatch(kind(left), kind(right)))
}

pub fn order(left: &dyn Val, right: &dyn Val, is_text: bool) -> Result<Ordering, Mismatch> {
    alike(left, right, is_text, |left, right| left.as_comparer()?.compare(right).ok())
}

pub fn equal(left: &dyn Val, right: &dyn Val, is_text: bool) -> Result<bool, Mismatch> {
    if kind(left) == NULL || kind(right) == NULL {
        return Ok(kind(left) == kind(right));
    }
    match (left.downcast_ref::<CelList<'_>>(), right.downcast_ref::<CelList<'_>>()) {
        (Some(left), Some(right)) => {
            let (left, right) = (left.inner(), right.inner());
            left.iter().zip(right).try_fold(left.len() == right.len(), |same, (left, right)| {
                Ok(same && equal(left.as_ref(), right.as_ref(), is_text)?)
            })
        }
        _ => alike(left, right, is_text, |left, right| Some(left.equals(right))),
    }
}

/// Whether one of `items` equals `wanted`. It is an error if none does and one might have.
pub fn contains(
    items: &[Box<dyn Val + '_>],
    wanted: &dyn Val,
    is_text: bool,
) -> Result<bool, Mismatch> {
    let mut verdict = Ok(false);
    for item in items {
        match equal(wanted, item.as_ref(), is_text) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(mismatch) => verdict = Err(mismatch),
        }
    }
    verdict
}
