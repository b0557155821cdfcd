//! Evaluates a compiled expression, and counts the steps that it takes.

use std::fmt::Display;
use std::rc::Rc;

use cel::common::ast::LiteralValue;
use cel::common::types::CelType;

use super::compare::{Mismatch, any_is, equal, order};
use super::compile::{Loop, Node, Operation};
use super::library::{self, from_cel, to_cel};
use super::value::{OBJECT, Value};
use super::{Bindings, Condition, Failure, Steps};
use crate::rules::pattern::same_field;

type Evaluated<'a> = Result<Value<'a>, Failure>;

struct Interpreter<'a, 'b> {
    bindings: &'b Bindings<'a>,
    steps: &'b Steps,
    /// The current item of each enclosing loop.
    locals: Vec<Value<'a>>,
}

impl Condition {
    fn evaluate<'a>(&'a self, bindings: &Bindings<'a>, steps: &Steps) -> Evaluated<'a> {
        self.evaluate_with(bindings, steps, Vec::new())
    }

    pub(super) fn evaluate_with<'a>(
        &'a self,
        bindings: &Bindings<'a>,
        steps: &Steps,
        locals: Vec<Value<'a>>,
    ) -> Evaluated<'a> {
        let result = Interpreter { bindings, steps, locals }.evaluate(&self.tree);
        // `||` and `exists` can absorb the error of running out, so the count itself is checked.
        steps.spend(0).and(result)
    }

    pub fn test(&self, bindings: &Bindings<'_>, steps: &Steps) -> Result<bool, Failure> {
        let value = self.evaluate(bindings, steps)?;
        let error = || Failure::Error(format!("it gives {}, not true or false", value.kind()));
        value.as_bool().ok_or_else(error)
    }

    /// Evaluates a budget's `sum`, which must be an exact whole number.
    pub fn amount(&self, bindings: &Bindings<'_>, steps: &Steps) -> Result<u64, Failure> {
        let amount = self.evaluate(bindings, steps)?.as_whole_number();
        amount.ok_or(Failure::Error("its `sum` is not a whole number of zero or more".into()))
    }
}

impl Node {
    fn label(&self) -> String {
        let name = self.operands.iter().find_map(|operand| operand.name.as_ref());
        self.name.as_ref().or(name).map_or("an operand".into(), |name| format!("`{name}`"))
    }

    fn error(&self, what: impl Display) -> Failure {
        Failure::Error(format!("{} {what}", self.label()))
    }

    fn wrong_kind(&self, value: &Value<'_>, wanted: &str) -> Failure {
        self.error(format!("is {}, not {wanted}", value.kind()))
    }

    fn mismatch(&self) -> impl Fn(Mismatch) -> Failure {
        |Mismatch(left, right)| self.error(format!("compares {left} with {right}"))
    }
}

