//! `holdshort budgets`: shows or resets one allowance.

use std::io::{Write as _, stdout};

use anyhow::{Context as _, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::operator::{Attribution, ControlApi, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    api: ControlApi,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what is left of one allowance
    Show {
        /// The budget's name in the policy
        name: String,
        #[command(flatten)]
        holder: Holder,
    },
    /// Make the whole of one allowance available again, and record that
    Reset {
        /// The budget's name in the policy
        name: String,
        #[command(flatten)]
        holder: Holder,
        #[command(flatten)]
        by: Attribution,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Holder {
    /// The user, for a budget with `per: user`
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// The session, for a budget with `per: session`
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// The run, for a budget with `per: run`
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// The agent, for a budget with `per: agent`
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

pub async fn run(Args { command, api }: &Args) -> Result<()> {
    let (Command::Show { name, holder } | Command::Reset { name, holder, .. }) = command;
    let Holder { user, session, run, agent } = holder;
    let flags = [("user", user), ("session", session), ("run", run), ("agent", agent)];
    let given = flags.into_iter().find_map(|(per, value)| Some((per, value.as_ref()?)));
    let (per, holder) = given.context("give --user, --session, --run or --agent")?;
    let encode = |text| utf8_percent_encode(text, NON_ALPHANUMERIC);
    let route = format!("/v1/budgets/{}", encode(name));
    let allowance = match command {
        Command::Show { .. } => {
            api.call(&format!("{route}?{per}={}", encode(holder)), None).await?
        }
        Command::Reset { by, .. } => {
            let body = by.body_with(per, &Some(holder.clone()));
            api.call(&format!("{route}/reset"), Some(body)).await?
        }
    };
    let number = |name| allowance.get(name).and_then(Value::as_u64).unwrap_or_default();
    let (left, limit, used) = (number("left"), number("limit"), number("used"));
    let resets = match text(&allowance, "resets") {
        time if time.is_empty() => time,
        time => format!(" The next charge comes back at {time}."),
    };
    Ok(writeln!(
        stdout(),
        "The {per} {holder:?} has used {used} of {limit}, and has {left} left.{resets}"
    )?)
}
