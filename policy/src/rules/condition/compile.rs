//! Parses an expression, checks every name in it, and builds the tree that is interpreted.

use std::cmp::Ordering;
use std::ops::Range;

use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, SourceInfo, operators as op};
use cel::{Env, IdedExpr};
use regex::Regex;

use super::arithmetic::Operator;
use super::library::{FUNCTIONS, Function};
use super::re2;
use super::tree::{Builtin, Loop, Node, Operation};
use super::variable::{NAMES, Variable};
use crate::rules::problems::suggest;

const MAX_LENGTH: usize = 16 * 1024;
/// The specification asks for 32 levels of nesting, and the parser counts the outermost too.
const MAX_DEPTH: u16 = 33;

const BUILTINS: [(&str, Builtin); 11] = [
    ("dyn", Builtin::Dyn),
    ("size", Builtin::Size),
    ("split", Builtin::Split),
    ("sum", Builtin::Sum),
    ("optional.none", Builtin::None),
    ("optional.of", Builtin::Of),
    ("optional.ofNonZeroValue", Builtin::OfNonZero),
    ("hasValue", Builtin::HasValue),
    ("value", Builtin::Value),
    ("or", Builtin::Or),
    ("orValue", Builtin::OrValue),
];
const MACROS: [&str; 9] =
    ["all", "exists", "exists_one", "existsOne", "filter", "has", "map", "optMap", "optFlatMap"];
const TYPES: &str = "bool bytes double int list map null_type optional_type string type uint \
    google.protobuf.Duration google.protobuf.Timestamp";

#[derive(Debug)]
pub struct CompileError {
    pub message: String,
    pub help: Option<String>,
    /// The bytes of the expression that are at fault.
    pub span: Range<usize>,
}

impl CompileError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, span: 0..0 }
    }
}

#[derive(Debug)]
pub struct Condition {
    pub(super) tree: Node,
    pub variables: Vec<Variable>,
    /// The field names and string literals in its text.
    pub words: Vec<String>,
}

struct Compiler<'a> {
    source: SourceInfo,
    known: &'a [Variable],
    locals: Vec<String>,
    variables: Vec<Variable>,
    words: Vec<String>,
}

type Compiled = Result<Node, CompileError>;

impl Condition {
    pub fn uses(&self, variable: Variable) -> bool {
        self.variables.contains(&variable)
    }

    /// Compiles an expression that may use the variables in `known`.
    pub fn compile(text: &str, known: &[Variable]) -> Result<Self, CompileError> {
        Self::compile_with(text, known, &[])
    }

    /// `locals` are further names, whose values are given to `evaluate_with` in the same order.
    pub(super) fn compile_with(
        text: &str,
        known: &[Variable],
        locals: &[&str],
    ) -> Result<Self, CompileError> {
        if text.len() > MAX_LENGTH {
            return Err(CompileError::new(format!(
                "a condition is at most {MAX_LENGTH} bytes long"
            )));
        }
        // This environment has no macros, so `has` and the loops arrive as plain calls.
        let parser =
            Env::default().parser().max_recursion_depth(MAX_DEPTH).enable_ident_escape_syntax(true);
        let (tree, source) = parser.parse_with_source_info(text).map_err(|errors| {
            let Some(error) = errors.errors.first() else {
                return CompileError::new("this is not CEL");
            };
            if error.msg.contains("Recursion limit") {
                return CompileError::new("this condition is nested too deeply");
            }
            let (line, column) = (error.pos.0.max(1) as usize, error.pos.1.max(1) as usize);
            let end =
                text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>() + column;
            let cause = error.msg.trim_start_matches("Syntax error: ");
            let cause = cause.split(" expecting {").next().unwrap_or(cause);
            CompileError {
                span: end - 1..end,
                ..CompileError::new(format!("this is not CEL: {cause}"))
            }
        })?;
        let (variables, words) = Default::default();
        let locals = locals.iter().map(ToString::to_string).collect();
        let mut compiler = Compiler { source, known, locals, variables, words };
        let tree = compiler.compile(&tree)?;
        Ok(Self { tree, variables: compiler.variables, words: compiler.words })
    }
}

/// The text of a name such as `optional` or `google.protobuf.Duration`.
fn dotted(tree: &IdedExpr) -> Option<String> {
    match &tree.expr {
        Expr::Ident(name) => Some(name.clone()),
        Expr::Select(select) => Some(format!("{}.{}", dotted(&select.operand)?, select.field)),
        _ => None,
    }
}

fn is_type(name: &str) -> bool {
    TYPES.split(' ').any(|known| known == name)
}

