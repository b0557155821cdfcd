//! The function `seen`.

use super::tree::Node;
use super::{Failure, Steps, Value};
use crate::labels::Labels;

/// Each word of a value is hashed.
const BYTES_A_STEP: usize = 4;

/// It is `Unbound`, which means "maybe", if what is kept cannot tell. So is a list of which only some
/// items were seen: then neither a hold on `seen` nor one on `!seen` lets it by.
pub fn seen(
    node: &Node,
    value: &Value<'_>,
    (label, labels): (&str, Option<&Labels>),
    steps: &Steps,
) -> Result<bool, Failure> {
    let one = |value: Value<'_>| {
        let text = match &value {
            Value::Int(number) => number.to_string(),
            Value::UInt(number) => number.to_string(),
            Value::Double(number) => number.to_string(),
            _ => {
                let wrong = || node.wrong_kind(&value, "a string, a number or a list of them");
                value.as_str().ok_or_else(wrong)?.to_owned()
            }
        };
        let Some(labels) = labels else { return Ok(None) };
        steps.spend(1 + text.len() / BYTES_A_STEP + labels.entry_count(label))?;
        Ok(labels.seen(&text, label))
    };
    let alone = value.items().is_none().then(|| value.clone());
    let mut results = value.items().into_iter().flatten().chain(alone).map(one);
    let first = results.next().unwrap_or(Ok(Some(true)))?;
    let agreed = results.try_fold(first, |all, next| next.map(|next| all.filter(|_| next == all)));
    agreed?.ok_or(Failure::Unbound)
}
