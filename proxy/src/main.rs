//! Holdshort: a forward proxy that holds an AI agent's requests until its guardrails clear them.
//!
//! `docs/architecture.md` follows one request through these modules.

mod answers;
mod body;
mod breakers;
mod cli;
mod control;
mod credentials;
mod database;
mod descriptors;
mod evidence;
mod gatekeeper;
mod heavy;
mod inbound;
mod keyfile;
mod ledger;
mod metrics;
mod outside;
mod pipeline;
mod refusal;
mod rulebook;
mod screen;
mod settings;
mod sidecar;
mod state;
mod tasks;
mod tls;
mod tokens;
mod upstream;

use std::process::ExitCode;

fn main() -> ExitCode {
    // A panic must not leave a sidecar running with half of its gate updated. The release profile
    // aborts too, but a crate that is installed from a registry comes without our profiles.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::abort();
    }));
    cli::main()
}
