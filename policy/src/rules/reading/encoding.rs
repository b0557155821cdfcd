//! Decodes `Content-Encoding` under a limit, and checks charsets. The body is sent as it came.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use http::HeaderMap;
use http::header::CONTENT_ENCODING;
use mime::Mime;
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::rules::{Rejection, RejectionKind};

const MAX_LAYERS: usize = 2;

/// RFC 9659 has every decoder take a window of this size.
const ZSTD_WINDOW: usize = 8 << 20;

fn codings(headers: &HeaderMap) -> Result<Vec<Vec<u8>>, Rejection> {
    let values = headers.get_all(CONTENT_ENCODING).iter();
    let codings: Vec<_> = values
        .flat_map(|value| value.as_bytes().split(|byte| *byte == b','))
        .map(|coding| coding.trim_ascii().to_ascii_lowercase())
        .filter(|coding| !coding.is_empty() && coding != b"identity")
        .collect();
    if codings.len() > MAX_LAYERS { Err(unsupported()) } else { Ok(codings) }
}

/// Undoes `codings`, which are in the order that they were applied.
fn undo<'a>(
    codings: &[Vec<u8>],
    body: &'a [u8],
    max_bytes: usize,
) -> Result<Cow<'a, [u8]>, Rejection> {
    let mut body = Cow::from(body);
    for coding in codings.iter().rev() {
        let mut output = Vec::new();
        decompress(coding, &body, max_bytes, &mut output)?;
        body = output.into();
    }
    if body.len() > max_bytes { Err(too_large(max_bytes)) } else { Ok(body) }
}

pub fn decode<'a>(
    headers: &HeaderMap,
    body: &'a [u8],
    max_bytes: usize,
) -> Result<Cow<'a, [u8]>, Rejection> {
    undo(&codings(headers)?, body, max_bytes)
}

/// Gives bytes that [`decode`] turns back into `body`. They are framed, and are no smaller.
pub fn encode(headers: &HeaderMap, body: &[u8]) -> Option<Vec<u8>> {
    codings(headers).ok()?.iter().try_fold(body.to_vec(), |body, coding| {
        let (mut output, level) = (Vec::new(), Compression::none());
        match coding.as_slice() {
            _ if body.is_empty() => return Some(body),
            b"gzip" | b"x-gzip" => GzEncoder::new(&*body, level).read_to_end(&mut output).ok()?,
            b"deflate" => ZlibEncoder::new(&*body, level).read_to_end(&mut output).ok()?,
            b"zstd" => return Some(compress_to_vec(&*body, CompressionLevel::Uncompressed)),
            _ => return None,
        };
        Some(output)
    })
}

/// The length that [`decode`] would give, found without keeping the result.
pub fn decoded_length(
    headers: &HeaderMap,
    body: &[u8],
    max_bytes: usize,
) -> Result<usize, Rejection> {
    match codings(headers)?.split_first() {
        Some((first, rest)) => {
            decompress(first, &undo(rest, body, max_bytes)?, max_bytes, &mut io::sink())
        }
        None => Ok(undo(&[], body, max_bytes)?.len()),
    }
}

/// False if the body is too large, or grows too large as it is decoded.
pub fn decodes_within(headers: &HeaderMap, body: &[u8], max_bytes: usize) -> bool {
    let is_too_large = |rejection: Rejection| rejection.kind == RejectionKind::BodyTooLarge;
    body.len() <= max_bytes && !decoded_length(headers, body, max_bytes).is_err_and(is_too_large)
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

/// Returns the length of the output. It stops one byte past `max_bytes`, and then fails.
fn decompress(
    coding: &[u8],
    mut input: &[u8],
    max_bytes: usize,
    output: &mut impl Write,
) -> Result<usize, Rejection> {
    if input.is_empty() {
        return Ok(0);
    }
    let mut length = 0;
    let mut drain = |decoder: &mut dyn Read| {
        let room = max_bytes.saturating_add(1).saturating_sub(length);
        length += io::copy(&mut decoder.take(room as u64), output)? as usize;
        io::Result::Ok(length <= max_bytes)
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
        Ok(false) => Err(too_large(max_bytes)),
        // Bytes after the end of the stream would be sent, yet never judged.
        Ok(true) if input.is_empty() => Ok(length),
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
