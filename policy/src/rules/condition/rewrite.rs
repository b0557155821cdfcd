//! Checks every name in a parsed expression, and puts the guards in.

use std::mem::take;

use cel::IdedExpr;
use cel::common::ast::operators as op;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, SourceInfo};
use regex::Regex;

use super::guards::STATE;
use super::{Condition, Environment, Mistake, Variable};
use crate::rules::problems::suggest;

/// Those whose cost is in proportion to their input, and so is bounded by the guards.
const FUNCTIONS: [&str; 15] = [
    "bool",
    "contains",
    "double",
    "duration",
    "endsWith",
    "int",
    "lowerAscii",
    "matches",
    "size",
    "split",
    "startsWith",
    "string",
    "timestamp",
    "trim",
    "type",
];
const MACROS: [&str; 6] = ["all", "exists", "exists_one", "filter", "has", "map"];
const TYPES: [&str; 8] = ["bool", "double", "int", "list", "map", "null_type", "string", "uint"];
const COMPARISONS: [&str; 6] =
    [op::EQUALS, op::NOT_EQUALS, op::LESS, op::LESS_EQUALS, op::GREATER, op::GREATER_EQUALS];

struct Rewriter<'a> {
    places: &'a SourceInfo,
    known: &'a [Variable],
    /// The loop variables in scope, and whether each ranges over text.
    loops: Vec<(String, bool)>,
    nodes: i64,
    variables: Vec<Variable>,
    words: Vec<String>,
    patterns: Vec<Regex>,
}

pub(super) fn rewrite(
    env: Environment,
    tree: IdedExpr,
    places: &SourceInfo,
    known: &[Variable],
) -> Result<Condition, Mistake> {
    let (loops, variables, words, patterns) = Default::default();
    let mut rewriter = Rewriter { places, known, loops, nodes: 0, variables, words, patterns };
    let tree = rewriter.reference(tree)?;
    let Rewriter { nodes: cost, variables, words, patterns, .. } = rewriter;
    Ok(Condition { env, tree, cost, variables, words, patterns: patterns.into() })
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

fn string(text: String) -> IdedExpr {
    node(Expr::Literal(LiteralValue::String(text.into())))
}

fn integer(number: i64) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Int(number.into())))
}

