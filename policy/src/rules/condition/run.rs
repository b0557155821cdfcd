//! Runs a condition under each way of reading its values, and combines the results.

use super::interpret::Interpreter;
use super::{Bindings, Condition, Failure, Steps, Value};

impl Condition {
    /// It is `Unbound`, which means "maybe", if the result depends on how numerals are read.
    pub fn test(&self, bindings: &Bindings<'_>, steps: &Steps) -> Result<bool, Failure> {
        let read = |value: Value<'_>| {
            let error = || Failure::Error(format!("it gives {}, not true or false", value.kind()));
            value.as_bool().ok_or_else(error)
        };
        self.run(bindings, steps, read, |one, other| (one == other).then_some(one))
    }

    /// Evaluates a budget's `sum`, which must be a whole number. The larger reading counts.
    pub fn amount(&self, bindings: &Bindings<'_>, steps: &Steps) -> Result<u64, Failure> {
        let error = || Failure::Error("its `sum` is not a whole number of zero or more".into());
        let read = |value: Value<'_>| value.as_whole_number().ok_or_else(error);
        self.run(bindings, steps, read, |one, other| Some(one.max(other)))
    }

    fn run<T>(
        &self,
        bindings: &Bindings<'_>,
        steps: &Steps,
        read: impl Fn(Value<'_>) -> Result<T, Failure>,
        combine: impl Fn(T, T) -> Option<T>,
    ) -> Result<T, Failure> {
        let interpreter = Interpreter::new(bindings, steps, Vec::new());
        let result = self.run_both_ways(interpreter, read, combine);
        bindings.labels.inspect(|labels| labels.end_condition(result.is_ok()));
        result
    }

    pub(super) fn run_both_ways<'a, T>(
        &'a self,
        mut interpreter: Interpreter<'a, '_>,
        read: impl Fn(Value<'_>) -> Result<T, Failure>,
        combine: impl Fn(T, T) -> Option<T>,
    ) -> Result<T, Failure> {
        let as_text = self.run_once(&mut interpreter, &read)?;
        if !interpreter.numerals.mattered.get() {
            return Ok(as_text);
        }
        interpreter.numerals.as_numbers = true;
        combine(as_text, self.run_once(&mut interpreter, &read)?).ok_or(Failure::Unbound)
    }

    /// A null field is present, as CEL says, because a null can have an effect of its own. Only if
    /// reading it fails does it count as absent, so that `has(body.cc) && size(body.cc) > 5` works.
    pub(super) fn run_once<'a, T>(
        &'a self,
        interpreter: &mut Interpreter<'a, '_>,
        read: impl Fn(Value<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        interpreter.hides_nulls = false;
        let result = interpreter.run(&self.tree).and_then(&read);
        if !matches!(result, Err(Failure::Error(_))) || interpreter.nulls.is_empty() {
            return result;
        }
        interpreter.hides_nulls = true;
        interpreter.run(&self.tree).and_then(&read).or(result)
    }
}
