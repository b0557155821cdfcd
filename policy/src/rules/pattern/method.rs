//! An HTTP method.

use crate::rules::problems::suggest;

/// A misspelt method in a deny would never match, so only these are taken.
const METHODS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS TRACE QUERY PURGE SEARCH REPORT \
    PROPFIND PROPPATCH MKCOL MKCALENDAR COPY MOVE LOCK UNLOCK MERGE LINK UNLINK LIST";

pub fn parse_method(text: &str) -> Result<String, String> {
    let method = text.to_ascii_uppercase();
    match method.as_str() {
        "CONNECT" => Err("each request in a tunnel is judged by its own method".into()),
        "*" => Err("leave `method` out to match every method".into()),
        _ if METHODS.split(' ').any(|known| known == method) => Ok(method),
        _ => Err(suggest(&method, METHODS.split(' '))),
    }
}
