//! Reads and stores labels, apart from those that a release stores.

use std::sync::Arc;

use holdshort_ledger::Unavailable;
use holdshort_policy::gate::{Event, LabelScope, Subject};
use holdshort_policy::labels::{Content, Labels, NewEntry};
use holdshort_policy::rules::Caller;

use super::handle::{GateHandle, unreadable};

impl GateHandle {
    /// The labels under `scope`, without their hashes.
    pub async fn labels(&self, scope: &LabelScope) -> Result<Labels, Unavailable> {
        let key = self.hash_key.get_or_try_init(|| self.reader.hash_key());
        let key = *key.await.map_err(unreadable)?;
        let sets = self.query(|state| state.gate.label_sets(&scope.read)).await?;
        Ok(Labels::new(key, sets, self.now().wall))
    }

    pub async fn load_hashes(
        &self,
        labels: &mut Labels,
        scope: &LabelScope,
        label: &str,
    ) -> Result<(), Unavailable> {
        // The gate knows of an entry before it is on disk, so a second try may be needed.
        for is_retry in [false, true] {
            if labels.unloaded(label) == 0 {
                break;
            } else if is_retry {
                self.ledger.flush().await?;
            }
            for subject in &scope.read {
                let found = self.reader.label_hashes(subject, label).await.map_err(unreadable)?;
                found.into_iter().for_each(|(entry, hashes)| labels.add_hashes(entry, hashes));
            }
        }
        Ok(())
    }

    /// Returns once the entries are on disk. If the commit fails, they stay queued.
    pub async fn add_labels(
        &self,
        subjects: &[Subject],
        entries: Vec<NewEntry>,
    ) -> Result<(), Unavailable> {
        self.query(|state| state.gate.label_sets(subjects)).await?;
        self.step(Event::Label(subjects.into(), entries));
        self.ledger.flush().await
    }

    /// Gives the labels that `run` got before its `start` to the session and the runs that it joins.
    pub(super) async fn share_labels(&self, run: &Arc<str>) -> Result<(), Unavailable> {
        let own = LabelScope::of(&Caller { run: Some(run), ..Caller::default() }).read;
        if self.ledger.is_shared() {
            // After this, a replica has either committed its labels or will find the start.
            self.ledger.flush().await?;
            self.wait_for_replicas(&Subject::Run(run.clone())).await?;
        }
        for subject in &own {
            self.load_latest(subject.clone()).await?;
        }
        let mut entries = Vec::new();
        for set in self.query(|state| state.gate.label_sets(&own)).await? {
            for entry in set.names().flat_map(|label| set.entries(label)) {
                // Their content stays where it is, so to the other runs it is lost.
                let copy =
                    if entry.content == Content::None { NewEntry::label } else { NewEntry::lost };
                entries.push(copy(entry.source.clone(), entry.time));
            }
        }
        if entries.is_empty() {
            return Ok(());
        }
        let lineage = &self.latest_snapshot(Some(run)).await?.lineage;
        let mut joined =
            LabelScope::of(&Caller { run: Some(run), lineage, ..Caller::default() }).written;
        joined.retain(|subject| !own.contains(subject));
        self.add_labels(&joined, entries).await
    }
}
