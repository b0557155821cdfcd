//! Holdshort: a forward proxy that holds an AI agent's requests until its guardrails clear them.
//!
//! `docs/architecture.md` follows one request through these modules.

mod answers;
mod body;
mod cli;
mod control;
mod database;
mod evidence;
mod gatekeeper;
mod inbound;
mod keyfile;
mod ledger;
mod metrics;
mod pipeline;
mod refusal;
mod rulebook;
#[expect(dead_code, reason = "the pipeline does not call it yet")]
mod screen;
mod settings;
mod sidecar;
mod state;
mod tasks;
mod tls;
mod upstream;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
