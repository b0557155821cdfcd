//! Reads the fields with which a record begins, so that a scan can skip most records unparsed.

use std::time::SystemTime;

pub struct Prefix<'a> {
    /// The ledger writes every time at the same width, so two compare as their text does.
    pub time: &'a str,
    pub event: &'a str,
    pub receipt: Option<&'a str>,
}

const TIME_WIDTH: usize = "2027-01-31T09:00:00.000000Z".len();

impl<'a> Prefix<'a> {
    /// Gives `None` for a record that is not laid out as the ledger writes one.
    pub fn of(record: &'a str) -> Option<Self> {
        let rest =
            record.strip_prefix(r#"{"seq":"#)?.trim_start_matches(|it: char| it.is_ascii_digit());
        let (time, rest) = rest.strip_prefix(r#","time":""#)?.split_at_checked(TIME_WIDTH)?;
        let (event, rest) = rest.strip_prefix(r#"","event":""#)?.split_once('"')?;
        let receipt =
            rest.strip_prefix(r#","receipt":""#).and_then(|it| Some(it.split_once('"')?.0));
        let is_plain = |text: &str| !text.contains('\\');
        (is_plain(event) && receipt.is_none_or(is_plain)).then_some(Self { time, event, receipt })
    }
}

/// A range of time, as records spell it.
pub struct TimeRange {
    since: Option<String>,
    until: Option<String>,
}

impl TimeRange {
    pub fn new(since: Option<SystemTime>, until: Option<SystemTime>) -> Self {
        let [since, until] = [since, until].map(|time| time.map(spelt));
        Self { since, until }
    }

    /// The bounds are cut to microseconds, so a record at the very end is left to an exact test.
    pub fn excludes(&self, Prefix { time, .. }: &Prefix<'_>) -> bool {
        self.since.as_deref().is_some_and(|since| *time < since)
            || self.until.as_deref().is_some_and(|until| *time > until)
    }
}

/// Writes a time as records do.
pub fn spelt(time: SystemTime) -> String {
    humantime::format_rfc3339_micros(time.max(SystemTime::UNIX_EPOCH)).to_string()
}
