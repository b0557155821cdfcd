//! The operations that a rewritten condition calls in place of CEL's own.
//!
//! Their names begin with `@`, so no policy can spell them. Each takes the evaluation's state, a
//! label for its messages, whether its operands are text by nature, and then the operands.

use std::any::Any;
use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use cel::common::functions::Function;
use cel::common::types::{CelBool, CelInt, CelList, CelMap, DYN_TYPE, Kind, Type};
use cel::common::value::{CowVal, StaticVal, Val};
use cel::{DeclarationError, Env, ExecutionError};
use regex::Regex;

use super::compare::{self, Mismatch, kind, text};
use crate::rules::pattern::same_field;

pub const STATE: &str = "@state";
pub const AMBIGUOUS: &str = "@ambiguous";
pub const INVALID: &str = "@invalid";

type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
type Answer<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub fn environment() -> Result<Env, DeclarationError> {
    let guards: [(&str, usize, Function); 14] = [
        ("@get", 2, get),
        ("@has", 2, has),
        ("@among", 2, among),
        ("@matches", 2, matches),
        ("@range", 2, range),
        ("@flag", 1, flag),
        ("@weigh", 1, weigh),
        ("@size", 1, size),
        ("@_==_", 2, |arguments| equal(arguments, true)),
        ("@_!=_", 2, |arguments| equal(arguments, false)),
        ("@_<_", 2, |arguments| ordered(arguments, Ordering::is_lt)),
        ("@_<=_", 2, |arguments| ordered(arguments, Ordering::is_le)),
        ("@_>_", 2, |arguments| ordered(arguments, Ordering::is_gt)),
        ("@_>=_", 2, |arguments| ordered(arguments, Ordering::is_ge)),
    ];
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings)?;
    for (name, operands, guard) in guards {
        env.add_overload(name, name, (0..operands + 3).map(|_| DYN_TYPE).collect(), guard)?;
    }
    Ok(env)
}

#[derive(Debug)]
pub struct State {
    fuel: AtomicI64,
    is_text: bool,
    patterns: Arc<[Regex]>,
}

impl State {
    pub fn new(fuel: i64, is_text: bool, patterns: Arc<[Regex]>) -> Self {
        Self { fuel: fuel.into(), is_text, patterns }
    }

    pub fn fuel(&self) -> i64 {
        self.fuel.load(Relaxed)
    }
}

static STATE_TYPE: Type = Type::simple_type(Kind::Opaque, STATE);

impl StaticVal for State {}

impl Val for State {
    fn get_type(&self) -> &Type {
        &STATE_TYPE
    }

    fn cel_type() -> &'static Type {
        &STATE_TYPE
    }

    /// A copy gets no fuel, as what it spent would not be counted.
    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(Self::new(-1, self.is_text, self.patterns.clone()))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

/// The arguments that every guard has.
struct Site<'a> {
    state: &'a State,
    label: &'a str,
    is_text: bool,
}

fn open<'a, 'b, 'v, const N: usize>(
    arguments: &'a mut Arguments<'b, 'v>,
) -> Result<(Site<'a>, [CowVal<'b, 'v>; N]), ExecutionError> {
    let operands = arguments.split_off(arguments.len().saturating_sub(N)).try_into().ok();
    let site = || {
        let [state, label, is_text] = arguments.as_slice() else { return None };
        let state = state.downcast_ref::<State>()?;
        let is_text = state.is_text || *is_text.downcast_ref::<CelBool>()?.inner();
        Some(Site { state, label: text(label.as_ref())?, is_text })
    };
    let (site, operands) = site().zip(operands).ok_or(ExecutionError::MissingArgumentOrTarget)?;
    site.spend(0)?;
    Ok((site, operands))
}

impl Site<'_> {
    fn spend(&self, steps: usize) -> Result<(), ExecutionError> {
        let steps = i64::from(u32::try_from(steps).unwrap_or(u32::MAX));
        match self.state.fuel.fetch_sub(steps, Relaxed) < steps {
            true => Err(ExecutionError::function_error(INVALID, "out of fuel")),
            false => Ok(()),
        }
    }

    fn invalid(&self, what: impl std::fmt::Display) -> ExecutionError {
        ExecutionError::function_error(INVALID, format!("{} {what}", self.label))
    }

    fn mismatch(&self, Mismatch(left, right): Mismatch) -> ExecutionError {
        self.invalid(format!("compares {left} with {right}"))
    }

    /// Whether `object` has `key`. It is an error if some server would take another key for it.
    fn find(&self, object: &CelMap<'_>, key: &dyn Val) -> Result<bool, ExecutionError> {
        let mut found = false;
        for other in object.inner().keys().map(|other| other.inner()) {
            self.spend(1 + text(other).map_or(0, str::len) / 64)?;
            match (text(key), text(other)) {
                (Some(key), Some(other)) if key != other && same_field(key, other) => {
                    let message = format!("{} is given under another spelling", self.label);
                    return Err(ExecutionError::function_error(AMBIGUOUS, message));
                }
                _ => {
                    found |=
                        compare::equal(key, other, self.is_text).map_err(|it| self.mismatch(it))?
                }
            }
        }
        Ok(found)
    }
}

