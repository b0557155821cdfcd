//! Decodes a body in every charset that a client could take it to have.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use regex::bytes::Regex;

use super::super::errors::{Result, unreadable};

/// Files of these types can be all ASCII, and still show words that their bytes do not spell.
const DOCUMENT_TYPES: [&str; 6] =
    ["image/", "audio/", "video/", "application/pdf", "application/postscript", "application/rtf"];

/// Browsers look this far into a page for its `<meta charset>`.
const PRESCAN_BYTES: usize = 1024;

/// A shorter run of valid UTF-8 inside text of another charset is taken for chance.
const MIN_RUN_BYTES: usize = 12;

type Pattern = LazyLock<Result<Regex, regex::Error>>;

static HEADER_LABEL: Pattern =
    LazyLock::new(|| Regex::new(r#"(?i-u)charset\s*=\s*["']?([\w:.-]+)"#));
static PAGE_LABEL: Pattern = LazyLock::new(|| {
    Regex::new(r#"(?i-u)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)"#)
});

pub fn readings<'a>(headers: &HeaderMap, body: &'a [u8]) -> Result<Vec<Cow<'a, str>>> {
    let mut readings = Vec::new();
    let encodings = encodings(headers, body)?;
    for encoding in &encodings {
        let text = encoding.decode_with_bom_removal(body).0;
        if text.bytes().any(is_binary) {
            return Err(unreadable("it is not text"));
        }
        if !readings.contains(&text) {
            readings.push(text);
        }
    }
    // Many clients ignore the label and read UTF-8, so a false label must not hide words from us.
    if !encodings.contains(&UTF_8) {
        let shows_ascii = encodings.iter().any(|encoding| encoding.is_ascii_compatible());
        let runs = body.utf8_chunks().flat_map(|chunk| chunk.valid().split('\0'));
        let hidden =
            runs.filter(|run| run.len() >= MIN_RUN_BYTES && !(shows_ascii && run.is_ascii()));
        readings.push(hidden.collect::<Vec<_>>().join("\n").into());
    }
    Ok(readings)
}

/// The charsets that the headers, the byte order mark and the page itself name.
fn encodings(headers: &HeaderMap, body: &[u8]) -> Result<Vec<&'static Encoding>> {
    let mut encodings = Vec::from_iter(Encoding::for_bom(body).map(|(encoding, _)| encoding));
    for value in headers.get_all(CONTENT_TYPE) {
        let value = value.as_bytes().to_ascii_lowercase();
        let is_document = DOCUMENT_TYPES.iter().any(|name| value.starts_with(name.as_bytes()));
        if is_document && !value.starts_with(b"image/svg+xml") {
            return Err(unreadable("it is not text"));
        }
        match label(&HEADER_LABEL, &value) {
            // This label leaves the byte order to the mark.
            Some(b"utf-16") if !encodings.is_empty() => {}
            Some(label) => encodings.push(encoding(label)?),
            None => {}
        }
    }
    if let Some(label) = label(&PAGE_LABEL, body.get(..PRESCAN_BYTES).unwrap_or(body)) {
        // A label that could be read as ASCII is not in UTF-16, whatever it says.
        encodings.push(encoding(label)?.output_encoding());
    }
    if encodings.is_empty() {
        encodings.push(if str::from_utf8(body).is_ok() { UTF_8 } else { WINDOWS_1252 });
    }
    encodings.dedup();
    Ok(encodings)
}

fn label<'a>(pattern: &Pattern, text: &'a [u8]) -> Option<&'a [u8]> {
    Some(pattern.as_ref().ok()?.captures(text)?.get(1)?.as_bytes())
}

fn encoding(label: &[u8]) -> Result<&'static Encoding> {
    // Servers also write the spellings of other languages, such as `utf_8` and `latin-1`.
    let hyphens = label.iter().map(|byte| if *byte == b'_' { b'-' } else { *byte });
    let plain = label.iter().copied().filter(u8::is_ascii_alphanumeric);
    let spellings = [label.to_vec(), hyphens.collect(), plain.collect()];
    let known = spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label));
    known.ok_or_else(|| unreadable("its charset is not one that browsers know"))
}

/// These are the "binary data bytes" of the WHATWG's MIME Sniffing standard.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0x00..=0x08 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f)
}
