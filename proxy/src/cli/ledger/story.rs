//! A timeline for a person to read: one sentence for each record, under the run that it is of.

use std::collections::HashMap;
use std::io::Write;
use std::time::SystemTime;

use anyhow::Result;
use holdshort_policy::clearance::{Verdict, unverified_claims};

use super::line;
use holdshort_ledger::evidence::timeline::Moment;
use holdshort_ledger::evidence::{Entry, Found};

fn milliseconds(microseconds: u64) -> String {
    format!("{:.1} ms", microseconds as f64 / 1000.0)
}

/// `text` between two fixed words, if there is any.
fn phrase(before: &str, text: Option<&str>, after: &str) -> String {
    text.map(|text| format!("{before}{}{after}", line::inert(text))).unwrap_or_default()
}

fn request(entry: &Entry) -> String {
    let tool = entry.tool.as_deref();
    let what = match &entry.host {
        Some(host) => {
            let url = format!("{host}{}", entry.path.as_deref().unwrap_or_default());
            phrase("", entry.method.as_deref(), " ") + &line::inert(&url) + &phrase(" (", tool, ")")
        }
        None if tool.is_some() => phrase("tool ", tool, ""),
        None => "a request".into(),
    };
    let is_answer = entry.stage.as_deref().is_some_and(|stage| stage != "request");
    if is_answer { format!("the answer to {what}") } else { what }
}

fn clearance(entry: &Entry, verdict: Verdict) -> String {
    let claims = entry.token.as_deref().and_then(unverified_claims);
    let (reason, user) = claims.map(|it| (it.reason, it.profile.user)).unwrap_or_default();
    let covers = match (&entry.key, entry.request) {
        (_, Some(_)) => ", for one request".into(),
        (key, None) => phrase(", for the key ", key.as_deref(), ""),
    };
    let start = [
        phrase(", as ", entry.agent.as_deref(), ""),
        phrase(", for ", user.as_deref(), ""),
        phrase(", under run ", entry.parent.as_deref(), ""),
    ];
    let by =
        phrase(" by ", entry.guardrail.as_deref(), "") + &phrase(" (", entry.who.as_deref(), ")");
    format!(
        "{:<8}{by}{covers}{}{}",
        verdict.as_str(),
        start.concat(),
        phrase(": ", reason.as_deref().or(entry.why.as_deref()), "")
    )
}

fn handoff(entry: &Entry, permitted: bool) -> String {
    let parts = [
        phrase(" from ", entry.from.as_deref(), ""),
        phrase(" to ", entry.agent.as_deref(), ""),
        if permitted { ": permitted" } else { ": refused" }.into(),
        phrase(" (rule ", entry.rule.as_deref(), ")"),
    ];
    format!("handoff {}", parts.concat())
}

fn sentence(Found { entry, text, .. }: &Found) -> Result<String> {
    if let Some(permitted) = entry.permitted {
        return Ok(handoff(entry, permitted));
    }
    if let Some(verdict) = entry.verdict {
        return Ok(clearance(entry, verdict));
    }
    let required = Some(entry.required.join(" and ")).filter(|names| !names.is_empty());
    let held = entry.held_us.filter(|held| *held > 0).map(milliseconds);
    let held = phrase(" after ", held.as_deref(), "");
    let rule = phrase(" (rule ", entry.rule.as_deref(), ")");
    let (word, rest) = match &*entry.event {
        "hold" => ("held", phrase(", waits for ", required.as_deref(), "") + &rule),
        "allow" => ("allowed", rule),
        "release" => ("released", phrase(", cleared by ", required.as_deref(), "") + &held),
        "replay" => ("replayed", ", and not sent again".into()),
        "drop" => ("dropped", phrase(": ", entry.code.as_deref(), "") + &held + &rule),
        "outcome" => {
            let parts = [
                phrase(": ", entry.outcome.as_deref(), ""),
                phrase(" ", entry.status.map(|status| status.to_string()).as_deref(), ""),
                phrase(" in ", entry.upstream_us.map(milliseconds).as_deref(), ""),
                phrase(" (", entry.code.as_deref(), ")"),
            ];
            ("outcome", parts.concat())
        }
        _ => return line::details(text),
    };
    Ok(format!("{word:<8} {}{rest}", request(entry)))
}

pub fn tell(moments: &[Moment], out: &mut impl Write) -> Result<()> {
    let began = moments.first().map_or(SystemTime::UNIX_EPOCH, |first| first.found.entry.time);
    let several =
        moments.iter().zip(moments.iter().skip(1)).any(|(a, b)| a.found.log != b.found.log);
    writeln!(
        out,
        "{:>10} {:>12}  from {}",
        "record",
        "time",
        humantime::format_rfc3339_millis(began)
    )?;
    let entries = moments.iter().map(|moment| &moment.found.entry);
    let agents: HashMap<_, _> =
        entries.filter_map(|entry| entry.run.as_deref().zip(entry.agent.as_deref())).collect();
    let mut run = None;
    for Moment { found, depth } in moments {
        let (entry, indent) = (&found.entry, "    ".repeat(*depth));
        if entry.run.is_some() && run != entry.run.as_deref() {
            run = entry.run.as_deref();
            let agent = phrase(" (", run.and_then(|run| agents.get(run).copied()), ")");
            writeln!(out, "{:25}{indent}{}{agent}", "", phrase("run ", run, ""))?;
        }
        let place =
            if several { format!("{}:{}", found.log, entry.seq) } else { entry.seq.to_string() };
        let after = entry.time.duration_since(began).unwrap_or_default().as_secs_f64();
        writeln!(out, "{place:>10} {after:>10.4} s  {indent}  {}", sentence(found)?)?;
    }
    Ok(())
}