impl<'a> Interpreter<'a, '_> {
    fn evaluate(&mut self, node: &'a Node) -> Evaluated<'a> {
        self.steps.spend(1)?;
        let flag = match (&node.operation, node.operands.as_slice()) {
            (Operation::Not, [operand]) => !self.flag(operand)?,
            (Operation::Logic(stop), operands) => {
                any_is(*stop, operands.iter().map(|operand| self.flag(operand)))? == *stop
            }
            (Operation::Equals(wanted), [left, right]) => {
                equal(&self.whole(left)?, &self.whole(right)?).map_err(node.mismatch())? == *wanted
            }
            (Operation::Orders(test), [left, right]) => {
                test(order(&self.whole(left)?, &self.whole(right)?).map_err(node.mismatch())?)
            }
            (Operation::Has, [holder, key]) => match (self.evaluate(holder)?, self.whole(key)?) {
                (Value::Null, _) => false,
                (holder, key) if holder.kind() == OBJECT => {
                    self.find(node, &holder, &key)?.is_some()
                }
                (holder, _) => {
                    return Err(node.error(format!("is looked for in {}", holder.kind())));
                }
            },
            (Operation::In, [wanted, holder]) => {
                let (wanted, holder) = (self.whole(wanted)?, self.whole(holder)?);
                self.contains(node, &holder, &wanted)?
            }
            (Operation::Matches(regex), [subject]) => {
                let subject = self.whole(subject)?;
                regex.is_match(
                    subject.as_str().ok_or_else(|| node.wrong_kind(&subject, "a string"))?,
                )
            }
            _ => return self.value(node),
        };
        Ok(Value::Bool(flag))
    }

    /// Evaluates the operations whose result need not be a boolean.
    fn value(&mut self, node: &'a Node) -> Evaluated<'a> {
        Ok(match (&node.operation, node.operands.as_slice()) {
            (Operation::Literal(LiteralValue::String(text)), _) => text.inner().into(),
            (Operation::Literal(literal), _) => from_cel(literal.to_val().as_ref(), false),
            (Operation::Type(name), _) => Value::Other(Rc::new(CelType::new(name))),
            (Operation::Variable(variable), _) => {
                self.bindings.get(*variable).ok_or(Failure::Unbound)?
            }
            (Operation::Local(depth), _) => {
                self.locals.get(*depth).cloned().ok_or(Failure::Unbound)?
            }
            (Operation::List, items) => Value::List(self.each(items)?.into()),
            (Operation::Map, entries) => {
                let entries = self.each(entries)?;
                Value::Map(
                    entries.as_chunks().0.iter().map(|it: &[_; 2]| it.clone().into()).collect(),
                )
            }
            (Operation::Get, [holder, key]) => {
                let (holder, key) = (self.evaluate(holder)?, self.whole(key)?);
                let index = key.as_whole_number().map(|index| index as usize);
                let item = holder.items().zip(index).and_then(|(mut items, at)| items.nth(at));
                item.or(self.find(node, &holder, &key)?).ok_or_else(|| node.error("is missing"))?
            }
            (Operation::Conditional, [test, yes, no]) => {
                let branch = if self.flag(test)? { yes } else { no };
                self.evaluate(branch)?
            }
            (Operation::Size, [operand]) => {
                let value = self.whole(operand)?;
                let size =
                    value.items().map(Iterator::count).or(value.entries().map(Iterator::count));
                let size =
                    size.map(|it| it as i64).or_else(|| Some(*to_cel(&value).as_sizer()?.size()));
                Value::Int(
                    size.ok_or_else(|| {
                        node.error(format!("is {}, which has no size", value.kind()))
                    })?,
                )
            }
            (Operation::Loop(kind), [list, body @ ..]) => self.run_loop(*kind, list, body)?,
            (Operation::Library(call), operands) => library::call(call, &self.each(operands)?)?,
            _ => return Err(node.error("has the wrong number of arguments")),
        })
    }

    /// Evaluates an operand whose whole value is used. Inside a loop, its size counts as steps.
    fn whole(&mut self, node: &'a Node) -> Evaluated<'a> {
        let value = self.evaluate(node)?;
        self.steps.spend(if self.locals.is_empty() || node.name.is_none() {
            0
        } else {
            value.weight()
        })?;
        Ok(value)
    }

    fn each(&mut self, nodes: &'a [Node]) -> Result<Vec<Value<'a>>, Failure> {
        nodes.iter().map(|node| self.whole(node)).collect()
    }

    fn flag(&mut self, node: &'a Node) -> Result<bool, Failure> {
        let value = self.evaluate(node)?;
        value.as_bool().ok_or_else(|| node.wrong_kind(&value, "true or false"))
    }

    /// Looks `key` up in `object`. It is an error if some server would take another key for it.
    fn find(
        &self,
        node: &Node,
        object: &Value<'a>,
        key: &Value<'a>,
    ) -> Result<Option<Value<'a>>, Failure> {
        let mut found = None;
        for (other, value) in object.entries().into_iter().flatten() {
            self.steps.spend(1 + other.weight())?;
            if equal(key, &other).map_err(node.mismatch())? {
                found = Some(value);
            } else if key.as_str().zip(other.as_str()).is_some_and(|(key, it)| same_field(key, it))
            {
                return Err(Failure::Ambiguous(node.label() + " is given under another spelling"));
            }
        }
        Ok(found)
    }

    fn contains(
        &self,
        node: &Node,
        holder: &Value<'a>,
        wanted: &Value<'a>,
    ) -> Result<bool, Failure> {
        match holder.items() {
            Some(items) => {
                any_is(true, items.map(|it| equal(wanted, &it))).map_err(node.mismatch())
            }
            None if holder.kind() == OBJECT => Ok(self.find(node, holder, wanted)?.is_some()),
            None if holder.is_untyped() => equal(wanted, holder).map_err(node.mismatch()),
            None => Err(node.error(format!("looks in {}, not a list", holder.kind()))),
        }
    }

    fn run_loop(&mut self, kind: Loop, list: &'a Node, body: &'a [Node]) -> Evaluated<'a> {
        let range = self.evaluate(list)?;
        let items = match (range.items(), range.entries()) {
            (Some(items), _) => items,
            (_, Some(entries)) => Box::new(entries.map(|(key, _)| key)),
            _ if range.is_untyped() => Box::new(std::iter::once(range.clone())),
            _ => return Err(list.wrong_kind(&range, "a list")),
        };
        // `map` has an optional test and then a transform. The other loops have only a test.
        let (transform, test) = match body.split_last() {
            Some((transform, test)) if kind == Loop::Map => (Some(transform), test.first()),
            _ => (None, body.first()),
        };
        let steps = self.steps;
        let results = items.take_while(|_| steps.spend(1).is_ok()).map(|item| {
            self.locals.push(item.clone());
            let kept = test.map_or(Ok(true), |test| self.flag(test)).and_then(|passes| {
                passes.then(|| transform.map_or(Ok(item), |it| self.whole(it))).transpose()
            });
            self.locals.pop();
            kept
        });
        if let Loop::All | Loop::Exists = kind {
            let (stop, passes) = (kind == Loop::Exists, results.map(|kept| Ok(kept?.is_some())));
            return Ok(Value::Bool(any_is(stop, passes)? == stop));
        }
        let kept: Rc<[_]> = results.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        Ok(if kind == Loop::ExistsOne { Value::Bool(kept.len() == 1) } else { Value::List(kept) })
    }
}
