//! `holdshort hook`: asks the sidecar about a coding agent's tool call, before the tool runs.
//!
//! Claude Code and Codex stop the tool only on exit status 2. After any other failure they run it,
//! so every failure here exits with 2.

use std::io::{Read as _, Write as _, stderr, stdin};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::time::parse_duration;
use http::{Method, Request, Uri};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::client;

const DENY: u8 = 2;
/// The sidecar's own limit, `--max-body`, is lower unless it has been raised.
const MAX_INPUT_BYTES: u64 = 256 << 20;
/// How long after `--timeout` the sidecar's own refusal may still arrive.
const GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// The sidecar's control API
    #[arg(long, env = "HOLDSHORT_CONTROL_URL", value_name = "URL")]
    #[arg(default_value = client::DEFAULT_CONTROL)]
    control: Uri,
    /// The run [default: the agent's session id]
    #[arg(long, env = "HOLDSHORT_RUN", value_name = "ID", hide_env_values = true)]
    run: Option<String>,
    /// How long to wait for a verdict. Keep it at least 5s below the agent's own limit for hooks
    #[arg(long, value_name = "TIME", default_value = "55s", value_parser = parse_duration)]
    timeout: Duration,
}

#[derive(Deserialize)]
struct HookInput {
    session_id: Option<String>,
    tool_name: String,
    /// It is passed on as it was written, so that the sidecar sees a key that is given twice.
    tool_input: Box<RawValue>,
}

#[derive(Serialize)]
struct ToolCall {
    run: Option<String>,
    tool: String,
    args: Box<RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    decision: String,
    code: String,
    detail: String,
}

pub async fn run(args: Args) -> ExitCode {
    let Err(error) = authorize(args).await else { return ExitCode::SUCCESS };
    let _ = writeln!(stderr(), "Holdshort did not allow this tool call: {error:#}");
    DENY.into()
}

async fn authorize(Args { control, run, timeout }: Args) -> Result<()> {
    let mut input = String::new();
    stdin().take(MAX_INPUT_BYTES).read_to_string(&mut input).context("cannot read the input")?;
    let HookInput { session_id, tool_name, tool_input } =
        serde_json::from_str(input.trim_start_matches('\u{feff}'))
            .context("the input must be a JSON object with `tool_name` and `tool_input`")?;
    let call = ToolCall { run: run.or(session_id), tool: tool_name, args: tool_input };
    let request = Request::builder().method(Method::POST);
    let request = request.header("holdshort-timeout", timeout.as_secs_f64().to_string());
    let (body, limit) = (serde_json::to_string(&call)?, timeout.saturating_add(GRACE));
    let response = client::send(&control, request, "/v1/authorize", body, limit).await?;
    let Answer { decision, code, detail } =
        serde_json::from_slice(response.body()).unwrap_or_default();
    if !code.is_empty() {
        bail!("{detail} ({code})");
    }
    ensure!(
        response.status().is_success() && matches!(decision.as_str(), "allowed" | "released"),
        "{control} answered {} with no verdict, so it is not a sidecar's control API",
        response.status()
    );
    Ok(())
}
