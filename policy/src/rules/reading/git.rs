//! The refs that a git push over HTTP would change. See `gitprotocol-pack(5)`.

use serde_json::json;

use super::encoding;
use super::limits::{MAX_VALUES, too_many_values};
use crate::rules::document::{Document, Tag, Writer};
use crate::rules::{BodyLimits, Http, Rejection};

const SERVICE: &[u8] = b"git-receive-pack";
/// The lengths of a SHA-1 and a SHA-256 object id.
const ID_DIGITS: [usize; 2] = [40, 64];
/// An object and its four fields.
const VALUES_A_PUSH: usize = 5;

/// The value of `git`. A request that no server could take for a push has no pushes.
pub fn read(request: &Http<'_>, paths: &[&str], limits: BodyLimits) -> Result<Document, Rejection> {
    let body =
        request.body.ok_or_else(|| Rejection::error("A rule needs a body that was not read."))?;
    let types = request.headers.get_all(http::header::CONTENT_TYPE).iter().map(|it| it.as_bytes());
    let query =
        Vec::from_iter(percent_encoding::percent_decode_str(request.query.unwrap_or_default()));
    let mut places = paths.iter().map(|path| path.as_bytes()).chain(types).chain([&query[..]]);
    let names_service =
        |place: &[u8]| place.windows(SERVICE.len()).any(|part| part.eq_ignore_ascii_case(SERVICE));
    if body.is_empty() || !places.any(names_service) {
        return Ok(Document::from(&json!({ "pushes": [] })));
    }
    let body = encoding::decode(request.headers, body, limits.max_bytes)?;
    Ok(Document::object([("pushes", pushes(&body)?.root())]))
}

fn unreadable(why: &str) -> Rejection {
    Rejection::malformed(format!("A rule must read this git push, and cannot: {why}."))
}

/// Reads the commands. They end at the first flush packet, and the objects follow.
fn pushes(mut body: &[u8]) -> Result<Document, Rejection> {
    let (mut pushes, mut count) = (Writer::default(), 0);
    let list = pushes.open(Tag::List);
    while let Some(line) = next_packet(&mut body)? {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        // The client's capabilities follow a NUL.
        let command = line.split(|byte| *byte == 0).next().unwrap_or_default();
        let command = str::from_utf8(command).map_err(|_| unreadable("a ref is not UTF-8"))?;
        match Vec::from_iter(command.splitn(3, ' ')).as_slice() {
            ["shallow", id] if is_id(id) => {}
            ["push-cert"] => return Err(unreadable("it is signed. Push with --no-signed")),
            [old, new, name] if is_id(old) && is_id(new) && is_ref(name) => pushes.value(&json!({
                "ref": name,
                "old": old.to_ascii_lowercase(),
                "new": new.to_ascii_lowercase(),
                "delete": new.bytes().all(|digit| digit == b'0'),
            })),
            _ => return Err(unreadable("a command is not two object ids and a ref under refs/")),
        }
        count += 1;
        if count > MAX_VALUES / VALUES_A_PUSH {
            return Err(too_many_values());
        }
    }
    pushes.close(list);
    Ok(pushes.into())
}

/// Gives `None` for a flush packet. A packet starts with its whole length, as four hex digits.
fn next_packet<'a>(body: &mut &'a [u8]) -> Result<Option<&'a [u8]>, Rejection> {
    let mut length = [0; 2];
    let digits =
        body.split_off(..4).and_then(|digits| hex::decode_to_slice(digits, &mut length).ok());
    let length = digits.map(|()| usize::from(u16::from_be_bytes(length)));
    if length == Some(0) {
        return Ok(None);
    }
    let line = length.and_then(|length| body.split_off(..length.checked_sub(4)?));
    line.map(Some).ok_or_else(|| unreadable("a packet has a wrong length"))
}

fn is_id(text: &str) -> bool {
    ID_DIGITS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Refuses the spellings that git forbids, and that another server might tidy into a different ref.
fn is_ref(name: &str) -> bool {
    name.starts_with("refs/")
        && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
        && !name.ends_with('.')
        && !name.contains(|it: char| it.is_control() || it.is_whitespace() || "\\~^:".contains(it))
}
