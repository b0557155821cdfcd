//! Arithmetic on numbers, and on untyped text that stands for them.
//!
//! JSON and forms do not tell `3` from `3.0`, so an integer that meets a double becomes one.

use std::rc::Rc;

use cel::common::ast::operators as op;

use super::compare::Numerals;
use super::steps::Failure;
use super::value::{Origin, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            op::ADD => Self::Add,
            op::SUBSTRACT => Self::Subtract,
            op::MULTIPLY => Self::Multiply,
            op::DIVIDE => Self::Divide,
            op::MODULO => Self::Remainder,
            _ => return None,
        })
    }

    fn on_integers(self, left: i128, right: i128) -> Result<i128, Failure> {
        match self {
            Self::Divide | Self::Remainder if right == 0 => {
                Err(Failure::Error("it divides by zero".into()))
            }
            Self::Add => Ok(left + right),
            Self::Subtract => Ok(left - right),
            Self::Multiply => left.checked_mul(right).ok_or_else(too_large),
            Self::Divide => Ok(left / right),
            // The quotient overflows, and CEL makes that an error for the remainder too.
            Self::Remainder if (left, right) == (i64::MIN.into(), -1) => Err(too_large()),
            Self::Remainder => Ok(left % right),
        }
    }

    /// Gives `None` unless both operands stand for numbers that this operator takes.
    pub fn on_numbers<'a>(
        self,
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> Option<Result<Value<'a>, Failure>> {
        Some(match (left.as_number()?, right.as_number()?) {
            (Value::Int(left), Value::Int(right)) => self
                .on_integers(left.into(), right.into())
                .and_then(|it| it.try_into().map(Value::Int).map_err(|_| too_large())),
            (Value::UInt(left), Value::UInt(right)) => self
                .on_integers(left.into(), right.into())
                .and_then(|it| it.try_into().map(Value::UInt).map_err(|_| too_large())),
            (Value::Double(_), _) | (_, Value::Double(_)) => {
                let (left, right) = (left.as_double()?, right.as_double()?);
                Ok(Value::Double(match self {
                    Self::Add => left + right,
                    Self::Subtract => left - right,
                    Self::Multiply => left * right,
                    Self::Divide => left / right,
                    Self::Remainder => return None,
                }))
            }
            _ => return None,
        })
    }

    /// Gives `None` for operands that are left to the `cel` crate, such as times and bytes.
    pub fn apply<'a>(
        self,
        left: &Value<'a>,
        right: &Value<'a>,
        numerals: &Numerals,
    ) -> Option<Result<Value<'a>, Failure>> {
        let both_untyped = left.is_untyped() && right.is_untyped();
        match (self, left.as_str().zip(right.as_str()), left.items().zip(right.items())) {
            (Self::Add, Some(texts), _) if both_untyped => {
                let total = self.on_numbers(left, right).and_then(Result::ok);
                Some(Ok(Value::Joined(Rc::new(([texts.0, texts.1].concat(), total)))))
            }
            (Self::Add, Some(texts), _) => {
                Some(Ok(Value::String([texts.0, texts.1].concat().into(), Origin::Policy)))
            }
            (Self::Add, _, Some((left, right))) => Some(Ok(left.chain(right).collect())),
            // A form does not say whether `150 / 200` is a division of integers.
            (Self::Divide, ..)
                if both_untyped
                    && left.as_double()? % right.as_double()? != 0.0
                    && numerals.choose(false, true) =>
            {
                self.on_numbers(&Value::Double(left.as_double()?), right)
            }
            _ => self.on_numbers(left, right),
        }
    }
}

fn too_large() -> Failure {
    Failure::Error("a number is too large".into())
}
