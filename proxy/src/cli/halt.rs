//! `holdshort halt` and `holdshort resume`.

use std::io::{Write as _, stdout};

use anyhow::Result;

use super::operator::{Access, By, items, text};

#[derive(clap::Args)]
pub struct Args {
    /// One agent, with the runs under it, in place of everything
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    access: Access,
}

pub async fn run(args: &Args, route: &str) -> Result<()> {
    let order = args.by.order("agent", args.agent.as_deref());
    let answer = args.access.call(route, Some(order)).await?;
    let halts = items(&answer, "halts");
    if halts.is_empty() {
        writeln!(stdout(), "Nothing is halted.")?;
    }
    for halt in halts {
        let what = match text(halt, "agent") {
            agent if agent.is_empty() => "Everything".to_owned(),
            agent => format!("The agent {agent}"),
        };
        writeln!(stdout(), "{what} is halted, since {}.", text(halt, "since"))?;
    }
    Ok(())
}
