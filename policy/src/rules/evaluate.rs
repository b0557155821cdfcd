//! Evaluates an expression under every reading of the body and the query.

use std::cell::Cell;

use serde_json::Value;

use super::condition::{Bindings, Condition, Datum, Failure, Variable};
use super::decision::{Rejection, RejectionKind};
use super::facts::{Facts, View};
use super::pattern::{folded, same_field, without_format};
use super::reading::body::Document;
use super::reading::hosted::hosted_tools;
use super::reading::mcp::Message;
use super::rule::Rule;
use super::truth::Truth;

/// What a body costs each time that it is looked at, and each time that it is copied.
const READ_BYTES_A_STEP: usize = 1024;
const COPIED_BYTES_A_STEP: usize = 16;

/// How far a rule applies under one view, and why that could not be settled, if so.
pub struct Finding {
    pub truth: Truth,
    pub fault: Option<Rejection>,
}

/// Tests one rule under view after view, and does not evaluate again what it cannot tell apart.
pub struct Trial<'a> {
    rule: &'a Rule,
    last: Option<(View<'a>, Finding)>,
}

impl<'a> Trial<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, last: None }
    }

    pub fn test(&mut self, facts: &Facts<'_>, view: &View<'a>) -> Finding {
        let rule = self.rule;
        let selected = rule.selector.selects(facts, view);
        // An allow that is in doubt grants nothing, so its condition cannot matter.
        let matters = selected == Truth::Yes || (selected == Truth::Maybe && rule.can_restrict());
        let Some(when) = rule.selector.when.as_ref().filter(|_| matters) else {
            return Finding { truth: selected, fault: None };
        };
        self.last.take_if(|(last, _)| tells_apart(when, last, view));
        let (_, finding) = self.last.get_or_insert_with(|| (*view, holds(when, facts, view)));
        let fault = finding.fault.clone().map(|rejection| blame(rule, rejection));
        Finding { truth: selected.min(finding.truth), fault }
    }
}

fn tells_apart(condition: &Condition, left: &View<'_>, right: &View<'_>) -> bool {
    condition.variables().iter().any(|variable| match variable {
        Variable::Method => left.method != right.method,
        Variable::Path => left.path != right.path,
        Variable::Agent => left.agent != right.agent,
        Variable::Tool | Variable::Args => !std::ptr::eq(left.message, right.message),
        _ => false,
    })
}

fn holds(when: &Condition, facts: &Facts<'_>, view: &View<'_>) -> Finding {
    let (mut always, mut ever, mut fault) = (true, false, None);
    for result in each_reading(when, facts, view, Condition::test) {
        always &= result == Ok(Some(true));
        match result {
            Ok(holds) => ever |= holds != Some(false),
            Err(rejection) => fault = fault.or(Some(rejection)),
        }
    }
    Finding { truth: Truth::graded(|| always, ever), fault }
}

pub fn blame(rule: &Rule, rejection: Rejection) -> Rejection {
    let detail = format!("Rule `{}` cannot judge this. {}", rule.about.name, rejection.detail);
    Rejection { detail, ..rejection }.by(&rule.about.name)
}

/// `None` is a value that depends on something unknown, such as the agent of an unsigned run.
pub fn settle<T>(result: Result<T, Failure>) -> Result<Option<T>, Rejection> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Unbound) => Ok(None),
        Err(Failure::Ambiguous(why)) => {
            Err(Rejection::ambiguous(format!("In its condition, {why}.")))
        }
        Err(Failure::Error(why)) => {
            Err(Rejection::new(RejectionKind::PolicyError, format!("In its condition, {why}.")))
        }
    }
}

/// Rails, Stripe and others look for a body's fields in the query too.
fn merged(
    condition: &Condition,
    body: &Document,
    query: &Document,
    facts: &Facts<'_>,
) -> Option<Document> {
    let is_read = |name: &str| condition.words().any(|word| same_field(word, name));
    let mut fields = query.json.as_object()?.iter().filter(|(name, _)| is_read(name)).peekable();
    fields.peek()?;
    if !facts.spend(body.size / COPIED_BYTES_A_STEP) {
        // With no fuel left, it is refused whatever it holds.
        return Some(Document::text(Value::Null));
    }
    let mut object = body.json.as_object()?.clone();
    object.extend(fields.map(|(name, value)| (name.clone(), value.clone())));
    Some(Document::text(object.into()))
}

