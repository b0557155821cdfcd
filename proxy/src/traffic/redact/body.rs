//! Gives the part of a body that is recorded. Bytes that are not text cannot be searched for
//! credentials, so none are kept.

use http::HeaderMap;
use http::header::CONTENT_TYPE;
use memchr::memmem;

use super::secrets::Secrecy;
use super::text::{Redactor, is_json};

/// `body` has been decoded. It gives `None` for a body that cannot be recorded.
pub fn redact(headers: &HeaderMap, body: &[u8], redactor: &mut Redactor) -> Option<String> {
    let media = headers.get(CONTENT_TYPE).map(|it| String::from_utf8_lossy(it.as_bytes()));
    let is_called = |name| media.as_ref().is_some_and(|it| it.to_ascii_lowercase().contains(name));
    if is_called("git-receive-pack") {
        return git_commands(body).map(|commands| commands.into());
    }
    if is_called("multipart/") && !body.is_empty() {
        return multipart(body, redactor);
    }
    // UTF-16 and protocol buffers can be valid UTF-8, but then they have control characters.
    let is_text = |text: &&str| !text.contains(|it: char| it < '\t');
    let text = str::from_utf8(body).ok().filter(is_text)?;
    Some(if is_json(text) {
        redactor.json(text)
    } else if text.trim_start().starts_with(['{', '[']) {
        redactor.text(&redactor.json(text)).into_owned()
    } else if is_called("x-www-form-urlencoded") || media.is_none() && !text.contains([' ', '\n']) {
        redactor.form(text)
    } else {
        redactor.text(text).into_owned()
    })
}

/// The packets of a push up to the first empty one, which name the refs. The objects follow them.
fn git_commands(body: &[u8]) -> Option<&str> {
    let mut end = 0;
    loop {
        match usize::from_str_radix(str::from_utf8(body.get(end..end + 4)?).ok()?, 16).ok()? {
            0 => return str::from_utf8(body.get(..end + 4)?).ok(),
            length => end += length,
        }
    }
}

/// The rules see only a file's name, type and size, so its content is replaced by as many dots.
fn multipart(body: &[u8], redactor: &Redactor) -> Option<String> {
    let delimiter = str::from_utf8(body.get(..memmem::find(body, b"\r\n")?)?).ok()?;
    let finder = memmem::Finder::new(Some(delimiter).filter(|it| it.starts_with("--"))?);
    let (mut output, mut rest) = (delimiter.to_owned(), body.get(delimiter.len()..)?);
    while let Some(end) = finder.find(rest) {
        let part = rest.get(..end)?.strip_suffix(b"\r\n")?;
        let (head, content) = part.split_at_checked(memmem::find(part, b"\r\n\r\n")? + 4)?;
        let head = str::from_utf8(head).ok()?;
        let parameter = |name: &str| {
            let found = head.split([';', '\r']).filter_map(|it| it.trim().split_once('='));
            let mut found = found.filter(|(key, _)| key.eq_ignore_ascii_case(name));
            found.next().map_or("", |(_, value)| value.trim_matches('"'))
        };
        output += &redactor.text(head);
        output += &match parameter("filename") {
            "" => redactor.value(Secrecy::of(parameter("name")), str::from_utf8(content).ok()?, 0),
            _ => ".".repeat(content.len()).into(),
        };
        output.extend(["\r\n", delimiter]);
        rest = rest.get(end + delimiter.len()..)?;
    }
    (rest.trim_ascii_end() == b"--").then(|| output + "--\r\n")
}
