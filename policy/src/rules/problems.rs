//! Reports what is wrong with a file as a compiler does: where, what, and how to fix it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Problem {
    is_error: bool,
    message: String,
    help: Option<Box<str>>,
    file: PathBuf,
    /// The line number, or zero, and then the column and source line as they are printed.
    line: usize,
    excerpt: String,
}

/// A line is cut to this many characters on each side of a mark.
const CONTEXT: usize = 100;

/// Keeps a file's control characters away from the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Problem {
    pub(super) fn in_file(file: &Path, message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        Self { is_error: true, message, help: None, file: file.into(), line: 0, excerpt: "".into() }
    }

    /// Marks the bytes `span` of the file's `text`.
    pub(super) fn marking(self, text: &str, span: Range<usize>) -> Self {
        let Some((head, tail)) = text.split_at_checked(span.start) else { return self };
        let (before, rest) =
            (head.rsplit('\n').next().unwrap_or(""), tail.lines().next().unwrap_or(""));
        let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
        let (line, column) = (head.matches('\n').count() + 1, before.chars().count());
        let cut = |text, skip| printable(text).chars().skip(skip).take(CONTEXT).collect::<String>();
        let (before, marked) = (cut(before, column.saturating_sub(CONTEXT)), cut(marked, 0));
        let margin = " ".repeat(line.to_string().len());
        let carets = " ".repeat(column.min(CONTEXT)) + &"^".repeat(marked.chars().count().max(1));
        let source = format!("{line} | {before}{marked}{}", cut(after, 0));
        let excerpt = format!(":{line}:{}\n{margin} |\n{source}\n{margin} | {carets}", column + 1);
        Self { line, excerpt, ..self }
    }

    pub(super) fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(printable(help.as_ref()).into()), ..self }
    }

    pub(super) fn warning(self) -> Self {
        Self { is_error: false, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.is_error
    }

    pub(super) fn place(&self) -> (PathBuf, usize) {
        (self.file.clone(), self.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error { "error" } else { "warning" };
        let Self { message, file, excerpt, .. } = self;
        let margin = " ".repeat(self.line.to_string().len());
        write!(out, "{severity}: {message}\n{margin}--> {}{excerpt}", file.display())?;
        self.help.iter().try_for_each(|help| write!(out, "\n{margin} = help: {help}"))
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
