//! `holdshort halt` and `holdshort resume`.

use std::io::{Write as _, stdout};

use anyhow::Result;

use super::operator::{Attribution, ControlApi, items, text};

#[derive(clap::Args)]
pub struct Args {
    /// Only this agent and its sub-runs [default: all agents]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    by: Attribution,
    #[command(flatten)]
    api: ControlApi,
}

pub async fn run(args: &Args, route: &str) -> Result<()> {
    let response = args.api.call(route, Some(args.by.body_with("agent", &args.agent))).await?;
    let halts = items(&response, "halts");
    if halts.is_empty() {
        writeln!(stdout(), "Nothing is halted.")?;
    }
    for halt in halts {
        let what = match text(halt, "agent") {
            agent if agent.is_empty() => "Everything".to_owned(),
            agent => format!("The agent {agent}"),
        };
        writeln!(stdout(), "{what} has been halted since {}.", text(halt, "since"))?;
    }
    Ok(())
}