fn answer<'b, 'v>(flag: bool) -> Answer<'b, 'v> {
    Ok(CowVal::Borrowed(if flag { &CelBool::TRUE } else { &CelBool::FALSE }))
}

fn get<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [holder, key]) = open(&mut arguments)?;
    if let Some(object) = holder.downcast_ref::<CelMap<'_>>() {
        site.find(object, key.as_ref())?;
    }
    let child = match &holder {
        CowVal::Borrowed(holder) => holder.as_indexer().map(|it| it.get(key.as_ref())),
        CowVal::Owned(holder) => holder
            .as_indexer()
            .map(|it| it.get(key.as_ref()).map(|child| CowVal::Owned(child.into_owned()))),
    };
    child.and_then(Result::ok).ok_or_else(|| site.invalid("is missing"))
}

fn has<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [holder, key]) = open(&mut arguments)?;
    match holder.downcast_ref::<CelMap<'_>>() {
        Some(object) => answer(site.find(object, key.as_ref())?),
        None if holder.get_type().kind() == Kind::NullType => answer(false),
        None => Err(site.invalid(format!("is looked for in {}", kind(holder.as_ref())))),
    }
}

fn among<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [wanted, holder]) = open(&mut arguments)?;
    let found = if let Some(object) = holder.downcast_ref::<CelMap<'_>>() {
        Ok(site.find(object, wanted.as_ref())?)
    } else if let Some(list) = holder.downcast_ref::<CelList<'_>>() {
        compare::contains(list.inner(), wanted.as_ref(), site.is_text)
    } else if site.is_text && text(holder.as_ref()).is_some() {
        compare::equal(wanted.as_ref(), holder.as_ref(), true)
    } else {
        return Err(site.invalid(format!("looks in {}, not a list", kind(holder.as_ref()))));
    };
    answer(found.map_err(|mismatch| site.mismatch(mismatch))?)
}

fn equal<'b, 'v>(mut arguments: Arguments<'b, 'v>, wanted: bool) -> Answer<'b, 'v> {
    let (site, [left, right]) = open(&mut arguments)?;
    let same = compare::equal(left.as_ref(), right.as_ref(), site.is_text);
    answer(same.map_err(|mismatch| site.mismatch(mismatch))? == wanted)
}

fn ordered<'b, 'v>(mut arguments: Arguments<'b, 'v>, test: fn(Ordering) -> bool) -> Answer<'b, 'v> {
    let (site, [left, right]) = open(&mut arguments)?;
    let order = compare::order(left.as_ref(), right.as_ref(), site.is_text);
    answer(test(order.map_err(|mismatch| site.mismatch(mismatch))?))
}

fn count(value: &dyn Val) -> usize {
    value.downcast_ref::<CelInt>().and_then(|it| usize::try_from(*it.inner()).ok()).unwrap_or(0)
}

fn matches<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [subject, index]) = open(&mut arguments)?;
    match text(subject.as_ref()).zip(site.state.patterns.get(count(index.as_ref()))) {
        Some((subject, pattern)) => answer(pattern.is_match(subject)),
        None => Err(site.invalid(format!("is {}, not a string", kind(subject.as_ref())))),
    }
}

/// Pays for a whole loop before it starts.
fn range<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [items, cost_of_each]) = open(&mut arguments)?;
    let items = match items.get_type().kind() {
        Kind::List | Kind::Map => items,
        Kind::String if site.is_text => CowVal::owned(CelList::from(vec![items.into_owned()])),
        _ => return Err(site.invalid(format!("is {}, not a list", kind(items.as_ref())))),
    };
    let length = items.as_sizer().map_or(0, |sizer| count(&sizer.size()));
    site.spend(length.saturating_mul(count(cost_of_each.as_ref())))?;
    site.spend(weight(items.as_ref()))?;
    Ok(items)
}

fn flag<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [value]) = open(&mut arguments)?;
    match text(value.as_ref()).filter(|_| site.is_text).and_then(compare::boolean) {
        Some(flag) => answer(*flag.inner()),
        None if value.get_type().kind() == Kind::Boolean => Ok(value),
        None => Err(site.invalid(format!("is {}, not true or false", kind(value.as_ref())))),
    }
}

/// Pays for the use of a value inside a loop.
fn weigh<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [value]) = open(&mut arguments)?;
    site.spend(weight(value.as_ref()))?;
    Ok(value)
}

fn size<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Answer<'b, 'v> {
    let (site, [value]) = open(&mut arguments)?;
    site.spend(text(value.as_ref()).map_or(0, str::len) / 64)?;
    match value.as_sizer() {
        Some(sizer) => Ok(CowVal::owned(sizer.size())),
        None => Err(site.invalid(format!("is {}, which has no size", kind(value.as_ref())))),
    }
}

/// Roughly the steps that it takes to copy or search `value`.
fn weight(value: &dyn Val) -> usize {
    if let Some(list) = value.downcast_ref::<CelList<'_>>() {
        list.inner().iter().map(|item| 1 + weight(item.as_ref())).sum()
    } else if let Some(object) = value.downcast_ref::<CelMap<'_>>() {
        object.inner().iter().map(|(key, it)| 1 + weight(key.inner()) + weight(it.as_ref())).sum()
    } else {
        text(value).map_or(0, str::len) / 64
    }
}
