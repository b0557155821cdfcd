//! `holdshort demo`: races a guardrail against a tool, without a sidecar and through one.

mod servers;

use std::io::{Write as _, stdout};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use ed25519_dalek::SigningKey;
use holdshort_ledger::Reader;
use holdshort_ledger::evidence::audit::{self, RecordSource, Trust};
use holdshort_policy::clearance::{Scope, Verdict, sign};
use http::Request;
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::time::sleep;

use super::clear;
use crate::app::Sidecar;
use crate::guardrails::claims::claims;
use crate::keyfile;

const RUNS: usize = 20;
const GUARDRAIL: Duration = Duration::from_millis(50);
const TOOL: Duration = Duration::from_millis(5);

struct Run {
    id: String,
    began: SystemTime,
    events: Vec<(SystemTime, String)>,
}

/// One run of an agent. Its guardrail and its tool start together, as they do in frameworks.
async fn race(
    service: SocketAddr,
    sidecar: Option<&Sidecar>,
    key: &SigningKey,
    verdict: Verdict,
) -> Result<Run> {
    let (id, began) = (format!("run-{:032x}", rand::random::<u128>()), SystemTime::now());
    let event = |what: &str| (SystemTime::now(), what.to_owned());
    let guardrail = async {
        sleep(GUARDRAIL).await;
        let decided = event(&format!("guardrail  says {verdict}"));
        if let Some(sidecar) = sidecar {
            let scope = Scope { run: Some(id.as_str().into()), ..Scope::default() };
            let token = sign(&claims("input", verdict, scope, Duration::from_secs(60)), key)?;
            clear::post(&format!("http://{}", sidecar.control).parse()?, token).await?;
        }
        anyhow::Ok(decided)
    };
    let tool = async {
        sleep(TOOL).await;
        let sent = event("tool       sends POST /payments");
        let stream = TcpStream::connect(sidecar.map_or(service, |sidecar| sidecar.proxy)).await?;
        let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let request = Request::post(format!("http://{service}/payments"))
            .header("host", service.to_string())
            .header("holdshort-run", &id);
        let response = sender.send_request(request.body(String::from("amount=500"))?).await?;
        Ok([sent, event(&format!("tool       gets {}", response.status()))])
    };
    let (decided, [sent, answered]) = tokio::try_join!(guardrail, tool)?;
    let events = vec![(began, "guardrail  starts".to_owned()), sent, decided, answered];
    Ok(Run { id, began, events })
}

pub async fn run() -> Result<()> {
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    let (key, commits) = (keyfile::new_key(), Arc::new(AtomicUsize::new(0)));
    let service = servers::start_service(commits.clone()).await?;
    let sidecar = servers::start_sidecar(folder.path(), &key).await?;
    let mut out = stdout();
    writeln!(
        out,
        "An agent starts a {GUARDRAIL:?} guardrail and a {TOOL:?} payment tool together.\n\n\
         {:22}guardrail says   payments that the service committed",
        ""
    )?;
    let mut denied = None;
    for (name, through, verdict) in [
        ("without Holdshort", None, Verdict::Deny),
        ("through Holdshort", Some(&sidecar), Verdict::Deny),
        ("through Holdshort", Some(&sidecar), Verdict::Allow),
    ] {
        for _ in 0..RUNS {
            let run = race(service, through, &key, verdict).await?;
            if verdict == Verdict::Deny {
                denied = Some(run);
            }
        }
        let committed = commits.swap(0, Ordering::SeqCst);
        writeln!(out, "  {name:20}{:17}{committed} of {RUNS}", verdict.as_str())?;
    }
    let (reader, key) = (sidecar.pipeline.ledger.reader(), sidecar.pipeline.ledger.key().clone());
    sidecar.stop().await?;

    writeln!(out, "\nThe timeline of one denied run through Holdshort:\n")?;
    print_timeline(denied.context("no run was denied")?, &reader).await?;
    let report =
        audit::run(vec![RecordSource::store(reader).await?], &Trust::new(vec![key])).await?;
    let checkpoint = report.logs.first().context("the ledger has no records")?.end.checkpoint;
    Ok(writeln!(
        out,
        "\nThe ledger is verified: {} records under the signed root {:.16}.\n\n\
         Next, try it with your own agent:\n\n  \
         holdshort init\n  \
         holdshort run --key input.pem -- python agent.py\n  \
         holdshort ledger tail",
        checkpoint.size,
        checkpoint.root.to_string()
    )?)
}

/// Prints what the agent saw, merged with the ledger's records of the run.
async fn print_timeline(mut run: Run, reader: &Reader) -> Result<()> {
    let add = |_, line: &str| {
        let record: Value = serde_json::from_str(line)?;
        let [id, time, event, verdict, code] = ["run", "time", "event", "verdict", "code"]
            .map(|name| record.get(name).and_then(Value::as_str).unwrap_or_default());
        if id == run.id {
            let what = format!("sidecar    records: {event} {verdict}{code}");
            run.events.push((humantime::parse_rfc3339(time)?, what));
        }
        Ok(())
    };
    reader.scan(0, u64::MAX, add).await?;
    run.events.sort_by_key(|(time, _)| *time);
    for (time, what) in run.events {
        let elapsed = time.duration_since(run.began).unwrap_or_default();
        writeln!(stdout(), "{:8.1} ms  {}", elapsed.as_secs_f64() * 1000.0, what.trim_end())?;
    }
    Ok(())
}
