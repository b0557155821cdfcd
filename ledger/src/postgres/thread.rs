//! The thread on which a replica talks to PostgreSQL.
//!
//! A commit takes several round trips. On the workers that serve requests, each would wait its turn
//! behind all the requests that the last commit released.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use tokio::runtime::{Builder, Runtime};

pub fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        Builder::new_multi_thread().worker_threads(1).thread_name("database").enable_all().build()
    });
    RUNTIME.as_ref().map_err(|error| anyhow!("cannot start a thread for the database: {error}"))
}