fn literal(tree: &IdedExpr) -> Option<&str> {
    match &tree.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

/// The text of an expression such as `body.to[0]`, which only names a value.
fn spelling(tree: &IdedExpr) -> Option<String> {
    match &tree.expr {
        Expr::Ident(name) if !name.starts_with('@') => Some(name.clone()),
        Expr::Select(select) => Some(format!("{}.{}", spelling(&select.operand)?, select.field)),
        Expr::Call(call) if call.func_name == op::INDEX => {
            let key = literal(call.args.get(1)?).map_or("…".into(), |key| format!("{key:?}"));
            Some(format!("{}[{key}]", spelling(call.args.first()?)?))
        }
        _ => None,
    }
}

/// What a guard is told of the place that it stands in.
#[derive(Default)]
struct Site {
    label: Option<String>,
    is_text: bool,
}

impl Site {
    fn guard(self, name: &str, operands: impl IntoIterator<Item = IdedExpr>) -> IdedExpr {
        let label = string(self.label.map_or("an operand".into(), |label| format!("`{label}`")));
        let is_text = node(Expr::Literal(LiteralValue::Boolean(self.is_text.into())));
        let args = [node(Expr::Ident(STATE.into())), label, is_text].into_iter().chain(operands);
        node(Expr::Call(CallExpr {
            func_name: format!("@{name}"),
            target: None,
            args: args.collect(),
        }))
    }
}

impl Rewriter<'_> {
    fn site<'t>(&self, operands: impl IntoIterator<Item = &'t IdedExpr>) -> Site {
        let spellings: Vec<_> = operands.into_iter().filter_map(spelling).collect();
        let is_text = spellings.iter().filter_map(|it| it.split(['.', '[']).next()).any(|root| {
            let own = self.loops.iter().rev().find(|(name, _)| name == root);
            own.map_or(matches!(root, "query" | "headers"), |(_, is_text)| *is_text)
        });
        Site { label: spellings.into_iter().next(), is_text }
    }

    /// Marks the occurrence of `word` that is nearest to the node `id`.
    fn mistake(&self, id: u64, word: &str, message: String, help: String) -> Mistake {
        let near = self.places.offset_for(id).map_or(0, |(start, _)| start as usize);
        let starts = self.places.source.match_indices(word).map(|(start, _)| start);
        let span = starts.min_by_key(|at| at.abs_diff(near)).map(|at| at..at + word.len());
        Mistake { message, help: Some(help), span }
    }

    /// An expression whose whole value is used, which inside a loop is paid for by its size.
    fn value(&mut self, tree: IdedExpr) -> Result<IdedExpr, Mistake> {
        let is_weighed = !self.loops.is_empty() && spelling(&tree).is_some();
        let tree = self.reference(tree)?;
        Ok(if is_weighed { Site::default().guard("weigh", [tree]) } else { tree })
    }

    fn flag(&mut self, tree: IdedExpr) -> Result<IdedExpr, Mistake> {
        let site = self.site([&tree]);
        let tree = self.reference(tree)?;
        Ok(if site.label.is_some() { site.guard("flag", [tree]) } else { tree })
    }

    fn reference(&mut self, tree: IdedExpr) -> Result<IdedExpr, Mistake> {
        self.nodes += 1;
        let site = self.site([&tree]);
        Ok(match tree.expr {
            Expr::Ident(name) => self.name(tree.id, name)?,
            Expr::Select(select) => {
                let name = if select.test { "has" } else { "get" };
                self.field(site, name, *select.operand, string(select.field))?
            }
            Expr::Call(call) => self.call(tree.id, site, call)?,
            Expr::Comprehension(looping) => self.looping(*looping)?,
            Expr::List(mut list) => {
                for item in &mut list.elements {
                    *item = self.value(take(item))?;
                }
                node(Expr::List(list))
            }
            Expr::Map(mut map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        entry.key = self.value(take(&mut entry.key))?;
                        entry.value = self.value(take(&mut entry.value))?;
                    }
                }
                node(Expr::Map(map))
            }
            Expr::Literal(_) => {
                self.words.extend(literal(&tree).map(String::from));
                tree
            }
            Expr::Struct(_) | Expr::Unspecified => {
                return Err(Mistake::new("a condition cannot build a message"));
            }
        })
    }

    fn name(&mut self, id: u64, name: String) -> Result<IdedExpr, Mistake> {
        let is_local = name.starts_with('@') || self.loops.iter().any(|(own, _)| *own == name);
        match Variable::named(&name).filter(|variable| self.known.contains(variable)) {
            _ if is_local || TYPES.contains(&name.as_str()) => {}
            Some(variable) => self.variables.push(variable),
            None => {
                let help = suggest(&name, self.known.iter().map(|variable| variable.name()));
                return Err(self.mistake(id, &name, format!("unknown variable `{name}`"), help));
            }
        }
        Ok(node(Expr::Ident(name)))
    }

    fn field(
        &mut self,
        site: Site,
        guard: &str,
        holder: IdedExpr,
        key: IdedExpr,
    ) -> Result<IdedExpr, Mistake> {
        let key = match (spelling(&holder).as_deref(), literal(&key)) {
            (Some("headers"), Some(name)) => string(name.to_ascii_lowercase()),
            _ => key,
        };
        let operands = [self.reference(holder)?, self.value(key)?];
        Ok(site.guard(guard, operands))
    }

    fn call(&mut self, id: u64, whole: Site, call: CallExpr) -> Result<IdedExpr, Mistake> {
        let CallExpr { func_name, target, args } = call;
        let (name, is_method) = (func_name.as_str(), target.is_some());
        let mut operands: Vec<_> = target.map(|target| *target).into_iter().chain(args).collect();
        let site = self.site(&operands);
        match (name, operands.as_mut_slice()) {
            (op::INDEX, [holder, key]) => return self.field(whole, "get", take(holder), take(key)),
            (op::IN, [key, holder]) if spelling(holder).as_deref() == Some("headers") => {
                return self.field(site, "has", take(holder), take(key));
            }
            ("size", [value]) => return Ok(site.guard("size", [self.reference(take(value))?])),
            ("matches", [subject, pattern]) => {
                let index = self.pattern(id, pattern)?;
                return Ok(site.guard("matches", [self.value(take(subject))?, index]));
            }
            _ if name.starts_with(char::is_alphabetic) && !FUNCTIONS.contains(&name) => {
                let help = match MACROS.contains(&name) {
                    true => "write `has(body.field)`, or as in `body.to.all(x, x != \"\")`".into(),
                    false => suggest(name, FUNCTIONS.into_iter().chain(MACROS)),
                };
                return Err(self.mistake(id, name, format!("unknown function `{name}`"), help));
            }
            _ => {}
        }
        for (at, operand) in operands.iter_mut().enumerate() {
            *operand = match (name, at) {
                (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT, _) | (op::CONDITIONAL, 0) => {
                    self.flag(take(operand))?
                }
                _ => self.value(take(operand))?,
            };
        }
        if name == op::IN || COMPARISONS.contains(&name) {
            return Ok(site.guard(if name == op::IN { "among" } else { name }, operands));
        }
        let mut operands = operands.into_iter();
        let target = if is_method { operands.next().map(Box::new) } else { None };
        Ok(node(Expr::Call(CallExpr { func_name, target, args: operands.collect() })))
    }

    fn pattern(&mut self, id: u64, pattern: &IdedExpr) -> Result<IdedExpr, Mistake> {
        let compiled = match literal(pattern).map(|pattern| (pattern, Regex::new(pattern))) {
            Some((pattern, Ok(compiled))) => {
                self.words.push(pattern.trim_start_matches('^').into());
                Ok(compiled)
            }
            Some((_, Err(error))) => Err(error.to_string().lines().last().unwrap_or("").into()),
            None => Err("write the pattern as a string, so that no request can choose it".into()),
        };
        let message = "`matches` needs a regular expression";
        let compiled =
            compiled.map_err(|help| self.mistake(id, "matches", message.into(), help))?;
        self.patterns.push(compiled);
        Ok(integer(self.patterns.len() as i64 - 1))
    }

    fn looping(&mut self, mut looping: ComprehensionExpr) -> Result<IdedExpr, Mistake> {
        let site = self.site([&looping.iter_range]);
        let items = self.reference(take(&mut looping.iter_range))?;
        let before = self.nodes;
        self.loops.push((looping.iter_var.clone(), site.is_text));
        looping.loop_step = self.reference(take(&mut looping.loop_step))?;
        self.loops.pop();
        looping.iter_range = site.guard("range", [items, integer(self.nodes - before)]);
        Ok(node(Expr::Comprehension(Box::new(looping))))
    }
}
