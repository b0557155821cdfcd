//! Evaluates a rule's expressions under every reading of the body and the query.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::condition::{Bindings, Condition, Failure, Steps, Value, Variable};
use super::pattern::{folded, same_field, without_format};
use super::reading::arguments::embedded_json;
use super::reading::mcp::Message;
use super::reading::provider::{hosted_tools, provider_effects};
use super::{Document, JsonRef, Reading, Rejection, Rule, Tristate};

/// A body costs steps each time that a condition is evaluated on it.
const BODY_BYTES_A_STEP: usize = 1024;

/// Whether a rule applies under one reading, and the error if its condition failed.
pub type Applies = (Tristate, Option<Rejection>);

/// An expression's value under each reading, which is `None` where it cannot be known.
pub type Results<T> = SmallVec<[Result<Option<T>, Rejection>; 1]>;

/// The values that one variable takes in turn. `None` leaves it unbound.
type Choices<T> = SmallVec<[Option<T>; 3]>;

/// Tests one rule under many readings, and reuses the last result where its condition could not
/// tell two readings apart.
pub struct RuleTester<'a> {
    rule: &'a Rule,
    last: Option<(Reading<'a>, Applies)>,
}

impl<'a> RuleTester<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, last: None }
    }

    pub fn test(&mut self, reading: &Reading<'a>) -> Applies {
        let (rule, selected) = (self.rule, self.rule.selector.selects(reading));
        // An allow that is in doubt grants nothing, so its condition cannot matter.
        let matters =
            selected == Tristate::Yes || (selected == Tristate::Maybe && rule.can_restrict());
        let Some(when) = rule.selector.when.as_ref().filter(|_| matters) else {
            return (selected, None);
        };
        self.last.take_if(|(last, _)| tells_apart(when, last, reading));
        let (_, (holds, error)) = self.last.get_or_insert_with(|| (*reading, holds(when, reading)));
        (selected.min(*holds), error.clone().map(|it| in_rule(&rule.about.name, "this", it)))
    }
}

fn tells_apart(condition: &Condition, left: &Reading<'_>, right: &Reading<'_>) -> bool {
    condition.variables.iter().any(|variable| match variable {
        Variable::Method => left.method != right.method,
        Variable::Path => left.path != right.path,
        Variable::Agent => left.agent != right.agent,
        Variable::Tool | Variable::Args => !std::ptr::eq(left.message, right.message),
        _ => false,
    })
}

fn holds(when: &Condition, reading: &Reading<'_>) -> Applies {
    let results = evaluate_all(when, reading, Condition::test);
    let always = results.iter().all(|result| *result == Ok(Some(true)));
    let ever = results.iter().any(|result| matches!(result, Ok(Some(true) | None)));
    (Tristate::graded(|| always, ever), results.into_iter().find_map(Result::err))
}

/// Names the rule whose expression failed.
pub fn in_rule(rule: &Arc<str>, what: &str, rejection: Rejection) -> Rejection {
    let detail = format!("Rule `{rule}` cannot judge {what}. {}", rejection.detail);
    Rejection { detail, ..rejection }.by(rule)
}

/// Gives `None` for a value that depends on something unknown, such as an unsigned run's agent.
pub fn known_value<T>(result: Result<T, Failure>) -> Result<Option<T>, Rejection> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Unbound) => Ok(None),
        Err(Failure::Ambiguous(why)) => {
            Err(Rejection::ambiguous(format!("In its condition, {why}.")))
        }
        Err(Failure::Error(why)) => Err(Rejection::error(format!("In its condition, {why}."))),
    }
}

/// Rails, Stripe and others look for a body's fields in the query too.
fn merged<'d>(when: &Condition, body: &'d Document, query: &'d Document) -> Option<Value<'d>> {
    let is_read = |name: &str| when.words.iter().any(|word| same_field(word, name));
    let fields = BTreeMap::from_iter(query.root().entries().filter(|(name, _)| is_read(name)));
    let can_merge = !fields.is_empty() && body.root().is_object();
    can_merge.then(|| Value::Overlay(Rc::new((body.root(), fields))))
}

