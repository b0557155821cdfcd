//! Compares text as lenient servers do, and matches wildcards.

use std::borrow::Cow;

/// A character as the most lenient server compares it, for which `ſ` is an `s` and `İ` an `i`.
pub fn fold(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_lowercase();
    }
    let upper = character.to_uppercase().next().unwrap_or(character);
    upper.to_lowercase().next().unwrap_or(upper)
}

pub fn folded(text: &str) -> Cow<'_, str> {
    let is_folded = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_folded { text.into() } else { text.chars().map(fold).collect() }
}

/// The letters of a name for a server that ignores case, padding and lone surrogates.
pub fn loose_name(name: &str) -> impl Iterator<Item = char> + Clone {
    let name =
        name.trim_matches(|it: char| it.is_whitespace() || it == char::REPLACEMENT_CHARACTER);
    name.chars().filter(|letter| *letter != char::REPLACEMENT_CHARACTER).map(fold)
}

pub fn same_but_for_case(left: &str, right: &str) -> bool {
    left == right || left.chars().map(fold).eq(right.chars().map(fold))
}

/// Whether some server would take one field's name for the other's. Go ignores case, protobuf
/// takes `toAll` for `to_all`, and PHP and CGI turn dots, spaces and hyphens into underscores.
pub fn same_field(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let name = name.split('\0').next().unwrap_or_default().trim_start();
        let letters =
            name.chars().filter(|letter| *letter != char::REPLACEMENT_CHARACTER).enumerate();
        let kept =
            letters.filter(|(at, letter)| *at == 0 || !matches!(letter, '_' | '-' | '.' | ' '));
        kept.map(|(_, letter)| fold(letter))
    }
    // A visible first letter always counts, and it tells most names apart.
    let first = |name: &str| name.bytes().next().filter(u8::is_ascii_graphic);
    first(left).zip(first(right)).is_none_or(|(left, right)| left.eq_ignore_ascii_case(&right))
        && letters(left).eq(letters(right))
}

/// Matches `items` against `pattern`, in which `None` stands for any number of items. Only the
/// latest such gap is ever retried, so the time is at worst the product of the two lengths.
pub fn glob<P, I: Iterator + Clone>(
    mut pattern: &[Option<P>],
    mut items: I,
    fits: impl Fn(&P, &I::Item) -> bool,
) -> bool {
    let mut gap: Option<(&[Option<P>], I)> = None;
    loop {
        if let Some((None, rest)) = pattern.split_first() {
            pattern = rest;
            gap = Some((rest, items.clone()));
            continue;
        }
        let Some(item) = items.next() else { return pattern.is_empty() };
        match (pattern.split_first(), &mut gap) {
            (Some((Some(part), rest)), _) if fits(part, &item) => pattern = rest,
            (_, Some((rest, resume))) => {
                resume.next();
                (pattern, items) = (rest, resume.clone());
            }
            _ => return false,
        }
    }
}
