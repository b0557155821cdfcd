//! Every path that a server could take a request's path to mean.
//!
//! Servers and the proxies in front of them each apply some of a few clean-ups, in any order. So
//! the readings are all that any sequence of those clean-ups leads to.

use http::HeaderName;
use percent_encoding::percent_decode_str;
use smallvec::SmallVec;

use crate::rules::pattern::canonical_path;
use crate::rules::{Http, Rejection};

const MAX_READINGS: usize = 64;

pub type Paths<'a> = SmallVec<[&'a str; 2]>;

/// Some frameworks route by these in place of the request's own path.
static OVERRIDES: [HeaderName; 2] =
    [HeaderName::from_static("x-original-url"), HeaderName::from_static("x-rewrite-url")];

const CLEAN_UPS: [fn(&str) -> String; 9] = [
    |path| canonical_path(&percent_decode_str(path).decode_utf8_lossy()),
    |path| path.replace("%2E", "."),
    |path| path.replace('\\', "/"),
    |path| path.split(['?', '#', '\0']).next().unwrap_or_default().to_owned(),
    |path| each_segment(path, |segment| segment.split(';').next().unwrap_or_default()),
    |path| path.split(';').next().unwrap_or_default().to_owned(),
    |path| each_segment(path, trim_padding),
    merge_slashes,
    resolve_dots,
];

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

/// The first reading is the path as it was written. It is `None` if there is no other.
pub fn readings(request: &Http<'_>) -> Result<Option<Vec<String>>, Rejection> {
    let is_overridden = OVERRIDES.iter().any(|name| request.headers.contains_key(name));
    if !is_overridden && !request.path.is_empty() && is_plain(request.path) {
        return Ok(None);
    }
    let mut paths = vec![canonical_path(if request.path.is_empty() { "/" } else { request.path })];
    for value in OVERRIDES.iter().flat_map(|name| request.headers.get_all(name)) {
        let target = value.to_str().ok().and_then(|text| text.parse::<http::Uri>().ok());
        let target = target.ok_or_else(|| {
            Rejection::ambiguous("A header that overrides the path holds no path. Leave it out.")
        })?;
        paths.push(canonical_path(target.path()));
    }
    let mut done = 0;
    while let Some(path) = paths.get(done) {
        done += 1;
        if is_plain(path) {
            continue;
        }
        for cleaned in CLEAN_UPS.map(|clean_up| clean_up(path)) {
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
    Ok(Some(paths))
}
