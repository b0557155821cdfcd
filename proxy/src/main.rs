//! Holdshort: a forward proxy that holds an AI agent's requests until its guardrails clear them.
//! `docs/architecture.md` follows one request through these modules.

mod app;
mod cli;
mod config;
mod control;
mod credentials;
mod exporters;
mod gate;
mod guardrails;
mod http;
mod inbound;
mod keyfile;
mod limits;
mod metrics;
mod net;
mod pipeline;
#[cfg(target_os = "linux")]
mod sandbox;
mod traffic;
mod upstream;

/// A request allocates several buffers that are too large for the C library's fast path.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // A panic must not leave a sidecar running with half of its gate updated. The release profile
    // aborts too, but a crate that is installed from a registry comes without our profiles.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // The report never ends if nobody reads standard error.
        let _ = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(std::time::Duration::from_secs(1));
            std::process::abort();
        });
        report(panic);
        std::process::abort();
    }));
    cli::main()
}
