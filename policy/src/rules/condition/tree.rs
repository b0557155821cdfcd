//! The tree that an expression is compiled to.

use std::cmp::Ordering;
use std::fmt::Display;

use cel::common::ast::LiteralValue;
use regex::Regex;

use super::arithmetic::Operator;
use super::compare::Mismatch;
use super::library::Function;
use super::{Failure, Value, Variable};

#[derive(Debug)]
pub struct Node {
    pub operation: Operation,
    pub operands: Vec<Node>,
    /// Its text, for messages, if it only names a value as `body.to[0]` does.
    pub name: Option<String>,
}

#[derive(Debug)]
pub enum Operation {
    Literal(LiteralValue),
    Type(String),
    Variable(Variable),
    /// A loop's variable, counted from the outermost loop.
    Local(usize),
    /// It says of each item whether it is written with `?`, and so is left out if it has no value.
    List(Vec<bool>),
    /// Its operands are keys and values in turn. It says the same of each entry as `List` does.
    Map(Vec<bool>),
    Get,
    GetOptional,
    Has,
    In,
    Not,
    /// `||` stops at true, and `&&` at false.
    Logic(bool),
    Conditional,
    Equals(bool),
    Orders(fn(Ordering) -> bool),
    /// The function is for operands that are not numbers, strings or lists.
    Arithmetic(Operator, Function),
    /// The compiled pattern, and its text as the policy has it.
    Matches(Regex, String),
    /// `seen`, and the label that it asks about.
    Seen(String),
    Builtin(Builtin),
    /// Its operands are the list, and then the expressions that are evaluated for each item.
    Loop(Loop),
    Library(Function),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loop {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
    OptMap,
    OptFlatMap,
}

/// The functions that work on this module's own lists and optionals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Dyn,
    Size,
    Split,
    Sum,
    None,
    Of,
    OfNonZero,
    HasValue,
    Value,
    Or,
    OrValue,
}

impl Operation {
    pub fn on(self, operands: Vec<Node>) -> Node {
        Node { operation: self, operands, name: None }
    }
}

impl Node {
    pub fn literal(&self) -> Option<&str> {
        let Operation::Literal(LiteralValue::String(text)) = &self.operation else { return None };
        Some(text)
    }

    /// Whether it is `dyn(…)`, which asks for CEL's own equality: other types are just not equal.
    pub fn is_dyn(&self) -> bool {
        matches!(self.operation, Operation::Builtin(Builtin::Dyn))
    }

    pub fn label(&self) -> String {
        let name = self.operands.iter().find_map(|operand| operand.name.as_ref());
        self.name.as_ref().or(name).map_or("an operand".into(), |name| format!("`{name}`"))
    }

    pub fn error(&self, what: impl Display) -> Failure {
        Failure::Error(format!("{} {what}", self.label()))
    }

    pub fn wrong_kind(&self, value: &Value<'_>, wanted: &str) -> Failure {
        self.error(format!("is {}, not {wanted}", value.kind()))
    }

    pub fn other_spelling(&self) -> Failure {
        Failure::Ambiguous(self.label() + " is given under another spelling")
    }

    pub fn mismatch(&self) -> impl Fn(Mismatch) -> Failure {
        |Mismatch(left, right)| self.error(format!("compares {left} with {right}"))
    }
}
