//! Turns the paths that were seen into patterns. `*` stands only where an id was.

use std::collections::{BTreeMap, BTreeSet};

use holdshort_policy::rules::HIDDEN;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A pattern reads an escape as its character, so with these escaped a segment matches only itself.
const SPECIAL: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'@')
    .remove(b'=')
    .remove(b';')
    .remove(b':')
    .remove(b'%');

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is a version, as in `/2/tweets`, `/rest/api/3/issue` or `/2010-04-01/Accounts`.
fn is_version(segment: &str, previous: Option<&str>) -> bool {
    let lengths =
        Vec::from_iter(segment.split(['.', '-']).map(|it| is_number(it).then_some(it.len())));
    let is_short = lengths.iter().all(|length| *length == Some(1));
    let is_dated = lengths == [Some(4), Some(2), Some(2)];
    let is_numbered = segment.strip_prefix('v').is_some_and(|it| it.split('.').all(is_number));
    is_numbered || (is_short || is_dated) && previous.is_none_or(|it| it == "api")
}

fn is_id(segment: &str) -> bool {
    // The digits of an escape are no sign of an id.
    let segment = percent_decode_str(segment).decode_utf8_lossy();
    let count = |word: &str, test: fn(&u8) -> bool| word.bytes().filter(test).count();
    let is_random = |word: &str| {
        let (digits, capitals) =
            (count(word, u8::is_ascii_digit), count(word, u8::is_ascii_uppercase));
        let has_both_cases = (3..word.len()).contains(&capitals) && capitals * 3 >= word.len();
        is_number(word)
            || word.len() >= 6 && digits >= 3
            || word.len() >= 12 && (digits >= 2 || has_both_cases)
    };
    let is_address =
        segment.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    is_address || segment.split(|it: char| !it.is_ascii_alphanumeric()).any(is_random)
}

/// `path` is one of the rules' readings. With `keeps_ids`, only a hidden segment becomes `*`. It
/// gives `None` if any pattern that matched the path would match far more.
pub fn pattern(path: &str, keeps_ids: bool) -> Option<String> {
    let (body, slash) = path.strip_suffix('/').map_or((path, ""), |body| (body, "/"));
    let segments: Vec<_> =
        body.strip_prefix('/').into_iter().flat_map(|it| it.split('/')).collect();
    let mut pattern = String::new();
    for (at, segment) in segments.iter().enumerate() {
        let previous = at.checked_sub(1).and_then(|at| segments.get(at)).copied();
        // `/*` would match every endpoint at the top.
        let may_vary = !keeps_ids && segments.len() > 1 && !is_version(segment, previous);
        pattern.push('/');
        match *segment {
            "" => pattern += "**",
            // No pattern can spell these.
            "." | ".." => pattern += "*",
            _ if segment.contains(['\\', '?', '#', '\0']) => return None,
            _ if segment.contains(HIDDEN) || may_vary && is_id(segment) => pattern += "*",
            _ => match segment.strip_prefix(':') {
                Some(rest) => {
                    pattern.extend(["%3A"].into_iter().chain(utf8_percent_encode(rest, SPECIAL)))
                }
                None => pattern.extend(utf8_percent_encode(segment, SPECIAL)),
            },
        }
    }
    let is_open_ended = pattern.ends_with('*') && pattern.contains("**");
    (path.starts_with('/') && !is_open_ended).then(|| pattern + slash)
}

/// Puts `*` where at least `least` patterns differ in one segment alone, as names in paths do. The
/// first segment stays, and so does the last unless `may_vary_last`, since those say what is done.
pub fn merge_siblings(
    patterns: &BTreeSet<String>,
    least: usize,
    may_vary_last: bool,
) -> BTreeSet<String> {
    /// Few paths are deeper, and each level costs a pass over all of them.
    const MAX_DEPTH: usize = 16;
    let mut patterns = patterns.clone();
    for at in 2..MAX_DEPTH {
        let mut siblings = BTreeMap::<String, Vec<String>>::new();
        for pattern in patterns {
            let mut segments: Vec<_> = pattern.split('/').collect();
            let is_last = at + 1 >= pattern.trim_end_matches('/').split('/').count();
            let follows_version = segments.get(..at).is_some_and(|before| {
                before.iter().all(|it| ["", "api"].contains(it) || is_version(it, None))
            });
            let segment = segments.get_mut(at).filter(|it| !["", "**"].contains(it));
            if let Some(segment) =
                segment.filter(|_| (may_vary_last || !is_last) && !follows_version)
            {
                *segment = "*";
            }
            siblings.entry(segments.join("/")).or_default().push(pattern);
        }
        let merge = |(wide, all): (String, Vec<_>)| {
            if all.len() >= least || all.contains(&wide) { vec![wide] } else { all }
        };
        patterns = siblings.into_iter().flat_map(merge).collect();
    }
    patterns
}

/// Cuts patterns short with `**` until there are at most `most`. It gives `None` for a whole host.
pub fn shorten(patterns: &BTreeSet<String>, most: usize) -> Option<BTreeSet<String>> {
    let cut = |depth: usize| {
        let trees = patterns.iter().map(|pattern| {
            let start = Vec::from_iter(pattern.trim_end_matches('/').split('/').take(depth + 1));
            if start.len() > depth { format!("{}/**", start.join("/")) } else { pattern.clone() }
        });
        BTreeSet::from_iter(trees)
    };
    let mut choices = [patterns.clone()].into_iter().chain((1..=3).rev().map(cut));
    choices.find(|patterns| patterns.len() <= most)
}
