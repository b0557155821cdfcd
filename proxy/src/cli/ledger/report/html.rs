//! Builds markup in which all text is escaped.

use std::fmt;

/// Only the functions here make one, so no text can get into it unescaped.
#[derive(Clone, Default)]
pub struct Html(String);

/// Characters that could hide or reorder what an auditor reads.
fn is_invisible(letter: char) -> bool {
    letter.is_control() && letter != '\n'
        || matches!(letter, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

impl<T: AsRef<str>> From<T> for Html {
    fn from(text: T) -> Self {
        let mut html = String::new();
        for letter in text.as_ref().chars() {
            match letter {
                '&' => html += "&amp;",
                '<' => html += "&lt;",
                '>' => html += "&gt;",
                _ if is_invisible(letter) => html += &format!("⟨U+{:04X}⟩", u32::from(letter)),
                _ => html.push(letter),
            }
        }
        Self(html)
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl fmt::Display for Html {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// `tag("td.number", content)`. An attribute never holds anything from the ledger.
pub fn tag(selector: &'static str, content: impl Into<Html>) -> Html {
    let (name, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let class = match classes {
        "" => String::new(),
        _ => format!(" class=\"{}\"", classes.replace('.', " ")),
    };
    let end = if name == "tr" { "\n" } else { "" };
    Html(format!("<{name}{class}>{}</{name}>{end}", content.into()))
}

pub fn all(parts: impl IntoIterator<Item = Html>) -> Html {
    parts.into_iter().collect()
}

pub fn table(titles: impl IntoIterator<Item = Html>, rows: impl IntoIterator<Item = Html>) -> Html {
    let body = all(rows.into_iter().map(|cells| tag("tr", cells)));
    tag("div.scroll", tag("table", all([tag("thead", tag("tr", all(titles))), tag("tbody", body)])))
}

pub fn facts(pairs: impl IntoIterator<Item = (&'static str, Html)>) -> Html {
    tag("dl", all(pairs.into_iter().flat_map(|(name, value)| [tag("dt", name), tag("dd", value)])))
}
