//! Who has approved a request so far, on any replica.

use holdshort_policy::clearance::{Clearance, Scope};
use holdshort_policy::gate::{Request, Subject, Tally};

use super::GateHandle;
use crate::http::refusal::Refusal;

impl GateHandle {
    /// Counts the approvals that name the digest of `scope`, for a request of the run of `scope`.
    pub async fn tally(&self, guardrail: &str, scope: &Scope) -> Result<Tally, Refusal> {
        self.latest_snapshot(scope.run.as_ref()).await?;
        self.load_latest(Subject::of(scope)).await?;
        let request = Request { scope: scope.clone(), ..Request::default() };
        Ok(self.query(|state| state.gate.tally(guardrail, &request, self.now().wall)).await?)
    }

    pub async fn is_spent(&self, allow: &Clearance) -> Result<bool, Refusal> {
        Ok(self.query(|state| state.gate.is_spent(allow)).await?)
    }
}
