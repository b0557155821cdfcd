//! A host, with or without a port: a name, `*.` and a name, `*`, or an address.

use std::borrow::Cow;
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

use crate::rules::Reach;

#[derive(Clone, Debug)]
pub struct HostPattern {
    /// A name or an address. For a wildcard it is what follows the `*`, as in `.example.com`.
    pub key: String,
    /// `Public` for a wildcard, `Private` for a name and `Literal` for an address.
    pub reach: Reach,
    pub port: Option<u16>,
}

/// The one spelling of a host. `None` if it is no name, or is an address in a form such as
/// `0x7f.1`, which resolvers accept and a rule would not recognise.
pub fn canonical_host(host: &str) -> Option<Cow<'_, str>> {
    match host.parse() {
        // The parser takes only one spelling of these.
        Ok(IpAddr::V4(_)) => return Some(host.into()),
        Ok(IpAddr::V6(address)) => return Some(address.to_canonical().to_string().into()),
        Err(_) => {}
    }
    let in_label = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    let is_name = host.split('.').all(|label| !label.is_empty() && label.bytes().all(in_label));
    let last = host.rsplit('.').next()?;
    let is_number = match last.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => last.bytes().all(|byte| byte.is_ascii_digit()),
    };
    (is_name && !is_number).then_some(host.into())
}

fn split_port(text: &str) -> Result<(&str, Option<u16>), String> {
    match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') && text.parse::<Ipv6Addr>().is_err() => {
            let port = port.parse().ok().filter(|port| *port != 0);
            Ok((host, Some(port.ok_or("a port is a number from 1 to 65535")?)))
        }
        _ => Ok((text, None)),
    }
}

impl HostPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains('/') {
            Err("give the host alone, as in `api.example.com`; a path goes in `path`")?;
        }
        if !text.is_ascii() {
            return Err("write an international name in its `xn--` form".into());
        }
        let text = text.to_ascii_lowercase();
        let (host, port) = split_port(&text)?;
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        let host = host.strip_suffix('.').unwrap_or(host);
        let parent = host.strip_prefix("*.");
        let name = canonical_host(parent.unwrap_or(host)).map(Cow::into_owned);
        let (key, reach) = match (name, parent, parent.unwrap_or(host).parse::<IpAddr>()) {
            _ if host == "*" => (String::new(), Reach::Public),
            (Some(name), Some(_), Err(_)) => (format!(".{name}"), Reach::Public),
            (Some(name), None, Err(_)) => (name, Reach::Private),
            (Some(address), None, Ok(_)) => (address, Reach::Literal),
            _ => return Err("a host is a name, an address, `*.` and a name, or `*`".into()),
        };
        Ok(Self { key, reach, port })
    }

    pub fn is_wildcard(&self) -> bool {
        self.reach == Reach::Public
    }

    pub fn matches(&self, host: &str, port: u16) -> bool {
        self.port.is_none_or(|own| own == port) && self.names(host)
    }

    fn names(&self, host: &str) -> bool {
        if self.is_wildcard() { host.ends_with(&self.key) } else { self.key == host }
    }

    pub fn covers(&self, other: &Self) -> bool {
        (self.port.is_none() || self.port == other.port) && self.names(&other.key)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.port.zip(other.port).is_none_or(|(own, others)| own == others)
            && (self.names(&other.key) || other.names(&self.key))
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.key {
            suffix if self.is_wildcard() => write!(out, "*{suffix}"),
            address if address.contains(':') => write!(out, "[{address}]"),
            name => write!(out, "{name}"),
        }?;
        self.port.map_or(Ok(()), |port| write!(out, ":{port}"))
    }
}