impl Compiler<'_> {
    /// Points at the occurrence of `word` that is nearest to the node `id`.
    fn error(&self, id: u64, word: &str, message: String, help: String) -> CompileError {
        let near = self.source.offset_for(id).map_or(0, |(start, _)| start as usize);
        let starts = self.source.source.match_indices(word).map(|(start, _)| start);
        let span = starts.min_by_key(|at| at.abs_diff(near)).map_or(0..0, |at| at..at + word.len());
        CompileError { message, help: Some(help), span }
    }

    fn each<'t>(
        &mut self,
        trees: impl IntoIterator<Item = &'t IdedExpr>,
    ) -> Result<Vec<Node>, CompileError> {
        trees.into_iter().map(|tree| self.compile(tree)).collect()
    }

    fn compile(&mut self, tree: &IdedExpr) -> Compiled {
        match &tree.expr {
            Expr::Literal(LiteralValue::String(text)) => Ok(self.string(text)),
            Expr::Literal(literal) => Ok(Operation::Literal(literal.clone()).on(Vec::new())),
            Expr::Ident(name) => self.identifier(tree.id, name),
            Expr::Select(_) if let Some(name) = dotted(tree).filter(|name| is_type(name)) => {
                Ok(Operation::Type(name).on(Vec::new()))
            }
            Expr::Select(select) => {
                let (holder, key) = (self.compile(&select.operand)?, self.string(&select.field));
                Ok(self.field(holder, key, format!(".{}", select.field)))
            }
            Expr::Call(call) => self.call(tree.id, call),
            Expr::List(list) => {
                let optional =
                    (0..list.elements.len()).map(|at| list.optional_indices.contains(&at));
                Ok(Operation::List(optional.collect()).on(self.each(&list.elements)?))
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().filter_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => {
                        Some(([&entry.key, &entry.value], entry.optional))
                    }
                    EntryExpr::StructField(_) => None,
                });
                let (entries, optional): (Vec<_>, _) = entries.unzip();
                Ok(Operation::Map(optional).on(self.each(entries.into_iter().flatten())?))
            }
            _ => Err(CompileError::new("a condition cannot build a message")),
        }
    }

    fn string(&mut self, text: &str) -> Node {
        self.words.push(text.into());
        Operation::Literal(LiteralValue::String(text.to_owned().into())).on(Vec::new())
    }

    fn identifier(&mut self, id: u64, name: &str) -> Compiled {
        let known = NAMES.into_iter().filter(|(_, variable)| self.known.contains(variable));
        let operation = if let Some(depth) = self.locals.iter().rposition(|local| local == name) {
            Operation::Local(depth)
        } else if is_type(name) {
            Operation::Type(name.into())
        } else if let Some((_, variable)) = known.clone().find(|(known, _)| *known == name) {
            self.variables.push(variable);
            Operation::Variable(variable)
        } else {
            let locals = self.locals.iter().map(String::as_str);
            let help = suggest(name, locals.chain(known.map(|(known, _)| -> &str { known })));
            return Err(self.error(id, name, format!("unknown variable `{name}`"), help));
        };
        Ok(Node { name: Some(name.into()), ..operation.on(Vec::new()) })
    }

    /// Header names are kept in lower case, so a key that is looked up among them is too.
    fn key_in(&mut self, holder: &Node, key: Node) -> Node {
        match (&holder.operation, key.literal()) {
            (Operation::Variable(Variable::Headers), Some(name)) => {
                self.string(&name.to_lowercase())
            }
            _ => key,
        }
    }

    fn field(&mut self, holder: Node, key: Node, suffix: String) -> Node {
        let (name, key) = (holder.name.clone().map(|it| it + &suffix), self.key_in(&holder, key));
        Node { name, ..Operation::Get.on(vec![holder, key]) }
    }

    fn call(&mut self, id: u64, call: &CallExpr) -> Compiled {
        // In `optional.of(x)` the part before the dot is a namespace, unless a loop has taken the name.
        let is_namespace = |name: &String| {
            ["optional", "strings"].contains(&&**name) && !self.locals.contains(name)
        };
        let namespace = call.target.as_deref().and_then(dotted).filter(is_namespace);
        let target = call.target.as_deref().filter(|_| namespace.is_none());
        let name =
            &*namespace.map_or(call.func_name.clone(), |it| format!("{it}.{}", call.func_name));
        let operands: Vec<_> = target.into_iter().chain(&call.args).collect();
        let function = || Function::new(name, target.is_some(), operands.len());
        let operation = match (name, operands.as_slice()) {
            _ if MACROS.contains(&name) => return self.macro_call(id, call),
            (op::INDEX | op::OPT_INDEX | op::OPT_SELECT, [holder, key]) => {
                let (holder, key) = (self.compile(holder)?, self.compile(key)?);
                let suffix = match key.literal() {
                    Some(key) if name == op::OPT_SELECT => format!(".{key}"),
                    key => key.map_or("[…]".into(), |key| format!("[{key:?}]")),
                };
                let operation =
                    if name == op::INDEX { Operation::Get } else { Operation::GetOptional };
                return Ok(Node { operation, ..self.field(holder, key, suffix) });
            }
            (op::IN, [key, holder]) => {
                let (key, holder) = (self.compile(key)?, self.compile(holder)?);
                return Ok(Operation::In.on(vec![self.key_in(&holder, key), holder]));
            }
            ("matches", [subject, pattern]) => {
                return Ok(self.matches(id, pattern)?.on(self.each([*subject])?));
            }
            ("seen", _) if self.known.contains(&Variable::Labels) => return self.seen(id, call),
            // With any other arguments it loads, and fails whenever it is evaluated.
            ("matches", _) => Operation::Library(function()),
            ("format", [text, ..]) if !matches!(text.expr, Expr::Literal(_)) => {
                let help = "write the format as a string, so that no request can choose it".into();
                return Err(self.error(id, name, "`format` needs a fixed format".into(), help));
            }
            _ if let Some((_, builtin)) = BUILTINS.iter().find(|(known, _)| *known == name) => {
                Operation::Builtin(*builtin)
            }
            _ if let Some(operator) = Operator::named(name) => {
                Operation::Arithmetic(operator, function())
            }
            (op::LOGICAL_NOT, _) => Operation::Not,
            (op::LOGICAL_OR | op::LOGICAL_AND, _) => Operation::Logic(name == op::LOGICAL_OR),
            (op::CONDITIONAL, _) => Operation::Conditional,
            (op::EQUALS | op::NOT_EQUALS, _) => Operation::Equals(name == op::EQUALS),
            (op::LESS, _) => Operation::Orders(Ordering::is_lt),
            (op::LESS_EQUALS, _) => Operation::Orders(Ordering::is_le),
            (op::GREATER, _) => Operation::Orders(Ordering::is_gt),
            (op::GREATER_EQUALS, _) => Operation::Orders(Ordering::is_ge),
            _ if name == op::NEGATE || FUNCTIONS.split(' ').any(|known| known == name) => {
                Operation::Library(function())
            }
            _ => {
                let own =
                    BUILTINS.map(|(name, _)| name).into_iter().chain(MACROS).chain(["matches"]);
                let own = own.chain(self.known.contains(&Variable::Labels).then_some("seen"));
                let help = suggest(name, FUNCTIONS.split(' ').chain(own));
                return Err(self.error(id, name, format!("unknown function `{name}`"), help));
            }
        };
        Ok(operation.on(self.each(operands)?))
    }

    fn macro_call(&mut self, id: u64, call: &CallExpr) -> Compiled {
        let name = call.func_name.as_str();
        let kind = match (name, call.args.as_slice()) {
            ("has", [field @ IdedExpr { expr: Expr::Select(_), .. }]) if call.target.is_none() => {
                return Ok(Node { operation: Operation::Has, ..self.compile(field)? });
            }
            ("all", [_, _]) => Some(Loop::All),
            ("exists", [_, _]) => Some(Loop::Exists),
            ("exists_one" | "existsOne", [_, _]) => Some(Loop::ExistsOne),
            ("filter", [_, _]) => Some(Loop::Filter),
            ("map", [_, _] | [_, _, _]) => Some(Loop::Map),
            ("optMap", [_, _]) => Some(Loop::OptMap),
            ("optFlatMap", [_, _]) => Some(Loop::OptFlatMap),
            _ => None,
        };
        let (Some(kind), Some(list), [IdedExpr { expr: Expr::Ident(local), .. }, rest @ ..]) =
            (kind, &call.target, call.args.as_slice())
        else {
            let help = "write `has(body.field)`, or as in `body.to.all(x, x != \"\")`".into();
            return Err(self.error(
                id,
                name,
                format!("`{name}` does not take these arguments"),
                help,
            ));
        };
        let mut operands = vec![self.compile(list)?];
        self.locals.push(local.clone());
        operands.extend(self.each(rest)?);
        self.locals.pop();
        Ok(Operation::Loop(kind).on(operands))
    }

    fn seen(&mut self, id: u64, call: &CallExpr) -> Compiled {
        let (None, [value, IdedExpr { expr: Expr::Literal(LiteralValue::String(label)), .. }]) =
            (&call.target, call.args.as_slice())
        else {
            let message = "`seen` takes a value, and a label in quotes".into();
            return Err(self.error(id, "seen", message, "write `seen(body.to, \"user\")`".into()));
        };
        self.variables.push(Variable::Labels);
        Ok(Operation::Seen(label.inner().into()).on(self.each([value])?))
    }

    fn matches(&mut self, id: u64, pattern: &IdedExpr) -> Result<Operation, CompileError> {
        let compiled = match &pattern.expr {
            Expr::Literal(LiteralValue::String(pattern)) => {
                self.words.push(pattern.trim_start_matches('^').into());
                // A pattern that is not RE2 at all, but is in the crate's own syntax, keeps that meaning.
                let compiled =
                    Regex::new(&re2::translate(pattern)).or_else(|_| Regex::new(pattern));
                let compiled =
                    compiled.map(|regex| Operation::Matches(regex, pattern.inner().into()));
                compiled.map_err(|it| it.to_string().lines().last().unwrap_or("").into())
            }
            _ => Err("write the pattern as a string, so that no request can choose it".into()),
        };
        let message = "`matches` needs a regular expression";
        compiled.map_err(|help| self.error(id, "matches", message.into(), help))
    }
}
