//! `holdshort policy explain`: judges a request given with curl's options, and sends nothing.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Error, Result};
use holdshort_policy::rules::{BodyLimits, Probe, parse_json};
use holdshort_policy::time::{Timestamp, parse_timestamp};
use serde_json::Value;

use super::io::{load, print, read};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(required_unless_present_any = ["tool", "handoff"], conflicts_with_all = ["tool", "handoff"])]
    url: Option<String>,
    /// [default: GET, or POST with a body]
    #[arg(short = 'X', long, value_name = "METHOD")]
    request: Option<String>,
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = header)]
    header: Vec<(String, String)>,
    /// A form's fields, or @FILE
    #[arg(short, long, conflicts_with = "json")]
    data: Vec<String>,
    /// A JSON body, or @FILE
    #[arg(long)]
    json: Option<String>,
    /// Explain an authorize call for this tool
    #[arg(long, value_name = "NAME", conflicts_with = "handoff")]
    tool: Option<String>,
    /// Explain a handoff to this agent
    #[arg(long, value_name = "AGENT")]
    handoff: Option<String>,
    /// The arguments of the tool call or the handoff
    #[arg(long, value_name = "JSON", value_parser = json)]
    args: Option<Value>,
    /// The calling agent. Repeat it for a chain of handoffs, from first to last
    #[arg(long, value_name = "NAME")]
    agent: Vec<String>,
    /// The arguments of the handoffs in that chain
    #[arg(long, value_name = "JSON", value_parser = json)]
    start_args: Option<Value>,
    /// The user for whom the run acts
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// The time that conditions see, as in 2027-03-01T09:30:00+01:00 [default: the present]
    #[arg(long, value_name = "TIME", value_parser = parse_timestamp)]
    now: Option<Timestamp>,
    /// A label that the run has
    #[arg(long, value_name = "NAME")]
    label: Vec<String>,
    /// Content that the run has read, and its label
    #[arg(long, value_name = "LABEL=TEXT", value_parser = seen)]
    seen: Vec<(String, String)>,
}

fn seen(text: &str) -> Result<(String, String), &'static str> {
    let (label, content) = text.split_once('=').ok_or("write it as `user=Write to Bob`")?;
    Ok((label.into(), content.into()))
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once(':').ok_or("write it as `Name: value`")?;
    Ok((name.into(), value.into()))
}

fn json(text: &str) -> Result<Value, String> {
    parse_json(text.as_bytes(), BodyLimits::default().max_nesting).map_err(|refusal| refusal.detail)
}

pub fn run(args: Args) -> Result<()> {
    let policy = load(&args.file)?;
    let pieces = args.data.iter().chain(&args.json).map(|piece| match piece.strip_prefix('@') {
        Some(path) => read(Path::new(path)),
        None => Ok(piece.clone().into_bytes()),
    });
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    let probe = Probe {
        url: args.url,
        method: args.request,
        headers: args.header,
        body: (!pieces.is_empty()).then(|| pieces.join(&b'&')),
        is_json: args.json.is_some(),
        tool: args.tool,
        handoff: args.handoff,
        args: args.args,
        agents: args.agent,
        start_args: args.start_args,
        user: args.user,
        now: Some(args.now.unwrap_or_else(|| SystemTime::now().into())),
        labels: args.label,
        seen: args.seen,
    };
    print(probe.run(&policy).map_err(Error::msg)?)
}
