//! Lets one approval at a time go from a question to the ledger.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Clearance;
use holdshort_policy::digest::Digest;

use super::question::{Claim, Question, now};
use super::queue::{PendingApprovals, unavailable};
use crate::http::refusal::Refusal;

/// How often an approval looks whether the one before it has finished.
const RETRY: Duration = Duration::from_millis(25);

impl PendingApprovals {
    /// Waits until no other approval of this question is under way, and notes that `approval` is.
    /// Returns the question as it then stands, unless it no longer waits for that guardrail.
    pub async fn claim(
        self: &Arc<Self>,
        asked: &Question,
        approval: &Clearance,
    ) -> Result<Option<Question>, Refusal> {
        let (person, clearance, expires) = (&approval.guardrail, approval.id, approval.expires);
        loop {
            let mut is_taken = false;
            let take = |question: &mut Question| {
                is_taken = question.people.contains(person) && question.claim.is_none();
                let claim = Claim { clearance, log: self.reader.log, since: now(), expires };
                is_taken.then(|| question.claim = Some(claim)).is_some()
            };
            let question = self.update(&asked.id, take).await.map_err(unavailable);
            let question = question.inspect_err(|refusal| self.refuse_held(asked, refusal))?;
            match question.filter(|question| question.people.contains(person)) {
                Some(_) if !is_taken => tokio::time::sleep(RETRY).await,
                question => return Ok(question),
            }
        }
    }

    /// No approval can be stored, so the request would wait in vain.
    fn refuse_held(&self, question: &Question, refusal: &Refusal) {
        let guard =
            question.held_here.and_then(|id| Some(self.holds.lock().get(&id)?.held.guard.clone()));
        guard.and_then(|guard| guard.upgrade()).inspect(|guard| guard.stop(refusal.clone()));
    }

    /// Counts a verdict that has reached the ledger, or frees the question of one that has not.
    pub async fn settle(self: &Arc<Self>, id: &str, clearance: Digest) {
        let free = |it: &mut Question| it.claim.take_if(|it| it.clearance == clearance).is_some();
        // If this fails, the next read of the question does the same.
        let _ = self.update(id, free).await;
    }
}
