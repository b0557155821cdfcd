//! Reads the requests of an HTTP Archive (HAR 1.2), as browsers and mitmproxy save it.

use std::fmt;

use anyhow::{Context as _, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use holdshort_policy::rules::HIDDEN;
use holdshort_policy::time::parse_timestamp;
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, EXPECT, HOST, UPGRADE};
use http::{HeaderMap, HeaderName, HeaderValue};
use serde::{Deserialize, Deserializer, de};
use url::Url;

use super::entry::{Action, Address, End, Entry, HttpEntry, Line, PolicyOutcome, authority};
use super::redact::hide_in_text;
use crate::http::hop;

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<HarEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HarEntry {
    started_date_time: String,
    request: Request,
    response: Option<Response>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: String,
    url: Text,
    #[serde(default)]
    headers: Vec<Field>,
    post_data: Option<PostData>,
    body_size: Option<i64>,
}

#[derive(Deserialize)]
struct Response {
    status: Option<i64>,
}

#[derive(Deserialize)]
struct Field {
    name: Text,
    value: Option<Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PostData {
    mime_type: Option<Text>,
    text: Option<Text>,
    encoding: Option<String>,
    params: Option<Vec<Field>>,
}

/// A JSON string that may have lone surrogates, which mitmproxy writes for bytes that are not text.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Text;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        parser.deserialize_bytes(Visitor)
    }
}

impl Field {
    fn value(&self) -> &str {
        self.value.as_ref().map_or("", |value| &value.0)
    }
}

/// No policy judged these requests, so each is an allowed action that no rule covered. They all
/// belong to one run, as they would under `holdshort run`.
pub fn parse(text: &str) -> Result<Vec<(usize, Line)>> {
    let har: Har = serde_json::from_str(text).map_err(|error| {
        anyhow!("it is neither a file that --learn wrote nor a HAR file: {error}")
    })?;
    let mut entries = Vec::new();
    for (number, given) in (1..).zip(har.log.entries) {
        let Some(request) = read_request(&given.request) else { continue };
        let time = parse_timestamp(&given.started_date_time).map_err(anyhow::Error::msg);
        let entry = Entry {
            id: number.to_string().into(),
            time_ms: time.with_context(|| format!("entry {number} has a bad `startedDateTime`"))?,
            action: Action::Http(request),
            run: Some(HIDDEN.into()),
            outcome: PolicyOutcome::allow(),
            uncovered: true,
            ..Entry::default()
        };
        let status = given.response.and_then(|it| it.status?.try_into().ok()).filter(|it| *it > 0);
        entries.push((number, End { id: entry.id.clone(), sent: true, status, code: None }, entry));
    }
    entries.sort_by_key(|(_, _, entry)| entry.time_ms);
    let lines = |(number, end, entry): (_, _, Entry)| {
        [(number, Line::Action(entry.into())), (number, Line::End(end))]
    };
    Ok(entries.into_iter().flat_map(lines).collect())
}

/// Gives `None` for what would not reach a proxy as a request, such as a `data:` URL or a CONNECT.
fn read_request(request: &Request) -> Option<HttpEntry> {
    let text = request.url.0.trim().split('#').next()?;
    let url = Url::parse(text).ok().filter(|_| !request.method.eq_ignore_ascii_case("CONNECT"))?;
    let (scheme, is_websocket) = match url.scheme() {
        scheme @ ("http" | "https") => (scheme, false),
        "ws" => ("http", true),
        "wss" => ("https", true),
        _ => return None,
    };
    let host = authority(url.host_str()?.trim_matches(['[', ']']), url.port());
    // `Url` tidies a path, and the rules must see it as it was sent.
    let rest = text.split_once("://")?.1;
    let target = rest.find(['/', '?']).and_then(|at| rest.get(at..)).unwrap_or_default();
    let (path, query) = target.split_at_checked(target.find('?').unwrap_or(target.len()))?;
    let path = hide_in_text(if path.is_empty() { "/" } else { path });
    let url = Some(format!("{scheme}://{host}{path}{query}"))
        .filter(|it| Address::parse(it).is_some())?;

    let mut headers = HeaderMap::new();
    for field in &request.headers {
        // HTTP/2's pseudo-headers have no valid name, and are left out.
        let name = HeaderName::try_from(&field.name.0).ok();
        for (name, line) in name.iter().cycle().zip(field.value().split('\n')) {
            headers.try_append(name, HeaderValue::from_str(line.trim()).ok()?).ok()?;
        }
    }
    let media = request.post_data.as_ref().and_then(|it| it.mime_type.as_ref());
    if let Some(media) = media.filter(|it| !it.0.is_empty()).and_then(|it| it.0.parse().ok()) {
        headers.try_entry(CONTENT_TYPE).ok()?.or_insert(media);
    }
    let upgrade = headers.get(UPGRADE).and_then(|it| it.to_str().ok()).filter(|it| *it != "h2c");
    let upgrade = upgrade.or(is_websocket.then_some("websocket")).map(str::to_owned);
    let body = read_body(request, &headers);
    hop::strip(&mut headers);
    headers.remove(EXPECT);
    headers.try_insert(HOST, host.parse().ok()?).ok()?;
    let headers = headers.iter().map(|(name, value)| {
        (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
    });
    let method = request.method.trim().to_ascii_uppercase();
    Some(HttpEntry { method, url, headers: headers.collect(), body, upgrade })
}

/// Gives `None` unless the file has the whole body. Browsers leave out large ones and uploaded files.
fn read_body(request: &Request, headers: &HeaderMap) -> Option<String> {
    let stated = headers.get(CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<i64>().ok());
    let data = request.post_data.as_ref();
    let text = match data.and_then(|it| it.text.as_ref()).filter(|it| !it.0.is_empty()) {
        Some(Text(text)) if data?.encoding.as_deref() == Some("base64") => {
            String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?
        }
        Some(Text(text)) => text.clone(),
        None if stated.or(request.body_size).is_none_or(|size| size <= 0) && data.is_none() => {
            return Some(String::new());
        }
        None => return form_from_params(data?, headers, stated.or(request.body_size)),
    };
    // mitmproxy saves a compressed body decoded, and a browser saves it as garbled text.
    if headers.contains_key(CONTENT_ENCODING) {
        let is_garbled = text.contains(|it: char| it < '\t' || it == char::REPLACEMENT_CHARACTER);
        return (!is_garbled).then_some(text);
    }
    let is_whole = |text: &String| stated.is_none_or(|it| usize::try_from(it) == Ok(text.len()));
    if is_whole(&text) {
        return Some(text);
    }
    // mitmproxy reads a form that names no character set as Latin-1.
    let bytes = text.chars().map(|it| u8::try_from(it).ok()).collect::<Option<_>>()?;
    String::from_utf8(bytes).ok().filter(is_whole)
}

fn form_from_params(data: &PostData, headers: &HeaderMap, size: Option<i64>) -> Option<String> {
    let fields = data.params.as_deref().unwrap_or_default();
    if fields.is_empty() {
        return (size == Some(0)).then(String::new);
    }
    let is_form = headers.get(CONTENT_TYPE)?.to_str().ok()?.contains("x-www-form-urlencoded");
    let mut form = form_urlencoded::Serializer::new(String::new());
    is_form.then(|| form.extend_pairs(fields.iter().map(|it| (&it.name.0, it.value()))).finish())
}
