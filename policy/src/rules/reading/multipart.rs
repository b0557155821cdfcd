//! The fields of a `multipart/form-data` body.
//!
//! Parsers differ most over what they forgive, so this one forgives nothing: it takes the form
//! that browsers and HTTP libraries write, and calls any other ambiguous.

use memchr::memmem;
use mime::Mime;

use super::encoding;
use super::form::Form;
use crate::rules::{BodyLimits, Document, Rejection};

const MAX_PARTS: usize = 10_000;
const MAX_HEADERS: usize = 8;
/// A file's field name is kept three times, so a long one would multiply the body's size.
const MAX_FILE_FIELD_NAME: usize = 1024;

fn unusual(what: &str) -> Rejection {
    Rejection::ambiguous(format!("Servers could read this multipart body in several ways: {what}."))
}

pub fn readings(media: &Mime, body: &[u8], limits: BodyLimits) -> Result<Vec<Document>, Rejection> {
    // Some parsers take the first `boundary=` that they see, even inside another parameter.
    let mentions = media.as_ref().to_ascii_lowercase().matches("boundary=").count();
    let boundary = media.get_param(mime::BOUNDARY).map(|boundary| boundary.as_str());
    match boundary.filter(|it| mentions == 1 && !it.contains([',', ';', '\\'])) {
        Some(boundary) => fields(body, boundary, limits)?.readings(),
        _ => {
            Err(Rejection::ambiguous("A multipart Content-Type needs exactly one plain boundary."))
        }
    }
}

/// A text part gives its text. A file `f` gives `f[filename]`, `f[content_type]` and `f[size]`.
fn fields(body: &[u8], boundary: &str, limits: BodyLimits) -> Result<Form, Rejection> {
    let delimiter = format!("--{boundary}");
    let finder = memmem::Finder::new(&delimiter);
    let framing = || unusual("its boundaries are not each on a line of their own, ended by CRLF");
    let mut rest = body.strip_prefix(delimiter.as_bytes()).ok_or_else(framing)?;
    let mut form = Form::new(0, limits);
    for number in 0..=MAX_PARTS {
        if rest.trim_ascii_end() == b"--" {
            return Ok(form);
        }
        let split = finder.find(rest).and_then(|end| rest.split_at_checked(end));
        let (part, next) = split.ok_or_else(framing)?;
        let part = part.strip_prefix(b"\r\n").and_then(|part| part.strip_suffix(b"\r\n"));
        read_part(part.ok_or_else(framing)?, number, &mut form)?;
        rest = next.get(delimiter.len()..).unwrap_or_default();
    }
    Err(unusual(&format!("it has more than {MAX_PARTS} parts")))
}

fn read_part(part: &[u8], number: usize, form: &mut Form) -> Result<(), Rejection> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let Ok(httparse::Status::Complete((length, headers))) =
        httparse::parse_headers(part, &mut headers)
    else {
        return Err(unusual("a part's headers are malformed"));
    };
    let (head, content) = part.split_at_checked(length).unwrap_or_default();
    if memchr::memchr_iter(b'\n', head).count() != memmem::find_iter(head, b"\r\n").count() {
        return Err(unusual("a part's headers do not end in CRLF"));
    }
    let header = |name: &str| {
        let mut found = headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        match (found.next().map(|header| str::from_utf8(header.value)), found.next()) {
            (None, _) => Ok(None),
            (Some(Ok(value)), None) => Ok(Some(value)),
            _ => Err(unusual("a part has a header twice, or one that is not UTF-8")),
        }
    };
    let is_plain = |coding: &str| {
        ["7bit", "8bit", "binary"].iter().any(|plain| coding.eq_ignore_ascii_case(plain))
    };
    if !header("content-transfer-encoding")?.is_none_or(is_plain) {
        return Err(unusual("a part has a Content-Transfer-Encoding"));
    }
    let content_type = header("content-type")?.unwrap_or("text/plain");
    let (name, filename) = header("content-disposition")?
        .and_then(disposition)
        .ok_or_else(|| unusual("a part's Content-Disposition is not `form-data; name=\"…\"`"))?;

    // To many parsers, a part with an empty file name is a text field.
    if let Some(filename) = filename.filter(|filename| !filename.is_empty()) {
        if name.len() > MAX_FILE_FIELD_NAME {
            return Err(unusual(&format!(
                "a file's field has a name of over {MAX_FILE_FIELD_NAME} bytes"
            )));
        }
        let size = content.len().to_string();
        let name = name.strip_suffix("[]").map_or(name.into(), |list| format!("{list}[{number}]"));
        let details = [("filename", filename), ("content_type", content_type), ("size", &size)];
        return details
            .iter()
            .try_for_each(|(key, value)| form.add(&format!("{name}[{key}]"), value));
    }
    let media = content_type.parse().ok();
    let is_utf8 = media.is_some_and(|media| encoding::is_utf8(&media, content));
    match str::from_utf8(content) {
        Ok(text) if is_utf8 && name != "_charset_" => form.add(name, text),
        _ => Err(unusual("a text part is not in UTF-8")),
    }
}

/// The `name` and `filename` of a part, provided that it has no other parameter and no escapes.
fn disposition(header: &str) -> Option<(&str, Option<&str>)> {
    let (kind, mut rest) = header.split_once(';')?;
    let (mut name, mut filename) = (None, None);
    while !rest.is_empty() {
        let (key, tail) = rest.trim_start().split_once('=')?;
        let (value, tail) = match tail.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => {
                tail.split_at_checked(tail.find([';', ' ', '"', '\'']).unwrap_or(tail.len()))?
            }
        };
        let slot = match key.to_ascii_lowercase().as_str() {
            "name" if !value.contains('%') => &mut name,
            "filename" => &mut filename,
            _ => return None,
        };
        if value.contains(['\\', ';']) || slot.replace(value).is_some() {
            return None;
        }
        rest = if tail.is_empty() { tail } else { tail.strip_prefix(';')? };
    }
    kind.eq_ignore_ascii_case("form-data").then_some((name?, filename))
}
