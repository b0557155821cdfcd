//! Finds the parts of a condition that can never be true, or can never be evaluated.

use super::interpret::Interpreter;
use super::tree::{Node, Operation};
use super::{Bindings, CompileError, Condition, Failure, Steps, Value, Variable};
use crate::rules::pattern::{HostPattern, canonical_host, parse_method};
use crate::time::Timestamp;

impl Condition {
    /// Each label that it names, and whether it does so in `seen`.
    pub fn labels(&self) -> Vec<(&str, bool)> {
        let mut found = Vec::new();
        find_labels(&self.tree, &mut found);
        found
    }

    /// Each of these loads, but cannot do what its author meant. `text` is its source.
    pub fn warnings(&self, text: &str) -> Vec<CompileError> {
        let mut found = Vec::new();
        visit(&self.tree, &mut found);
        if self.variables.is_empty()
            && matches!(self.test(&Bindings::default(), &Steps::default()), Ok(false))
        {
            found.push((
                "",
                "this condition is never true".into(),
                "test the request in it, or remove the rule".into(),
            ));
        }
        let warning = |(word, message, help): Finding<'_>| {
            let span = text.find(word).map_or(0..0, |at| at..at + word.len());
            CompileError { message, help: Some(help), span }
        };
        found.into_iter().map(warning).collect()
    }
}

fn find_labels<'a>(node: &'a Node, found: &mut Vec<(&'a str, bool)>) {
    match (&node.operation, node.operands.as_slice()) {
        (Operation::Seen(label), _) => found.push((label, true)),
        (Operation::In, [name, Node { operation: Operation::Variable(Variable::Labels), .. }]) => {
            found.extend(name.literal().map(|name| (name, false)));
        }
        _ => {}
    }
    node.operands.iter().for_each(|operand| find_labels(operand, found));
}

/// The text to point at, the message and the advice.
type Finding<'a> = (&'a str, String, String);

fn visit<'a>(node: &'a Node, found: &mut Vec<Finding<'a>>) {
    node.operands.iter().for_each(|operand| visit(operand, found));
    let (test, subject, literals) = match (&node.operation, node.operands.as_slice()) {
        (Operation::Equals(_), [one, other]) if one.literal().is_some() => {
            ("==", other, std::slice::from_ref(one))
        }
        (Operation::Equals(_), [subject, rest @ ..]) => ("==", subject, rest),
        (Operation::In, [subject, Node { operation: Operation::List(_), operands, .. }]) => {
            ("==", subject, &operands[..])
        }
        (Operation::Library(function), [subject, rest @ ..]) => {
            found.extend(constant_failure(node).map(|why| {
                let message = format!("this call of `{}` always fails", function.name);
                (function.name.as_str(), message, why)
            }));
            (function.name.as_str(), subject, rest)
        }
        (Operation::Matches(_, pattern), _)
            if let Some(syntax) = ["&&[", "--["].into_iter().find(|it| pattern.contains(it)) =>
        {
            let message = format!("in RE2, `{syntax}` has no special meaning");
            return found.push((syntax, message, "list the characters".into()));
        }
        (Operation::Matches(_, pattern), _) if pattern.contains('\u{8}') => {
            let message = r"in a plain string `\b` is a backspace, not a word boundary".into();
            return found.push((
                r"\b",
                message,
                r#"write the pattern as a raw string: r"…""#.into(),
            ));
        }
        _ => return,
    };
    if !["==", "contains", "startsWith", "endsWith"].contains(&test) {
        return;
    }
    for literal in literals.iter().filter_map(Node::literal) {
        let message = format!(
            "{} can never {} `{literal}`",
            subject.label(),
            if test == "==" { "be" } else { "match" }
        );
        found.extend(correction(subject, test, literal).map(|help| (literal, message, help)));
    }
}

/// The error of a call that has the same operands for every request, such as `duration("1mo")`.
fn constant_failure(node: &Node) -> Option<String> {
    let is_fixed = |it: &Node| {
        matches!(it.operation, Operation::Literal(_) | Operation::Variable(Variable::Now))
    };
    if !node.operands.iter().all(is_fixed) {
        return None;
    }
    let bindings = Bindings::default().with(Variable::Now, Some(Value::from(Timestamp(0))));
    match Interpreter::new(&bindings, &Steps::default(), Vec::new()).run(node) {
        Err(Failure::Error(why)) => Some(why),
        _ => None,
    }
}

/// What to write instead, if `subject` can never pass `test` against `literal`.
fn correction(subject: &Node, test: &str, literal: &str) -> Option<String> {
    let instead =
        |why: &str, right: String| (right != literal).then(|| format!("{why}: write `{right}`"));
    let is_anchored = ["==", "startsWith"].contains(&test);
    match &subject.operation {
        Operation::Library(function) if function.name == "lowerAscii" => {
            instead("it is compared with text in lower case", literal.to_ascii_lowercase())
        }
        Operation::Library(function) if function.name == "upperAscii" => {
            instead("it is compared with text in upper case", literal.to_ascii_uppercase())
        }
        Operation::Variable(Variable::Method) => {
            let upper = instead("methods are in upper case", literal.to_ascii_uppercase());
            // A method that `match` does not know can be real, unless it is nearly one that it does.
            let is_typo = |help: &String| test == "==" && help.starts_with("did you mean");
            parse_method(literal).err().filter(is_typo).or(upper)
        }
        Operation::Variable(Variable::Host) if literal.contains('*') => Some(
            r#"`*` is a wildcard only in `match`: write `host.endsWith(".example.com")`"#.into(),
        ),
        Operation::Variable(Variable::Host)
            if test == "==" && canonical_host(literal).as_deref() != Some(literal) =>
        {
            let why = "`host` is in lower case, and has no scheme, port or brackets";
            let bare = literal.rsplit("://").next().and_then(|it| it.split('/').next());
            let host = bare.and_then(|it| HostPattern::parse(it).ok());
            Some(host.and_then(|host| instead(why, host.key)).unwrap_or(why.into()))
        }
        Operation::Variable(Variable::Host) => {
            instead("hosts are in lower case", literal.to_ascii_lowercase())
        }
        Operation::Variable(Variable::Path) if literal.contains('?') && literal != "?" => {
            Some("`path` has no query: test `query` for that".into())
        }
        Operation::Variable(Variable::Path)
            if is_anchored && !literal.starts_with('/') && !literal.is_empty() =>
        {
            instead("a path begins with a slash", format!("/{literal}"))
        }
        Operation::Variable(Variable::Path | Variable::Tool | Variable::Agent)
            if is_anchored && literal.len() > 2 && literal.contains('*') =>
        {
            Some("`*` is a wildcard only in `match`: use `startsWith` or `matches` here".into())
        }
        Operation::Variable(Variable::Tool | Variable::Agent)
            if literal.len() > 1 && (literal.contains('|') || literal.starts_with('^')) =>
        {
            Some("this is not a regular expression: use `in` or `matches`".into())
        }
        _ => None,
    }
}
