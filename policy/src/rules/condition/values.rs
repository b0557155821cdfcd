//! The variables of a condition, and their values.

use std::collections::HashMap;

use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelNull, CelString, CelUInt,
};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use serde_json::Value;

use super::guards::{STATE, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Body,
    Query,
    Headers,
    Method,
    Host,
    Path,
    Run,
    Agent,
    User,
    Tool,
    Args,
    HostedTools,
}

impl Variable {
    pub const ALL: [Self; 12] = [
        Self::Body,
        Self::Query,
        Self::Headers,
        Self::Method,
        Self::Host,
        Self::Path,
        Self::Run,
        Self::Agent,
        Self::User,
        Self::Tool,
        Self::Args,
        Self::HostedTools,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Query => "query",
            Self::Headers => "headers",
            Self::Method => "method",
            Self::Host => "host",
            Self::Path => "path",
            Self::Run => "run",
            Self::Agent => "agent",
            Self::User => "user",
            Self::Tool => "tool",
            Self::Args => "args",
            Self::HostedTools => "hosted_tools",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variable| variable.name() == name)
    }

    /// Whether an authorize call has it.
    pub fn is_of_authorize_calls(self) -> bool {
        matches!(self, Self::Run | Self::Agent | Self::User | Self::Tool | Self::Args)
    }

    /// Whether it is known of an opaque tunnel.
    pub fn is_of_tunnels(self) -> bool {
        matches!(self, Self::Run | Self::Agent | Self::User | Self::Host)
    }
}

/// JSON, converted once for all the conditions that read it.
#[derive(Debug)]
pub struct Datum(Box<dyn Val>);

impl From<&Value> for Datum {
    fn from(json: &Value) -> Self {
        let convert = |json| Self::from(json).0;
        Self(match json {
            Value::Null => Box::new(CelNull),
            Value::Bool(flag) => Box::new(CelBool::from(*flag)),
            // Signed where possible, as literals are, or `body.count + 1` would fail.
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(signed), _) => Box::new(CelInt::from(signed)),
                (_, Some(unsigned)) => Box::new(CelUInt::from(unsigned)),
                _ => Box::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN))),
            },
            Value::String(text) => Box::new(CelString::from(text.clone())),
            Value::Array(items) => {
                Box::new(CelList::from(items.iter().map(convert).collect::<Vec<_>>()))
            }
            Value::Object(fields) => {
                let fields = fields.iter().map(|(key, value)| (key.clone().into(), convert(value)));
                Box::new(CelMap::from(fields.collect::<HashMap<_, _>>()))
            }
        })
    }
}

#[derive(Clone, Copy)]
enum Binding<'a> {
    Text(&'a str),
    Datum(&'a Datum),
}

/// The values of the variables, under one reading of an action.
#[derive(Clone, Copy, Default)]
pub struct Bindings<'a> {
    values: [Option<Binding<'a>>; Variable::ALL.len()],
    /// `body` came from a form, so its text may stand for a number, a boolean or a list of one.
    pub is_text: bool,
}

impl<'a> Bindings<'a> {
    pub fn text(self, variable: Variable, text: Option<&'a str>) -> Self {
        self.with(variable, text.map(Binding::Text))
    }

    pub fn datum(self, variable: Variable, datum: Option<&'a Datum>) -> Self {
        self.with(variable, datum.map(Binding::Datum))
    }

    fn with(mut self, variable: Variable, binding: Option<Binding<'a>>) -> Self {
        if let Some(slot) = self.values.get_mut(variable as usize) {
            *slot = binding;
        }
        self
    }
}

pub(super) struct Resolver<'a> {
    pub bindings: &'a Bindings<'a>,
    pub state: &'a State,
}

impl VariableResolver for Resolver<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        if name == STATE {
            return Some(CowVal::Borrowed(self.state));
        }
        Some(match (*self.bindings.values.get(Variable::named(name)? as usize)?)? {
            Binding::Text(text) => CowVal::owned(CelString::from(text)),
            Binding::Datum(datum) => CowVal::Borrowed(datum.0.as_ref()),
        })
    }
}
