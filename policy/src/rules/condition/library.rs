//! Calls the `cel` crate's arithmetic and standard functions.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, Expr};
use cel::common::types::{CelBool, CelInt, CelList, CelMap, CelNull, CelString};
use cel::common::value::{CowVal, Val};
use cel::{Context, Env, ExecutionError, IdedExpr};

use super::Failure;
use super::value::Value;

static ENV: LazyLock<Option<Arc<Env>>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    env.add_extension(cel::extensions::strings).ok().map(|()| env.into())
});

/// Builds a call whose operands are the variables `0`, `1` and so on.
pub fn prepare(func_name: String, is_method: bool, operands: usize) -> IdedExpr {
    let mut args = (0..operands).map(|at| IdedExpr { id: 0, expr: Expr::Ident(at.to_string()) });
    let target = if is_method { args.next().map(Box::new) } else { None };
    IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name, target, args: args.collect() }) }
}

pub fn call<'a>(prepared: &IdedExpr, operands: &[Value<'a>]) -> Result<Value<'a>, Failure> {
    let env = ENV.clone().ok_or_else(|| Failure::Error("CEL could not be set up".into()))?;
    let mut context = Context::with_env(env);
    for (at, operand) in operands.iter().enumerate() {
        context.add_variable_as_val(at.to_string(), to_cel(operand));
    }
    let result = cel::Value::resolve_val(prepared, &context).map_err(describe)?;
    Ok(from_cel(result.as_ref(), operands.iter().any(Value::is_untyped)))
}

pub fn to_cel<'a>(value: &Value<'a>) -> Box<dyn Val + 'a> {
    if let Some(items) = value.items() {
        return Box::new(CelList::from(items.map(|item| to_cel(&item)).collect::<Vec<_>>()));
    }
    if let Some(entries) = value.entries() {
        let entry = |(key, it)| Some((CowVal::Owned(to_cel(&key)).try_into().ok()?, to_cel(&it)));
        return Box::new(CelMap::from(entries.filter_map(entry).collect::<HashMap<_, _>>()));
    }
    match value {
        Value::Bool(flag) => Box::new(CelBool::from(*flag)),
        Value::Int(number) => Box::new(CelInt::from(*number)),
        Value::String { text, .. } => Box::new(CelString::from(text.clone())),
        Value::Other(other) => other.clone_as_boxed(),
        _ => Box::new(CelNull),
    }
}

pub fn from_cel<'a>(value: &(dyn Val + 'a), untyped: bool) -> Value<'a> {
    if let Some(flag) = value.downcast_ref::<CelBool>() {
        Value::Bool(**flag)
    } else if let Some(number) = value.downcast_ref::<CelInt>() {
        Value::Int(**number)
    } else if let Some(text) = value.downcast_ref::<CelString<'_>>() {
        Value::String { text: text.inner().to_owned().into(), untyped }
    } else if let Some(list) = value.downcast_ref::<CelList<'_>>() {
        Value::List(list.inner().iter().map(|item| from_cel(item.as_ref(), untyped)).collect())
    } else if value.equals(&CelNull) {
        Value::Null
    } else {
        Value::Other(value.clone_as_boxed().into())
    }
}

/// The crate's own messages print values, which may be secrets, so they are not passed on.
fn describe(error: ExecutionError) -> Failure {
    Failure::Error(match error {
        ExecutionError::FunctionError { function, .. } => {
            format!("`{function}` cannot take the value that it was given")
        }
        ExecutionError::NoSuchOverload(overload) => {
            let (function, types) = (overload.function(), overload.argument_types());
            format!("`{}` cannot take ({})", function.trim_matches('_'), types.join(", "))
        }
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
            "it divides by zero".into()
        }
        ExecutionError::Overflow(..) => "a number is too large".into(),
        _ => "a value is not of the type that it needs".into(),
    })
}