/// The path, and its spellings for a server that ignores case, a trailing slash or a format. Each
/// is left out where the condition's own text depends on it.
fn spellings(condition: &Condition, path: &str) -> Vec<String> {
    let literals = || condition.words().filter(|word| word.contains('/'));
    let mut lenient = path.to_owned();
    if !literals().any(|literal| literal.contains(char::is_uppercase)) {
        lenient = folded(&lenient);
    }
    if !literals().any(|literal| literal.ends_with('/')) && path != "/" {
        lenient.truncate(lenient.trim_end_matches('/').len());
    }
    let minds_format = condition.words().any(|word| word.contains('.'));
    let bare = without_format(&lenient).filter(|_| !minds_format).map(String::from);
    let mut spellings = vec![path.to_owned(), lenient];
    spellings.extend(bare);
    spellings.dedup();
    spellings
}

/// The readings of a part of the request, or one that leaves it unbound.
fn readings<'d>(
    documents: Option<Result<&'d [Document], &Rejection>>,
) -> Vec<Option<&'d Document>> {
    match documents {
        Some(Ok(documents)) => documents.iter().map(Some).collect(),
        _ => vec![None],
    }
}

/// Gives at least one result.
pub fn each_reading<T>(
    condition: &Condition,
    facts: &Facts<'_>,
    view: &View<'_>,
    evaluate: impl Fn(&Condition, &Bindings<'_>, &Cell<i64>) -> Result<T, Failure>,
) -> Vec<Result<Option<T>, Rejection>> {
    let wants = |variable| condition.uses(variable) && facts.http().is_some();
    let body = (wants(Variable::Body) || wants(Variable::HostedTools)).then(|| facts.body());
    let has_query = facts.http().is_some_and(|request| request.query.is_some());
    let query =
        (wants(Variable::Query) || (wants(Variable::Body) && has_query)).then(|| facts.query());
    let args = match view.message {
        Message::Call { args, .. } if condition.uses(Variable::Args) => Some(args.datum()),
        _ => None,
    };
    let common = Bindings::default()
        .text(Variable::Method, view.method)
        .text(Variable::Host, facts.target().map(|(host, _)| host))
        .text(Variable::Run, Some(facts.caller.run.unwrap_or_default()))
        .text(Variable::Agent, view.agent)
        .text(Variable::User, facts.caller.user())
        .text(Variable::Tool, view.tool())
        .datum(Variable::Args, args)
        .datum(Variable::Headers, wants(Variable::Headers).then(|| facts.headers()).flatten());
    let paths = match view.path.filter(|_| wants(Variable::Path)) {
        Some(path) => spellings(condition, path).into_iter().map(Some).collect(),
        None => vec![None],
    };

    let mut results = Vec::new();
    let mut run = |document: Option<&Document>, parameters: Option<&Document>| {
        let has_fuel = facts.spend(document.map_or(0, |it| it.size) / READ_BYTES_A_STEP);
        let hosted = document.filter(|_| has_fuel && wants(Variable::HostedTools));
        let hosted = hosted.map(|it| Datum::from(&Value::from(hosted_tools(&it.json))));
        let mut bindings = common
            .datum(Variable::Body, document.filter(|_| wants(Variable::Body)).map(Document::datum))
            .datum(Variable::Query, parameters.map(Document::datum))
            .datum(Variable::HostedTools, hosted.as_ref());
        bindings.is_text = document.is_some_and(|document| document.is_text);
        for path in &paths {
            let bindings = bindings.text(Variable::Path, path.as_deref());
            results.push(match (evaluate(condition, &bindings, &facts.fuel), body, query) {
                (Err(Failure::Unbound), Some(Err(unreadable)), _)
                | (Err(Failure::Unbound), _, Some(Err(unreadable)))
                // The body's fields might have been in the query.
                | (Ok(_), Some(_), Some(Err(unreadable))) => Err(unreadable.clone()),
                (result, ..) => settle(result),
            });
        }
    };
    for document in readings(body) {
        for parameters in readings(query) {
            run(document, parameters);
            let both = document.zip(parameters).filter(|_| wants(Variable::Body));
            if let Some(merged) =
                both.and_then(|(body, query)| merged(condition, body, query, facts))
            {
                run(Some(&merged), parameters);
            }
        }
    }
    results
}
