//! `holdshort holds`: lists held requests, and approves or denies them.

use std::io::{Write as _, stderr, stdout};
use std::sync::Arc;

use anyhow::Result;
use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{Claims, Verdict, sign_approval};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize as _;
use serde_json::{Value, json};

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
    match command {
        None if *json => print_json(&api.call("/v1/holds", None).await?),
        None => list(&api.call("/v1/holds", None).await?),
        Some(Command::Show { id }) => print_json(&api.call(&route(id), None).await?),
        Some(Command::Approve(answer)) => give(api, answer, Verdict::Allow).await,
        Some(Command::Deny(answer)) => give(api, answer, Verdict::Deny).await,
    }
}

async fn give(api: &ControlApi, answer: &Answer, verdict: Verdict) -> Result<()> {
    let (verb, done) =
        if verdict == Verdict::Allow { ("approve", "Approved") } else { ("deny", "Denied") };
    let body = match api.key()? {
        Some(key) => signed_body(api, answer, verdict, &key).await?,
        None => answer.by.body_with("guardrail", &answer.guardrail),
    };
    let given = api.call(&format!("{}/{verb}", route(&answer.id)), Some(body)).await?;
    writeln!(stdout(), "{done} as {}, and recorded.", text(&given, "guardrail"))?;
    if let Some(quorum) = given.get("quorum").and_then(Value::as_u64).filter(|it| *it > 1) {
        let count = items(&given, "approved_by").len();
        writeln!(stdout(), "It has {count} of the {quorum} approvals that it needs.")?;
    }
    Ok(())
}

/// Asks the sidecar which request the hold is, and signs the verdict on that.
async fn signed_body(
    api: &ControlApi,
    answer: &Answer,
    verdict: Verdict,
    key: &SigningKey,
) -> Result<Value> {
    let mut route = format!("{}/claims?verdict={verdict}", route(&answer.id));
    if let Some(guardrail) = &answer.guardrail {
        route += &format!("&guardrail={}", utf8_percent_encode(guardrail, NON_ALPHANUMERIC));
    }
    let reason = answer.by.why.as_deref().filter(|why| !why.trim().is_empty()).map(Arc::from);
    let (mut tokens, mut guardrail) = (Vec::new(), None);
    for claims in items(&api.call(&route, None).await?, "claims") {
        let claims = Claims { verdict, reason: reason.clone(), ..Claims::deserialize(claims)? };
        tokens.push(sign_approval(&claims, key)?);
        guardrail = Some(claims.iss);
    }
    Ok(json!({ "guardrail": guardrail, "tokens": tokens }))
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

/// A sidecar of release 0.1.0 gives no `summary`.
fn summary(hold: &Value) -> String {
    if let Some(summary) = hold.get("summary").and_then(Value::as_str) {
        return summary.replace(char::is_control, " ");
    }
    let [method, host, path, tool] =
        ["method", "host", "path", "tool"].map(|name| text(hold, name));
    format!("{method} {host}{path} {tool}").trim().to_owned()
}

fn list(response: &Value) -> Result<()> {
    let holds = items(response, "holds");
    if holds.is_empty() {
        writeln!(stdout(), "Nothing is held.")?;
    }
    for hold in holds {
        let (id, what) = (text(hold, "id"), summary(hold));
        let waits: Vec<_> = items(hold, "waits_for").iter().map(|it| awaited(hold, it)).collect();
        writeln!(stdout(), "{id}  {what}  waits for {}", waits.join(", "))?;
    }
    let total = response.get("total").and_then(Value::as_u64).unwrap_or_default();
    if total > holds.len() as u64 {
        writeln!(stderr(), "These are the first {} of {total}.", holds.len())?;
    }
    Ok(())
}

/// A guardrail's name, and its count of approvals if it needs several.
fn awaited(hold: &Value, entry: &Value) -> String {
    let name = text(entry, "guardrail");
    let progress = || {
        let shown = hold.get("quorums")?.get(entry.get("guardrail")?.as_str()?)?;
        let quorum = shown.get("quorum")?.as_u64().filter(|quorum| *quorum > 1)?;
        Some(format!("{name} ({} of {quorum})", items(shown, "approved_by").len()))
    };
    progress().unwrap_or(name)
}
