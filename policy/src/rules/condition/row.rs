//! A condition on a row of named values, such as an auditor's `--where`.
//!
//! As in SQL, a test of a value that is null or missing is neither true nor false, so it selects
//! nothing. Any other failure is an error, because a row must never be left out unnoticed.

use cel::common::ast::LiteralValue;
use serde_json::Value as Json;

use super::compile::Condition;
use super::expression::uses;
use super::interpret::Interpreter;
use super::tree::{Node, Operation};
use super::{Bindings, Failure, Steps, Value};
use crate::time::Timestamp;

pub enum RowValue {
    /// Text that is a plain decimal also stands for its number.
    Json(Json),
    Time(Timestamp),
}

#[derive(Debug)]
pub struct RowCondition {
    condition: Condition,
    names: &'static [&'static str],
    used: Vec<bool>,
}

/// The operands of the outermost `&&`.
fn conjuncts(node: &Node) -> Vec<&Node> {
    match node.operation {
        Operation::Logic(false) => node.operands.iter().flat_map(conjuncts).collect(),
        _ => vec![node],
    }
}

fn descendants(node: &Node) -> Vec<&Node> {
    [node].into_iter().chain(node.operands.iter().flat_map(descendants)).collect()
}

impl RowCondition {
    pub fn compile(text: &str, names: &'static [&'static str]) -> Result<Self, String> {
        let condition = Condition::compile_with(text, &[], names).map_err(|error| {
            Vec::from_iter([error.message].into_iter().chain(error.help)).join("; ")
        })?;
        let used = (0..names.len()).map(|at| uses(&condition.tree, at)).collect();
        Ok(Self { condition, names, used })
    }

    fn is_variable(&self, node: &Node, name: &str) -> bool {
        matches!(node.operation, Operation::Local(at) if self.names.get(at) == Some(&name))
    }

    /// The keys that it looks up in the object `name`.
    pub fn keys_of(&self, name: &str) -> Vec<&str> {
        let nodes = descendants(&self.condition.tree).into_iter();
        let keys = nodes.filter_map(|node| match (&node.operation, node.operands.as_slice()) {
            (Operation::Get | Operation::GetOptional | Operation::Has, [holder, key])
            | (Operation::In, [key, holder]) => {
                key.literal().filter(|_| self.is_variable(holder, name))
            }
            _ => None,
        });
        keys.collect()
    }

    /// The strings with which it compares `name` directly.
    pub fn literals_of(&self, name: &str) -> Vec<&str> {
        let mut literals = Vec::new();
        for node in descendants(&self.condition.tree) {
            if matches!(node.operation, Operation::Equals(_) | Operation::In | Operation::Orders(_))
                && node.operands.iter().any(|operand| self.is_variable(operand, name))
            {
                let lists =
                    node.operands.iter().filter(|it| matches!(it.operation, Operation::List(_)));
                let compared = lists.flat_map(|list| &list.operands).chain(&node.operands);
                literals.extend(compared.filter_map(Node::literal));
            }
        }
        literals
    }

    pub fn mentions_null(&self) -> bool {
        let is_null =
            |node: &Node| matches!(node.operation, Operation::Literal(LiteralValue::Null));
        descendants(&self.condition.tree).into_iter().any(is_null)
    }

    /// The error quotes the condition, and never a value.
    pub fn selects(&self, value_of: impl Fn(&str) -> RowValue) -> Result<bool, String> {
        self.holds(&[&self.condition.tree], value_of)
    }

    /// Whether it rules a row out, whatever the values of the names in `unknown` turn out to be.
    pub fn rules_out(&self, unknown: &[&str], value_of: impl Fn(&str) -> RowValue) -> bool {
        let is_known = |node: &&Node| {
            (0..).zip(self.names).all(|(at, name)| !unknown.contains(name) || !uses(node, at))
        };
        let known = Vec::from_iter(conjuncts(&self.condition.tree).into_iter().filter(is_known));
        self.holds(&known, value_of) == Ok(false)
    }

    fn holds(&self, all: &[&Node], value_of: impl Fn(&str) -> RowValue) -> Result<bool, String> {
        let used = self.names.iter().zip(&self.used);
        let values = Vec::from_iter(used.map(|(name, is_used)| is_used.then(|| value_of(name))));
        let locals = values.iter().map(|value| match value {
            Some(RowValue::Json(json)) => Value::from_json(json, true),
            Some(RowValue::Time(time)) => (*time).into(),
            None => Value::Null,
        });
        let (bindings, steps) = (Bindings::default(), Steps::default());
        let mut interpreter = Interpreter::new(&bindings, &steps, locals.collect());
        (interpreter.missing_is_unknown, interpreter.numerals.as_numbers) = (true, true);
        for node in all {
            match interpreter.run(node).map(|value| value.as_bool().ok_or(value.kind())) {
                Ok(Ok(true)) => {}
                Ok(Ok(false)) | Err(Failure::Unbound) => return Ok(false),
                Ok(Err(kind)) => return Err(format!("it gives {kind}, not true or false")),
                Err(Failure::Error(why) | Failure::Ambiguous(why)) => return Err(why),
            }
        }
        Ok(true)
    }
}
