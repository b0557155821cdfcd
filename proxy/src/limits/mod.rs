//! Bounds on what callers may use: connections, origins, bytes and CPU.

pub mod body;
pub mod breakers;
pub mod bytes;
pub mod connections;
pub mod cpu;
pub mod descriptors;
mod origins;
pub mod socket;
pub mod tasks;

pub use self::connections::ConnectionSlot;
pub use self::origins::{OriginLimiter, OriginSlot};
pub use self::socket::Peer;
