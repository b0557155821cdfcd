//! Works out which tool call each fragment of a Chat Completions choice belongs to.
//!
//! OpenAI gives each call its own `index`. Other servers leave it out, or give every call the index
//! 0, so the id, the name and the end of the arguments also separate calls.

use std::collections::HashSet;

use holdshort_policy::digest::Digest;
use serde_json::Value;

use super::super::calls::PartialCall;
use super::super::errors::{Result, unreadable};
use super::super::json::{field, number, text, to_text};
use super::super::transcript::Transcript;
use super::super::window::CallKind;

const MAX_CALLS: usize = 1024;

/// Calls from this position on may be copies of the streamed calls, which come before it.
const COPIES: u64 = 1 << 32;

/// The position of the older `function_call` field.
const FUNCTION_CALL: u64 = u64::MAX;

#[derive(Default)]
pub struct ChoiceCalls {
    /// The calls in the order in which they began, which is also their position.
    calls: Vec<Call>,
    /// The digest of the name and the arguments of each one that has ended.
    finished: HashSet<Digest>,
}

#[derive(Default)]
struct Call {
    index: u64,
    id: String,
    name: String,
    arguments: JsonScanner,
}

/// Follows JSON as it arrives, far enough to know whether its value has ended.
#[derive(Default)]
struct JsonScanner {
    has_begun: bool,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl ChoiceCalls {
    /// Reads one entry of `tool_calls`. If `is_whole`, it is a call of its own.
    ///
    /// The entry is then put in OpenAI's own form, from which every client assembles the same call.
    /// Returns whether that changed it.
    pub fn read(
        &mut self,
        choice: u64,
        entry: &mut Value,
        is_whole: bool,
        out: &mut Transcript,
    ) -> Result<bool> {
        let index =
            (!field(entry, "index").is_null()).then(|| number(entry, "index")).transpose()?;
        let (id, (name, fragment)) = (to_text(field(entry, "id")), parts(entry)?);
        out.add_extras(entry, &["function", "custom"])?;
        if id.is_empty() && name.is_empty() && fragment.is_empty() {
            return Ok(false);
        }
        let known = if is_whole { None } else { self.find(index, &id, name, &fragment) };
        if known.is_none() {
            self.calls.push(Call { index: index.unwrap_or(0), ..Call::default() });
        }
        let at = known.unwrap_or(self.calls.len() - 1);
        let call = self.calls.get_mut(at).filter(|_| at < MAX_CALLS);
        let call = call.ok_or_else(|| unreadable("it has too many tool calls"))?;
        let repeats_id = !id.is_empty() && !call.id.is_empty();
        let repeats_name = !name.is_empty() && !call.name.is_empty();
        let open = out.calls.at((choice, at as u64))?;
        extend(open, entry)?;
        call.arguments.scan(&fragment);
        (call.id, call.name) = (open.call.id.clone(), open.call.name.clone());

        let repeats =
            [("/id", repeats_id), ("/function/name", repeats_name), ("/custom/name", repeats_name)];
        for (pointer, _) in repeats.into_iter().filter(|(_, repeats)| *repeats) {
            let (parent, name) = pointer.rsplit_once('/').unwrap_or_default();
            entry.pointer_mut(parent).and_then(Value::as_object_mut).map(|it| it.remove(name));
        }
        entry.as_object_mut().map(|entry| entry.insert("index".into(), at.into()));
        Ok(repeats_id || repeats_name || index != Some(at as u64))
    }

    /// Returns the call that a fragment continues, or `None` if it begins a new one.
    fn find(&self, index: Option<u64>, id: &str, name: &str, fragment: &str) -> Option<usize> {
        let calls = self.calls.iter().enumerate().rev();
        let mut calls = calls.filter(|(_, call)| index.is_none_or(|index| index == call.index));
        let with_id = calls.clone().find(|(_, call)| !id.is_empty() && call.id == id);
        let (at, call) = with_id.or_else(|| calls.next())?;
        let has_other_id = !id.is_empty() && !call.id.is_empty() && id != call.id;
        let is_new = if name.is_empty() {
            // Some servers make up a new id for every fragment.
            has_other_id && fragment.is_empty() && call.arguments.has_ended()
        } else if has_other_id || call.name.is_empty() {
            has_other_id
        } else if name == call.name {
            call.arguments.has_ended() && fragment.trim_start().starts_with('{')
        } else {
            call.arguments.has_ended() || (index.is_none() && !call.arguments.has_begun)
        };
        (!is_new).then_some(at)
    }

    pub fn finish(&mut self, choice: u64, out: &mut Transcript) -> Result {
        for position in out.calls.open_in(choice) {
            let call = out.calls.open.remove(&position).unwrap_or_default().into_call();
            let content =
                Digest::of_fields([&*call.name, &to_text(&call.arguments)].map(str::as_bytes));
            if position.1 < COPIES {
                self.finished.insert(content);
            } else if self.finished.contains(&content) {
                continue;
            }
            out.finish_call(position, call)?;
        }
        Ok(())
    }
}

pub fn read_function_call(choice: u64, function: &Value, out: &mut Transcript) -> Result {
    let entry = serde_json::json!({ "function": function });
    match parts(&entry)? {
        ("", fragment) if fragment.is_empty() => Ok(()),
        _ => extend(out.calls.at((choice, FUNCTION_CALL))?, &entry),
    }
}

/// Reads the calls of a `message` that accompanies a delta, and repeats all that came before it.
pub fn read_copies(choice: u64, entries: &[Value], out: &mut Transcript) -> Result {
    for (at, entry) in (COPIES..).zip(entries) {
        let mut copy = PartialCall::default();
        extend(&mut copy, entry)?;
        let earlier = out.calls.open.insert((choice, at), copy).map(PartialCall::into_call);
        let (name, arguments) = parts(entry)?;
        if earlier
            .is_some_and(|it| it.name != name || !arguments.starts_with(&*to_text(&it.arguments)))
        {
            return Err(unreadable("a tool call differs from its own fragments"));
        }
        out.add_extras(entry, &["function", "custom"])?;
    }
    Ok(())
}

/// The name and the arguments in an entry. Some servers send arguments as an object.
fn parts(entry: &Value) -> Result<(&str, String)> {
    let (function, custom) = (field(entry, "function"), field(entry, "custom"));
    let name = match (text(function, "name")?, text(custom, "name")?) {
        (name, "") | ("", name) => name,
        _ => return Err(unreadable("a tool call has two names")),
    };
    let fields =
        [function, custom].into_iter().flat_map(|it| [field(it, "arguments"), field(it, "input")]);
    Ok((name, fields.map(to_text).collect()))
}

fn extend(open: &mut PartialCall, entry: &Value) -> Result {
    let (name, fragment) = parts(entry)?;
    if open.call.id.is_empty() {
        open.call.id = to_text(field(entry, "id")).into();
    }
    if open.call.name.is_empty() {
        open.call.name = name.into();
    } else if !name.is_empty() && name != open.call.name {
        // Some clients would join the two names, and others would keep the second.
        return Err(unreadable("a tool call has two names"));
    }
    if !text(field(entry, "custom"), "name")?.is_empty() {
        open.call.kind = CallKind::Custom(String::new());
    }
    open.append("arguments", &fragment);
    Ok(())
}

impl JsonScanner {
    fn scan(&mut self, fragment: &str) {
        for byte in fragment.bytes() {
            self.has_begun |= !byte.is_ascii_whitespace();
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = true,
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' if !self.in_string => self.depth += 1,
                b'}' | b']' if !self.in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn has_ended(&self) -> bool {
        self.has_begun && self.depth == 0 && !self.in_string
    }
}
