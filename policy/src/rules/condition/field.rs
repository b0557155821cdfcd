//! The expressions of a rule's `record`. Each gives one JSON scalar, and reads no credential.

use serde_json::Value as Json;

use super::compile::{CompileError, Condition};
use super::interpret::Interpreter;
use super::tree::{Node, Operation};
use super::{Bindings, Failure, Steps, Value, Variable};
use crate::rules::secret_names::{is_secret_field, is_secret_header, is_secret_parameter};

const MAX_TEXT_BYTES: usize = 1024;
/// Above this, a double no longer tells neighbouring whole numbers apart.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
/// Below this, JSON libraries write a number in different ways, so a receipt that one of them had
/// read and written again would no longer verify.
const SMALLEST_PLAIN: f64 = 1e-4;

impl Condition {
    /// Compiles an expression whose value will be kept in the ledger.
    pub fn compile_field(text: &str, known: &[Variable]) -> Result<Self, CompileError> {
        let condition = Self::compile(text, known)?;
        let error = |word: &str, message, help: &str| {
            let span = text.find(word).map_or(0..0, |at| at..at + word.len());
            Err(CompileError { message, help: Some(help.into()), span })
        };
        match exposure(&condition.tree) {
            None => Ok(condition),
            Some(Exposure::Secret(name)) => error(
                name,
                format!("`{name}` may be a credential, so it cannot be recorded"),
                "a record can never be changed, so record something else that identifies the action",
            ),
            Some(Exposure::Whole(name)) => error(
                name,
                format!("`{name}` may hold credentials, so it cannot be recorded as a whole"),
                "name one of its fields, as in `body.amount` or `headers[\"stripe-account\"]`",
            ),
        }
    }

    /// Gives null for an optional that has no value. It is `Unbound` if the value depends on how
    /// numerals are read.
    pub fn field(&self, bindings: &Bindings<'_>, steps: &Steps) -> Result<Json, Failure> {
        let mut interpreter = Interpreter::new(bindings, steps, Vec::new());
        interpreter.converts_exactly = true;
        self.run_both_ways(interpreter, scalar, |one, other| (one == other).then_some(one))
    }
}

enum Exposure<'a> {
    Secret(&'a str),
    Whole(&'a str),
}

fn may_hold_secrets(node: &Node) -> bool {
    use Variable::{Args, Body, Headers, Query};
    matches!(node.operation, Operation::Variable(Args | Body | Headers | Query))
}

/// Finds a part of the expression through which a credential could reach its value.
fn exposure(node: &Node) -> Option<Exposure<'_>> {
    let is_test = matches!(node.operation, Operation::Has);
    match (&node.operation, node.operands.as_slice()) {
        (Operation::Get | Operation::GetOptional | Operation::Has, [holder, key])
            if let Some(name) = key.literal() =>
        {
            let is_secret = is_secret_field(name)
                || match holder.operation {
                    Operation::Variable(Variable::Headers) => {
                        is_secret_header(name) || name == "holdshort-clearance"
                    }
                    Operation::Variable(Variable::Query) => is_secret_parameter(name),
                    _ => false,
                };
            match is_secret && !is_test {
                true => Some(Exposure::Secret(name)),
                false => Some(holder).filter(|it| !may_hold_secrets(it)).and_then(exposure),
            }
        }
        (Operation::In, [key, holder]) if may_hold_secrets(holder) => exposure(key),
        _ if may_hold_secrets(node) => node.name.as_deref().map(Exposure::Whole),
        _ => node.operands.iter().find_map(exposure),
    }
}

fn scalar(value: Value<'_>) -> Result<Json, Failure> {
    let error = |why: String| Err(Failure::Error(why));
    match value {
        Value::Optional(None) => Ok(Json::Null),
        Value::Optional(Some(inner)) if matches!(*inner, Value::Null) => Ok(Json::Null),
        Value::Optional(Some(inner)) => scalar(Value::clone(&inner)),
        // Many APIs take a null amount to mean the whole of it.
        Value::Null => error("the value is null".into()),
        Value::Bool(flag) => Ok(flag.into()),
        Value::Int(number) => Ok(number.into()),
        Value::UInt(number) => Ok(number.into()),
        Value::Double(number) if number != 0.0 && number.abs() < SMALLEST_PLAIN => {
            Ok(number.to_string().into())
        }
        Value::Double(number) if number.abs() < LARGEST_EXACT => {
            Ok(if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
        }
        Value::Double(_) => error("the number is too large to record exactly".into()),
        Value::Joined(ref joined) if joined.1.is_some() => error(
            "`+` could add these values or join them: convert each with `int` or `string`".into(),
        ),
        _ => match value.as_str() {
            Some(text) if text.len() <= MAX_TEXT_BYTES => Ok(text.into()),
            Some(_) => error(format!("the text is longer than {MAX_TEXT_BYTES} bytes")),
            None => {
                error(format!("the value is {}, not text, a number or a boolean", value.kind()))
            }
        },
    }
}
