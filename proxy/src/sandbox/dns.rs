//! The sandbox's name server. It asks nobody, so no name leaves through DNS. Each name gets a
//! loopback address of its own, and the address that a client dials then says which host it wants.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use parking_lot::Mutex;
use simple_dns::rdata::RData;
use simple_dns::{CLASS, Packet, PacketFlag, RCODE, ResourceRecord, TYPE};
use tokio::net::UdpSocket;

use crate::http::target::canonical_host;

const FIRST_ADDRESS: u32 = Ipv4Addr::new(127, 128, 0, 1).to_bits();
const MAX_NAMES: u32 = 65_536;
const MAX_QUERY_BYTES: usize = 1232;
const TTL_SECONDS: u32 = 3600;

#[derive(Default)]
pub struct Names {
    addresses: HashMap<Arc<str>, Ipv4Addr>,
    hosts: HashMap<IpAddr, Arc<str>>,
}

impl Names {
    /// The name that was given this address, or else the address itself.
    pub fn host(&self, address: IpAddr) -> String {
        self.hosts.get(&address).map_or_else(|| address.to_string(), ToString::to_string)
    }

    fn address(&mut self, host: &str) -> Option<Ipv4Addr> {
        if let Some(address) = self.addresses.get(host) {
            return Some(*address);
        }
        let count = u32::try_from(self.hosts.len()).ok().filter(|count| *count < MAX_NAMES)?;
        let (host, address) = (Arc::<str>::from(host), Ipv4Addr::from_bits(FIRST_ADDRESS + count));
        self.hosts.insert(address.into(), host.clone());
        self.addresses.insert(host, address);
        Some(address)
    }

    /// A question about anything but an IPv4 address gets an empty answer.
    fn answer(&mut self, query: &[u8]) -> Option<Vec<u8>> {
        let query = Packet::parse(query).ok().filter(|it| !it.has_flags(PacketFlag::RESPONSE))?;
        let mut reply = Packet::new_reply(query.id());
        reply.set_flags(PacketFlag::RECURSION_DESIRED | PacketFlag::RECURSION_AVAILABLE);
        let question = query.questions.into_iter().next()?;
        if question.qtype == TYPE::A.into() {
            let name = question.qname.clone();
            match canonical_host(&name.to_string()).and_then(|host| self.address(&host)) {
                Some(address) => {
                    let data = RData::A(address.into());
                    reply.answers.push(ResourceRecord::new(name, CLASS::IN, TTL_SECONDS, data));
                }
                None => *reply.rcode_mut() = RCODE::NameError,
            }
        }
        reply.questions.push(question);
        reply.build_bytes_vec_compressed().ok()
    }
}

pub async fn serve(socket: UdpSocket, names: Arc<Mutex<Names>>) {
    let mut buffer = [0; MAX_QUERY_BYTES];
    while let Ok((length, client)) = socket.recv_from(&mut buffer).await {
        let reply = buffer.get(..length).and_then(|query| names.lock().answer(query));
        if let Some(reply) = reply {
            let _ = socket.send_to(&reply, client).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{MAX_NAMES, Names};

    #[test]
    fn a_name_keeps_its_address_and_the_table_is_bounded() {
        let mut names = Names::default();
        let first = names.address("0.test");
        assert!((1..MAX_NAMES).all(|number| names.address(&format!("{number}.test")).is_some()));
        assert_eq!(names.address("one-more.test"), None);
        assert_eq!(names.address("0.test"), first);
        assert_eq!(first.map(|address| names.host(address.into())).as_deref(), Some("0.test"));
    }
}
