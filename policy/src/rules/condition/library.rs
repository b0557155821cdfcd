//! Calls the `cel` crate's standard functions, and corrects it where it departs from the
//! specification.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr};
use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelNull, CelOptional, CelString, CelTimestamp,
    CelUInt,
};
use cel::common::value::{CowVal, Val};
use cel::{Context, Env, ExecutionError, IdedExpr};
use chrono::DateTime;
use smallvec::SmallVec;

use super::steps::Failure;
use super::value::{LIST, OBJECT, Origin, Value};
use crate::time::Timestamp;

/// The functions that the crate supplies. `Function::cost` bounds what each may take.
pub const FUNCTIONS: &str = "bool bytes double duration int string timestamp type uint \
    charAt contains endsWith format indexOf join lastIndexOf lowerAscii replace reverse startsWith \
    strings.quote substring trim upperAscii \
    getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds \
    getMinutes getMonth getSeconds";

static ENV: LazyLock<Option<Arc<Env>>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings).ok().map(|()| env.into())
});

pub type Operands<'a> = SmallVec<[Value<'a>; 2]>;

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// A call whose operands are the variables `0`, `1` and so on.
    call: IdedExpr,
}

/// Whether `text` is all a duration, as Go writes one. The crate ignores what follows a duration.
fn is_duration(text: &str) -> bool {
    let is_numeral = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut units = text.split(is_numeral).filter(|unit| !unit.is_empty());
    text == "0"
        || text.starts_with(is_numeral)
            && !text.ends_with(is_numeral)
            && text
                .split(|it| !is_numeral(it))
                .all(|number| number.matches('.').count() < 2 && number != ".")
            && units.all(|unit| ["ns", "us", "ms", "s", "m", "h"].contains(&unit))
}

impl Function {
    pub fn new(name: &str, is_method: bool, operands: usize) -> Self {
        let mut args =
            (0..operands).map(|at| IdedExpr { id: 0, expr: Expr::Ident(at.to_string()) });
        let target = if is_method { args.next().map(Box::new) } else { None };
        let expr = Expr::Call(CallExpr { func_name: name.into(), target, args: args.collect() });
        Self { name: name.into(), call: IdedExpr { id: 0, expr } }
    }

    /// The bytes that a call may build, and the steps that it may take beyond reading its operands.
    pub fn cost(&self, operands: &[Value<'_>]) -> (usize, usize) {
        let text = |at: usize| operands.get(at).and_then(Value::as_str).unwrap_or_default();
        let copied = || 64 * operands.iter().map(Value::weight).sum::<usize>();
        match self.name.as_str() {
            "type" | "contains" | "startsWith" | "endsWith" => (0, 0),
            // These work on four bytes a character, and try the second operand at each position.
            "indexOf" | "lastIndexOf" => {
                (4 * copied(), text(0).len().saturating_mul(text(1).len() / 64) / 64)
            }
            "replace" => {
                (copied() + text(0).matches(text(1)).count().saturating_mul(text(2).len()), 0)
            }
            "join" => {
                let count = operands.first().and_then(Value::count).unwrap_or(0);
                (2 * copied() + count.saturating_mul(text(1).len()), 0)
            }
            "format" | "strings.quote" => (2 * copied(), 0),
            _ => (copied(), 0),
        }
    }

    /// Readies the operand of `int`, `uint` or `double`. Left alone, they would cut off a fraction,
    /// and take numerals such as `010` on which servers disagree.
    pub fn make_exact(&self, operands: &mut [Value<'_>]) -> Result<(), &'static str> {
        let (name @ ("int" | "uint" | "double"), [value]) = (self.name.as_str(), operands) else {
            return Ok(());
        };
        if let Value::String(text, _) = value {
            let number = Value::String(text.clone(), Origin::Untyped).as_number();
            *value = number.ok_or("is not a plain decimal number")?;
        }
        if let Some(Value::Double(number)) = value.as_number().filter(|_| name != "double") {
            let whole = Value::Double(number.abs()).as_whole_number();
            *value = Value::Double((whole.ok_or("is not a whole number")? as f64).copysign(number));
        }
        Ok(())
    }

    pub fn call<'a>(&self, mut operands: Operands<'a>) -> Result<Value<'a>, Failure> {
        // `string(x)` is how a policy says that a value is text, whatever it looks like.
        let origin = operands.iter().map(Value::origin).max().filter(|_| self.name != "string");
        match (self.name.as_str(), operands.as_mut_slice()) {
            ("contains" | "startsWith" | "endsWith", [text, part])
                if let Some((text, part)) = text.as_str().zip(part.as_str()) =>
            {
                return Ok(Value::Bool(match self.name.as_str() {
                    "contains" => text.contains(part),
                    "startsWith" => text.starts_with(part),
                    _ => text.ends_with(part),
                }));
            }
            ("type", [value]) if value.kind() == LIST => *value = Value::List(Rc::default()),
            ("type", [value]) if value.kind() == OBJECT => *value = Value::Map(Rc::default()),
            ("int" | "uint" | "double", [value @ Value::Joined(_)]) => {
                *value = value.as_number().unwrap_or(Value::Null)
            }
            ("-_", [value]) if let Some(number) = value.as_number() => *value = number,
            ("duration", [value]) if let Some(text) = value.as_str() => {
                let text = text.strip_prefix('+').unwrap_or(text).replace(['µ', 'μ'], "u");
                if !is_duration(text.strip_prefix('-').unwrap_or(&text)) {
                    let why = "`duration` takes numbers with the units `h`, `m`, `s`, `ms`, `us` and `ns`";
                    return Err(Failure::Error(why.into()));
                }
                *value = Value::String(text.into(), Origin::Policy);
            }
            _ => {}
        }
        let env = ENV.clone().ok_or_else(|| Failure::Error("CEL could not be set up".into()))?;
        let mut context = Context::with_env(env);
        for (at, operand) in operands.into_iter().enumerate() {
            let operand = match operand {
                Value::String(text, _) => Box::new(CelString::from(text)),
                other => to_cel(&other),
            };
            context.add_variable_as_val(at.to_string(), operand);
        }
        let result = cel::Value::resolve_val(&self.call, &context).map_err(describe)?;
        Ok(from_cel(result.into_owned(), origin.unwrap_or(Origin::Policy)))
    }
}

impl From<Timestamp> for Value<'_> {
    fn from(Timestamp(milliseconds): Timestamp) -> Self {
        let time = DateTime::from_timestamp_millis(milliseconds).unwrap_or_default();
        Self::Other(Rc::new(CelTimestamp::from(time.fixed_offset())))
    }
}

