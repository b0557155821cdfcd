//! Every method that a server could take a request to have.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use http::Method;
use regex::bytes::Regex;

use super::limits::Prefilter;
use super::{body, encoding, form};
use crate::rules::{BodyLimits, Http, Rejection};

const MAX_READINGS: usize = 4;

const HEADERS: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

/// The override as a key of JSON or the name of a part.
static FIELD: Prefilter =
    Prefilter(LazyLock::new(|| Regex::new(r#"(?i)(name=|")\s*[_.]method["\s;\[]"#)));
static FIELD_OR_ESCAPE: Prefilter =
    Prefilter(LazyLock::new(|| Regex::new(r#"(?i)["=]\s*[_.]method|\\u00[2-7]"#)));

/// The field by which Rails, Laravel, Spring and others let a request name its method.
fn is_override(field: &str) -> bool {
    // PHP reads a dot as an underscore.
    let field = field.split(['[', '\0']).next().unwrap_or_default().trim();
    ["_method", ".method"].iter().any(|name| field.eq_ignore_ascii_case(name))
}

fn named_in_form(text: &[u8]) -> impl Iterator<Item = String> {
    let fields = form::every_pair(text).filter(|(field, _)| is_override(field));
    fields.map(|(_, method)| method.into_owned())
}

fn named_in_body(request: &Http<'_>, limits: BodyLimits) -> Result<Vec<String>, Rejection> {
    let Some(raw) = request.body.filter(|_| request.method == Method::POST) else {
        return Ok(Vec::new());
    };
    // What cannot be decoded here is no reason to refuse a request whose body no rule reads.
    let bytes = encoding::decode(request.headers, raw, limits.max_bytes).unwrap_or(raw.into());
    let mut named = Vec::new();
    if body::may_be_form(request.headers) {
        named.extend(named_in_form(&bytes).collect::<BTreeSet<_>>());
    }
    if FIELD_OR_ESCAPE.finds(&bytes) {
        match body::readings(request.headers, raw, limits) {
            Ok(documents) => {
                let fields = documents.iter().filter_map(|it| it.json.as_object()).flatten();
                let methods = fields.filter(|(field, _)| is_override(field));
                named.extend(methods.filter_map(|(_, it)| it.as_str()).map(String::from));
            }
            Err(rejection) if FIELD.finds(&bytes) => return Err(rejection),
            Err(_) => {}
        }
    }
    Ok(named)
}

pub fn own<'a>(request: &Http<'a>) -> Cow<'a, str> {
    let method = request.method.as_str();
    match method.bytes().any(|byte| byte.is_ascii_lowercase()) {
        true => method.to_ascii_uppercase().into(),
        false => method.into(),
    }
}

/// The request's own method and then its overrides, in upper case.
pub fn readings<'a>(
    request: &Http<'a>,
    limits: BodyLimits,
) -> Result<Vec<Cow<'a, str>>, Rejection> {
    let mut named = named_in_body(request, limits)?;
    named.extend(named_in_form(request.query.unwrap_or_default().as_bytes()));
    for (name, value) in request.headers {
        // CGI makes no difference between a hyphen and an underscore.
        let name = || name.as_str().bytes().map(|byte| if byte == b'_' { b'-' } else { byte });
        if HEADERS.iter().any(|header| name().eq(header.bytes())) {
            named.push(String::from_utf8_lossy(value.as_bytes()).into_owned());
        }
    }
    let mut methods = vec![own(request)];
    for method in named.iter().flat_map(|list| list.split(',')) {
        let method = Cow::from(method.trim().to_uppercase());
        if !method.is_empty() && !methods.contains(&method) {
            methods.push(method);
        }
        if methods.len() > MAX_READINGS {
            return Err(Rejection::ambiguous("The request names several methods. Name one."));
        }
    }
    Ok(methods)
}
