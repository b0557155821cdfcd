//! Remembers which calls a check has allowed, so that a conversation's history is sent once.

use std::collections::HashMap;
use std::time::Duration;

use holdshort_policy::digest::Digest;
use parking_lot::Mutex;
use tokio::time::Instant;

/// When the newer of two generations has this many entries, the older one is forgotten.
const GENERATION: usize = 32_768;

#[derive(Clone, Copy)]
struct Entry {
    stored: Instant,
    /// The digest of the reply that allowed the call. `None` means that the call was denied.
    allowed_by: Option<Digest>,
}

#[derive(Default)]
struct Generations {
    newer: HashMap<Digest, Entry>,
    older: HashMap<Digest, Entry>,
}

impl Generations {
    /// An entry that is in use moves to the newer generation, but keeps its age.
    fn get(&mut self, call: Digest, lifetime: Duration) -> Option<Entry> {
        if let Some(entry) = self.older.remove(&call) {
            self.insert(call, entry);
        }
        self.newer.get(&call).copied().filter(|entry| entry.stored.elapsed() < lifetime)
    }

    fn insert(&mut self, call: Digest, entry: Entry) {
        if self.newer.len() >= GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        self.older.remove(&call);
        self.newer.insert(call, entry);
    }
}

#[derive(Default)]
pub struct AllowCache(Mutex<Generations>);

impl AllowCache {
    /// The digest of the reply that allowed `call`, if one did within `lifetime`.
    pub fn get(&self, call: Digest, lifetime: Duration) -> Option<Digest> {
        self.0.lock().get(call, lifetime)?.allowed_by
    }

    /// A deny replaces an allow, and keeps out any other that is still on its way.
    pub fn store(&self, call: Digest, allowed_by: Option<Digest>, lifetime: Duration) {
        let mut generations = self.0.lock();
        let was_denied = generations.get(call, lifetime).is_some_and(|it| it.allowed_by.is_none());
        if allowed_by.is_none() || !was_denied {
            generations.insert(call, Entry { stored: Instant::now(), allowed_by });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn digest(number: usize) -> Digest {
        Digest::of(number.to_be_bytes())
    }

    #[test]
    fn a_deny_wins_in_either_order() {
        let (cache, reply) = (AllowCache::default(), Some(digest(0)));
        for (call, verdicts) in [[reply, reply], [reply, None], [None, reply]].iter().enumerate() {
            verdicts.iter().for_each(|verdict| cache.store(digest(call), *verdict, HOUR));
        }
        assert_eq!([0, 1, 2].map(|call| cache.get(digest(call), HOUR)), [reply, None, None]);
    }

    #[test]
    fn it_is_bounded_and_keeps_what_is_in_use() {
        let (cache, reply) = (AllowCache::default(), Some(digest(0)));
        for call in 0..3 * GENERATION {
            cache.store(digest(call), reply, HOUR);
            if call % 1000 == 0 {
                assert_eq!(cache.get(digest(0), HOUR), reply);
            }
        }
        assert_eq!(cache.get(digest(1), HOUR), None);
        let generations = cache.0.lock();
        assert!(generations.newer.len() + generations.older.len() <= 2 * GENERATION);
    }
}
