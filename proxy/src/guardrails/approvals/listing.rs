//! A held request's entry in the list, as a drop guard.

use std::sync::Arc;

use holdshort_ledger::{Unavailable, new_receipt};
use holdshort_policy::gate::RequestId;

use super::asking::Ask;
use super::held::{HeldRequest, Hold};
use super::question::{Question, State, now};
use super::queue::PendingApprovals;
use crate::http::refusal::Refusal;

/// If it is dropped while a person has yet to answer, the question stays open.
pub struct Listing {
    approvals: Arc<PendingApprovals>,
    id: RequestId,
}

/// What became of a held request.
pub enum Ending {
    /// It may be sent again, so its question stays open.
    Left,
    /// It was released, or refused for good. Its question ends in this state, for this reason.
    Closed(State, Option<Arc<str>>),
}

impl Listing {
    pub fn new(approvals: &Arc<PendingApprovals>, held: HeldRequest) -> Self {
        let (id, since) = (held.id, now());
        let hold = Hold { held, id: new_receipt(since), since, question: None, is_asking: false };
        approvals.holds.lock().insert(id, hold);
        Self { approvals: approvals.clone(), id }
    }

    /// The id of its question.
    pub fn question(&self) -> Option<Arc<str>> {
        Some(self.approvals.holds.lock().get(&self.id)?.question.as_ref()?.id.clone())
    }

    /// Asks the people among `missing`.
    pub async fn ask(
        &self,
        held: HeldRequest,
        missing: &[Arc<str>],
        is_waiting: bool,
    ) -> Result<(), Refusal> {
        let (approvals, id, policy) =
            (self.approvals.clone(), self.id, self.approvals.gate.policy());
        let missing = missing.iter().cloned().partition(|name| policy.is_person(name));
        let question = approvals.holds.lock().get_mut(&id).and_then(|hold| {
            (hold.held, hold.is_asking) = (held.clone(), hold.question.is_none());
            hold.question.as_ref().map(|question| question.id.clone())
        });
        // In a separate task, so that a disconnect cannot come between a write and its notices.
        let asked = tokio::spawn(async move {
            let asked = approvals.ask(&Ask { held, question, missing, is_waiting }).await;
            let mut holds = approvals.holds.lock();
            let Some(hold) = holds.get_mut(&id) else { return Ok(()) };
            hold.is_asking = false;
            // Its caller must not be left waiting on an approval that another request has spent.
            hold.question.take_if(|question| asked.is_err() && !question.is_pending());
            hold.question = asked?.map(Box::new).or(hold.question.take());
            Ok(())
        });
        asked.await.map_err(|_| Unavailable)?
    }

    /// Takes the request off the list at once. The rest goes on whether or not it is awaited.
    pub fn end(&self, ending: Ending) -> Option<tokio::task::JoinHandle<()>> {
        let Hold { question, held, .. } = self.approvals.holds.lock().remove(&self.id)?;
        let (id, approvals) = (question?.id, self.approvals.clone());
        let close = move |question: &mut Question| {
            let is_its_own = question.asker.receipt == held.request.fields.receipt;
            match &ending {
                // An approval that is being counted closes the question itself.
                Ending::Closed(State::Approved, _) if question.claim.is_some() => return false,
                Ending::Closed(state, reason) if is_its_own && question.is_pending() => {
                    question.end(*state, reason.clone());
                }
                _ => return false,
            }
            true
        };
        // Reading the question notes that its caller has gone. If this fails, the next read does.
        Some(tokio::spawn(async move { drop(approvals.update(&id, close).await) }))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.end(Ending::Left);
    }
}
