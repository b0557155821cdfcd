//! Every value that a server could take a body to hold.
//!
//! Many servers ignore `Content-Type`, so what looks like JSON is read as JSON whatever it is
//! called. A body that cannot be read is an error, and never an empty object.

use http::HeaderMap;
use http::header::CONTENT_TYPE;
use mime::Mime;
use smallvec::{SmallVec, smallvec};

use super::{encoding, form, multipart, parse_document};
use crate::rules::document::{Document, JsonRef, Tag, Writer};
use crate::rules::{BodyLimits, Rejection, RejectionKind};

/// Judging a body can take this many times its decoded length. Usually it takes one or two: the
/// decoded text and its document. The rest is for a form with several readings, and for the
/// strings and lists that conditions build.
pub const MEMORY_FACTOR: usize = 6;

/// The readings of a body. Nearly every body has one.
pub type Documents = SmallVec<[Document; 1]>;

/// The most memory that judging `body` takes, beyond the body itself.
pub fn parse_memory(headers: &HeaderMap, body: &[u8], limits: BodyLimits) -> usize {
    match encoding::decoded_length(headers, body, limits.max_bytes) {
        Ok(length) => length.saturating_mul(MEMORY_FACTOR),
        // It is decoded as far as the limit or the damage, and is not parsed.
        Err(_) => limits.max_bytes,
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

fn media_type(headers: &HeaderMap) -> Result<Option<Mime>, Rejection> {
    let mut values = headers.get_all(CONTENT_TYPE).iter();
    let Some(first) = values.next() else { return Ok(None) };
    let media = match first.as_bytes() {
        // Parsing allocates, and a body is read as UTF-8 unless its type says otherwise.
        b"application/json" | b"application/json; charset=utf-8" => Some(mime::APPLICATION_JSON),
        b"application/x-www-form-urlencoded" => Some(mime::APPLICATION_WWW_FORM_URLENCODED),
        _ => first.to_str().ok().and_then(|it| it.trim_end_matches([';', ' ']).parse().ok()),
    };
    match media {
        Some(media) if values.all(|other| other == first) => Ok(Some(media)),
        _ => Err(Rejection::ambiguous("Content-Type is malformed or given twice. Send one type.")),
    }
}

pub(super) fn looks_like_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    matches!(bytes.trim_ascii_start().first(), Some(b'{' | b'['))
}

/// Gives at least one reading. An empty body is an object with no fields.
pub fn readings(
    headers: &HeaderMap,
    body: &[u8],
    limits: BodyLimits,
) -> Result<Documents, Rejection> {
    parse(headers, &encoding::decode(headers, body, limits.max_bytes)?, limits)
}

/// A body as a guardrail or a person is shown it: JSON or a form as its value, and other text as a
/// string. `None` if it is not text, or cannot be decoded.
pub fn shown_body(headers: &HeaderMap, body: &[u8], limits: BodyLimits) -> Option<Document> {
    let bytes = encoding::decode(headers, body, limits.max_bytes).ok()?;
    let documents = if bytes.is_empty() { None } else { parse(headers, &bytes, limits).ok() };
    match documents.unwrap_or_default().as_slice() {
        // A form's first reading has all its values. JSON that is a form too has no one value.
        [first, ..] if first.is_form() => return Some(first.clone()),
        [json] if !json.root().any(&may_be_rounded) => return Some(json.clone()),
        _ => {}
    }
    let mut writer = Writer::default();
    writer.scalar(
        if bytes.is_empty() { Tag::Null } else { Tag::String },
        str::from_utf8(&bytes).ok()?,
    );
    Some(writer.into())
}

/// Whether it is a number so large that reading it may have changed its last digits.
fn may_be_rounded(json: JsonRef<'_>) -> bool {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    json.as_number()
        .filter(|it| it.is_f64())
        .and_then(|it| it.as_f64())
        .is_some_and(|it| it.abs() >= EXACT)
}

fn parse(headers: &HeaderMap, bytes: &[u8], limits: BodyLimits) -> Result<Documents, Rejection> {
    if bytes.is_empty() {
        return Ok(smallvec![Document::empty_object()]);
    }
    let media = media_type(headers)?;
    if !media.as_ref().is_none_or(|media| encoding::is_utf8(media, bytes)) {
        let detail = "A rule must read this body, and reads only UTF-8. Send it as UTF-8.";
        return Err(Rejection::new(RejectionKind::UnsupportedEncoding, detail));
    }
    let essence = media.as_ref().map(Mime::essence_str);
    let as_form = || form::urlencoded(bytes, limits).map(Documents::from);

    if looks_like_json(bytes) || essence.is_some_and(|essence| essence.ends_with("json")) {
        let mut documents = Documents::from([parse_document(bytes, limits.max_nesting)?]);
        if essence.is_some_and(|essence| essence.starts_with("multipart/")) {
            let detail = "The body is JSON, but its Content-Type is multipart.";
            return Err(Rejection::ambiguous(detail));
        }
        // A string in the JSON can hold `&amount=5000`, which a form parser would find.
        let mut pieces = bytes.split(|byte| b"&;".contains(byte)).skip(1);
        if may_be_form(headers) && pieces.any(|piece| piece.contains(&b'=')) {
            documents.extend(as_form()?);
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
    match (&media, essence) {
        (Some(media), Some("multipart/form-data")) => {
            multipart::readings(media, bytes, limits).map(Documents::from)
        }
        (_, None | Some("application/x-www-form-urlencoded")) if is_form() => as_form(),
        _ => Err(Rejection::error("A rule must read this body, which is neither JSON nor a form.")),
    }
}
