//! A path, in which `*` is one segment and `**` any number.

use super::text::{glob, same_but_for_case};
use crate::rules::Tristate;

#[derive(Debug, PartialEq)]
enum Segment {
    Any,
    Named(String),
}

#[derive(Debug)]
pub struct PathPattern {
    /// `None` is `**`.
    segments: Vec<Option<Segment>>,
    trailing_slash: bool,
}

/// Decodes the escapes that cannot change a path's shape, and writes the rest in upper case.
pub fn canonical_path(path: &str) -> String {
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
    String::from_utf8_lossy(&bytes).into()
}

/// The path without an ending such as `.json`, which Rails and others take for a format.
pub fn without_format(path: &str) -> Option<&str> {
    let (stem, format) = path.trim_end_matches('/').rsplit_once('.')?;
    (!format.contains('/') && !stem.ends_with('/')).then_some(stem)
}

impl PathPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if !text.starts_with('/') {
            return Err(format!("a path begins with a slash: write `/{text}`"));
        }
        if text.contains(['?', '#']) {
            return Err("a path has no query or fragment: test `query` in `when`".into());
        }
        let (body, trailing_slash) = text.strip_suffix('/').map_or((text, false), |it| (it, true));
        let segments = body.split('/').skip(1).map(|segment| match segment {
            "**" => Ok(None),
            "*" => Ok(Some(Segment::Any)),
            "" | "." | ".." => Err("a path has no empty, `.` or `..` segments".to_owned()),
            _ if segment.contains('*') => {
                Err("`*` and `**` stand for whole segments: test a part of one in `when`".into())
            }
            _ if segment.starts_with(['{', ':']) => {
                Err(format!("`{segment}` would match only itself: write `*` for any one segment"))
            }
            _ => Ok(Some(Segment::Named(canonical_path(segment)))),
        });
        Ok(Self { segments: segments.collect::<Result<_, _>>()?, trailing_slash })
    }

    /// Another letter case, a trailing slash, a format or an empty `*` is `Maybe`: it restricts,
    /// and never grants.
    pub fn test(&self, path: &str) -> Tristate {
        let fits = |path: &str, is_exact: bool| {
            glob(&self.segments, path.split('/').skip(1), |segment, found| match segment {
                Segment::Any => !(is_exact && found.is_empty()),
                Segment::Named(name) if is_exact => name == found,
                Segment::Named(name) => same_but_for_case(name, found),
            })
        };
        let exactly = || match self.trailing_slash {
            true => path.strip_suffix('/').is_some_and(|path| fits(path, true)),
            false => fits(path, true),
        };
        let mut lenient = std::iter::once(path.trim_end_matches('/')).chain(without_format(path));
        Tristate::graded(exactly, lenient.any(|path| fits(path, false)))
    }

    /// Its segments up to the first `**`. `None` is `*`.
    pub fn leading(&self) -> impl Iterator<Item = Option<&str>> {
        self.segments.iter().map_while(Option::as_ref).map(|segment| match segment {
            Segment::Named(name) => Some(name.as_str()),
            Segment::Any => None,
        })
    }

    /// Whether it names an endpoint, and not a whole tree of paths.
    pub fn is_specific(&self) -> bool {
        self.segments.iter().all(Option::is_some)
            && self.segments.last() != Some(&Some(Segment::Any))
    }

    pub fn covers(&self, other: &Self) -> bool {
        glob(&self.segments, other.segments.iter(), |wide, narrow| {
            narrow.as_ref().is_some_and(|narrow| *wide == Segment::Any || wide == narrow)
        })
    }
}
