//! Evaluates a compiled expression, within limits on the steps and the memory that it takes.

use std::borrow::Cow;
use std::rc::Rc;

use cel::common::ast::LiteralValue;
use cel::common::types::CelType;

use super::arithmetic::Operator;
use super::compare::{Mismatch, Numerals, any_is};
use super::library::{Function, Operands, from_cel, to_cel};
use super::seen::seen;
use super::tree::{Builtin, Loop, Node, Operation};
use super::value::{BYTES_A_STEP, LIST, OBJECT, Origin, Value};
use super::{Bindings, Failure, Steps};
use crate::rules::JsonRef;
use crate::rules::pattern::same_field;

type Evaluated<'a> = Result<Value<'a>, Failure>;

const ITEM_BYTES: usize = size_of::<Value<'_>>();
/// Finding a list's length or its nth item in the request passes over those before it.
const SKIPPED_ITEMS_A_STEP: usize = 16;

pub struct Interpreter<'a, 'b> {
    bindings: &'b Bindings<'a>,
    steps: &'b Steps,
    /// The current item of each enclosing loop.
    locals: Vec<Value<'a>>,
    loops: usize,
    /// The bytes of the strings and lists that have been built and are still in use.
    built: usize,
    pub numerals: Numerals,
    /// The names of the fields that were read and found to be null.
    pub nulls: Vec<Option<&'a str>>,
    /// Whether those fields now count as absent.
    pub hides_nulls: bool,
    /// Whether a conversion to a number fails where it would change or guess the number.
    pub converts_exactly: bool,
    /// Whether a null variable or a missing field is unbound, and so neither true nor false.
    pub missing_is_unknown: bool,
}

impl<'a, 'b> Interpreter<'a, 'b> {
    pub fn new(bindings: &'b Bindings<'a>, steps: &'b Steps, locals: Vec<Value<'a>>) -> Self {
        let (loops, built, numerals, nulls, hides_nulls, converts_exactly, missing_is_unknown) =
            Default::default();
        Self {
            bindings,
            steps,
            locals,
            loops,
            built,
            numerals,
            nulls,
            hides_nulls,
            converts_exactly,
            missing_is_unknown,
        }
    }

