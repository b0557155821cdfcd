//! Lays out the results of a replay by rule.

use std::collections::BTreeMap;
use std::fmt;

use holdshort_policy::rules::{Policy, Shadow};

use super::compare::Comparison;
use super::engine::Replayed;
use crate::traffic::describe::{counted, printable};
use crate::traffic::reader::Traffic;

/// How many kinds of action are listed under a rule, besides those that change.
const MAX_UNCHANGED_ROWS: usize = 10;

#[derive(Default)]
pub struct Report {
    /// By section and heading.
    groups: BTreeMap<(Section, String), Rows>,
    total: usize,
    changed: usize,
    unknown: usize,
    notes: Vec<&'static str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Rule,
    NoRule,
    Shadow,
    Unknown,
}

/// By what each action was before, if that differs, and then by its description.
type Rows = BTreeMap<(Option<String>, String), Row>;

struct Row {
    count: usize,
    first_place: String,
}

impl Report {
    pub fn new(policy: &Policy, traffic: &Traffic, comparisons: &[Comparison]) -> Self {
        let mut report = Self { total: comparisons.len(), ..Self::default() };
        let mut reads_answers = false;
        for it in comparisons {
            let mut add = |section, heading, was: Option<&str>| {
                let rows = report.groups.entry((section, heading)).or_default();
                let row = rows.entry((was.map(printable), it.action.clone()));
                row.or_insert_with(|| Row { count: 0, first_place: it.place.clone() }).count += 1;
            };
            let Some(Replayed { outcome, rule, shadow }) = &it.result else {
                add(
                    Section::Unknown,
                    format!("unknown, because {}", it.unknown.unwrap_or_default()),
                    None,
                );
                report.unknown += 1;
                continue;
            };
            let section = if rule.is_some() { Section::Rule } else { Section::NoRule };
            add(
                section,
                format!("{}: {outcome}", rule.as_deref().unwrap_or("no rule")),
                it.was.as_deref(),
            );
            for Shadow { rule, would } in shadow {
                let would = format!("{would:?}").to_lowercase();
                add(Section::Shadow, format!("{rule} (shadow): would {would}"), None);
            }
            report.changed += usize::from(it.was.is_some());
            reads_answers |= outcome.judge_tool_calls || !outcome.screen.is_empty();
        }
        let notes = [
            (traffic.has_gaps, "The file is incomplete: some actions were not recorded."),
            (
                reads_answers,
                "Answers are not recorded, so what a screen would find in them is not shown.",
            ),
            (!policy.breakers().is_empty(), "Breakers are not replayed."),
        ];
        report
            .notes
            .extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note));
        report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((section, heading), rows) in &self.groups {
            writeln!(out, "{heading}")?;
            let (unchanged, changed): (Vec<_>, Vec<_>) =
                rows.iter().partition(|it| it.0.0.is_none());
            for ((was, kind), row) in
                changed.iter().chain(unchanged.iter().take(MAX_UNCHANGED_ROWS))
            {
                let Row { count, first_place } = row;
                match was {
                    Some(was) => {
                        writeln!(out, "{count:>6}  {kind}  CHANGED at {first_place}, was {was}")
                    }
                    None if *section == Section::Unknown => {
                        writeln!(out, "{count:>6}  {kind}  at {first_place}")
                    }
                    None => writeln!(out, "{count:>6}  {kind}"),
                }?;
            }
            match unchanged.iter().skip(MAX_UNCHANGED_ROWS).map(|(_, row)| row.count).sum() {
                0usize => writeln!(out),
                others => writeln!(out, "{others:>6}  others\n"),
            }?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        let Self { total, changed, unknown, .. } = *self;
        let unchanged = total - changed - unknown;
        write!(
            out,
            "{}: {unchanged} unchanged, {changed} changed, {unknown} unknown",
            counted(total, "action")
        )
    }
}
