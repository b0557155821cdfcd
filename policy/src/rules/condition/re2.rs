//! Translates RE2, which is CEL's syntax for regular expressions, for the `regex` crate.
//!
//! The crate's syntax is nearly the same, so the differences would go unnoticed. To it, `\d`, `\w`,
//! `\s` and `\b` cover all of Unicode, `\<` is the start of a word, and `&&`, `--`, `~~` and `[`
//! are operators inside brackets.

use std::str::Chars;

/// An escape or a plain character.
enum Atom {
    Character(char),
    /// Anything else, already in the crate's syntax.
    Syntax(String),
}

impl Atom {
    fn write(self, out: &mut String) {
        match self {
            Self::Character(character) => out.extend(character.escape_unicode()),
            Self::Syntax(syntax) => out.push_str(&syntax),
        }
    }
}

/// Consumes `rest` through the next `end`, and returns what came before it.
fn take_until<'a>(rest: &mut Chars<'a>, end: &str) -> &'a str {
    let (taken, after) = rest.as_str().split_once(end).unwrap_or((rest.as_str(), ""));
    *rest = after.chars();
    taken
}

fn skip(rest: &mut Chars<'_>, prefix: char) -> bool {
    rest.as_str().starts_with(prefix) && rest.next().is_some()
}

/// Reads what follows a backslash.
fn escape(rest: &mut Chars<'_>) -> Atom {
    let Some(letter) = rest.next() else { return Atom::Syntax("\\".into()) };
    let is_octal = |it: &u8| (b'0'..=b'7').contains(it);
    let more_digits = rest.as_str().bytes().take(2).take_while(is_octal).count();
    Atom::Syntax(match letter {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        's' => r"[\t\n\f\r\x20]".into(),
        'S' => r"[^\t\n\f\r\x20]".into(),
        // These are kept from release 0.1.0, as spaces in a count are.
        'b' if ["{start}", "{end}", "{start-half}", "{end-half}"]
            .iter()
            .any(|it| rest.as_str().starts_with(it)) =>
        {
            format!(r"(?-u:\b{}}})", take_until(rest, "}"))
        }
        'b' | 'B' => format!(r"(?-u:\{letter})"),
        // One digit alone, other than zero, would be a backreference.
        '0'..='7' if letter == '0' || more_digits > 0 => {
            let digits = [letter].into_iter().chain(rest.take(more_digits));
            let code =
                digits.filter_map(|digit| digit.to_digit(8)).fold(0, |code, it| code * 8 + it);
            format!(r"\x{{{code:x}}}")
        }
        'p' | 'P' if skip(rest, '{') => {
            let is_negated = (letter == 'P') != skip(rest, '^');
            format!(r"\{}{{{}}}", if is_negated { 'P' } else { 'p' }, take_until(rest, "}"))
        }
        'x' | 'u' | 'U' if skip(rest, '{') => format!(r"\x{{{}}}", take_until(rest, "}")),
        _ if letter.is_ascii() && !letter.is_ascii_alphanumeric() => {
            return Atom::Character(letter);
        }
        _ => {
            let lengths = [('p', 1), ('P', 1), ('x', 2), ('u', 4), ('U', 8)];
            let length = lengths.iter().find(|it| it.0 == letter).map_or(0, |it| it.1);
            ['\\', letter].into_iter().chain(rest.take(length)).collect()
        }
    })
}

/// Translates what follows a `[`, through its `]`.
fn class(rest: &mut Chars<'_>, out: &mut String) {
    out.push_str(if skip(rest, '^') { "[^" } else { "[" });
    let atom = |first: char, rest: &mut Chars<'_>| match first {
        '\\' => escape(rest),
        _ => Atom::Character(first),
    };
    let mut is_first = true;
    while let Some(character) = rest.next() {
        if character == ']' && !is_first {
            return out.push(']');
        }
        is_first = false;
        if character == '[' && rest.as_str().starts_with(':') && rest.as_str().contains(":]") {
            out.extend(["[", take_until(rest, ":]"), ":]"]);
            continue;
        }
        let start = atom(character, rest);
        let is_set = matches!(&start, Atom::Syntax(it) if ["[", r"\p", r"\P"].iter().any(|set| it.starts_with(set)));
        start.write(out);
        if !is_set && !rest.as_str().starts_with("-]") && skip(rest, '-') {
            out.push('-');
            rest.next().into_iter().for_each(|end| atom(end, rest).write(out));
        }
    }
}

/// Whether what follows a `{` is a count. Otherwise the brace stands for itself. RE2 takes no spaces
/// in a count, but release 0.1.0 did, and a deny that has them must not quietly stop matching.
fn is_repetition(rest: &str) -> bool {
    let Some((count, _)) = rest.split_once('}') else { return false };
    let (least, most) = count.split_once(',').unwrap_or((count, ""));
    let (least, most) = (least.trim(), most.trim());
    !least.is_empty() && least.bytes().chain(most.bytes()).all(|byte| byte.is_ascii_digit())
}

pub fn translate(pattern: &str) -> String {
    let (mut rest, mut out) = (pattern.chars(), String::new());
    while let Some(character) = rest.next() {
        match character {
            '\\' if skip(&mut rest, 'Q') => {
                take_until(&mut rest, r"\E")
                    .chars()
                    .for_each(|it| Atom::Character(it).write(&mut out));
            }
            '\\' => escape(&mut rest).write(&mut out),
            '[' => class(&mut rest, &mut out),
            '{' if !is_repetition(rest.as_str()) => out.push_str(r"\{"),
            _ => out.push(character),
        }
    }
    out
}
