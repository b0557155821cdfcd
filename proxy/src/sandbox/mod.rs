//! Confines the command of `holdshort run --sandbox`, so that the sidecar is its only way out.
//!
//! `layout` decides what the command may read and write, and `bubblewrap` starts it that way, in
//! new namespaces and under the filter of `seccomp`. The `launcher` runs first, and passes out the
//! sockets on which `network` then listens.

mod bubblewrap;
mod channel;
mod credentials;
mod direct;
mod dns;
mod files;
mod git;
mod launcher;
mod layout;
mod mounts;
mod network;
mod search;
mod seccomp;
mod unix_sockets;
mod watch;

pub use self::bubblewrap::Sandbox;
pub use self::files::ClientFiles;
pub use self::launcher::{LAUNCH_COMMAND, launch};
pub use self::layout::Layout;
pub use self::network::Network;
