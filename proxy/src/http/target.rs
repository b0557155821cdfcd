//! Where a request is going. Every place that names its host must name the same one.

use std::borrow::Cow;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use http::header::HOST;
use http::request::Parts;
use http::uri::{Authority, Scheme};
use http::{Method, Version};

use super::refusal::Refusal;

const MAX_HOST: usize = 253;

#[derive(Clone, Debug)]
pub struct Target {
    pub secure: bool,
    /// In lower case, with no trailing dot and no brackets.
    pub host: Arc<str>,
    pub port: u16,
    /// As the caller spelt it, which a signed URL depends on.
    pub authority: Authority,
}

/// A tunnel that ends here. Nothing is dialled for it, and each request inside is judged by itself.
#[derive(Debug)]
pub struct Intercepted {
    pub target: Target,
    /// The run of those requests inside that name none.
    pub run: Option<Arc<str>>,
    pub server_name: Option<String>,
}

fn default_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

/// Returns a host's canonical spelling. Resolvers read `0x7f.1` and `2130706433` as addresses, where the rules
/// would see names, so those are refused.
pub fn canonical_host(host: &str) -> Option<Cow<'_, str>> {
    if let Some(address) = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        let address = IpAddr::from(address.parse::<Ipv6Addr>().ok()?).to_canonical();
        return Some(address.to_string().into());
    }
    let mut host = Cow::from(host.strip_suffix('.').unwrap_or(host));
    if host.bytes().any(|byte| byte.is_ascii_uppercase()) {
        host.to_mut().make_ascii_lowercase();
    }
    let is_label = |label: &str| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        !label.is_empty() && label.bytes().all(is_plain)
    };
    let is_number = |label: &str| match label.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => label.bytes().all(|byte| byte.is_ascii_digit()),
    };
    let is_name = host.len() <= MAX_HOST
        && host.split('.').all(is_label)
        && !host.rsplit('.').next().is_some_and(is_number);
    (is_name || host.parse::<Ipv4Addr>().is_ok()).then_some(host)
}

impl Target {
    fn new(
        authority: &Authority,
        secure: bool,
        default_port: Option<u16>,
    ) -> Result<Self, Refusal> {
        if authority.as_str().contains('@') {
            return Err(Refusal::bad_request(
                "The URL has a user name in it. Send credentials in a header.",
            ));
        }
        let host = canonical_host(authority.host()).ok_or_else(|| {
            Refusal::bad_request("The host must be a DNS name, or an IP address in its usual form.")
        })?;
        let port = match authority.as_str().strip_prefix(authority.host()) {
            Some("" | ":") => default_port,
            _ => authority.port_u16().filter(|port| *port != 0),
        };
        let port = port.ok_or_else(|| Refusal::bad_request("Give a port, from 1 to 65535."))?;
        Ok(Self { secure, host: host.into(), port, authority: authority.clone() })
    }

    pub fn of_connect(head: &Parts) -> Result<Self, Refusal> {
        let authority = head.uri.authority().filter(|_| head.uri.scheme().is_none());
        let refusal = || Refusal::bad_request("CONNECT takes a host and a port.");
        Self::new(authority.ok_or_else(refusal)?, true, None)
    }

    pub fn of(head: &Parts, tunnel: Option<&Intercepted>) -> Result<Self, Refusal> {
        if head.method == Method::CONNECT {
            return Err(Refusal::bad_request("A tunnel cannot be opened inside another."));
        }
        let expected = tunnel.map(|it| &it.target.authority).or(head.uri.authority());
        let host_header = host_header(head, expected)?;
        match tunnel {
            None => Self::of_url(head),
            Some(tunnel) => Self::inside(tunnel, head, host_header.as_ref()),
        }
    }

    /// RFC 9112, section 3.2.2: a proxy goes by the URL, whatever `Host` says.
    fn of_url(head: &Parts) -> Result<Self, Refusal> {
        let (Some(scheme), Some(authority)) = (head.uri.scheme(), head.uri.authority()) else {
            return Err(Refusal::bad_request(
                "This is Holdshort's proxy port, which takes whole URLs. Set it as your client's \
                 HTTP proxy; the control API is on another port.",
            ));
        };
        let secure = *scheme == Scheme::HTTPS;
        if !secure && *scheme != Scheme::HTTP {
            return Err(Refusal::bad_request("Only http and https URLs can be proxied."));
        }
        Self::new(authority, secure, Some(default_port(secure)))
    }

