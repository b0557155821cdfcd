//! `holdshort holds`: lists held requests, and approves or denies them.

use std::io::{Write as _, stdout};

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::operator::{Attribution, ControlApi, items, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    api: ControlApi,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print one held request in full, as JSON
    Show { id: String },
    /// Let exactly this request through, once
    Approve(Answer),
    /// Refuse this request, now and whenever it is sent again
    Deny(Answer),
}

#[derive(clap::Args)]
struct Answer {
    id: String,
    /// The guardrail to answer for, if the hold waits for several people
    #[arg(long, value_name = "NAME")]
    guardrail: Option<String>,
    #[command(flatten)]
    by: Attribution,
}

fn route(id: &str) -> String {
    format!("/v1/holds/{}", utf8_percent_encode(id.trim(), NON_ALPHANUMERIC))
}

pub async fn run(Args { command, json, api }: &Args) -> Result<()> {
    let (answer, verb, done) = match command {
        None if *json => return print_json(&api.call("/v1/holds", None).await?),
        None => return list(&api.call("/v1/holds", None).await?),
        Some(Command::Show { id }) => return print_json(&api.call(&route(id), None).await?),
        Some(Command::Approve(answer)) => (answer, "approve", "Approved"),
        Some(Command::Deny(answer)) => (answer, "deny", "Denied"),
    };
    let body = answer.by.body_with("guardrail", &answer.guardrail);
    let signed = api.call(&format!("{}/{verb}", route(&answer.id)), Some(body)).await?;
    Ok(writeln!(stdout(), "{done} as {}, and recorded.", text(&signed, "guardrail"))?)
}

/// Also escapes characters that JSON permits but that control a terminal or reorder text.
fn print_json(value: &Value) -> Result<()> {
    let mut text = String::new();
    for character in format!("{value:#}").chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    Ok(writeln!(stdout(), "{text}")?)
}

fn list(response: &Value) -> Result<()> {
    let holds = items(response, "holds");
    if holds.is_empty() {
        writeln!(stdout(), "Nothing is held.")?;
    }
    for hold in holds {
        let [id, method, host, path, tool] =
            ["id", "method", "host", "path", "tool"].map(|name| text(hold, name));
        let waits: Vec<_> =
            items(hold, "waits_for").iter().map(|it| text(it, "guardrail")).collect();
        let what = format!("{method} {host}{path} {tool}");
        writeln!(stdout(), "{id}  {}  waits for {}", what.trim(), waits.join(", "))?;
    }
    Ok(())
}
