//! An expression whose variables and result are JSON, such as a check's `send`.
//!
//! Its variables are not those of a rule. They are compiled and bound as a loop's variables are.

use serde::ser::{Error as _, Serialize, Serializer};

use super::compile::{CompileError, Condition};
use super::interpret::Interpreter;
use super::steps::{Failure, Steps};
use super::tree::{Node, Operation};
use super::value::Value;
use super::variable::Bindings;
use crate::rules::JsonRef;

#[derive(Debug)]
pub struct Expression {
    condition: Condition,
    known: Vec<&'static str>,
    used: Vec<&'static str>,
}

pub(super) fn uses(node: &Node, local: usize) -> bool {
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

    /// Gives the result as JSON text. The error quotes the expression, and never a value.
    pub fn evaluate<'a>(
        &'a self,
        value_of: impl Fn(&str) -> JsonRef<'a>,
    ) -> Result<String, String> {
        let locals = self.known.iter().map(|name| value_of(name).into()).collect();
        let (bindings, steps) = (Bindings::default(), Steps::default());
        let size = self.names().map(|name| value_of(name).size()).sum();
        let write = |value: Value<'_>| {
            serde_json::to_string(&value).map_err(|it| Failure::Error(it.to_string()))
        };
        let run =
            |()| self.condition.run_once(&mut Interpreter::new(&bindings, &steps, locals), write);
        steps.spend_on_body(size, 0).and_then(run).map_err(|failure| match failure {
            Failure::Ambiguous(why) | Failure::Error(why) => why,
            Failure::Unbound => "a variable has no value".into(),
        })
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(flag) => out.serialize_bool(*flag),
            Self::Int(number) => out.serialize_i64(*number),
            Self::UInt(number) => out.serialize_u64(*number),
            Self::Double(number) if number.is_finite() => out.serialize_f64(*number),
            Self::Json(json) => json.serialize(out),
            Self::List(items) => out.collect_seq(items.iter()),
            Self::Map(entries) if entries.iter().any(|(key, _)| key.as_str().is_none()) => {
                Err(S::Error::custom("a key in JSON must be a string"))
            }
            Self::Map(entries) => out.collect_map(entries.iter().map(|(key, value)| (key, value))),
            _ if let Some(text) = self.as_str() => out.serialize_str(text),
            _ => Err(S::Error::custom(format!("JSON cannot hold {} of this kind", self.kind()))),
        }
    }
}
