//! Works out what an action's records say of the rules: which ones matched, and the fields that
//! they record. A field must have one value under every reading, or the action is refused.

use serde_json::Value as Json;

use super::condition::{Bindings, Condition, Steps, Variable};
use super::evaluate::{Results, RuleTester, evaluate_all};
use super::reading::mcp::Message;
use super::{Fields, Reading, ReadingSet, Rejection, Rule, Tristate};

/// The values of one expression under each reading of the body and the query.
fn values(expression: &Condition, reading: &Reading<'_>) -> Results<Json> {
    // A condition is also tested on loose spellings of the path and the tool. Those were not sent.
    let as_sent = |expression: &Condition, bindings: &Bindings<'_>, steps: &Steps| {
        let bindings = bindings.clone().with(Variable::Path, reading.path);
        expression.field(&bindings.with(Variable::Tool, reading.message.tool()), steps)
    };
    evaluate_all(expression, reading, as_sent)
}

fn value(expression: &Condition, readings: &[Reading<'_>]) -> Result<Json, Rejection> {
    // Readings differ only in their method, path, message and agent.
    let varies = [Variable::Method, Variable::Path].iter().any(|it| expression.uses(*it));
    let readings = readings.iter().take(if varies { usize::MAX } else { 1 });
    let mut agreed = None;
    for value in readings.flat_map(|reading| values(expression, reading)) {
        let value = value?.ok_or_else(|| Rejection::error("Its value cannot be known."))?;
        if *agreed.get_or_insert_with(|| value.clone()) != value {
            return Err(Rejection::ambiguous("Servers could read it in different ways."));
        }
    }
    agreed.ok_or_else(|| Rejection::error("Its value cannot be known."))
}

/// Collects the fields of the rules that apply to one action.
pub struct FieldRecorder<'r, 'a> {
    readings: &'r ReadingSet<'a>,
    /// The call of an MCP batch that the fields describe.
    call: Option<&'r Message>,
    pub fields: Fields,
    /// Why the action cannot go ahead. The fields that could be worked out are still kept.
    pub error: Option<Rejection>,
}

impl<'r, 'a> FieldRecorder<'r, 'a> {
    pub fn new(readings: &'r ReadingSet<'a>) -> Self {
        Self { readings, call: None, fields: Fields::new(), error: None }
    }

    pub fn add(&mut self, rule: &'r Rule) {
        if rule.record.is_empty() {
            return;
        }
        let (set, mut tester) = (self.readings, RuleTester::new(rule));
        let applies =
            |it: &Reading<'r>| !set.is_housekeeping(it) && tester.test(it).0 != Tristate::No;
        let readings = Vec::from_iter(set.all().filter(applies));
        let is_batch = rule.selector.reads_tool()
            && readings
                .iter()
                .any(|it| !std::ptr::eq(*self.call.get_or_insert(it.message), it.message));
        for (name, expression) in rule.record.iter().filter(|_| !readings.is_empty()) {
            let value = match is_batch {
                true => Err(Rejection::ambiguous("Send each call in a request of its own.")),
                false => value(expression, &readings),
            };
            let kept = value.and_then(|value| {
                let agrees =
                    *self.fields.entry(name.clone()).or_insert_with(|| value.clone()) == value;
                agrees
                    .then_some(())
                    .ok_or_else(|| Rejection::error("Another rule gives it another value."))
            });
            if let (Err(rejection), None) = (kept, &self.error) {
                let why = rejection.detail.replacen("In its condition", "In its expression", 1);
                let detail = format!("Rule `{}` cannot record `{name}`. {why}", rule.about.name);
                self.error = Some(Rejection { detail, ..rejection }.by(&rule.about.name));
            }
        }
    }
}