/// The path for a server that ignores case and a trailing slash, unless the condition's own text
/// depends on those.
fn lenient_path<'p>(condition: &Condition, path: &'p str) -> Cow<'p, str> {
    let literals = || condition.words.iter().filter(|word| word.contains('/'));
    let keeps_slash = literals().any(|literal| literal.ends_with('/')) || path == "/";
    let path = if keeps_slash { path } else { path.trim_end_matches('/') };
    let keeps_case = literals().any(|literal| literal.contains(char::is_uppercase));
    if keeps_case { path.into() } else { folded(path) }
}

/// The path, its lenient spelling, and that without a format if the condition reads none.
fn spellings<'p>(condition: &Condition, path: &'p str, lenient: &'p str) -> Choices<&'p str> {
    let reads_format = condition.words.iter().any(|word| word.contains('.'));
    let bare = without_format(lenient).filter(|_| !reads_format).unwrap_or(lenient);
    let mut spellings = Choices::from([path, lenient, bare].map(Some));
    spellings.dedup();
    spellings
}

/// The tool's name, and its name without a namespace if the condition spells only that one.
fn tool_names<'r>(condition: &Condition, reading: &Reading<'r>) -> Choices<&'r str> {
    let is_spelt = |name: &&str| condition.words.iter().any(|word| word == name);
    let (name, unqualified) = (reading.message.tool(), reading.input.unqualified_tool());
    let unqualified = unqualified.filter(|it| is_spelt(it) && !name.as_ref().is_some_and(is_spelt));
    [name].into_iter().chain(unqualified.map(Some)).collect()
}

/// The readings of a part of the request, or one that leaves it unbound.
fn or_unbound<'d>(part: Option<Result<&'d [Document], &Rejection>>) -> Choices<&'d Document> {
    let Some(Ok(documents)) = part else { return smallvec![None] };
    documents.iter().flat_map(Document::surrogate_readings).map(Some).collect()
}

