//! `holdshort policy probe`: sends sample text to a check, and shows the calls and the verdict.

use std::io::{read_to_string, stdin};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use bytes::Bytes;
use holdshort_policy::rules::{Document, Guardrail, NonText, Role};
use serde_json::{Value, json};

use super::io::print;
use crate::config::Loader;
use crate::config::settings::Settings;
use crate::guardrails::checks::CheckCall;
use crate::guardrails::{Failure, HIDDEN, NoVerdict, hide_secret_parameters};
use crate::http::credentials::is_secret_parameter;
use crate::net::InternalClient;

/// The status 2 is taken by mistakes on the command line.
const DENIED: u8 = 3;
/// The flags of `serve` that matter here. The others are accepted, and left out of the help.
const SHOWN_FLAGS: [&str; 5] =
    ["policy", "policy_authority", "upstream_ca", "resolve", "parent_proxy"];

#[derive(clap::Args)]
#[command(mut_args(hide_unless_relevant))]
pub struct Args {
    /// The name of a guardrail that has `check`
    guardrail: String,
    /// The text to judge [default: standard input]
    text: Option<String>,
    /// Who wrote the text: system, user, tool, or assistant for a screened answer
    #[arg(long, default_value = "user")]
    role: Role,
    #[command(flatten)]
    settings: Settings,
}

fn hide_unless_relevant(flag: clap::Arg) -> clap::Arg {
    let is_own = flag.is_positional() || flag.get_id() == "role";
    let is_shown = is_own || SHOWN_FLAGS.contains(&flag.get_id().as_str());
    flag.hide(!is_shown)
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let client = Arc::new(InternalClient::new(args.settings.dialer()?));
    let (_, policy) = Loader::start(&args.settings, client.clone()).await?;
    let Some(Guardrail::Check(check)) = policy.guardrail(&args.guardrail) else {
        let names: Vec<_> = policy.checks().map(|(name, _)| &**name).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        bail!("`{}` is not a guardrail with `check`; the policy has: {names}", args.guardrail);
    };
    let text = match args.text {
        Some(text) => text,
        None => read_to_string(stdin()).context("cannot read the text from standard input")?,
    };
    let question = question(&args.guardrail, &policy.keyring().audience, args.role, &text);
    let credential = policy.check_credential(&args.guardrail);
    let author = Some(args.role).filter(|role| *role == Role::Assistant);
    let call = CheckCall { check: check.clone(), credential, author, hold_timeout: Duration::ZERO };

    let (line, status) = match exchange(&client, &call, &question).await? {
        Ok(true) => ("allow".into(), ExitCode::SUCCESS),
        Ok(false) => ("deny".into(), DENIED.into()),
        Err(NoVerdict { failure, why }) => {
            (format!("failure ({}): {why}", failure.name()), ExitCode::FAILURE)
        }
    };
    print(line)?;
    Ok(status)
}

/// What a check is asked about a Chat Completions request with one message, or about its answer.
fn question(guardrail: &str, audience: &str, role: Role, text: &str) -> Document {
    let summary = Document::from(&json!({
        "guardrail": guardrail, "audience": audience, "rule": "probe",
        "method": "POST", "host": "model.example", "port": 443, "path": "/v1/chat/completions",
    }));
    let content = Document::from(&match role {
        Role::Assistant => json!({
            "stage": "screen", "window": 0, "text": text, "before": "", "tool_calls": [], "last": true,
        }),
        _ => json!({
            "stage": "request", "query": {}, "headers": { "content-type": "application/json" },
            "body": { "model": "probe", "messages": [{ "role": role, "content": text }] },
        }),
    });
    Document::object(summary.root().entries().chain(content.root().entries()))
}

/// Makes and shows the calls one at a time, until one does not allow. The outer error is the output's.
async fn exchange(
    client: &InternalClient,
    call: &CheckCall,
    question: &Document,
) -> Result<Result<bool, NoVerdict>> {
    let calls = match call.prepare(question) {
        Ok(calls) => calls,
        Err(error) => return Ok(Err(error)),
    };
    let (url, secrets) = (call.check.url.to_string(), Secrets::of(call));
    let url = match url.split_once('?') {
        Some((address, query)) => format!("{address}?{}", hide_secret_parameters(query)),
        None => url,
    };
    if calls.bodies.is_empty() {
        print("No call is made, because the text is empty or `roles` leaves it out.\n")?;
    }
    for body in calls.bodies {
        print(format!("POST {url}"))?;
        if let Some(auth) = &call.check.auth {
            print(format!("{}: {}{HIDDEN}", auth.header, auth.prefix()))?;
        }
        print(secrets.shown(body.as_bytes()))?;
        let api = call.api(client);
        let reply = api.call(Bytes::from(body)).await;
        if let Ok(reply) = &reply {
            print(format!("{}\n{}", reply.status(), secrets.shown(reply.body())))?;
        }
        let allows = reply.and_then(|reply| api.read(&reply));
        if !matches!(allows, Ok(true)) {
            return Ok(allows);
        }
    }
    Ok(match (calls.non_text, call.check.non_text) {
        (1.., NonText::Fail) => Err(Failure::NonText.because("the sample is an encoded file")),
        _ => Ok(true),
    })
}

/// The values that an API might echo, and that must not be shown.
struct Secrets(Vec<String>);

impl Secrets {
    fn of(call: &CheckCall) -> Self {
        let key =
            call.check.auth.as_ref().zip(call.credential.as_ref()).map(|(auth, (_, value))| {
                let bare = value.as_bytes().get(auth.prefix().len()..).unwrap_or_default();
                String::from_utf8_lossy(bare).into_owned()
            });
        let query = call.check.url.query().unwrap_or_default();
        let parameters =
            form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| is_secret_parameter(name));
        let values = key.into_iter().chain(parameters.map(|(_, value)| value.into_owned()));
        Self(values.filter(|value| !value.is_empty()).collect())
    }

    /// A body, laid out if it is JSON, and with nothing in it that a terminal would act on.
    fn shown(&self, body: &[u8]) -> String {
        let json = serde_json::from_slice::<Value>(body);
        let mut text =
            json.map_or_else(|_| String::from_utf8_lossy(body).into(), |json| format!("{json:#}"));
        for secret in &self.0 {
            let quoted = Value::from(secret.as_str()).to_string();
            text = text.replace(secret, HIDDEN).replace(quoted.trim_matches('"'), HIDDEN);
        }
        text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}") + "\n"
    }
}
