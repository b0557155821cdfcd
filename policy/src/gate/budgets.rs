//! What the gate does about budgets besides charging them: resets, and refunds for the record.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::account::NEVER;
use super::{Change, Effect, Gate, Load, Outcome, RequestId};
use crate::rules::Charge;

impl Gate {
    /// Makes the whole of an allowance available again. No request waits for that, so none moves on.
    pub fn reset(&mut self, allowance: &Charge) -> Result<Vec<Effect>, Load> {
        let (account, mut effects) = (allowance.reset_counter(), Vec::new());
        // A load that came later would overwrite the change.
        self.cache.complete(&account)?;
        self.cache.change(Change::Charge { account, returns: NEVER, amount: 1 }, &mut effects);
        Ok(effects)
    }

    /// What each budget gets back if a request that has been released is settled with `outcome`.
    pub fn refunds(&self, id: RequestId, outcome: Outcome) -> BTreeMap<Arc<str>, u64> {
        let charges =
            self.requests.get(&id).into_iter().flat_map(|it| it.reserved.refunds(outcome));
        charges.map(|charge| (charge.budget.clone(), charge.amount)).collect()
    }
}
