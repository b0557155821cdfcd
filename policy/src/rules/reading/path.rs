//! Every path that a server could take a request's path to mean.
//!
//! Servers and the proxies in front of them each apply some of a few clean-ups, in any order. So
//! the readings are all that any sequence of those clean-ups leads to.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::rules::action::Http;
use crate::rules::decision::Rejection;

const MAX_READINGS: usize = 64;

/// Some frameworks route by these in place of the request's own path.
const OVERRIDES: [&str; 2] = ["x-original-url", "x-rewrite-url"];

const CLEAN_UPS: [fn(&str) -> String; 9] = [
    |path| canonical(&percent_decode_str(path).decode_utf8_lossy()).into_owned(),
    |path| path.replace("%2E", "."),
    |path| path.replace('\\', "/"),
    |path| path.split(['?', '#', '\0']).next().unwrap_or_default().to_owned(),
    |path| each_segment(path, |segment| segment.split(';').next().unwrap_or_default()),
    |path| path.split(';').next().unwrap_or_default().to_owned(),
    |path| each_segment(path, trim_padding),
    merge_slashes,
    resolve_dots,
];

/// Decodes the escapes that cannot change a path's shape, and writes the rest in upper case.
pub fn canonical(path: &str) -> Cow<'_, str> {
    if !path.contains('%') {
        return path.into();
    }
    let mut pieces = path.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let mut byte = [0];
        match piece.split_at_checked(2) {
            Some((digits, rest)) if hex::decode_to_slice(digits, &mut byte).is_ok() => {
                if matches!(byte, [b'/' | b'\\' | b'%' | b'.' | b';' | b'?' | b'#' | 0]) {
                    bytes.push(b'%');
                    bytes.extend(digits.to_ascii_uppercase().bytes());
                } else {
                    bytes.extend(byte);
                }
                bytes.extend(rest.bytes());
            }
            _ => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

fn each_segment(path: &str, change: fn(&str) -> &str) -> String {
    path.split('/').map(change).collect::<Vec<_>>().join("/")
}

/// Windows drops the dots and spaces that end a name, and some routers trim white space.
fn trim_padding(segment: &str) -> &str {
    let trimmed =
        segment.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    match trimmed.trim_end_matches(['.', ' ']) {
        "" => trimmed,
        name => name,
    }
}

fn merge_slashes(path: &str) -> String {
    let mut letters: Vec<_> = path.chars().collect();
    letters.dedup_by(|next, previous| *next == '/' && *previous == '/');
    letters.into_iter().collect()
}

fn resolve_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    format!("/{}", kept.join("/"))
}

/// Whether every clean-up would leave `path` as it is, as they do nearly all paths.
fn is_plain(path: &str) -> bool {
    path.bytes().all(|byte| byte.is_ascii_graphic() && !b"%\\;?#".contains(&byte))
        && !path.contains("//")
        && !path.contains("./")
        && !path.ends_with('.')
}

/// The first reading is the path as it was written.
pub fn readings<'a>(request: &Http<'a>) -> Result<Vec<Cow<'a, str>>, Rejection> {
    let mut paths = vec![canonical(if request.path.is_empty() { "/" } else { request.path })];
    for value in OVERRIDES.iter().flat_map(|name| request.headers.get_all(*name)) {
        let target = value.to_str().ok().and_then(|text| text.parse::<http::Uri>().ok());
        let target = target.ok_or_else(|| {
            Rejection::ambiguous("A header that overrides the path holds no path. Leave it out.")
        })?;
        paths.push(canonical(target.path()).into_owned().into());
    }
    let mut done = 0;
    while let Some(path) = paths.get(done) {
        done += 1;
        if is_plain(path) {
            continue;
        }
        for cleaned in CLEAN_UPS.map(|clean_up| Cow::from(clean_up(path))) {
            if !paths.contains(&cleaned) {
                paths.push(cleaned);
            }
        }
        if paths.len() > MAX_READINGS {
            return Err(Rejection::ambiguous(
                "Servers could read this path in too many ways. Write it without dot segments, \
                 doubled slashes or needless escapes.",
            ));
        }
    }
    Ok(paths)
}
