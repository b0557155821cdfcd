//! Every method that a server could take a request to have.

use std::borrow::Cow;
use std::sync::LazyLock;

use http::Method;
use regex::bytes::Regex;
use smallvec::{SmallVec, smallvec};

use super::limits::Prefilter;
use super::{body, encoding, form};
use crate::rules::{BodyLimits, Document, Http, Rejection};

const MAX_READINGS: usize = 4;
/// No method is this long, so a longer name matches none however it ends.
const MAX_LENGTH: usize = 100;

const HEADERS: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

/// The override as a key of JSON or the name of a part.
static FIELD: Prefilter = Prefilter {
    pieces: PIECES,
    pattern: LazyLock::new(|| Regex::new(r#"(?i)(name=|")\s*[_.]method["\s;\[]"#)),
};
static FIELD_OR_ESCAPE: Prefilter = Prefilter {
    pieces: PIECES,
    pattern: LazyLock::new(|| Regex::new(r#"(?i)["=]\s*[_.]method|\\u00[2-7]"#)),
};
const PIECES: [&[u8]; 3] = [b"_method", b".method", br"\u00"];

/// The field by which Rails, Laravel, Spring and others let a request name its method.
fn is_override(field: &str) -> bool {
    // PHP reads a dot as an underscore.
    let field = field.split(['[', '\0']).next().unwrap_or_default().trim();
    ["_method", ".method"].iter().any(|name| field.eq_ignore_ascii_case(name))
}

type Names<'a> = SmallVec<[Cow<'a, str>; 1]>;

struct Methods<'a>(Names<'a>);

impl Methods<'_> {
    /// Adds each method of a list that is separated by commas.
    fn add(&mut self, list: &str) -> Result<(), Rejection> {
        for method in list.split(',') {
            let letters = method.trim().chars().filter(|it| *it != char::REPLACEMENT_CHARACTER);
            let method: Cow<'_, str> =
                letters.take(MAX_LENGTH).flat_map(char::to_uppercase).collect();
            if !method.is_empty() && !self.0.contains(&method) {
                self.0.push(method);
            }
            if self.0.len() > MAX_READINGS {
                return Err(Rejection::ambiguous("The request names several methods. Name one."));
            }
        }
        Ok(())
    }

    fn add_from_form(&mut self, text: &[u8]) -> Result<(), Rejection> {
        let mut fields = form::every_pair(text).filter(|(field, _)| is_override(field));
        fields.try_for_each(|(_, method)| self.add(&method))
    }

    fn add_from_body<'d>(
        &mut self,
        request: &Http<'_>,
        limits: BodyLimits,
        parse: impl FnOnce() -> Parsed<'d>,
    ) -> Result<(), Rejection> {
        let Some(raw) = request.body.filter(|_| request.method == Method::POST) else {
            return Ok(());
        };
        // What cannot be decoded here is no reason to refuse a request whose body no rule reads.
        let bytes = encoding::decode(request.headers, raw, limits.max_bytes).unwrap_or(raw.into());
        if body::may_be_form(request.headers) {
            self.add_from_form(&bytes)?;
        }
        if !FIELD_OR_ESCAPE.finds(&bytes) {
            return Ok(());
        }
        let has_field = FIELD.finds(&bytes);
        drop(bytes);
        match parse() {
            Ok(documents) => {
                let fields = documents.iter().flat_map(|document| document.root().entries());
                let methods = fields.filter(|(field, _)| is_override(field));
                methods.filter_map(|(_, it)| it.as_str()).try_for_each(|method| self.add(method))
            }
            Err(rejection) if has_field => Err(rejection.clone()),
            Err(_) => Ok(()),
        }
    }
}

type Parsed<'d> = Result<&'d [Document], &'d Rejection>;

pub fn own<'a>(request: &Http<'a>) -> Cow<'a, str> {
    let method = request.method.as_str();
    match method.bytes().any(|byte| byte.is_ascii_lowercase()) {
        true => method.to_ascii_uppercase().into(),
        false => method.into(),
    }
}

/// The request's own method and then its overrides, in upper case.
pub fn readings<'a, 'd>(
    request: &Http<'a>,
    limits: BodyLimits,
    parse_body: impl FnOnce() -> Parsed<'d>,
) -> Result<Names<'a>, Rejection> {
    let mut methods = Methods(smallvec![own(request)]);
    methods.add_from_body(request, limits, parse_body)?;
    if let Some(query) = request.query {
        methods.add_from_form(query.as_bytes())?;
    }
    for (name, value) in request.headers {
        // CGI makes no difference between a hyphen and an underscore.
        let name = || name.as_str().bytes().map(|byte| if byte == b'_' { b'-' } else { byte });
        if HEADERS.iter().any(|it| it.len() == name().len() && name().eq(it.bytes())) {
            methods.add(&String::from_utf8_lossy(value.as_bytes()))?;
        }
    }
    Ok(methods.0)
}
