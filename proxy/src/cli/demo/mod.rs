//! `holdshort demo`: the guardrail race, without a sidecar and through one. Every figure is counted.

mod stage;

use std::io::{Write as _, stdout};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result};
use holdshort_policy::clearance::{Scope, Verdict, sign};
use http::Request;
use serde_json::Value;
use tokio::time::sleep;

use self::stage::{Service, Sidecar};
use super::ledger::verify::read_key;
use super::{clear, client};
use crate::config::state;
use holdshort_ledger::Reader;
use holdshort_ledger::database::Location;
use holdshort_ledger::evidence::audit::{self, Source, Trust};

const RUNS: usize = 20;
const GUARDRAIL: Duration = Duration::from_millis(50);
const TOOL: Duration = Duration::from_millis(5);

struct Run {
    id: String,
    began: SystemTime,
    moments: Vec<(SystemTime, String)>,
}

/// One run of an agent, whose guardrail and tool start together, as frameworks start them.
async fn race(service: &Service, sidecar: Option<&Sidecar>, verdict: Verdict) -> Result<Run> {
    let (id, began) = (format!("run-{:032x}", rand::random::<u128>()), SystemTime::now());
    let moment = |what: &str| (SystemTime::now(), what.to_owned());
    let guardrail = async {
        sleep(GUARDRAIL).await;
        let decided = moment(&format!("guardrail  says {verdict}"));
        if let Some(sidecar) = sidecar {
            let scope = Scope { run: Some(id.as_str().into()), ..Scope::default() };
            let claims =
                crate::guardrails::claims::claims("input", verdict, scope, Duration::from_secs(60));
            clear::post(&sidecar.control, sign(&claims, &sidecar.key)?).await?;
        }
        anyhow::Ok(decided)
    };
    let tool = async {
        sleep(TOOL).await;
        let sent = moment("tool       sends POST /payments");
        let url: http::Uri = format!("http://{}/payments", service.address).parse()?;
        let request = Request::post(&url).header("holdshort-run", &id).body("amount=500".into())?;
        let answer = client::send(sidecar.map_or(&url, |sidecar| &sidecar.proxy), request).await?;
        Ok([sent, moment(&format!("tool       gets {}", answer.status()))])
    };
    let (decided, [sent, answered]) = tokio::try_join!(guardrail, tool)?;
    let moments = vec![(began, "guardrail  starts".to_owned()), sent, decided, answered];
    Ok(Run { id, began, moments })
}

pub async fn run() -> Result<()> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder for the demo")?;
    let (service, sidecar) = (Service::start().await?, Sidecar::start(folder.path()).await?);
    let mut out = stdout();
    writeln!(
        out,
        "An agent starts a {GUARDRAIL:?} guardrail and a {TOOL:?} tool together. The tool pays.\n\n\
         {:22}guardrail says   payments that the service committed",
        ""
    )?;
    let mut shown = None;
    for (name, through, verdict) in [
        ("without Holdshort", None, Verdict::Deny),
        ("through Holdshort", Some(&sidecar), Verdict::Deny),
        ("through Holdshort", Some(&sidecar), Verdict::Allow),
    ] {
        for _ in 0..RUNS {
            let run = race(&service, through, verdict).await?;
            if verdict == Verdict::Deny {
                shown = Some(run);
            }
        }
        writeln!(out, "  {name:20}{:17}{} of {RUNS}", verdict.as_str(), service.take_commits())?;
    }

    let folder = sidecar.stop().await?;
    let reader = Reader::open(&Location::File(folder.join(state::LEDGER)))?;
    writeln!(out, "\nThe timeline of one denied run through Holdshort:\n")?;
    for line in timeline(shown.context("no run was made")?, &reader).await? {
        writeln!(out, "  {line}")?;
    }
    let key = read_key(&folder.join(state::LEDGER_PUBLIC_KEY))?;
    let report = audit::run(vec![Source::store(reader).await?], &Trust::new(vec![key])).await?;
    let checkpoint = report.logs.first().context("the ledger has no records")?.checkpoint;
    Ok(writeln!(
        out,
        "\nThe ledger is verified: {} records under the signed root {:.16}.\n\n\
         Next, with an agent of your own:\n\n  \
         holdshort init\n  \
         holdshort run --key input.pem -- python agent.py\n  \
         holdshort ledger tail",
        checkpoint.size,
        checkpoint.root.to_string()
    )?)
}

/// What the agent saw, merged with what the ledger says of its run.
async fn timeline(mut run: Run, reader: &Reader) -> Result<Vec<String>> {
    let add = |_, line: &str| {
        let record: Value = serde_json::from_str(line)?;
        let field = |name: &str| record.get(name).and_then(Value::as_str).unwrap_or_default();
        if field("run") == run.id {
            let what = format!(
                "sidecar    records: {} {}{}",
                field("event"),
                field("verdict"),
                field("code")
            );
            run.moments.push((humantime::parse_rfc3339(field("time"))?, what));
        }
        Ok(())
    };
    reader.scan(0, u64::MAX, add).await?;
    run.moments.sort_by_key(|(time, _)| *time);
    let line = |(time, what): &(SystemTime, String)| {
        let after = time.duration_since(run.began).unwrap_or_default();
        format!("{:6.1} ms  {}", after.as_secs_f64() * 1000.0, what.trim_end())
    };
    Ok(run.moments.iter().map(line).collect())
}