    fn inside(
        tunnel: &Intercepted,
        head: &Parts,
        host: Option<&Authority>,
    ) -> Result<Self, Refusal> {
        let disagree = |what: &str| {
            Refusal::ambiguous(format!(
                "The tunnel was opened to {}, but {what} names another place. Open a tunnel for \
                 each host.",
                tunnel.target.authority
            ))
        };
        let secure = tunnel.target.secure;
        let server_name = tunnel.server_name.as_deref().map(canonical_host);
        if server_name.is_some_and(|name| name.as_deref() != Some(&*tunnel.target.host)) {
            return Err(disagree("the TLS server name (SNI)"));
        }
        let scheme = if secure { Scheme::HTTPS } else { Scheme::HTTP };
        if head.uri.scheme().is_some_and(|named| *named != scheme) {
            return Err(disagree("the request's scheme"));
        }
        let mut target = tunnel.target.clone();
        for authority in [host, head.uri.authority()].into_iter().flatten() {
            if authority.as_str() == target.authority.as_str() {
                continue;
            }
            // Some clients leave even an unusual port out of `Host`. The tunnel's is the one dialled.
            target = Self::new(authority, secure, Some(tunnel.target.port))?;
            if (&target.host, target.port) != (&tunnel.target.host, tunnel.target.port) {
                return Err(disagree("the request's Host"));
            }
        }
        Ok(target)
    }

    fn bracketed(&self) -> Cow<'_, str> {
        if self.host.contains(':') {
            format!("[{}]", self.host).into()
        } else {
            Cow::from(&*self.host)
        }
    }

    /// The scheme, host and port in one spelling.
    pub fn origin(&self) -> impl fmt::Display {
        let scheme = if self.secure { "https" } else { "http" };
        fmt::from_fn(move |out| match self.port {
            port if port == default_port(self.secure) => {
                write!(out, "{scheme}://{}", self.bracketed())
            }
            port => write!(out, "{scheme}://{}:{port}", self.bracketed()),
        })
    }

    /// What an idempotency key is kept under. A host's HTTP and HTTPS count as one service.
    pub fn service(&self) -> Arc<str> {
        match self.port {
            80 | 443 => self.host.clone(),
            port => format!("{}:{port}", self.bracketed()).into(),
        }
    }

    /// The authority to dial: as the caller spelt it, unless that leaves out an unusual port.
    pub fn dialled(&self) -> Result<Authority, http::uri::InvalidUri> {
        if self.authority.port_u16().unwrap_or(default_port(self.secure)) == self.port {
            Ok(self.authority.clone())
        } else {
            format!("{}:{}", self.authority.host(), self.port).parse()
        }
    }
}

/// A header that is spelt as `expected` is not parsed again.
fn host_header(head: &Parts, expected: Option<&Authority>) -> Result<Option<Authority>, Refusal> {
    let mut values = head.headers.get_all(HOST).iter();
    match (values.next(), values.next()) {
        (None, _) if head.version != Version::HTTP_11 => Ok(None),
        (Some(value), None) if expected.is_some_and(|it| value == it.as_str()) => {
            Ok(expected.cloned())
        }
        (Some(value), None) => Authority::try_from(value.as_bytes())
            .map(Some)
            .map_err(|_| Refusal::bad_request("The Host header is not a host and port.")),
        _ => Err(Refusal::bad_request("A request must have exactly one Host header.")),
    }
}

#[cfg(test)]
mod tests {
    use super::canonical_host;

    #[test]
    fn a_host_has_one_spelling_or_is_refused() {
        for (host, canonical) in [
            ("API.Example.COM.", "api.example.com"),
            ("my_service", "my_service"),
            ("1password.example", "1password.example"),
            ("192.0.2.1", "192.0.2.1"),
            ("[2001:DB8:0::1]", "2001:db8::1"),
            ("[::ffff:192.0.2.1]", "192.0.2.1"),
        ] {
            assert_eq!(canonical_host(host).as_deref(), Some(canonical));
        }
        for host in
            ["", "a..b", "a.b..", "3221225985", "0xc0.0.2.1", "192.0.513", "192.0.02.1", "a%2eb"]
        {
            assert_eq!(canonical_host(host), None, "{host}");
        }
    }
}
