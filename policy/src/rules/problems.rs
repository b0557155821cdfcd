//! What is wrong with a file, said as a compiler would: where, what, and how to put it right.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Problem {
    is_error: bool,
    message: String,
    help: Option<String>,
    file: PathBuf,
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone, Debug)]
struct Excerpt {
    line: usize,
    before: String,
    marked: String,
    after: String,
}

/// A line is cut to this many characters on each side of a mark.
const CONTEXT: usize = 100;

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Option<Self> {
        let (head, tail) = text.split_at_checked(span.start)?;
        let rest = tail.lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
        Some(Self {
            line: head.matches('\n').count() + 1,
            before: printable(head.rsplit('\n').next().unwrap_or_default()),
            marked: printable(marked).chars().take(CONTEXT).collect(),
            after: printable(after).chars().take(CONTEXT).collect(),
        })
    }
}

/// Keeps a file's control characters away from the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Problem {
    pub(super) fn in_file(file: &Path, message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        Self { is_error: true, message, help: None, file: file.into(), excerpt: None }
    }

    /// Marks the bytes `span` of the file's `text`.
    pub(super) fn marking(self, text: &str, span: Range<usize>) -> Self {
        Self { excerpt: Excerpt::new(text, span).map(Box::new), ..self }
    }

    pub(super) fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(printable(help.as_ref())), ..self }
    }

    pub(super) fn warning(self) -> Self {
        Self { is_error: false, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.is_error
    }

    pub(super) fn place(&self) -> (PathBuf, usize) {
        (self.file.clone(), self.excerpt.as_ref().map_or(0, |excerpt| excerpt.line))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error { "error" } else { "warning" };
        let margin = " ".repeat(self.place().1.to_string().len());
        write!(out, "{severity}: {}\n{margin}--> {}", self.message, self.file.display())?;
        if let Some(Excerpt { line, before, marked, after }) = self.excerpt.as_deref() {
            let column = before.chars().count();
            let before: String = before.chars().skip(column.saturating_sub(CONTEXT)).collect();
            let indent = " ".repeat(column.min(CONTEXT));
            let carets = "^".repeat(marked.chars().count().max(1));
            write!(out, ":{line}:{}\n{margin} |\n", column + 1)?;
            write!(out, "{line} | {before}{marked}{after}\n{margin} | {indent}{carets}")?;
        }
        match &self.help {
            Some(help) => write!(out, "\n{margin} = help: {help}"),
            None => Ok(()),
        }
    }
}

/// Why a file was refused: at least one error, and any warnings.
#[derive(Clone, Debug)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problems: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        out.write_str(&problems.join("\n\n"))
    }
}

impl std::error::Error for Problems {}

/// Advice for text with a character that word processors and web pages put in, unseen.
pub fn lookalike(text: &str) -> Option<String> {
    text.chars().find_map(|letter| {
        let what = match letter {
            '\u{a0}' | '\u{202f}' => "a no-break space",
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => "an invisible character",
            '\u{2010}'..='\u{2015}' => "a typographic dash",
            '\u{2018}'..='\u{201f}' => "a curly quote",
            _ => return None,
        };
        Some(format!("it has {what} (U+{:04X}): type it again in plain text", u32::from(letter)))
    })
}

/// Advice for a `word` that is not among `known`: the nearest of them, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let mut known: Vec<_> = known.into_iter().collect();
    known.dedup();
    let distances =
        known.iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    match distances.min() {
        Some((distance, name)) if distance <= word.len().div_ceil(3) => {
            format!("did you mean `{name}`?")
        }
        Some(_) => format!("the choices are `{}`", known.join("`, `")),
        None => "none is defined".into(),
    }
}
