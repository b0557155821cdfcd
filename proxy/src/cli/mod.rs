//! The commands, one in each file.

mod backup;
mod budgets;
mod clear;
pub mod client;
mod demo;
mod halt;
mod health;
mod holds;
mod hook;
mod init;
mod keygen;
mod ledger;
mod logging;
mod operator;
mod policy;
mod presets;
mod restore;
mod run;
mod serve;
mod stderr;

use std::io::{ErrorKind, Write as _, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory as _, Parser};

/// Holds an AI agent's requests until its guardrails clear them, and records every decision.
#[derive(Parser)]
#[command(name = "holdshort", version)]
enum Command {
    /// Race a guardrail against a tool, without a sidecar and through one
    Demo,
    /// Write a starter policy and a guardrail key
    Init(init::Args),
    /// Create a key pair: PATH.pem and PATH.pub.pem
    Keygen(keygen::Args),
    /// Run the sidecar
    Serve(serve::Args),
    /// Run a command behind its own sidecar
    Run(run::Args),
    #[cfg(target_os = "linux")]
    #[command(name = crate::sandbox::LAUNCH_COMMAND, hide = true)]
    Launch(run::confined::LaunchArgs),
    /// Ask about a coding agent's tool call: JSON on standard input, and exit 2 unless allowed
    Hook(hook::Args),
    /// Sign a clearance, and print it or post it
    Clear(clear::Args),
    /// List held requests, or show, approve or deny one
    Holds(holds::Args),
    /// Stop all agents or one: drop holds, cut streams and refuse new requests
    Halt(halt::Args),
    /// Lift a halt
    Resume(halt::Args),
    /// Show or reset what a user, session, run or agent has used of a budget
    Budgets(budgets::Args),
    /// Draft, check, test, replay, explain and sign policies
    #[command(subcommand)]
    Policy(policy::Command),
    /// Read and verify the ledger
    #[command(subcommand)]
    Ledger(ledger::Command),
    /// Copy the state folder to one file, while the sidecar runs or after
    Backup(backup::Args),
    /// Restore a backup: halted, and with every earlier allow revoked
    Restore(restore::Args),
    /// Exit with status 0 if a sidecar is ready
    Health(health::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let run = |command| {
        let runtime = tokio::runtime::Runtime::new()?;
        let result = runtime.block_on(dispatch(command));
        // A DNS lookup that hangs must not delay the exit.
        runtime.shutdown_background();
        result
    };
    let status = run(Command::parse()).unwrap_or_else(|error: anyhow::Error| {
        // A reader such as `head` has closed standard output.
        let kind = error.downcast_ref().map(std::io::Error::kind);
        if kind == Some(ErrorKind::BrokenPipe) && error.chain().count() == 1 {
            return ExitCode::SUCCESS;
        }
        stderr::say(format_args!("{error:#}"));
        ExitCode::FAILURE
    });
    let _ = stderr::Queued.flush();
    status
}

async fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => return run::run(args).await,
        Command::Policy(command) => return policy::run(command).await,
        #[cfg(target_os = "linux")]
        Command::Launch(args) => return run::confined::launch(&args),
        Command::Hook(args) => return Ok(hook::run(args).await),
        Command::Demo => demo::run().await?,
        Command::Init(args) => init::run(&args)?,
        Command::Keygen(args) => keygen::run(&args)?,
        Command::Serve(args) => serve::run(&args).await?,
        Command::Clear(args) => clear::run(args).await?,
        Command::Holds(args) => holds::run(&args).await?,
        Command::Halt(args) => halt::run(&args, "/v1/halt").await?,
        Command::Resume(args) => halt::run(&args, "/v1/resume").await?,
        Command::Budgets(args) => budgets::run(&args).await?,
        Command::Ledger(command) => ledger::run(command).await?,
        Command::Backup(args) => backup::run(&args).await?,
        Command::Restore(args) => restore::run(&args).await?,
        Command::Health(args) => health::run(&args).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "holdshort", &mut script);
            stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