/// Gives a result for each reading of the body, the query and the path. There is at least one.
pub fn evaluate_all<T>(
    condition: &Condition,
    reading: &Reading<'_>,
    evaluate: impl Fn(&Condition, &Bindings<'_>, &Steps) -> Result<T, Failure>,
) -> Results<T> {
    let input = reading.input;
    let wants = |variable| condition.uses(variable) && input.http().is_some();
    let body = condition
        .variables
        .iter()
        .any(|it| it.needs_document() && wants(*it))
        .then(|| input.body());
    let has_query = input.http().is_some_and(|request| request.query.is_some());
    let query =
        (wants(Variable::Query) || (wants(Variable::Body) && has_query)).then(|| input.query());
    let git = wants(Variable::Git).then(|| input.git()).flatten();
    let graphql = wants(Variable::Graphql).then(|| input.graphql());
    let args = match reading.message {
        Message::Call { args, .. } if condition.uses(Variable::Args) => {
            Some(Ok(std::slice::from_ref(args)))
        }
        _ => None,
    };
    let headers = wants(Variable::Headers).then(|| input.headers()).flatten();
    let path = reading.path.filter(|_| wants(Variable::Path));
    let lenient = path.map(|path| lenient_path(condition, path));
    let paths = match path.zip(lenient.as_deref()) {
        Some((path, lenient)) => spellings(condition, path, lenient),
        None => smallvec![None],
    };
    let (tools, operations) = (tool_names(condition, reading), or_unbound(graphql));
    let names = Names { paths: &paths, tools: &tools, operations: &operations };

    let is_read = |name: &str| condition.words.iter().any(|word| same_field(word, name));
    let given = args.and_then(Result::ok).and_then(<[_]>::first);
    let embedded = match given.map(|args| embedded_json(args, is_read, input.limits)).transpose() {
        Ok(embedded) => embedded.unwrap_or_default(),
        Err(rejection) => return smallvec![Err(rejection)],
    };

    // The bindings are large, so they are changed in place and never copied.
    let mut bindings = Bindings::default();
    bindings.set(Variable::Method, reading.method);
    bindings.set(Variable::Host, input.target().map(|(host, _)| host));
    bindings.set(Variable::Run, Some(input.caller.run.unwrap_or_default()));
    bindings.set(Variable::Agent, reading.agent);
    bindings.set(Variable::User, input.caller.user());
    bindings.set(Variable::Now, input.caller.now.filter(|_| condition.uses(Variable::Now)));
    bindings.set(Variable::Git, git.and_then(|it| it.ok()?.first()).map(Document::root));
    bindings.set(Variable::Headers, headers.map(Document::root));
    bindings.set_labels(input.caller.labels.filter(|_| condition.uses(Variable::Labels)));

    let mut results = Results::new();
    let unreadable = [body, query, git, graphql].into_iter().find_map(|part| part?.err());
    let (calls, queries) = (or_unbound(args), or_unbound(query));
    let mut run = |bindings: &Bindings<'_>, size: usize, is_optional: bool| {
        let spent = input.steps.spend_on_body(size, size / BODY_BYTES_A_STEP);
        let result = spent.and_then(|()| evaluate(condition, bindings, &input.steps));
        // A condition that fails on the parsed argument means it as text, as the tool then does.
        if is_optional && matches!(result, Err(Failure::Error(_))) && input.steps.spend(0).is_ok() {
            return;
        }
        results.push(match (result, unreadable, body.and(query)) {
            (Err(Failure::Unbound), Some(unreadable), _)
            // The body's fields might have been in the query.
            | (Ok(_), _, Some(Err(unreadable))) => Err(unreadable.clone()),
            (result, ..) => known_value(result),
        });
    };
    for &document in &or_unbound(body) {
        let root = document.map(Document::root);
        let list = |variable, find: fn(JsonRef<'_>) -> BTreeSet<&str>| {
            let root = root.filter(|_| wants(variable) && input.steps.spend(0).is_ok());
            root.map(|root| Value::from_iter(find(root).into_iter().map(Value::from)))
        };
        bindings.set(Variable::HostedTools, list(Variable::HostedTools, hosted_tools));
        bindings.set(Variable::ProviderEffects, list(Variable::ProviderEffects, provider_effects));
        for args in calls.iter().map(|args| args.map(Document::root)) {
            let size = root.or(args).map_or(0, JsonRef::size);
            for &parameters in &queries {
                bindings.set(Variable::Body, root);
                bindings.set(Variable::Args, args);
                bindings.set(Variable::Query, parameters.map(Document::root));
                names.bind_each(&mut bindings, |it| run(it, size, false));
                // Each subset of the arguments that hold JSON may be parsed again.
                for (args, subset) in args.into_iter().cycle().zip(1..1 << embedded.len()) {
                    let parsed =
                        embedded.iter().enumerate().filter(|(at, _)| subset >> at & 1 == 1);
                    let fields = parsed.map(|(_, (name, value))| (*name, value.root())).collect();
                    bindings.set(Variable::Args, Some(Value::Overlay(Rc::new((args, fields)))));
                    names.bind_each(&mut bindings, |it| run(it, size, true));
                }
                let both = document.zip(parameters).filter(|_| wants(Variable::Body));
                if let Some(merged) = both.and_then(|(body, query)| merged(condition, body, query))
                {
                    bindings.set(Variable::Args, args);
                    bindings.set(Variable::Body, Some(merged));
                    names.bind_each(&mut bindings, |it| run(it, size, false));
                }
            }
        }
    }
    results
}

/// The ways in which a server could name what is asked of it.
struct Names<'a> {
    paths: &'a [Option<&'a str>],
    tools: &'a [Option<&'a str>],
    operations: &'a [Option<&'a Document>],
}

impl<'a> Names<'a> {
    fn bind_each(&self, bindings: &mut Bindings<'a>, mut run: impl FnMut(&Bindings<'a>)) {
        for path in self.paths {
            bindings.set(Variable::Path, *path);
            for tool in self.tools {
                bindings.set(Variable::Tool, *tool);
                for operation in self.operations {
                    bindings.set(Variable::Graphql, operation.map(Document::root));
                    run(bindings);
                }
            }
        }
    }
}
