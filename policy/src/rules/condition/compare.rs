//! Comparisons that fail on a value of the wrong type, where CEL's own would quietly be false.

use std::cmp::Ordering;

use cel::common::value::Val;

use super::library::to_cel;
use super::value::{BOOLEAN, NUMBER, Value};

/// The two kinds that could not be compared.
pub struct Mismatch(pub &'static str, pub &'static str);

/// Calls `compare` on two values of one kind. Untyped text is read as the other value's kind.
fn as_one_kind<'a, T>(
    left: &Value<'a>,
    right: &Value<'a>,
    compare: impl FnOnce(&dyn Val, &dyn Val) -> Option<T>,
) -> Result<T, Mismatch> {
    let kinds = [left.kind(), right.kind()];
    let convert = |value: &Value<'a>| match kinds {
        [left, right] if left == right => Some(to_cel(value)),
        [NUMBER, _] | [_, NUMBER] => Some(to_cel(&value.as_number()?)),
        [BOOLEAN, _] | [_, BOOLEAN] => Some(to_cel(&Value::Bool(value.as_bool()?))),
        _ => None,
    };
    let result = convert(left).zip(convert(right)).and_then(|it| compare(&*it.0, &*it.1));
    result.ok_or(Mismatch(kinds[0], kinds[1]))
}

pub fn order<'a>(left: &Value<'a>, right: &Value<'a>) -> Result<Ordering, Mismatch> {
    as_one_kind(left, right, |left, right| left.as_comparer()?.compare(right).ok())
}

pub fn equal<'a>(left: &Value<'a>, right: &Value<'a>) -> Result<bool, Mismatch> {
    if let (Some(left), Some(right)) = (left.as_str(), right.as_str()) {
        return Ok(left == right);
    }
    if matches!(left, Value::Null) || matches!(right, Value::Null) {
        return Ok(left.kind() == right.kind());
    }
    let (Some(lefts), Some(rights)) = (left.items(), right.items()) else {
        return as_one_kind(left, right, |left, right| Some(left.equals(right)));
    };
    let same_length = left.items().map(Iterator::count) == right.items().map(Iterator::count);
    lefts.zip(rights).try_fold(same_length, |same, (left, right)| Ok(same && equal(&left, &right)?))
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
