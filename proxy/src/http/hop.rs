//! Hop-by-hop headers, which a proxy must not pass on (RFC 9110, section 7.6).

use http::header::{CONNECTION, CONTENT_LENGTH, HeaderName, TRANSFER_ENCODING, UPGRADE, VIA};
use http::{HeaderMap, HeaderValue, Version};
use smallvec::SmallVec;

/// The comma-separated members of a header, over all of its lines.
pub fn members(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().map(|line| line.to_str().unwrap_or("?"));
    lines.flat_map(|line| line.split(',')).map(str::trim).filter(|member| !member.is_empty())
}

pub fn has_member(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    members(headers, name).any(|member| member.eq_ignore_ascii_case(wanted))
}

/// Whether the body has a transfer coding that we would not undo, and so could not pass on.
pub fn has_unknown_coding(headers: &HeaderMap) -> bool {
    let mut codings = members(headers, TRANSFER_ENCODING);
    codings.next().is_some_and(|coding| !coding.eq_ignore_ascii_case("chunked"))
        || codings.next().is_some()
}

/// Removes what was meant for this hop alone, our own headers among it.
pub fn strip(headers: &mut HeaderMap) {
    let is_chunked = headers.contains_key(TRANSFER_ENCODING);
    let is_hop_by_hop = |name: &&HeaderName| {
        let text = name.as_str();
        matches!(
            text,
            "connection"
                | "keep-alive"
                | "proxy-authenticate"
                | "proxy-authorization"
                | "proxy-connection"
                | "te"
                | "transfer-encoding"
                | "upgrade"
        ) || text.starts_with("holdshort-")
            || is_chunked && *name == CONTENT_LENGTH
    };
    let mut removed: SmallVec<[_; 4]> = headers.keys().filter(is_hop_by_hop).cloned().collect();
    // Without the filter, a long `Connection` would make this list long.
    for name in members(headers, CONNECTION).filter(|name| headers.contains_key(*name)) {
        removed.extend(name.parse().ok().filter(|name| !removed.contains(name)));
    }
    if removed.is_empty() {
        return;
    }
    // `HeaderMap::remove` would change the order of the rest.
    let lines: SmallVec<[_; 16]> = headers.drain().collect();
    let mut kept = None;
    for (name, value) in lines {
        // A line with no name has that of the line before.
        if let Some(name) = name {
            kept = Some(name).filter(|name| !removed.contains(name));
        }
        if let Some(name) = &kept {
            headers.append(name, value);
        }
    }
}

pub fn add_via(headers: &mut HeaderMap, received: Version) {
    let via = match received {
        Version::HTTP_10 => "1.0 holdshort",
        Version::HTTP_2 => "2 holdshort",
        _ => "1.1 holdshort",
    };
    headers.append(VIA, HeaderValue::from_static(via));
}

/// Says again, for the next hop, that the connection changes to `protocol`.
pub fn ask_upgrade(headers: &mut HeaderMap, protocol: HeaderValue) {
    headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
    headers.insert(UPGRADE, protocol);
}