pub fn to_cel<'a>(value: &Value<'a>) -> Box<dyn Val + 'a> {
    let entry = |(key, it)| Some((CowVal::Owned(to_cel(&key)).try_into().ok()?, to_cel(&it)));
    match value {
        Value::Bool(flag) => Box::new(CelBool::from(*flag)),
        Value::Int(number) => Box::new(CelInt::from(*number)),
        Value::UInt(number) => Box::new(CelUInt::from(*number)),
        Value::Double(number) => Box::new(CelDouble::from(*number)),
        Value::String(text, _) => Box::new(CelString::from(text.clone())),
        Value::Joined(joined) => Box::new(CelString::from(joined.0.clone())),
        Value::Optional(value) => Box::new(CelOptional::from(value.as_deref().map(to_cel))),
        Value::Other(other) => other.clone_as_boxed(),
        _ if let Some(items) = value.items() => {
            Box::new(CelList::from(Vec::from_iter(items.map(|it| to_cel(&it)))))
        }
        _ if let Some(entries) = value.entries() => {
            Box::new(CelMap::from(HashMap::from_iter(entries.filter_map(entry))))
        }
        _ => Box::new(CelNull),
    }
}

/// Converts a literal or a function's result. Neither is ever a list or an object.
pub fn from_cel<'a>(value: Box<dyn Val + 'a>, origin: Origin) -> Value<'a> {
    let value = match String::try_from(value) {
        Ok(text) => return Value::String(text.into(), origin),
        Err(value) => value,
    };
    let scalar = (value.downcast_ref::<CelBool>().map(|it| Value::Bool(**it)))
        .or(value.downcast_ref::<CelInt>().map(|it| Value::Int(**it)))
        .or(value.downcast_ref::<CelUInt>().map(|it| Value::UInt(**it)))
        .or(value.downcast_ref::<CelDouble>().map(|it| Value::Double(**it)))
        .or(value.equals(&CelNull).then_some(Value::Null));
    // The crate would read the hour at the offset that a timestamp was written with, not in UTC.
    match value.downcast_ref::<CelTimestamp>().map(|time| time.inner().to_utc()) {
        Some(time) => Value::Other(Rc::new(CelTimestamp::from(time.fixed_offset()))),
        None => scalar.unwrap_or_else(|| Value::Other(value.into())),
    }
}

/// The crate's own messages print values, which may be secrets, so they are not passed on.
fn describe(error: ExecutionError) -> Failure {
    Failure::Error(match error {
        ExecutionError::FunctionError { function, .. } if function == "timezone" => {
            "a time zone is a name such as `Europe/Paris`, or an offset such as `+01:00`".into()
        }
        ExecutionError::FunctionError { function, .. } => {
            format!("`{function}` cannot take the value that it was given")
        }
        ExecutionError::NoSuchOverload(overload) => {
            let (function, types) = (overload.function(), overload.argument_types());
            format!("`{}` cannot take ({})", function.trim_matches('_'), types.join(", "))
        }
        ExecutionError::Overflow(..) => "a number is too large".into(),
        _ => "a value is not of the type that it needs".into(),
    })
}
