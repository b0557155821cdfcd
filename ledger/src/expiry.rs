//! The clock by which expired keys, charges and stored answers are deleted.
//!
//! A system clock that jumps forward may be corrected later, and then those rows count again. So
//! this clock follows the system's, but only slightly faster than time really passes.

use std::time::{Instant, SystemTime};

use holdshort_policy::time::Timestamp;
use parking_lot::Mutex;

/// How fast it may run, so that it catches up after a stop or a real correction.
const RATE: f64 = 1.01;

pub struct ExpiryClock(Mutex<(SystemTime, Instant)>);

impl ExpiryClock {
    /// It resumes from a time before the last stop, as the system clock may have jumped since then.
    pub fn new(before_stop: Option<SystemTime>) -> Self {
        let now = SystemTime::now();
        Self(Mutex::new((before_stop.map_or(now, |time| time.min(now)), Instant::now())))
    }

    pub fn now(&self) -> Timestamp {
        let (time, read_at) = &mut *self.0.lock();
        let (system, now) = (SystemTime::now(), Instant::now());
        let furthest = *time + (now - std::mem::replace(read_at, now)).mul_f64(RATE);
        *time = system.clamp(*time, furthest);
        system.min(*time).into()
    }
}
