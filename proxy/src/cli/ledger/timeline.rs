//! Prints a timeline: one sentence for each record, under the heading of its run.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use holdshort_policy::clearance::unverified_claims;

use super::line;
use holdshort_ledger::evidence::Entry;

fn milliseconds(microseconds: u64) -> String {
    format!("{:.1} ms", microseconds as f64 / 1000.0)
}

/// Puts `text` in place of the `{}` in `template`. Without any text, the phrase is left out.
fn phrase(template: &str, text: &Option<impl AsRef<str>>) -> String {
    let fill = |text: &str| template.replace("{}", &line::escape(text));
    text.as_ref().map(|text| fill(text.as_ref())).unwrap_or_default()
}

fn request(entry: &Entry) -> String {
    let Entry { method, host, path, tool, stage, .. } = entry;
    let what = match (host, tool) {
        (Some(_), _) => {
            phrase("{} ", method)
                + &phrase("{}", host)
                + &phrase("{}", path)
                + &phrase(" ({})", tool)
        }
        (None, Some(_)) => phrase("tool {}", tool),
        (None, None) => "a request".into(),
    };
    let is_answer = stage.as_deref().is_some_and(|stage| stage != "request");
    if is_answer { format!("the answer to {what}") } else { what }
}

fn clearance(entry: &Entry) -> String {
    let claims = entry.token.as_deref().and_then(unverified_claims);
    let (reason, user) = claims.map(|it| (it.reason, it.profile.user)).unwrap_or_default();
    let key = phrase(", for the key {}", &entry.key);
    phrase(" by {}", &entry.guardrail)
        + &phrase(" ({})", &entry.who)
        + if entry.request.is_some() { ", for one request" } else { &key }
        + &phrase(", as {}", &entry.agent)
        + &phrase(", for {}", &user)
        + &phrase(", under run {}", &entry.parent)
        + &phrase(": {}", &reason.as_deref().or(entry.why.as_deref()))
}

fn sentence(entry: &Entry) -> Result<String> {
    let rule = phrase(" (rule {})", &entry.rule);
    if let Some(permitted) = entry.permitted {
        let agents = phrase(" from {}", &entry.from) + &phrase(" to {}", &entry.agent);
        return Ok(format!(
            "handoff {agents}: {}{rule}",
            if permitted { "permitted" } else { "refused" }
        ));
    }
    if let Some(verdict) = entry.verdict {
        return Ok(format!("{:<8}{}", verdict.as_str(), clearance(entry)));
    }
    let required = Some(entry.required.join(" and ")).filter(|names| !names.is_empty());
    let held = phrase(" after {}", &entry.held_us.filter(|held| *held > 0).map(milliseconds));
    let (word, rest) = match &*entry.event {
        "hold" => ("held", phrase(", waits for {}", &required) + &rule),
        "allow" => ("allowed", rule),
        "release" => ("released", phrase(", cleared by {}", &required) + &held),
        "replay" => ("replayed", ", and not sent again".into()),
        "drop" if entry.code.as_deref() == Some("interrupted") => {
            ("dropped", format!(": interrupted, and never sent, as the sidecar stopped{rule}"))
        }
        "drop" => ("dropped", phrase(": {}", &entry.code) + &held + &rule),
        "outcome" => {
            let status = phrase(" {}", &entry.status.map(|status| status.to_string()));
            let time = phrase(" in {}", &entry.upstream_us.map(milliseconds));
            (
                "outcome",
                phrase(": {}", &entry.outcome) + &status + &time + &phrase(" ({})", &entry.code),
            )
        }
        _ => return line::details(entry),
    };
    Ok(format!("{word:<8} {}{rest}", request(entry)))
}

pub fn print(rows: &[(Entry, usize)], out: &mut impl Write) -> Result<()> {
    let Some((first, _)) = rows.first() else { return Ok(()) };
    let has_several_logs = rows.iter().any(|(entry, _)| entry.log != first.log);
    let began = humantime::format_rfc3339_millis(first.time);
    writeln!(out, "{:>10} {:>12}  from {began}", "record", "time")?;
    let agents = rows.iter().filter_map(|(entry, _)| entry.run.as_ref().zip(entry.agent.as_ref()));
    let (agents, mut run) = (HashMap::<_, _>::from_iter(agents), &None);
    for (entry @ Entry { log, seq, .. }, depth) in rows {
        let indent = "    ".repeat(*depth);
        if entry.run.is_some() && *run != entry.run {
            run = &entry.run;
            let agent = phrase(" ({})", &run.as_ref().and_then(|run| agents.get(run)));
            writeln!(out, "{:25}{indent}{}{agent}", "", phrase("run {}", run))?;
        }
        let number = if has_several_logs { format!("{log}:{seq}") } else { seq.to_string() };
        let after = entry.time.duration_since(first.time).unwrap_or_default().as_secs_f64();
        writeln!(out, "{number:>10} {after:>10.4} s  {indent}  {}", sentence(entry)?)?;
    }
    Ok(())
}
