//! Every value that a server could take a body to hold.
//!
//! Many servers ignore `Content-Type`, so what looks like JSON is read as JSON whatever it is
//! called. A body that cannot be read is an error, and never an empty object.

use std::cell::OnceCell;

use http::HeaderMap;
use http::header::CONTENT_TYPE;
use mime::Mime;
use serde_json::{Map, Value};

use super::json::parse_json;
use super::{encoding, form, multipart};
use crate::rules::action::BodyLimits;
use crate::rules::condition::Datum;
use crate::rules::decision::{Rejection, RejectionKind};

/// One reading of a body, a query or a tool's arguments.
#[derive(Debug)]
pub struct Document {
    pub json: Value,
    /// It came from a form, where numbers and booleans can only be written as text.
    pub is_text: bool,
    /// The bytes of the body that it was read from, once decoded.
    pub size: usize,
    datum: OnceCell<Datum>,
}

impl Document {
    pub fn typed(json: Value) -> Self {
        Self { json, is_text: false, size: 0, datum: OnceCell::new() }
    }

    pub fn text(json: Value) -> Self {
        Self { is_text: true, ..Self::typed(json) }
    }

    pub fn datum(&self) -> &Datum {
        self.datum.get_or_init(|| Datum::from(&self.json))
    }
}

fn type_mentions(headers: &HeaderMap, word: &str) -> bool {
    let mentions = |part: &[u8]| part.eq_ignore_ascii_case(word.as_bytes());
    let mut types = headers.get_all(CONTENT_TYPE).iter();
    types.any(|value| value.as_bytes().windows(word.len()).any(mentions))
}

pub fn is_called_json(headers: &HeaderMap) -> bool {
    type_mentions(headers, "json")
}

pub fn is_called_urlencoded(headers: &HeaderMap) -> bool {
    type_mentions(headers, "x-www-form-urlencoded")
}

pub fn is_called_form(headers: &HeaderMap) -> bool {
    is_called_urlencoded(headers) || type_mentions(headers, "multipart/")
}

/// Whether a server could take the body for a form. Rack does so when no type is given.
pub fn may_be_form(headers: &HeaderMap) -> bool {
    !headers.contains_key(CONTENT_TYPE) || is_called_form(headers)
}

/// Whether `bytes` say the same in the charset that `media` names as they do in UTF-8.
pub(super) fn is_utf8(media: &Mime, bytes: &[u8]) -> bool {
    let mut charsets = media.params().filter(|(name, _)| *name == mime::CHARSET);
    charsets.all(|(_, charset)| match charset.as_str().to_ascii_lowercase().as_str() {
        "utf-8" | "utf8" => true,
        "us-ascii" | "iso-8859-1" | "windows-1252" => bytes.is_ascii(),
        _ => false,
    })
}

fn media_type(headers: &HeaderMap) -> Result<Option<Mime>, Rejection> {
    let mut values = headers.get_all(CONTENT_TYPE).iter();
    let Some(first) = values.next() else { return Ok(None) };
    let media = first.to_str().ok().and_then(|text| text.trim_end_matches([';', ' ']).parse().ok());
    match media {
        Some(media) if values.all(|other| other == first) => Ok(Some(media)),
        _ => Err(Rejection::ambiguous("Content-Type is malformed or given twice. Send one type.")),
    }
}

pub(super) fn looks_like_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    matches!(bytes.trim_ascii_start().first(), Some(b'{' | b'['))
}

fn multipart_readings(media: &Mime, bytes: &[u8], depth: usize) -> Result<Vec<Value>, Rejection> {
    // Some parsers take the first `boundary=` that they see, even inside another parameter.
    let mentions = media.as_ref().to_ascii_lowercase().matches("boundary=").count();
    match media.get_param(mime::BOUNDARY) {
        Some(boundary) if mentions == 1 && !boundary.as_str().contains([',', ';', '\\']) => {
            form::readings(&multipart::fields(bytes, boundary.as_str())?, depth)
        }
        _ => {
            Err(Rejection::ambiguous("A multipart Content-Type needs exactly one plain boundary."))
        }
    }
}

