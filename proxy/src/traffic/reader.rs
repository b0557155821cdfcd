//! Reads a traffic file or a HAR file.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read as _;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use holdshort_policy::time::Timestamp;
use serde::Deserialize;

use super::entry::{Action, Entry, Line, MAX_FILE, Start, VERSION};
use super::har;

#[derive(Default)]
pub struct Traffic {
    /// Each has the number of its line or, in a HAR file, of its entry.
    pub(super) lines: Vec<(usize, Line)>,
    pub(super) is_har: bool,
    /// Some actions were not recorded.
    pub(super) has_gaps: bool,
    /// The ids of the actions that the address rules refused.
    out_of_reach: HashSet<Arc<str>>,
}

/// The version of the format, if `text` is the start of a traffic file.
pub fn version_of(text: &str) -> Option<u64> {
    #[derive(Deserialize)]
    struct Version {
        holdshort_traffic: u64,
    }
    let first = text.trim_start_matches('\u{feff}').trim_start().lines().next()?;
    serde_json::from_str(first).ok().map(|it: Version| it.holdshort_traffic)
}

/// Merges by time what replicas wrote at once. The lines of each keep their order, which is the gate's.
fn interleaved(lines: Vec<(usize, Line)>) -> Vec<(usize, Line)> {
    let mut latest = Timestamp::default();
    let mut timed = Vec::from_iter(lines.into_iter().map(|line| {
        match &line.1 {
            Line::Start(_) => latest = Timestamp::default(),
            Line::Action(entry) => latest = latest.max(entry.time_ms),
            Line::End(_) | Line::Gap => {}
        }
        (latest, line)
    }));
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, line)| line).collect()
}

impl Traffic {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() <= MAX_FILE, "it is over {} GiB", MAX_FILE >> 30);
            // This also takes UTF-16 that has a byte order mark, as PowerShell writes.
            Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "it is empty");
        let mut traffic = match version_of(text) {
            Some(VERSION) => Self::parse_lines(text)?,
            Some(other) => bail!("its format has version {other}, which needs a later Holdshort"),
            // Its first line is damaged, and the error will say how.
            None if text.trim_start().starts_with(r#"{"event""#) => Self::parse_lines(text)?,
            None => Self { lines: har::parse(text)?, is_har: true, ..Self::default() },
        };
        for (number, entry) in traffic.entries() {
            if let Action::Http(request) = &entry.action {
                request.with_view(|_| ()).with_context(|| traffic.place(number))?;
            }
        }
        ensure!(traffic.entries().next().is_some(), "it has no request in it");
        for (_, line) in &traffic.lines {
            match line {
                Line::End(end) if end.is_out_of_reach() => {
                    traffic.out_of_reach.insert(end.id.clone());
                }
                Line::Gap => traffic.has_gaps = true,
                _ => {}
            }
        }
        Ok(traffic)
    }

    fn parse_lines(text: &str) -> Result<Self> {
        let mut lines = Vec::new();
        let mut texts = (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty()).peekable();
        while let Some((number, text)) = texts.next() {
            // Files that have been joined may each begin with a byte order mark.
            let line = serde_json::from_str(text.trim_start_matches('\u{feff}'));
            let mut is_last = || texts.peek().is_none_or(|(_, next)| version_of(next).is_some());
            lines.push(match line {
                Ok(Line::Start(Start { holdshort_traffic: other, .. })) if other != VERSION => {
                    bail!("line {number} starts version {other}, which needs a later Holdshort")
                }
                Ok(line) => (number, line),
                // A crash can cut short the last line that a sidecar wrote.
                Err(error) if error.is_eof() && is_last() => (number, Line::Gap),
                Err(error) => {
                    let error = error.to_string().replace(" at line 1 column ", " at column ");
                    return Err(anyhow!(error).context(format!("line {number}")));
                }
            });
        }
        Ok(Self { lines: interleaved(lines), ..Self::default() })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.lines.iter().filter_map(|(number, line)| match line {
            Line::Action(entry) => Some((*number, &**entry)),
            _ => None,
        })
    }

    pub(super) fn last_start(&self) -> Option<&Start> {
        let mut lines = self.lines.iter().rev();
        lines.find_map(|(_, line)| if let Line::Start(start) = line { Some(start) } else { None })
    }

    pub(super) fn was_out_of_reach(&self, entry: &Entry) -> bool {
        self.out_of_reach.contains(&entry.id)
    }

    pub(super) fn place(&self, number: usize) -> String {
        format!("{} {number}", if self.is_har { "entry" } else { "line" })
    }
}