    pub fn run(&mut self, tree: &'a Node) -> Evaluated<'a> {
        self.built = 0;
        let result = self.evaluate(tree);
        // `||` and `exists` can absorb the error of running out, so the count itself is checked.
        self.steps.spend(0).and(result)
    }

    /// Counts `bytes` that are about to be built, or fails if there would be too many.
    fn build(&mut self, bytes: usize) -> Result<(), Failure> {
        self.built = self.built.saturating_add(bytes);
        match self.steps.memory_limit() {
            limit if self.built > limit => Err(Failure::Error(format!(
                "it builds more than {limit} bytes of strings and lists"
            ))),
            _ => Ok(()),
        }
    }

    /// Work on a value's size is free outside a loop, where the expression's length bounds it.
    fn spend_in_loop(&self, steps: impl FnOnce() -> usize) -> Result<(), Failure> {
        if self.loops == 0 { Ok(()) } else { self.steps.spend(steps()) }
    }

    fn evaluate(&mut self, node: &'a Node) -> Evaluated<'a> {
        self.steps.spend(1)?;
        let before = self.built;
        let result = self.operate(node);
        result.iter().for_each(|value| self.steps.hidden.reach(value));
        // All that was built on the way to a scalar has been dropped, but for the scalar itself.
        match &result {
            Ok(Value::List(_) | Value::Map(_) | Value::Optional(_) | Value::Joined(_)) => {}
            Ok(Value::String(Cow::Owned(text), _)) => self.built = before + text.len(),
            Ok(value @ Value::Other(_)) => self.built = before + 64 * value.weight(),
            _ => self.built = before,
        }
        result
    }

    fn operate(&mut self, node: &'a Node) -> Evaluated<'a> {
        Ok(match (&node.operation, node.operands.as_slice()) {
            (Operation::Literal(LiteralValue::String(text)), _) => text.inner().into(),
            (Operation::Literal(LiteralValue::Int(number)), _) => Value::Int(**number),
            (Operation::Literal(LiteralValue::Double(number)), _) => Value::Double(**number),
            (Operation::Literal(LiteralValue::Boolean(flag)), _) => Value::Bool(**flag),
            (Operation::Literal(LiteralValue::Null), _) => Value::Null,
            (Operation::Literal(it), _) => from_cel(it.to_val().into_owned(), Origin::Policy),
            (Operation::Type(name), _) => Value::Other(Rc::new(CelType::new(name))),
            (Operation::Variable(it), _) => self.bindings.get(*it).ok_or(Failure::Unbound)?,
            (Operation::Local(depth), _) => {
                let is_known =
                    |it: &&Value<'_>| !(self.missing_is_unknown && matches!(it, Value::Null));
                self.locals.get(*depth).filter(is_known).cloned().ok_or(Failure::Unbound)?
            }
            (Operation::List(optional), items) => {
                let items = self.each(items)?.into_iter().zip(optional);
                self.build(items.len() * ITEM_BYTES + 64)?;
                items.filter_map(|(item, optional)| present(item, *optional)).collect()
            }
            (Operation::Map(optional), entries) => self.map(node, entries, optional)?,
            (Operation::Get | Operation::GetOptional | Operation::Has, [holder, key]) => {
                self.field(node, holder, key)?
            }
            (Operation::Conditional, [test, yes, no]) => {
                let branch = if self.flag(test)? { yes } else { no };
                self.evaluate(branch)?
            }
            (Operation::Arithmetic(operator, function), [left, right]) => {
                let (left, right) = (self.whole(left)?, self.whole(right)?);
                let length = |it: &Value<'_>| {
                    it.as_str().map(str::len).or(it.count().map(|it| it * ITEM_BYTES))
                };
                self.build(length(&left).unwrap_or(0) + length(&right).unwrap_or(0))?;
                match operator.apply(&left, &right, &self.numerals) {
                    Some(result) => result?,
                    None if matches!(left, Value::Other(_)) => {
                        self.call(function, [left, right].into())?
                    }
                    None => {
                        let (symbol, kinds) =
                            (function.name.trim_matches('_'), (left.kind(), right.kind()));
                        return Err(node
                            .error(format!("is in a `{symbol}` of {} and {}", kinds.0, kinds.1)));
                    }
                }
            }
            (Operation::Builtin(builtin), _) => self.builtin(node, *builtin)?,
            (Operation::Loop(kind), [list, body @ ..]) => self.run_loop(*kind, list, body)?,
            (Operation::Library(function), operands) => {
                let mut operands = self.each(operands)?;
                if self.converts_exactly {
                    function.make_exact(&mut operands).map_err(|why| node.error(why))?;
                }
                self.call(function, operands)?
            }
            _ => Value::Bool(self.predicate(node)?),
        })
    }

    /// Evaluates the operations whose result is always a boolean.
    fn predicate(&mut self, node: &'a Node) -> Result<bool, Failure> {
        let strictly = |result: Result<bool, Mismatch>| match result {
            Err(_) if node.operands.iter().any(Node::is_dyn) => Ok(false),
            result => result.map_err(node.mismatch()),
        };
        Ok(match (&node.operation, node.operands.as_slice()) {
            (Operation::Not, [operand]) => !self.flag(operand)?,
            (Operation::Logic(stop), all) => {
                any_is(*stop, all.iter().map(|it| self.flag(it)))? == *stop
            }
            (Operation::Equals(wanted), [left, right]) => {
                let (left, right) = (self.whole(left)?, self.whole(right)?);
                [&left, &right].into_iter().for_each(|it| self.steps.hidden.read(it));
                strictly(self.numerals.equal(&left, &right))? == *wanted
            }
            (Operation::Orders(test), [left, right]) => {
                let (left, right) = (self.whole(left)?, self.whole(right)?);
                test(self.numerals.order(&left, &right).map_err(node.mismatch())?)
            }
            (Operation::In, [wanted, holder]) => {
                let (wanted, holder) = (self.whole(wanted)?, self.whole(holder)?);
                match holder.items() {
                    Some(items) => {
                        strictly(any_is(true, items.map(|it| self.numerals.equal(&wanted, &it))))?
                    }
                    None if holder.kind() == OBJECT => self.find(node, &holder, &wanted)?.is_some(),
                    None if holder.is_untyped() => strictly(self.numerals.equal(&wanted, &holder))?,
                    None => {
                        return Err(node.error(format!("looks in {}, not a list", holder.kind())));
                    }
                }
            }
            (Operation::Matches(regex, _), [subject]) => {
                let subject = self.whole(subject)?;
                regex.is_match(
                    subject.as_str().ok_or_else(|| node.wrong_kind(&subject, "a string"))?,
                )
            }
            (Operation::Seen(label), [value]) => {
                seen(node, &self.whole(value)?, (label, self.bindings.labels), self.steps)?
            }
            _ => return Err(node.error("has the wrong number of arguments")),
        })
    }

    /// Evaluates an operand whose whole value is used, so that its size counts as steps.
    fn whole(&mut self, node: &'a Node) -> Evaluated<'a> {
        let value = self.evaluate(node)?;
        // `in` reads only the keys of an object.
        self.steps.hidden.read_unless_object(&value);
        let is_written_out = matches!(node.operation, Operation::List(_) | Operation::Map(_));
        self.spend_in_loop(|| if is_written_out { 0 } else { value.weight() })?;
        Ok(value)
    }

    fn each(&mut self, nodes: &'a [Node]) -> Result<Operands<'a>, Failure> {
        nodes.iter().map(|node| self.whole(node)).collect()
    }

    fn flag(&mut self, node: &'a Node) -> Result<bool, Failure> {
        let value = self.evaluate(node)?;
        value.as_bool().ok_or_else(|| node.wrong_kind(&value, "true or false"))
    }

    fn call(&mut self, function: &Function, operands: Operands<'a>) -> Evaluated<'a> {
        let (bytes, steps) = function.cost(&operands);
        self.build(bytes)?;
        self.steps.spend(steps)?;
        function.call(operands)
    }

    fn map(&mut self, node: &Node, entries: &'a [Node], optional: &[bool]) -> Evaluated<'a> {
        self.build(entries.len() * ITEM_BYTES + 64)?;
        let mut map: Vec<(Value<'a>, Value<'a>)> = Vec::new();
        for ([key, value], optional) in entries.as_chunks().0.iter().zip(optional) {
            let (key, value) = (self.whole(key)?, self.whole(value)?);
            let Some(value) = present(value, *optional) else { continue };
            let is_key = key.as_str().is_some()
                || matches!(key, Value::Bool(_) | Value::Int(_) | Value::UInt(_));
            if !is_key || map.iter().any(|(other, _)| same_key(&key, other).is_ok_and(|same| same))
            {
                return Err(
                    node.error("is a key that is repeated, or is of a type that a key cannot have")
                );
            }
            map.push((key, value));
        }
        Ok(Value::Map(map.into()))
    }

    /// Evaluates `a.b`, `a[b]`, their forms with `?`, and `has(a.b)`.
    fn field(&mut self, node: &'a Node, holder: &'a Node, key: &'a Node) -> Evaluated<'a> {
        let is_test = matches!(node.operation, Operation::Has);
        // Once a chain of fields has a `?`, the rest of it is optional too.
        let (holder, is_optional) = match self.evaluate(holder)? {
            Value::Optional(inner) => (inner.map_or(Value::Null, Rc::unwrap_or_clone), true),
            holder => (holder, !matches!(node.operation, Operation::Get)),
        };
        let key = self.whole(key)?;
        let mut found = match key.as_whole_number().map(|index| index as usize) {
            _ if holder.kind() == OBJECT => self.find(node, &holder, &key)?,
            Some(index) if holder.kind() == LIST => {
                self.spend_in_loop(|| index / SKIPPED_ITEMS_A_STEP)?;
                holder.item(index)
            }
            _ if !is_optional || matches!(holder, Value::Null) => None,
            _ => return Err(node.error(format!("is looked for in {}", holder.kind()))),
        };
        if let Some(Value::Null) = found {
            let is_known = self.nulls.contains(&node.name.as_deref());
            found = found.filter(|_| !(self.hides_nulls && is_known));
            self.nulls.extend((!is_known && !is_test).then_some(node.name.as_deref()));
        }
        match found {
            _ if is_test => Ok(Value::Bool(found.is_some())),
            _ if is_optional => Ok(Value::Optional(found.map(Rc::new))),
            None if self.missing_is_unknown => Err(Failure::Unbound),
            _ => found.ok_or_else(|| node.error("is missing")),
        }
    }

    /// Looks `key` up in `object`. It is an error if some server would take another key for it.
    fn find(
        &self,
        node: &Node,
        object: &Value<'a>,
        key: &Value<'a>,
    ) -> Result<Option<Value<'a>>, Failure> {
        if let (Value::Json(object), Some(name)) = (object, key.as_str()) {
            return self.find_in_request(node, *object, name);
        }
        let (mut found, mut mismatch) = (None, None);
        for (other, value) in object.entries().into_iter().flatten() {
            self.steps.spend(1 + other.weight())?;
            match same_key(key, &other) {
                Ok(true) => found = Some(value),
                Ok(false)
                    if key
                        .as_str()
                        .zip(other.as_str())
                        .is_some_and(|it| same_field(it.0, it.1)) =>
                {
                    return Err(node.other_spelling());
                }
                Ok(false) => {}
                Err(error) => mismatch = Some(error),
            }
        }
        mismatch.filter(|_| found.is_none()).map_or(Ok(found), |it| Err(node.mismatch()(it)))
    }

    /// Does as [`find`](Self::find) does, in the same steps, but converts only the value it gives.
    fn find_in_request(
        &self,
        node: &Node,
        object: JsonRef<'a>,
        name: &str,
    ) -> Result<Option<Value<'a>>, Failure> {
        let mut found = None;
        for (other, value) in object.entries() {
            self.steps.spend(1 + other.len() / BYTES_A_STEP)?;
            if other == name {
                found = Some(value);
            } else if same_field(name, other) {
                return Err(node.other_spelling());
            }
        }
        Ok(found.map(Value::from))
    }

    fn builtin(&mut self, node: &'a Node, builtin: Builtin) -> Evaluated<'a> {
        let wrong_count = || node.error("has the wrong number of arguments");
        let (value, rest) = match node.operands.split_first() {
            Some((first, rest)) => (self.evaluate(first)?, rest),
            None if builtin == Builtin::None => return Ok(Value::Optional(None)),
            None => return Err(wrong_count()),
        };
        Ok(match (builtin, value, rest) {
            (Builtin::Dyn, value, []) => value,
            (Builtin::Size, value, []) => {
                let size = value.count().or(value.as_str().map(|text| text.chars().count()));
                let size = size.or_else(|| Some(*to_cel(&value).as_sizer()?.size() as usize));
                let size = size
                    .ok_or_else(|| node.error(format!("is {}, which has no size", value.kind())))?;
                self.spend_in_loop(|| {
                    size / if value.as_str().is_some() { 64 } else { SKIPPED_ITEMS_A_STEP }
                })?;
                Value::Int(size as i64)
            }
            (Builtin::Split, text, _) => {
                self.spend_in_loop(|| text.weight())?;
                let arguments = self.each(rest)?;
                self.split(node, &text, &arguments)?
            }
            (Builtin::Sum, list, []) => {
                let mut total = None;
                for item in items_of(node, &list)? {
                    self.steps.spend(1 + item.weight())?;
                    let zero =
                        if let Value::UInt(_) = item { Value::UInt(0) } else { Value::Int(0) };
                    let sum = Operator::Add.on_numbers(&total.unwrap_or(zero), &item);
                    total = Some(sum.ok_or_else(|| {
                        node.error(format!("has {}, which cannot be added", item.kind()))
                    })??);
                }
                total.unwrap_or(Value::Int(0))
            }
            (Builtin::OfNonZero, value, []) if is_zero(&value) => Value::Optional(None),
            (Builtin::Of | Builtin::OfNonZero, value, []) => Value::Optional(Some(value.into())),
            (Builtin::HasValue, Value::Optional(value), []) => Value::Bool(value.is_some()),
            (Builtin::Value, Value::Optional(None), []) => return Err(node.error("has no value")),
            (Builtin::Value, Value::Optional(Some(value)), [])
            | (Builtin::OrValue, Value::Optional(Some(value)), [_]) => Rc::unwrap_or_clone(value),
            (Builtin::Or, value @ Value::Optional(Some(_)), [_]) => value,
            (Builtin::Or | Builtin::OrValue, Value::Optional(None), [other]) => {
                self.evaluate(other)?
            }
            (Builtin::HasValue | Builtin::Value | Builtin::Or | Builtin::OrValue, value, _)
                if !matches!(value, Value::Optional(_)) =>
            {
                return Err(node.wrong_kind(&value, "an optional, such as `body.?field`"));
            }
            _ => return Err(wrong_count()),
        })
    }

    /// The crate's own `split` would copy each piece before its size could be checked.
    fn split(&mut self, node: &Node, text: &Value<'a>, arguments: &[Value<'a>]) -> Evaluated<'a> {
        let (separator, most) = match arguments {
            [separator] => (separator.as_str(), usize::MAX),
            [separator, Value::Int(most)] => {
                (separator.as_str(), usize::try_from(*most).unwrap_or(usize::MAX))
            }
            _ => (None, 0),
        };
        let (whole, separator) =
            text.as_str().zip(separator).ok_or_else(|| node.error("cannot be split so"))?;
        let (mut pieces, mut start) = (Vec::new(), Some(0).filter(|_| most > 0));
        while let Some(from) = start.filter(|from| *from < whole.len() || !separator.is_empty()) {
            let rest = whole.get(from..).unwrap_or_default();
            let length = match separator {
                _ if pieces.len() + 1 == most => None,
                "" => rest.chars().next().map(char::len_utf8),
                _ => rest.find(separator),
            };
            let range = from..from + length.unwrap_or(rest.len());
            start = length.map(|_| range.end + separator.len());
            self.spend_in_loop(|| 1)?;
            self.build(ITEM_BYTES + range.len())?;
            let piece = match text {
                Value::String(Cow::Borrowed(whole), _) => {
                    whole.get(range).unwrap_or_default().into()
                }
                _ => whole.get(range).unwrap_or_default().to_owned().into(),
            };
            pieces.push(Value::String(piece, text.origin()));
        }
        Ok(Value::List(pieces.into()))
    }

    /// Evaluates a loop's expressions for one item. It gives `None` if the item fails the test.
    fn visit(
        &mut self,
        item: Value<'a>,
        test: Option<&'a Node>,
        transform: Option<&'a Node>,
    ) -> Result<Option<Value<'a>>, Failure> {
        self.locals.push(item);
        self.loops += 1;
        let passes = test.map_or(Ok(true), |test| self.flag(test));
        let transformed = transform.filter(|_| matches!(passes, Ok(true))).map(|it| self.whole(it));
        self.loops -= 1;
        let item = self.locals.pop();
        Ok(if passes? { transformed.transpose()?.or(item) } else { None })
    }

    fn run_loop(&mut self, kind: Loop, list: &'a Node, body: &'a [Node]) -> Evaluated<'a> {
        let range = self.evaluate(list)?;
        let (test, transform) = match (kind, body.split_last()) {
            (Loop::Map | Loop::OptMap | Loop::OptFlatMap, Some((last, test))) => {
                (test.first(), Some(last))
            }
            _ => (body.first(), None),
        };
        if let Loop::OptMap | Loop::OptFlatMap = kind {
            let Value::Optional(item) = range else {
                return Err(list.wrong_kind(&range, "an optional"));
            };
            let result =
                item.map_or(Ok(None), |it| self.visit(Rc::unwrap_or_clone(it), test, transform))?;
            return Ok(match result {
                Some(optional) if kind == Loop::OptFlatMap => optional,
                result => Value::Optional(result.map(Rc::new)),
            });
        }
        let steps = self.steps;
        let items = match range.entries() {
            Some(entries) => Box::new(entries.map(|(key, _)| key)),
            None => items_of(list, &range)?,
        };
        let items = items.take_while(|_| steps.spend(1).is_ok());
        if let Loop::All | Loop::Exists = kind {
            let results = items.map(|item| Ok(self.visit(item, test, None)?.is_some()));
            return Ok(Value::Bool(
                any_is(kind == Loop::Exists, results)? == (kind == Loop::Exists),
            ));
        }
        let mut kept = Vec::new();
        for item in items {
            // `exists_one` needs to know only whether there is a second.
            let Some(value) = self.visit(item, test, transform)? else { continue };
            if kind != Loop::ExistsOne || kept.len() < 2 {
                self.build(ITEM_BYTES)?;
                kept.push(value);
            }
        }
        Ok(if kind == Loop::ExistsOne {
            Value::Bool(kept.len() == 1)
        } else {
            Value::List(kept.into())
        })
    }
}

/// The items of a list. Untyped text is a list of one, as a form has no other way to write that.
fn items_of<'v, 'a>(
    node: &Node,
    list: &'v Value<'a>,
) -> Result<Box<dyn Iterator<Item = Value<'a>> + 'v>, Failure> {
    match list.items() {
        Some(items) => Ok(Box::new(items)),
        None if list.is_untyped() => Ok(Box::new(std::iter::once(list.clone()))),
        None => Err(node.wrong_kind(list, "a list")),
    }
}

/// Keys are never read as numbers when both are text.
fn same_key<'a>(key: &Value<'a>, other: &Value<'a>) -> Result<bool, Mismatch> {
    Numerals::default().equal(key, other)
}

/// Unwraps an item that is written with `?`.
fn present(value: Value<'_>, is_optional: bool) -> Option<Value<'_>> {
    match value {
        Value::Optional(inner) if is_optional => inner.map(Rc::unwrap_or_clone),
        value => Some(value),
    }
}

fn is_zero(value: &Value<'_>) -> bool {
    match value {
        Value::Null => true,
        _ if let Some(count) = value.count() => count == 0,
        _ => to_cel(value).as_zeroer().is_some_and(|it| it.is_zero_value()),
    }
}
