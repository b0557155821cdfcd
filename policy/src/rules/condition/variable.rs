//! The variables that a condition can use.

use super::value::Value;
use crate::labels::Labels;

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
    Git,
    Graphql,
    ProviderEffects,
    Now,
    Labels,
}

/// Each variable, under the name that a condition uses for it.
pub const NAMES: [(&str, Variable); 17] = [
    ("body", Variable::Body),
    ("query", Variable::Query),
    ("headers", Variable::Headers),
    ("method", Variable::Method),
    ("host", Variable::Host),
    ("path", Variable::Path),
    ("run", Variable::Run),
    ("agent", Variable::Agent),
    ("user", Variable::User),
    ("tool", Variable::Tool),
    ("args", Variable::Args),
    ("hosted_tools", Variable::HostedTools),
    ("git", Variable::Git),
    ("graphql", Variable::Graphql),
    ("provider_effects", Variable::ProviderEffects),
    ("now", Variable::Now),
    ("labels", Variable::Labels),
];

impl Variable {
    pub fn all() -> [Self; NAMES.len()] {
        NAMES.map(|(_, variable)| variable)
    }

    /// Whether it is read from the body as JSON or a form.
    pub fn needs_document(self) -> bool {
        matches!(self, Self::Body | Self::HostedTools | Self::ProviderEffects)
    }

    pub fn exists_in_authorize_calls(self) -> bool {
        self.is_about_caller() || matches!(self, Self::Tool | Self::Args)
    }

    pub fn exists_in_tunnels(self) -> bool {
        self.is_about_caller() || self == Self::Host
    }

    fn is_about_caller(self) -> bool {
        matches!(self, Self::Run | Self::Agent | Self::User | Self::Now | Self::Labels)
    }
}

/// The values of the variables under one reading of an action.
#[derive(Clone, Default)]
pub struct Bindings<'a> {
    values: [Option<Value<'a>>; NAMES.len()],
    /// What `seen` searches.
    pub(super) labels: Option<&'a Labels>,
}

impl<'a> Bindings<'a> {
    /// `None` leaves the variable unbound.
    pub fn with(mut self, variable: Variable, value: Option<impl Into<Value<'a>>>) -> Self {
        self.set(variable, value);
        self
    }

    pub fn set(&mut self, variable: Variable, value: Option<impl Into<Value<'a>>>) {
        if let Some(slot) = self.values.get_mut(variable as usize) {
            *slot = value.map(Into::into);
        }
    }

    pub fn set_labels(&mut self, labels: Option<&'a Labels>) {
        let names = labels.map(|it| Value::from_iter(it.names().map(|name| Value::from(&**name))));
        self.set(Variable::Labels, names);
        self.labels = labels;
    }

    pub(super) fn get(&self, variable: Variable) -> Option<Value<'a>> {
        self.values.get(variable as usize)?.clone()
    }
}
