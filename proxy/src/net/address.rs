//! Which addresses a rule may reach. The check is made on the address that is dialled, so no name
//! can lead anywhere else between the check and the connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use holdshort_policy::rules::Reach;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Public,
    Private,
    /// Link-local, and the other addresses at which clouds hand out credentials.
    LinkLocal,
    NotAHost,
}

fn kind_of_v4(address: Ipv4Addr) -> Kind {
    match address.octets() {
        [0, ..] | [224..=239, ..] | [255, 255, 255, 255] => Kind::NotAHost,
        [169, 254, ..] | [100, 100, 100, 200] | [168, 63, 129, 16] | [192, 0, 0, 192] => {
            Kind::LinkLocal
        }
        [10 | 127 | 240.., ..]
        | [100, 64..=127, ..]
        | [172, 16..=31, ..]
        | [192, 0, 0, _]
        | [192, 168, ..]
        | [198, 18..=19, ..] => Kind::Private,
        _ => Kind::Public,
    }
}

fn kind_of_v6(address: Ipv6Addr) -> Kind {
    let embedded =
        |high: u16, low: u16| kind_of_v4((u32::from(high) << 16 | u32::from(low)).into());
    match address.segments() {
        [0, 0, 0, 0, 0, 0, 0, 1] => Kind::Private,
        // Mapped, compatible, NAT64 and 6to4 addresses each stand for an IPv4 one.
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => embedded(high, low),
        [0xff00..=0xffff, ..] => Kind::NotAHost,
        [0xfe80..=0xfebf, ..] | [0xfd00, 0xec2, ..] | [0xfd20, 0xce, ..] => Kind::LinkLocal,
        [0x2000..=0x3fff, ..] => Kind::Public,
        _ => Kind::Private,
    }
}

/// Says why `address` is out of reach, if it is. `is_local` says whether it is this machine's.
pub fn check(
    address: SocketAddr,
    reach: Reach,
    listeners: &[SocketAddr],
    is_local: impl Fn(IpAddr) -> bool,
) -> Result<(), &'static str> {
    let ip = address.ip().to_canonical();
    let is_ours = |listener: &SocketAddr| {
        listener.port() == address.port()
            && (listener.ip().to_canonical() == ip
                || listener.ip().is_unspecified() && is_local(ip))
    };
    let kind = match ip {
        IpAddr::V4(ip) => kind_of_v4(ip),
        IpAddr::V6(ip) => kind_of_v6(ip),
    };
    match (kind, reach) {
        _ if listeners.iter().any(is_ours) => Err("one of the sidecar's own listeners"),
        (Kind::NotAHost, _) => Err("an address that no one host has"),
        (Kind::LinkLocal, Reach::Public | Reach::Private) => {
            Err("a link-local address, which a rule must name literally")
        }
        (Kind::Private, Reach::Public) => {
            Err("a private address, which a wildcard rule reaches only with `private: true`")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(ip: &str) -> [bool; 3] {
        let address = SocketAddr::new(ip.parse().unwrap(), 80);
        [Reach::Public, Reach::Private, Reach::Literal]
            .map(|reach| check(address, reach, &[], |_| false).is_ok())
    }

    #[test]
    fn each_kind_of_address_needs_its_kind_of_rule() {
        let table: [(&[&str], _); 4] = [
            (
                &["203.0.113.9", "172.32.0.1", "2001:db8::1", "64:ff9b::cb00:7109"],
                [true, true, true],
            ),
            (
                &[
                    "127.8.0.1",
                    "10.0.0.1",
                    "172.31.0.1",
                    "192.168.0.1",
                    "100.64.0.1",
                    "::1",
                    "fd12::1",
                ],
                [false, true, true],
            ),
            (
                &[
                    "169.254.0.7",
                    "fe80::1",
                    "::ffff:169.254.0.7",
                    "64:ff9b::a9fe:7",
                    "2002:a9fe:7::",
                ],
                [false, false, true],
            ),
            (&["0.0.0.0", "::", "224.0.0.1", "ff02::1", "255.255.255.255"], [false, false, false]),
        ];
        for (addresses, expected) in table {
            for address in addresses {
                assert_eq!(reaches(address), expected, "{address}");
            }
        }
    }

    #[test]
    fn our_own_listeners_are_out_of_any_rules_reach() {
        let listeners = ["127.0.0.1:7400".parse().unwrap(), "0.0.0.0:7401".parse().unwrap()];
        let is_local = |ip: IpAddr| ip.is_loopback() || ip == IpAddr::from([10, 0, 0, 5]);
        let reachable = |address: &str| {
            check(address.parse().unwrap(), Reach::Literal, &listeners, is_local).is_ok()
        };
        for ours in ["127.0.0.1:7400", "[::ffff:127.0.0.1]:7400", "127.0.0.9:7401", "10.0.0.5:7401"]
        {
            assert!(!reachable(ours), "{ours}");
        }
        for other in ["127.0.0.1:7402", "127.0.0.2:7400", "10.0.0.6:7401"] {
            assert!(reachable(other), "{other}");
        }
    }
}
