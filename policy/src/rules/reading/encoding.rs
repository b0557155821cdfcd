//! Decodes `Content-Encoding` under a limit, and checks charsets. The body is sent as it came.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use http::HeaderMap;
use http::header::CONTENT_ENCODING;
use mime::Mime;
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::FrameDecoderError;

use crate::rules::{Rejection, RejectionKind};

const MAX_LAYERS: usize = 2;

/// RFC 9659 has every decoder take a window of this size.
const ZSTD_WINDOW: usize = 8 << 20;

pub fn decode<'a>(
    headers: &HeaderMap,
    body: &'a [u8],
    max_bytes: usize,
) -> Result<Cow<'a, [u8]>, Rejection> {
    let values = headers.get_all(CONTENT_ENCODING).iter();
    let codings: Vec<_> = values
        .flat_map(|value| value.as_bytes().split(|byte| *byte == b','))
        .map(|coding| coding.trim_ascii().to_ascii_lowercase())
        .filter(|coding| !coding.is_empty() && coding != b"identity")
        .collect();
    if codings.len() > MAX_LAYERS {
        return Err(unsupported());
    }
    let mut body = Cow::from(body);
    for coding in codings.iter().rev() {
        if !body.is_empty() && body.len() <= max_bytes {
            body = decompress(coding, &body, max_bytes)?.into();
        }
    }
    if body.len() > max_bytes {
        return Err(too_large(max_bytes));
    }
    Ok(body)
}

/// False if the body is too large, or grows too large as it is decoded.
pub fn decodes_within(headers: &HeaderMap, body: &[u8], max_bytes: usize) -> bool {
    let is_too_large = |rejection: Rejection| rejection.kind == RejectionKind::BodyTooLarge;
    body.len() <= max_bytes && !decode(headers, body, max_bytes).is_err_and(is_too_large)
}

fn too_large(max_bytes: usize) -> Rejection {
    let detail = format!("Decoding the body takes more than {max_bytes} bytes (--max-body).");
    Rejection::new(RejectionKind::BodyTooLarge, detail)
}

fn unsupported() -> Rejection {
    Rejection::new(
        RejectionKind::UnsupportedEncoding,
        "A rule must read this body, and cannot undo its Content-Encoding. Send it plain, or \
         with gzip, deflate or zstd.",
    )
}

/// Stops one byte past `max_bytes`.
fn decompress(coding: &[u8], mut input: &[u8], max_bytes: usize) -> Result<Vec<u8>, Rejection> {
    let mut output = Vec::new();
    let mut drain = |decoder: &mut dyn Read| {
        let room = max_bytes.saturating_add(1).saturating_sub(output.len());
        decoder.take(room as u64).read_to_end(&mut output).map(|read| read < room)
    };
    let ended = match coding {
        b"gzip" | b"x-gzip" => drain(&mut MultiGzDecoder::new(&mut input)),
        b"deflate" if has_zlib_header(input) => drain(&mut ZlibDecoder::new(&mut input)),
        b"deflate" => drain(&mut DeflateDecoder::new(&mut input)),
        b"zstd" => loop {
            let window = max_bytes.max(ZSTD_WINDOW) as u64;
            let frame = match StreamingDecoder::new_with_max_window_size(&mut input, window) {
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                    return Err(too_large(max_bytes));
                }
                frame => frame.map_err(io::Error::other),
            };
            match frame.and_then(|mut frame| drain(&mut frame)) {
                Ok(true) if !input.is_empty() => {}
                result => break result,
            }
        },
        _ => return Err(unsupported()),
    };
    match ended {
        // Bytes after the end of the stream would be sent, yet never judged.
        Ok(ended) if !ended || input.is_empty() => Ok(output),
        _ => Err(Rejection::malformed("The body is not compressed as its Content-Encoding says.")),
    }
}

/// RFC 9110 puts a zlib wrapper round `deflate`, which some clients leave off.
fn has_zlib_header(input: &[u8]) -> bool {
    matches!(input, [method, flags, ..]
        if method & 0x0f == 8 && u16::from_be_bytes([*method, *flags]).is_multiple_of(31))
}

/// Whether `bytes` say the same in the charset that `media` names as they do in UTF-8.
pub fn is_utf8(media: &Mime, bytes: &[u8]) -> bool {
    let mut charsets = media.params().filter(|(name, _)| *name == mime::CHARSET);
    charsets.all(|(_, charset)| match charset.as_str().to_ascii_lowercase().as_str() {
        "utf-8" | "utf8" => true,
        "us-ascii" | "iso-8859-1" | "windows-1252" => bytes.is_ascii(),
        _ => false,
    })
}
