//! A store in memory. What is stored as JSON goes through JSON here too.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Attempt, Change, StoredState, Subject};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct Store {
    changes: Vec<Change>,
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

impl Store {
    pub fn save(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes);
    }

    /// What a start does: no request of an earlier process is still in flight.
    pub fn close_interrupted(&mut self) {
        for change in &mut self.changes {
            if let Change::Attempt { attempt: Some(attempt), .. } = change {
                attempt.in_flight = false;
            }
        }
    }

    pub fn named_requests(&self) -> impl Iterator<Item = Digest> {
        self.changes.iter().filter_map(|change| match change.subject() {
            Subject::Request(digest) => Some(digest),
            _ => None,
        })
    }

    pub fn stored(&self, subject: &Subject) -> StoredState {
        let (mut stored, mut attempts) = (StoredState::default(), BTreeMap::new());
        for change in self.changes.iter().filter(|change| change.subject() == *subject) {
            match change {
                Change::Clearance(clearance, _) => {
                    stored.clearances.push((through_json(clearance), None))
                }
                Change::Spend { clearance, spend, .. } => {
                    let filed = stored.clearances.iter_mut().find(|it| it.0.id == *clearance);
                    filed.unwrap().1 = Some(through_json(spend));
                }
                Change::Attempt { host, attempt, .. } => {
                    let kept =
                        |it: &Attempt| Attempt { in_flight: it.in_flight, ..through_json(it) };
                    attempts.insert(Arc::clone(host), attempt.as_ref().map(kept));
                }
                Change::Charge { returns, amount, .. } => stored.charges.push((*returns, *amount)),
                Change::Label { new, .. } => stored.labels.push(new.entry.clone()),
                Change::Halt { agent, halt } => {
                    stored.halts.retain(|earlier| earlier.agent != *agent);
                    stored.halts.extend(through_json(halt));
                }
            }
        }
        stored.attempts = attempts.into_iter().filter_map(|(host, it)| Some((host, it?))).collect();
        stored
    }
}
