//! Halting and resuming, for everything or for one agent.

use std::sync::Arc;

use holdshort_policy::gate::{self, Halt, Subject};

use super::GateHandle;
use holdshort_ledger::{Attribution, Event, Unavailable};

impl GateHandle {
    /// Acts at once, and returns when it is on disk and binds every replica.
    pub async fn halt(&self, agent: Option<Arc<str>>, by: Attribution) -> Result<(), Unavailable> {
        let (who, why, since) = (by.who.clone(), by.why.clone(), self.now().wall);
        let halt = Halt { agent: agent.clone(), who, why, since };
        self.commit(Event::Halt { agent, by }, gate::Event::Halt(halt.into())).await
    }

    /// A resume that cannot be written is undone, or it would act unannounced once the disk has room.
    pub async fn resume(
        &self,
        agent: Option<Arc<str>>,
        by: Attribution,
    ) -> Result<(), Unavailable> {
        let lifted = self.halts().into_iter().find(|halt| halt.agent == agent);
        let record = Event::Resume { agent: agent.clone(), by };
        let result = self.commit(record, gate::Event::Resume(agent.clone())).await;
        if let Some(halt) = lifted.filter(|_| result.is_err()) {
            let (who, why) = (halt.who.clone(), halt.why.clone());
            let by = Attribution { who, why, ..Attribution::default() };
            let _ = self.commit(Event::Halt { agent, by }, gate::Event::Halt(halt)).await;
        }
        result
    }

    pub fn halts(&self) -> Vec<Arc<Halt>> {
        self.state.lock().gate.halts().to_vec()
    }

    async fn commit(&self, record: Event, event: gate::Event) -> Result<(), Unavailable> {
        let commit = self.locked(|state, now, batch| {
            batch.record(record);
            state.step(event, now, batch);
            batch.commit()
        });
        commit.done().await?;
        self.wait_for_replicas(&Subject::Halts).await
    }
}
