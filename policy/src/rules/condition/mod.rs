//! Conditions, in CEL. Nothing outside this module knows the `cel` crate.
//!
//! Plain CEL is too forgiving for a policy: `"500" == 500` is false, a misspelt name compiles, and
//! a loop may run for hours. So an expression is checked and rewritten once, at load, to call the
//! stricter operations in [`guards`].

mod compare;
mod guards;
mod rewrite;
mod values;

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use cel::common::types::CelBool;
use cel::common::value::Val;
use cel::{Context, Env, ExecutionError, IdedExpr, Value};
use regex::Regex;

use self::guards::State;
use self::values::Resolver;
pub use self::values::{Bindings, Datum, Variable};

/// The steps that all the conditions on one action may take between them.
pub const COST_LIMIT: i64 = 2_000_000;

const MAX_LENGTH: usize = 16 * 1024;

static ENV: LazyLock<Result<Arc<Env>, String>> =
    LazyLock::new(|| guards::environment().map(Arc::new).map_err(|error| error.to_string()));

/// A fault in an expression's text.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub help: Option<String>,
    /// Bytes of the expression.
    pub span: Option<Range<usize>>,
}

impl Mistake {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, span: None }
    }
}

/// Why an expression has no value. The text quotes the policy, and never the request.
#[derive(Debug)]
pub enum Failure {
    /// The value depends on a variable that was not bound.
    Unbound,
    Ambiguous(String),
    Error(String),
}

#[derive(Debug)]
pub struct Condition {
    env: Environment,
    tree: IdedExpr,
    cost: i64,
    variables: Vec<Variable>,
    /// Its field names and string literals.
    words: Vec<String>,
    patterns: Arc<[Regex]>,
}

struct Environment(Arc<Env>);

impl std::fmt::Debug for Environment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Environment")
    }
}

impl Condition {
    /// Compiles an expression that may use the variables in `known`.
    pub fn compile(source: &str, known: &[Variable]) -> Result<Self, Mistake> {
        if source.len() > MAX_LENGTH {
            return Err(Mistake::new(format!("a condition is at most {MAX_LENGTH} bytes long")));
        }
        let env = ENV.as_ref().map_err(Mistake::new)?;
        let parser = env.parser().max_recursion_depth(32).enable_optional_syntax(false);
        let (tree, places) = parser.parse_with_source_info(source).map_err(|errors| {
            let Some(error) = errors.errors.first() else { return Mistake::new("this is not CEL") };
            let (line, column) = (error.pos.0.max(1) as usize, error.pos.1.max(1) as usize);
            let start = source.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>();
            let cause = error.msg.trim_start_matches("Syntax error: ");
            let cause = cause.split(" expecting {").next().unwrap_or(cause);
            let span = Some(start + column - 1..start + column);
            Mistake { span, ..Mistake::new(format!("this is not CEL: {cause}")) }
        })?;
        rewrite::rewrite(Environment(env.clone()), tree, &places, known)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.variables.contains(&variable)
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    pub fn test(&self, bindings: &Bindings<'_>, fuel: &Cell<i64>) -> Result<bool, Failure> {
        self.evaluate(bindings, fuel, |value| {
            let written = compare::text(value).filter(|_| bindings.is_text);
            let flag =
                value.downcast_ref::<CelBool>().copied().or(written.and_then(compare::boolean));
            let found = || format!("it gives {}, not true or false", compare::kind(value));
            flag.map(CelBool::into_inner).ok_or_else(found)
        })
    }

    /// The value as an exact whole number, for a budget.
    pub fn amount(&self, bindings: &Bindings<'_>, fuel: &Cell<i64>) -> Result<u64, Failure> {
        let is_text =
            bindings.is_text || self.uses(Variable::Query) || self.uses(Variable::Headers);
        self.evaluate(bindings, fuel, |value| {
            let amount = compare::whole_number(value, is_text);
            amount.ok_or_else(|| "its `sum` is not a whole number of zero or more".into())
        })
    }

    fn evaluate<T>(
        &self,
        bindings: &Bindings<'_>,
        fuel: &Cell<i64>,
        read: impl FnOnce(&dyn Val) -> Result<T, String>,
    ) -> Result<T, Failure> {
        let too_costly = || Failure::Error(format!("it takes more than {COST_LIMIT} steps"));
        if fuel.get() < 0 {
            return Err(too_costly());
        }
        let state = State::new(fuel.get() - self.cost, bindings.is_text, self.patterns.clone());
        let resolver = Resolver { bindings, state: &state };
        let mut context = Context::with_env(self.env.0.clone());
        context.set_variable_resolver(&resolver);
        let result = Value::resolve_val(&self.tree, &context);
        fuel.set(state.fuel());
        match result {
            // `||` and `exists` swallow errors, so the fuel itself is what tells.
            _ if fuel.get() < 0 => Err(too_costly()),
            Ok(value) => read(value.as_ref()).map_err(Failure::Error),
            Err(error) => Err(failure(error)),
        }
    }
}

/// The crate's own messages print values, which may be secrets, so few of them are passed on.
fn failure(error: ExecutionError) -> Failure {
    let text = match error {
        ExecutionError::UndeclaredReference(name) => match Variable::named(&name) {
            Some(_) => return Failure::Unbound,
            None => format!("`{name}` is not defined"),
        },
        ExecutionError::FunctionError { function, message } => match function.as_str() {
            guards::AMBIGUOUS => return Failure::Ambiguous(message),
            guards::INVALID => message,
            _ => format!("`{function}` cannot take the value that it was given"),
        },
        ExecutionError::NoSuchOverload(overload) => format!(
            "`{}` cannot take ({})",
            overload.function().trim_matches('_'),
            overload.argument_types().join(", ")
        ),
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
            "it divides by zero".into()
        }
        ExecutionError::Overflow(..) => "a number is too large".into(),
        _ => "a value is not of the type that it needs".into(),
    };
    Failure::Error(text)
}
