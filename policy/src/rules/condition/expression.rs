//! An expression whose variables and result are JSON, such as a check's `send`.
//!
//! Its variables are not those of a rule. They are compiled and bound as a loop's variables are.

use cel::common::types::{CelDouble, CelUInt};
use serde_json::{Number, Value as Json};

use super::compile::{CompileError, Condition, Node, Operation};
use super::steps::{Failure, Steps};
use super::value::Value;
use super::variable::Bindings;

#[derive(Debug)]
pub struct Expression {
    condition: Condition,
    known: Vec<&'static str>,
    used: Vec<&'static str>,
}

fn uses(node: &Node, local: usize) -> bool {
    matches!(node.operation, Operation::Local(depth) if depth == local)
        || node.operands.iter().any(|operand| uses(operand, local))
}

impl Expression {
    pub fn compile(text: &str, known: &[&'static str]) -> Result<Self, CompileError> {
        let condition = Condition::compile_with(text, &[], known)?;
        let used = known.iter().enumerate().filter(|(at, _)| uses(&condition.tree, *at));
        Ok(Self { used: used.map(|(_, name)| *name).collect(), known: known.into(), condition })
    }

    /// The variables that it reads.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.used.iter().copied()
    }

    /// Whether `word` is one of its field names or string literals.
    pub fn mentions(&self, word: &str) -> bool {
        self.condition.words.iter().any(|it| it == word)
    }

    /// The error quotes the expression, and never a value.
    pub fn evaluate<'a>(&'a self, value_of: impl Fn(&str) -> &'a Json) -> Result<Json, String> {
        let locals = self.known.iter().map(|name| Value::from_json(value_of(name), false));
        let (bindings, steps) = (Bindings::default(), Steps::default());
        match self.condition.evaluate_with(&bindings, &steps, locals.collect()) {
            Ok(value) => to_json(&value),
            Err(Failure::Ambiguous(why) | Failure::Error(why)) => Err(why),
            Err(Failure::Unbound) => Err("a variable has no value".into()),
        }
    }
}

fn to_json(value: &Value<'_>) -> Result<Json, String> {
    let member = |(key, value): &(Value<'_>, Value<'_>)| {
        Ok((key.as_str().ok_or("a key in JSON must be a string")?.to_owned(), to_json(value)?))
    };
    Ok(match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::String { text, .. } => (**text).into(),
        Value::Json { container, .. } => Json::clone(container),
        Value::List(items) => items.iter().map(to_json).collect::<Result<_, _>>()?,
        Value::Map(entries) => entries.iter().map(member).collect::<Result<_, String>>()?,
        Value::Other(other) => {
            let unsigned = other.downcast_ref::<CelUInt>().map(|it| Number::from(**it));
            let number =
                unsigned.or_else(|| Number::from_f64(**other.downcast_ref::<CelDouble>()?));
            number.ok_or_else(|| format!("JSON cannot hold {} of this kind", value.kind()))?.into()
        }
    })
}
