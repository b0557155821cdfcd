//! Lays out a report. It has no script, loads nothing, and leaves out the ids of runs and receipts,
//! because those are credentials.

use std::collections::BTreeSet;
use std::io::{Result, Write};
use std::time::SystemTime;

use holdshort_ledger::evidence::audit::{AuditReport, Trust, VerifiedLog};
use holdshort_ledger::evidence::requests::{Query, Row};

use super::args::Args;
use super::decimal::grouped;
use super::html::{Html, all, facts, table, tag};
use super::summary::{Group, MAX_LISTED, RequestResult, Summary, Total, text};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Holdshort audit report</title>"#;

pub struct Page<'a> {
    pub args: &'a Args,
    pub query: &'a Query<'a>,
    pub trust: &'a Trust,
    pub verified: &'a AuditReport,
    pub summary: &'a Summary<'a>,
    pub warnings: &'a [String],
}

/// Its name, its badge, and what it means.
fn describe(result: RequestResult) -> (&'static str, &'static str, &'static str) {
    match result {
        RequestResult::Succeeded => {
            ("Succeeded", "span.good", "Sent, and answered with a 2xx status.")
        }
        RequestResult::Repeated => (
            "Repeated",
            "span.plain",
            "Sent again under the same idempotency key after a 2xx answer was cut, so probably done \
             only once.",
        ),
        RequestResult::Rejected => {
            ("Rejected", "span.bad", "Sent, and answered with a 4xx status.")
        }
        RequestResult::Unknown => (
            "Unknown",
            "span.warn",
            "Released, and may have taken effect. Check with the system that received it.",
        ),
        RequestResult::NotSent => {
            ("Not sent", "span.plain", "Dropped, or given an earlier answer.")
        }
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Hides `id` wherever `condition` has it as a string.
fn hide(condition: &str, id: &str) -> String {
    let hidden = |text: String, quote| {
        text.replace(&format!("{quote}{id}{quote}"), &format!("{quote}(hidden){quote}"))
    };
    ['"', '\''].into_iter().fold(condition.to_owned(), hidden)
}

fn section(selector: &'static str, title: &str, parts: impl IntoIterator<Item = Html>) -> Html {
    tag(selector, all([tag("h2", title)].into_iter().chain(parts)))
}

fn titles<const N: usize>(names: [&'static str; N]) -> impl Iterator<Item = Html> {
    names.into_iter().map(|name| tag("th", name))
}

impl Page<'_> {
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let sections = match self.summary.requests() {
            0 => tag("section", tag("p", "No request matches.")),
            _ => all([self.results(), self.totals(), self.approvers(), self.requests()]),
        };
        let main = all([tag("h1", "Audit report"), self.question(), sections, self.evidence()]);
        writeln!(out, "{HEAD}\n<style>\n{}</style>", include_str!("report.css"))?;
        writeln!(out, "{}\n</html>", tag("main", main))
    }

    fn question(&self) -> Html {
        let question = &self.args.question;
        let filters = question.filter.as_flags();
        let condition = question.condition.as_deref().unwrap_or("Every request");
        let ids = ["run", "receipt", "parent_receipt"].map(|name| self.query.literals_of(name));
        let ids = ids.into_iter().flatten().filter(|id| !id.is_empty());
        let condition = ids.fold(condition.to_owned(), |text, id| hide(&text, id));
        let made = humantime::format_rfc3339_seconds(SystemTime::now());
        let version = env!("CARGO_PKG_VERSION");
        let records =
            self.verified.logs.iter().map(|log| log.end.checkpoint.size - log.start).sum();
        let verified = format!(" {}, against the checkpoints below", counted(records, "record"));
        let pairs = [
            Some(("Question", tag("code", condition))),
            (!filters.is_empty()).then(|| ("Filters", tag("code", filters.join(" ")))),
            Some(("Answer", counted(self.summary.requests(), "request").into())),
            Some(("Ledger", all([tag("span.good", "Verified"), verified.into()]))),
            Some(("Made", format!("{made}, by Holdshort {version}").into())),
        ];
        let archived: u64 = self.verified.logs.iter().map(|log| log.start).sum();
        let gap = (archived > 0).then(|| {
            format!(
                "This answer may be incomplete. It leaves out {}, whose archives were not given.",
                counted(archived, "earlier record")
            )
        });
        let warnings = gap.into_iter().chain(self.warnings.iter().map(|it| format!("Note: {it}")));
        tag(
            "section.question",
            all([facts(pairs.into_iter().flatten()), all(warnings.map(|it| tag("p.warning", it)))]),
        )
    }

    fn results(&self) -> Html {
        let tile = |(result, count): (&RequestResult, &u64)| {
            let (name, badge, meaning) = describe(*result);
            tag(
                "div",
                all([tag("strong", grouped(*count)), tag(badge, name), tag("p.note", meaning)]),
            )
        };
        tag("div.results", all(self.summary.counts.iter().map(tile)))
    }

    fn totals(&self) -> Html {
        let Summary { totals, counts, left_out, .. } = self.summary;
        if totals.is_empty() {
            return section(
                "section.totals",
                "Totals",
                [tag("p", "These requests have no recorded amounts.")],
            );
        }
        let results = counts.keys().map(|result| tag("th.number", describe(*result).0));
        let rows = totals.iter().map(|(Group { field, destination, units }, totals)| {
            let units =
                all(units.iter().map(|(name, value)| tag("div", format!("{name} {value}"))));
            let none = tag("span.warn", "No currency recorded");
            let units = if units.to_string().is_empty() { none } else { units };
            let sums = counts.keys().map(|result| match totals.get(result) {
                Some(Total { sum, count }) => tag(
                    "td.number",
                    all([
                        tag("strong", sum.to_string()),
                        tag("div.note", counted(*count, "request")),
                    ]),
                ),
                None => tag("td", ""),
            });
            all([tag("td", field), tag("td", destination), tag("td", units)]
                .into_iter()
                .chain(sums))
        });
        let is_amount = |field: &str| totals.keys().any(|group| *group.field == *field);
        let warnings =
            left_out.iter().filter(|(field, _)| is_amount(field)).map(|(field, count)| {
                let why = "missing, not a plain number, too large, or past the limit of this table";
                tag(
                    "p.warning",
                    format!("The totals leave out {} of {field}: {why}.", counted(*count, "value")),
                )
            });
        let note = "Amounts are in the units in which they were recorded, which for many APIs are cents. \
                    They are added only if their destination and their recorded currency are the same.";
        let table = table(titles(["Field", "Destination", "Kept apart by"]).chain(results), rows);
        section("section.totals", "Totals", [table, all(warnings), tag("p.note", note)])
    }

    fn approvers(&self) -> Html {
        let Summary { approvers, unlisted_approvals, unapproved, .. } = self.summary;
        let row = |name: &str, proof, count: u64| {
            all([tag("td", name), tag("td", proof), tag("td.number", grouped(count))])
        };
        let verified = all([
            tag("span.good", "Verified"),
            " Signed by this operator, or for them after they signed in".into(),
        ]);
        let unverified = all([
            tag("span.warn", "Unverified"),
            " Typed by someone who had the shared token".into(),
        ]);
        let named = approvers.iter().map(|((is_unverified, name), count)| {
            row(name, if *is_unverified { unverified.clone() } else { verified.clone() }, *count)
        });
        let others = [
            ("Other names", unverified.clone(), *unlisted_approvals),
            (
                "Nobody is named",
                "Passed by a rule, a program, or a person who gave no name".into(),
                *unapproved,
            ),
        ];
        let others = others.into_iter().filter(|(.., count)| *count > 0);
        let rows = named.chain(others.map(|(name, proof, count)| row(name, proof, count)));
        let titles = titles(["Name", "Proof"]).chain([tag("th.number", "Requests")]);
        section("section.approvers", "Approvers", [table(titles, rows)])
    }

    fn requests(&self) -> Html {
        let listed = &self.summary.listed;
        let fields = BTreeSet::from_iter(listed.iter().flat_map(|(row, _)| row.fields.keys()));
        let rows = listed.iter().map(|(row, result)| {
            let values = fields.iter().map(|name| match row.fields.get(*name) {
                Some(value) if value.is_number() => tag("td.number", text(value)),
                value => tag("td", value.filter(|it| !it.is_null()).map(text).unwrap_or_default()),
            });
            let time = row.time.get(..19).unwrap_or_default().replace('T', " ");
            let before = [tag("td.time", time), tag("td.request", request(row))];
            let after = [
                tag("td", ending(row, *result)),
                tag("td", approved_by(row)),
                tag("td.number", self.record(row)),
            ];
            all(before.into_iter().chain(values).chain(after))
        });
        let is_number = |name: &str| {
            listed.iter().any(|(row, _)| row.fields.get(name).is_some_and(|it| it.is_number()))
        };
        let names =
            fields.iter().map(|name| tag(if is_number(name) { "th.number" } else { "th" }, name));
        let titles =
            titles(["Time (UTC)", "Request"]).chain(names).chain(titles(["Result", "Approved by"]));
        let is_cut = self.summary.requests() > MAX_LISTED as u64;
        let cut = is_cut.then(|| {
            let rest = "The totals cover all of them, and “holdshort ledger export --format csv” lists all.";
            tag("p.warning", format!("These are the first {}. {rest}", counted(MAX_LISTED as u64, "request")))
        });
        let table = table(titles.chain([tag("th.number", "Record")]), rows);
        section("section.requests", "Requests", cut.into_iter().chain([table]))
    }

    /// With several logs, a record's number follows that of its log in the section on evidence.
    fn record(&self, row: &Row) -> String {
        let logs = &self.verified.logs;
        match logs.iter().position(|log| log.number as i64 == row.log).filter(|_| logs.len() > 1) {
            Some(at) => format!("{}:{}", at + 1, row.seq),
            None => row.seq.to_string(),
        }
    }

    fn evidence(&self) -> Html {
        let (args, verified) = (self.args, self.verified);
        let logs =
            (1..).zip(&verified.logs).map(|(number, VerifiedLog { start, end, note, .. })| {
                let (name, last) =
                    (self.trust.name_of(end.key), end.checkpoint.size.saturating_sub(1));
                let key = self.trust.keys.get(end.key).map(ToString::to_string).unwrap_or_default();
                let pairs = [
                    ("Records", format!("{} to {}", grouped(*start), grouped(last)).into()),
                    ("Public key", tag("code", key)),
                    ("Checkpoint", tag("pre", note)),
                ];
                all([tag("h3", format!("Log {number}: {name}")), facts(pairs)])
            });
        let either = |is_given: bool, given: &str, otherwise: &str| match is_given {
            true => Html::from(given),
            false => all([tag("span.warn", "Not independent"), format!(" {otherwise}").into()]),
        };
        let earlier = format!(
            "Nothing was rewritten or cut off since {}. Later records rest on the ledger's key alone.",
            counted(verified.earlier as u64, "earlier checkpoint")
        );
        let policies =
            self.summary.policies.iter().map(|digest| tag("div", tag("code", digest.to_string())));
        let pairs = [
            ("Checked", format!(
                "Every record is covered by a signed checkpoint, and each release came after its signed \
                 clearances and before any deny. That is {} in all. This page was built from those records.",
                counted(verified.releases, "release")
            ).into()),
            ("Ledger's key", either(!args.key.is_empty(), "It was given with --key.", "It was taken from the store. --key gives your own copy.")),
            ("Signers' keys", either(!args.guardrail.is_empty(), "They were pinned.", "They were taken from the ledger. --guardrail and --operator pin them.")),
            ("History", either(verified.earlier > 0, &earlier, "Whoever has the ledger's private key could have rewritten it. --checkpoints rules that out.")),
        ];
        let policies = (!self.summary.policies.is_empty()).then(|| ("Policies", all(policies)));
        let note = "This page is not signed. To confirm it, make it again from an export of the ledger. \
                    It covers only the logs above, and no log shows traffic that bypassed the sidecar.";
        section(
            "section.evidence",
            "Evidence",
            [facts(pairs.into_iter().chain(policies)), all(logs), tag("p.note", note)],
        )
    }
}

fn request(row: &Row) -> Html {
    let address = row.host.as_ref().map(|host| {
        format!(
            "{} {host}{}",
            row.method.as_deref().unwrap_or_default(),
            row.path.as_deref().unwrap_or_default()
        )
    });
    let what = Vec::from_iter(address.into_iter().chain(row.tool.clone())).join(" ");
    let about = [
        ("user", row.user.as_deref()),
        ("agent", row.agent.as_deref()),
        ("rule", row.rule.as_deref()),
    ];
    let about = about.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?)));
    all([what.into(), tag("div.note", Vec::from_iter(about).join(" · "))])
}

fn ending(row: &Row, result: RequestResult) -> Html {
    let (name, badge, _) = describe(result);
    let replayed = (row.event == "replay").then(|| "replayed".to_owned());
    let details = row.status.map(|status| status.to_string()).into_iter().chain(row.code.clone());
    all([tag(badge, name), tag("div.note", Vec::from_iter(details.chain(replayed)).join(" · "))])
}

fn approved_by(row: &Row) -> Html {
    let verified = row.approvers.iter().map(|name| tag("div", name));
    // The badge comes first, where the name's own text cannot push it away.
    let unverified = row.unverified_approvers.iter();
    let unverified = unverified
        .map(|name| tag("div", all([tag("span.warn", "Unverified"), format!(" {name}").into()])));
    let guardrails = (!row.guardrails.is_empty())
        .then(|| tag("div.note", format!("for {}", row.guardrails.join(", "))));
    all(verified.chain(unverified).chain(guardrails))
}
