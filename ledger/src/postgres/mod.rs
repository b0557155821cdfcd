//! Connects to PostgreSQL the way libpq does, directly or through a pooler.
//!
//! sqlx cannot limit trust to one CA, bind a login to its TLS session, or try several hosts, and it
//! cannot be handed an open stream. So it connects to a private socket in this process, and the
//! [`tunnel`] behind that socket opens the real session and relays it.

mod pooler;
mod session;
mod thread;
mod tls;
mod tunnel;
mod url;
mod wire;

pub use self::session::{IS_DIRECT, set_statements};
pub use self::thread::runtime;
pub use self::tunnel::start;
pub use self::url::client_key_file;
