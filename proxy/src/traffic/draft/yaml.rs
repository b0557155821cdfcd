//! Writes rules as YAML and CEL. Text from the traffic goes through these functions and stays text.

use std::fmt::{self, Write as _};

const WIDTH: usize = 100;
/// YAML reads these words as something other than text, in one of its versions or another.
const KEYWORDS: [&str; 9] = ["false", "n", "no", "null", "off", "on", "true", "y", "yes"];

/// A string in ASCII that YAML and CEL both read as `text`.
pub fn quoted(text: &str) -> String {
    let mut output = String::from('"');
    for letter in text.chars() {
        let _ = match letter {
            '"' | '\\' => write!(output, "\\{letter}"),
            ' '..='~' => write!(output, "{letter}"),
            ..='\u{ffff}' => write!(output, "\\u{:04x}", u32::from(letter)),
            _ => write!(output, "\\U{:08x}", u32::from(letter)),
        };
    }
    output + "\""
}

pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '/')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-./*%".contains(it))
        && !KEYWORDS.contains(&&*text.to_ascii_lowercase());
    if is_plain { text.into() } else { quoted(text) }
}

/// The items of a list in YAML, without its brackets.
pub fn flow<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(items.into_iter().map(|it| scalar(it))).join(", ")
}

pub fn cel_list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|it| quoted(it))).join(", "))
}

#[derive(Clone, Default)]
pub struct Rule {
    /// These are the draft's own words, and never the traffic's.
    pub comments: Vec<&'static str>,
    pub name: String,
    pub matches: Vec<(&'static str, Vec<String>)>,
    pub when: Option<String>,
    /// The lines from `action` on.
    pub effect: Vec<String>,
}

fn member((key, values): &(&str, Vec<String>)) -> String {
    match values.as_slice() {
        [only] => format!("{key}: {}", scalar(only)),
        _ => format!("{key}: [{}]", flow(values)),
    }
}

/// Writes a member of `match` on a line of its own, or on as many as its list needs.
fn write_member(out: &mut fmt::Formatter<'_>, given: &(&str, Vec<String>)) -> fmt::Result {
    let (line, (key, values)) = (format!("      {}", member(given)), given);
    if line.len() <= WIDTH || values.len() == 1 {
        return writeln!(out, "{line}");
    }
    let mut line = format!("      {key}: [");
    let indent = line.len();
    for (at, value) in values.iter().enumerate() {
        let item = scalar(value) + if at + 1 == values.len() { "]" } else { ", " };
        if line.len() > indent && line.len() + item.len() > WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, " ".repeat(indent)).trim_end())?;
        }
        line += &item;
    }
    writeln!(out, "{line}")
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.comments.iter().try_for_each(|comment| writeln!(out, "  # {comment}"))?;
        writeln!(out, "  - name: {}", scalar(&self.name))?;
        let members = Vec::from_iter(self.matches.iter().map(member)).join(", ");
        let line = format!("    match: {{ {members} }}");
        if line.len() <= WIDTH {
            writeln!(out, "{line}")?;
        } else {
            writeln!(out, "    match:")?;
            self.matches.iter().try_for_each(|it| write_member(out, it))?;
        }
        if let Some(when) = &self.when {
            let is_plain = !when.contains(['"', '\'', '!', '#', ':']);
            let when =
                if is_plain { when.clone() } else { format!("'{}'", when.replace('\'', "''")) };
            writeln!(out, "    when: {when}")?;
        }
        self.effect.iter().try_for_each(|line| writeln!(out, "    {line}"))
    }
}
