//! The network: TLS, the CA, dialling under the address rules, and connection pools.

pub mod address;
pub mod ca;
mod client;
mod connector;
mod dial;
mod parent;
mod pool;
pub mod tls;

pub use self::client::InternalClient;
pub use self::connector::{Protocol, Route};
pub use self::dial::Dialer;
pub use self::parent::ParentProxy;
pub use self::pool::{Pools, SendError};