/// At least one reading. An empty body is an object with no fields.
pub fn readings(
    headers: &HeaderMap,
    body: &[u8],
    limits: BodyLimits,
) -> Result<Vec<Document>, Rejection> {
    let bytes = encoding::decode(headers, body, limits.max_bytes)?;
    let documents = parse(headers, &bytes, limits)?.into_iter();
    Ok(documents.map(|document| Document { size: bytes.len(), ..document }).collect())
}

/// A body as a guardrail or a person is shown it: JSON or a form as its value, and other text as a
/// string. `None` if it is not text, or cannot be decoded.
pub fn shown_body(headers: &HeaderMap, body: &[u8], limits: BodyLimits) -> Option<Value> {
    let bytes = encoding::decode(headers, body, limits.max_bytes).ok()?;
    if bytes.is_empty() {
        return Some(Value::Null);
    }
    let mut documents = parse(headers, &bytes, limits).unwrap_or_default().into_iter();
    match documents.next() {
        // A form's first reading has all its values. JSON that is a form too has no one value.
        Some(first) if first.is_text || documents.len() == 0 && !may_be_rounded(&first.json) => {
            Some(first.json)
        }
        _ => str::from_utf8(&bytes).ok().map(Value::from),
    }
}

/// Whether it has a number so large that reading it may have changed its units.
fn may_be_rounded(json: &Value) -> bool {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match json {
        Value::Array(items) => items.iter().any(may_be_rounded),
        Value::Object(fields) => fields.values().any(may_be_rounded),
        _ => json.is_f64() && json.as_f64().is_some_and(|number| number.abs() >= EXACT),
    }
}

fn parse(
    headers: &HeaderMap,
    bytes: &[u8],
    limits: BodyLimits,
) -> Result<Vec<Document>, Rejection> {
    if bytes.is_empty() {
        return Ok(vec![Document::typed(Map::new().into())]);
    }
    let media = media_type(headers)?;
    let unsupported = |detail| Err(Rejection::new(RejectionKind::UnsupportedEncoding, detail));
    if !media.as_ref().is_none_or(|media| is_utf8(media, bytes)) {
        return unsupported("A rule must read this body, and reads only UTF-8. Send it as UTF-8.");
    }
    let essence = media.as_ref().map(Mime::essence_str);
    let as_form = || form::urlencoded(bytes, limits.max_nesting);

    if looks_like_json(bytes) || essence.is_some_and(|essence| essence.ends_with("json")) {
        let mut documents = vec![Document::typed(parse_json(bytes, limits.max_nesting)?)];
        if essence.is_some_and(|essence| essence.starts_with("multipart/")) {
            return Err(Rejection::ambiguous(
                "The body is JSON, but its Content-Type is multipart.",
            ));
        }
        // A string in the JSON can hold `&amount=5000`, which a form parser would find.
        let mut pieces = bytes.split(|byte| b"&;".contains(byte)).skip(1);
        if may_be_form(headers) && pieces.any(|piece| piece.contains(&b'=')) {
            documents.extend(as_form()?.into_iter().map(Document::text));
        }
        return Ok(documents);
    }
    // JSON in UTF-16, or after a comment, must not pass for a form that lacks a rule's fields.
    let is_form = || {
        let name = bytes.split(|byte| *byte == b'=').next().unwrap_or_default();
        name.len() < bytes.len()
            && !name.iter().any(|byte| b"{</#".contains(byte))
            && str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'))
    };
    let forms = match (&media, essence) {
        (Some(media), Some("multipart/form-data")) => {
            multipart_readings(media, bytes, limits.max_nesting)?
        }
        (_, None | Some("application/x-www-form-urlencoded")) if is_form() => as_form()?,
        _ => {
            return Err(Rejection::new(
                RejectionKind::PolicyError,
                "A rule must read this body, which is neither JSON nor a form.",
            ));
        }
    };
    Ok(forms.into_iter().map(Document::text).collect())
}
