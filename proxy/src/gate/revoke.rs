//! Takes back an approval that has not been used.

use holdshort_ledger::{Event, Unavailable};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{self, Change, Effect, Subject};

use super::GateHandle;

impl GateHandle {
    /// Spends the allow `revoked`, which names the digest `request`, because of the deny `clearance`.
    /// It returns when that is on disk.
    pub async fn revoke(
        &self,
        request: Digest,
        revoked: Digest,
        clearance: Digest,
    ) -> Result<(), Unavailable> {
        let subject = Subject::Request(request);
        self.load_latest(subject.clone()).await?;
        let commit = self.query(|state| {
            state.gate.knows(&subject)?;
            let (now, mut batch) = (self.now(), self.ledger.batch());
            let effects = state.gate.step(gate::Event::Revoke(subject.clone(), revoked), now);
            if matches!(effects.first(), Some(Effect::Save(Change::Spend { .. }))) {
                batch.record(Event::Revoke { revoked, clearance });
            }
            state.carry_out(effects, now, &mut batch);
            Ok(batch.commit())
        });
        commit.await?.done().await
    }
}
