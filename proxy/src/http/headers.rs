//! Finds a header by comparing names. A request has few, and `HeaderMap` would first validate and
//! hash a name that is given as text.

use http::{HeaderMap, HeaderValue};

/// The lines of the header `name`, which must be in lower case.
pub fn lines<'a>(headers: &'a HeaderMap, name: &'a str) -> impl Iterator<Item = &'a HeaderValue> {
    let found = headers.keys().find(|key| key.as_str() == name);
    found.into_iter().flat_map(|name| headers.get_all(name))
}

pub fn first<'a>(headers: &'a HeaderMap, name: &'a str) -> Option<&'a HeaderValue> {
    lines(headers, name).next()
}
