//! Parses an expression, checks every name in it, and builds the tree that is interpreted.

use std::cmp::Ordering;
use std::ops::Range;

use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, SourceInfo, operators as op};
use cel::{Env, IdedExpr};
use regex::Regex;

use super::library;
use super::variable::{NAMES, Variable};
use crate::rules::problems::suggest;

const MAX_LENGTH: usize = 16 * 1024;

/// Each costs time in proportion to its input, so the step limit bounds it.
const FUNCTIONS: &str = "bool contains double duration endsWith int lowerAscii matches size split \
    startsWith string timestamp trim type";
const MACROS: [&str; 7] = ["all", "exists", "exists_one", "existsOne", "filter", "has", "map"];
const TYPES: [&str; 8] = ["bool", "double", "int", "list", "map", "null_type", "string", "uint"];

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

#[derive(Debug)]
pub struct Node {
    pub operation: Operation,
    pub operands: Vec<Node>,
    /// Its text, for messages, if it only names a value as `body.to[0]` does.
    pub name: Option<String>,
}

#[derive(Debug)]
pub enum Operation {
    Literal(LiteralValue),
    Type(String),
    Variable(Variable),
    /// A loop's variable, counted from the outermost loop.
    Local(usize),
    List,
    /// Its operands are keys and values in turn.
    Map,
    Get,
    Has,
    In,
    Not,
    /// `||` stops at true, and `&&` at false.
    Logic(bool),
    Conditional,
    Equals(bool),
    Orders(fn(Ordering) -> bool),
    Size,
    Matches(Regex),
    /// Its operands are the list, and then the expressions that are evaluated for each item.
    Loop(Loop),
    Library(IdedExpr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loop {
    All,
    Exists,
    ExistsOne,
    Filter,
    Map,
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
        let parser = Env::default().parser().max_recursion_depth(32).enable_optional_syntax(false);
        let (tree, source) = parser.parse_with_source_info(text).map_err(|errors| {
            let Some(error) = errors.errors.first() else {
                return CompileError::new("this is not CEL");
            };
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

impl Operation {
    fn on(self, operands: Vec<Node>) -> Node {
        Node { operation: self, operands, name: None }
    }
}

impl Node {
    fn literal(&self) -> Option<&str> {
        let Operation::Literal(LiteralValue::String(text)) = &self.operation else { return None };
        Some(text)
    }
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
            Expr::Select(select) => {
                let (holder, key) = (self.compile(&select.operand)?, self.string(&select.field));
                Ok(self.field(holder, key, format!(".{}", select.field)))
            }
            Expr::Call(call) => self.call(tree.id, call),
            Expr::List(list) => Ok(Operation::List.on(self.each(&list.elements)?)),
            Expr::Map(map) => {
                let entries = map.entries.iter().filter_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => Some([&entry.key, &entry.value]),
                    EntryExpr::StructField(_) => None,
                });
                Ok(Operation::Map.on(self.each(entries.flatten())?))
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
        } else if TYPES.contains(&name) {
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
        let name = call.func_name.as_str();
        let operands: Vec<_> = call.target.as_deref().into_iter().chain(&call.args).collect();
        let operation = match (name, operands.as_slice()) {
            _ if MACROS.contains(&name) => return self.macro_call(id, call),
            (op::INDEX, [holder, key]) => {
                let (holder, key) = (self.compile(holder)?, self.compile(key)?);
                let suffix = key.literal().map_or("[…]".into(), |key| format!("[{key:?}]"));
                return Ok(self.field(holder, key, suffix));
            }
            (op::IN, [key, holder]) => {
                let (key, holder) = (self.compile(key)?, self.compile(holder)?);
                return Ok(Operation::In.on(vec![self.key_in(&holder, key), holder]));
            }
            ("matches", [subject, pattern]) => {
                return Ok(Operation::Matches(self.regex(id, pattern)?).on(self.each([*subject])?));
            }
            ("size", [_]) => Operation::Size,
            (op::LOGICAL_NOT, _) => Operation::Not,
            (op::LOGICAL_OR | op::LOGICAL_AND, _) => Operation::Logic(name == op::LOGICAL_OR),
            (op::CONDITIONAL, _) => Operation::Conditional,
            (op::EQUALS | op::NOT_EQUALS, _) => Operation::Equals(name == op::EQUALS),
            (op::LESS, _) => Operation::Orders(Ordering::is_lt),
            (op::LESS_EQUALS, _) => Operation::Orders(Ordering::is_le),
            (op::GREATER, _) => Operation::Orders(Ordering::is_gt),
            (op::GREATER_EQUALS, _) => Operation::Orders(Ordering::is_ge),
            _ if !name.contains(char::is_alphabetic)
                || FUNCTIONS.split(' ').any(|known| known == name) =>
            {
                Operation::Library(library::prepare(
                    name.into(),
                    call.target.is_some(),
                    operands.len(),
                ))
            }
            _ => {
                let help = suggest(name, FUNCTIONS.split(' ').chain(MACROS));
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

    fn regex(&mut self, id: u64, pattern: &IdedExpr) -> Result<Regex, CompileError> {
        let compiled = match &pattern.expr {
            Expr::Literal(LiteralValue::String(pattern)) => {
                self.words.push(pattern.trim_start_matches('^').into());
                Regex::new(pattern).map_err(|it| it.to_string().lines().last().unwrap_or("").into())
            }
            _ => Err("write the pattern as a string, so that no request can choose it".into()),
        };
        let message = "`matches` needs a regular expression";
        compiled.map_err(|help| self.error(id, "matches", message.into(), help))
    }
}
