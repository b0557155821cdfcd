//! The network: TLS, the CA, address rules, dialling, and the client for the sidecar's own calls.

pub mod ca;
pub mod tls;
