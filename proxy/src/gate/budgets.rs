//! Reading what is left of an allowance, and resetting one.

use holdshort_ledger::{Attribution, Event, Holder, Unavailable};
use holdshort_policy::gate::Balance;
use holdshort_policy::rules::{Charge, Per};

use super::GateHandle;

impl GateHandle {
    /// It reads the store, since the cache lacks what other replicas have charged.
    pub async fn balance(&self, allowance: &Charge) -> Result<Balance, Unavailable> {
        self.ledger.flush().await?;
        let counter = self.read(&allowance.reset_counter()).await?;
        let account = self.read(&allowance.account(&counter.stored)).await?;
        Ok(allowance.balance(&account.stored, self.now().wall))
    }

    /// Returns when the reset is on disk and binds every replica. If its commit fails, it stays
    /// queued with its record, and no release can rest on it until both are written.
    pub async fn reset(&self, allowance: &Charge, by: Attribution) -> Result<(), Unavailable> {
        if !self.ledger.is_available() {
            return Err(Unavailable);
        }
        let (used, name) = (self.balance(allowance).await?.used, allowance.subject.clone());
        let holder = match allowance.per {
            Per::Run => Holder::Run(name),
            Per::Session => Holder::Session(name),
            Per::Agent => Holder::Agent(name),
            Per::User => Holder::User(name),
        };
        let record = Event::BudgetReset { budget: allowance.budget.clone(), holder, used, by };
        let commit = self.query(|state| {
            let (effects, mut batch) = (state.gate.reset(allowance)?, self.ledger.batch());
            batch.record(record.clone());
            state.carry_out(effects, self.now(), &mut batch);
            Ok(batch.commit())
        });
        commit.await?.done().await?;
        self.wait_for_replicas(&allowance.reset_counter()).await
    }
}
