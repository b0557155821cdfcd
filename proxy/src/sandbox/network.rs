//! Serves the sandbox's network from outside it. That network has only a loopback interface, and
//! these sockets are the only ones in it that belong to a process outside.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::OwnedFd;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use futures_util::FutureExt as _;
use parking_lot::Mutex;
use socket2::Socket;
use tokio::net::{TcpListener, UdpSocket};

use super::direct::ImplicitConnect;
use super::dns::{self, Names};
use crate::control::Control;
use crate::inbound::Proxy;

const BACKLOG: i32 = 4096;
const DNS_PORT: u16 = 53;

pub struct Network {
    pub proxy: Arc<Proxy>,
    pub proxy_port: u16,
    /// It has only the routes that need no operator.
    pub control: Control,
    pub control_port: u16,
    /// The `Proxy-Authorization` that is sent for a client that knows of no proxy.
    pub credentials: String,
    /// The ports that the policy names. Such a client is intercepted on these, 80 and 443.
    pub named_ports: BTreeSet<u16>,
}

impl Network {
    /// The TCP addresses to listen on: the control API's, the proxy's, and the intercepted ones.
    pub(super) fn addresses(&self) -> Vec<SocketAddr> {
        let own = [self.control_port, self.proxy_port];
        let intercepted = &self.named_ports | &BTreeSet::from([80, 443]);
        let intercepted = intercepted.into_iter().filter(|port| !own.contains(port));
        let own = own.into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into());
        own.chain(intercepted.map(|port| (Ipv4Addr::UNSPECIFIED, port).into())).collect()
    }

    /// Takes the launcher's sockets: one for UDP, and then one for each of the addresses.
    pub(super) fn serve(self, sockets: Vec<OwnedFd>) -> Result<()> {
        let mut sockets = sockets.into_iter().map(Socket::from);
        let mut bind = |address: SocketAddr| {
            let socket = sockets.next().context("the launcher sent too few sockets")?;
            let bound = socket.bind(&address.into());
            bound.with_context(|| format!("cannot listen on {address} in the sandbox"))?;
            socket.set_nonblocking(true)?;
            anyhow::Ok(socket)
        };
        let name_server =
            UdpSocket::from_std(bind((Ipv4Addr::LOCALHOST, DNS_PORT).into())?.into())?;
        let listeners = self.addresses().into_iter().map(|address| {
            let socket = bind(address)?;
            socket.listen(BACKLOG)?;
            Ok(TcpListener::from_std(socket.into())?)
        });
        let mut listeners = listeners.collect::<Result<Vec<_>>>()?;

        let Self { proxy, proxy_port, control, credentials, .. } = self;
        let names = Arc::<Mutex<Names>>::default();
        tokio::spawn(dns::serve(name_server, names.clone()));
        tokio::spawn(control.listen(listeners.remove(0)));
        tokio::spawn(proxy.server.clone().accept(listeners, move |socket, peer| {
            match peer.local_address().filter(|dialled| dialled.port() != proxy_port) {
                None => proxy.clone().serve(socket, peer).boxed(),
                Some(dialled) => {
                    let authority =
                        format!("{}:{}", names.lock().host(dialled.ip()), dialled.port());
                    let socket = ImplicitConnect::new(socket, &authority, &credentials);
                    proxy.clone().serve(socket, peer).boxed()
                }
            }
        }));
        Ok(())
    }
}
