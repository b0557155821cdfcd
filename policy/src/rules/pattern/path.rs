//! A path, in which `*` is one segment and `**` any number.

use super::{glob, same_but_for_case};
use crate::rules::reading::path::canonical;
use crate::rules::truth::Truth;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Segment {
    Any,
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathPattern {
    /// `None` is `**`.
    segments: Vec<Option<Segment>>,
    trailing_slash: bool,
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
            _ => Ok(Some(Segment::Named(canonical(segment).into_owned()))),
        });
        Ok(Self { segments: segments.collect::<Result<_, _>>()?, trailing_slash })
    }

    /// Another letter case or trailing slash is `Maybe`: it restricts, and never grants.
    pub fn test(&self, path: &str) -> Truth {
        let fits = |path: &str, same: fn(&str, &str) -> bool| {
            glob(&self.segments, path.split('/').skip(1), |segment, found| match segment {
                Segment::Any => !found.is_empty(),
                Segment::Named(name) => same(name, found),
            })
        };
        let exactly = || match self.trailing_slash {
            true => path.strip_suffix('/').is_some_and(|path| fits(path, str::eq)),
            false => fits(path, str::eq),
        };
        Truth::graded(exactly, fits(path.trim_end_matches('/'), same_but_for_case))
    }

    pub fn covers(&self, other: &Self) -> bool {
        glob(&self.segments, other.segments.iter(), |wide, narrow| {
            narrow.as_ref().is_some_and(|narrow| *wide == Segment::Any || wide == narrow)
        })
    }
}
