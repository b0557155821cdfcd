//! Time as a value. Nothing in this crate reads a clock: callers say when it is.

use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// A moment on the wall clock, in milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// Reads a JWT `NumericDate`, which may have a fraction. The cast saturates.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1000.0) as i64)
    }

    /// How long after `earlier` this is, or zero.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(u64::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(0))
    }
}

fn milliseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        Self(time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, milliseconds))
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(milliseconds(duration)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(milliseconds(duration)))
    }
}

/// The present, on both clocks. Tokens expire by the wall clock. Holds time out by the monotonic
/// one, so setting the machine's clock neither ends nor stretches a hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    pub wall: Timestamp,
    pub uptime: Duration,
}

/// Reads a duration. The upper bound keeps sums of moments and durations from overflowing.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    const TEN_YEARS: Duration = Duration::from_hours(10 * 366 * 24);
    let duration = humantime::parse_duration(text.trim()).ok();
    duration
        .filter(|duration| *duration <= TEN_YEARS)
        .ok_or("write a time such as 500ms, 30s or 24h, of ten years at most")
}

/// Reads a moment that is written as RFC 3339 says.
pub fn parse_timestamp(text: &str) -> Result<Timestamp, &'static str> {
    let time = chrono::DateTime::parse_from_rfc3339(text.trim());
    time.map(|time| Timestamp(time.timestamp_millis()))
        .map_err(|_| "write a time with its offset, such as 2027-03-01T09:30:00+01:00")
}
