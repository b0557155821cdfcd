//! Reads YAML so that every value knows its place, and a key left blank is never a key left out.

use std::fmt;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{Error, Location, MessageFormatter as _, Spanned, UserMessageFormatter};

use crate::rules::problems::{Problem, lookalike, suggest};

const MAX_FILE: usize = 4 << 20;
const SECRET_KEYS: [&str; 4] =
    ["client_secret", "access_key_id", "secret_access_key", "session_token"];

pub type Text = Spanned<String>;

/// An optional key. `path:` with nothing after it is an error, as it would match every path.
pub struct Given<T>(Option<Spanned<T>>);

impl<T> Given<T> {
    pub fn value(&self) -> Option<&T> {
        self.0.as_ref().map(|given| &given.value)
    }

    pub fn place(&self) -> Option<Location> {
        self.0.as_ref().map(|given| given.referenced)
    }
}

impl Given<bool> {
    /// The key's place, if its value is true.
    pub fn set(&self) -> Option<Location> {
        self.place().filter(|_| self.value() == Some(&true))
    }
}

impl Given<List> {
    pub fn items(&self) -> Vec<Text> {
        let Some(list) = &self.0 else { return Vec::new() };
        match &list.value {
            List::One(value) => vec![Spanned::new(value.clone(), list.referenced, list.defined)],
            List::Several(items) => items.clone(),
        }
    }
}

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<Option<Spanned<T>>> for Given<T> {
    fn from(given: Option<Spanned<T>>) -> Self {
        Self(given)
    }
}

impl<T> Deref for Given<T> {
    type Target = Option<Spanned<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::scalar::spanned(deserializer).map(Some).map(Self)
    }
}

/// One string, or a list of at least one.
pub enum List {
    One(String),
    Several(Vec<Text>),
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string or a list of strings")
    }

    fn visit_unit<E: de::Error>(self) -> Result<List, E> {
        Err(E::custom("this key has no value: give one, or leave the key out"))
    }

    fn visit_str<E>(self, text: &str) -> Result<List, E> {
        Ok(List::One(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
        let items = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        if items.is_empty() {
            let message = "this list is empty: give a value, or leave the key out";
            return Err(de::Error::custom(message));
        }
        Ok(List::Several(items))
    }
}

/// A file's name and text.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > MAX_FILE {
            return Err(Problem::in_file(path, format!("the file is over {} MiB", MAX_FILE >> 20)));
        }
        match str::from_utf8(bytes) {
            Ok(text) => {
                let text =
                    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
                Ok(Self { path: path.into(), text })
            }
            Err(error) => Err(Problem::in_file(path, "the file is not in UTF-8")
                .marking(&String::from_utf8_lossy(bytes), error.valid_up_to()..error.valid_up_to())
                .help("save it with the encoding UTF-8")),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        if self.text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
            return Err(Problem::in_file(&self.path, "the file is empty, or all comments"));
        }
        let options = serde_saphyr::options! {
            strict_booleans: true,
            reject_unsupported_tags: true,
            with_snippet: false,
        };
        serde_saphyr::from_str_with_options(&self.text, options)
            .map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &Error) -> Problem {
        let place = error.location().unwrap_or(Location::UNKNOWN);
        if let Some(problem) = self.pasted_secret(place) {
            return problem;
        }
        let choices = |word, expected: &[&str]| Some(suggest(word, expected.iter().copied()));
        let (message, help) = match error.original_error() {
            Error::SerdeUnknownField { field, expected, .. } => {
                (format!("unknown key `{field}`"), choices(field, expected))
            }
            Error::SerdeUnknownVariant { variant, expected, .. } => {
                (format!("unknown value `{variant}`"), choices(variant, expected))
            }
            Error::InvalidScalar { ty: "u32" | "u64" | "usize", .. } => {
                let help = "write it in digits alone, with no sign or separators";
                ("this is not a whole number, or is too large".into(), Some(help.into()))
            }
            other => (UserMessageFormatter.format_message(other).into(), None),
        };
        let line =
            self.text.lines().nth((place.line() as usize).saturating_sub(1)).unwrap_or_default();
        let is_unquoted = [": *", "[*", ", *", "- *", ": !"].iter().any(|it| line.contains(it));
        let quote = is_unquoted.then_some("put quotes round a value that begins with `*` or `!`");
        let fence = line.starts_with("```").then_some("remove the Markdown fence around the file");
        let tab = line.starts_with('\t').then_some("indent with spaces");
        let blank = line.trim_end().ends_with(':') && message.contains("null");
        let advice =
            fence.or(tab).or(blank.then_some("give this key a value, or leave it out")).or(quote);
        let help = lookalike(line).or(help).or_else(|| advice.map(String::from));
        help.into_iter().fold(self.problem(place, message), |problem, help| problem.help(help))
    }

    /// The usual report would quote the line, and so put the secret in the log.
    fn pasted_secret(&self, place: Location) -> Option<Problem> {
        let (before, value) = self.text.split_at_checked(self.span(place)?.start)?;
        let before = before.trim_end_matches(' ').strip_suffix(':')?.trim_end_matches(['"', '\'']);
        let key =
            SECRET_KEYS.iter().find(|key| before.ends_with(*key) && !value.starts_with('{'))?;
        let message = format!("line {}: `{key}` names the place of a secret", place.line());
        Some(
            Problem::in_file(&self.path, message).help("write `{ file: PATH }` or `{ env: NAME }`"),
        )
    }

    pub fn span(&self, place: Location) -> Option<Range<usize>> {
        let start = place.span().byte_offset().filter(|_| place.line() > 0)? as usize;
        Some(start..start + place.span().byte_len()? as usize)
    }

    pub fn problem(&self, place: Location, message: impl AsRef<str>) -> Problem {
        let by_line = || {
            let lines =
                self.text.split_inclusive('\n').take((place.line() as usize).checked_sub(1)?);
            let start: usize = lines.map(str::len).sum();
            let columns =
                self.text.get(start..)?.chars().take((place.column() as usize).saturating_sub(1));
            let start = start + columns.map(char::len_utf8).sum::<usize>();
            Some(start..start)
        };
        match self.span(place).or_else(by_line) {
            Some(span) => Problem::in_file(&self.path, message).marking(&self.text, span),
            None => Problem::in_file(&self.path, message),
        }
    }

    /// A problem with the bytes `part` of a string, which are marked if the file spells them so.
    pub fn problem_within(&self, text: &Text, part: Range<usize>, message: &str) -> Problem {
        let marked = || {
            let whole = self.span(text.defined)?;
            // A string that is folded over lines is spelt as in the file only a line at a time.
            let before = text.value.get(..part.start)?;
            let word = text.value.get(part.clone()).filter(|word| !word.trim().is_empty())?;
            let nth = before.matches(word).count();
            let (at, _) = self.text.get(whole.start..)?.match_indices(word).nth(nth)?;
            let start = whole.start + at;
            (start <= whole.end).then_some(start..start + word.len())
        };
        match marked() {
            Some(span) => Problem::in_file(&self.path, message).marking(&self.text, span),
            None => self.problem(text.defined, message),
        }
    }

    /// Whether a lone `!` stands before a value. YAML drops it, which would invert a condition.
    pub fn has_dropped_negation(&self, place: Location) -> bool {
        let before = self.span(place).and_then(|span| self.text.get(..span.start));
        let line =
            before.and_then(|before| before.trim_end().lines().next_back()).unwrap_or_default();
        !line.contains('#') && line.split_whitespace().any(|word| word == "!")
    }
}
