//! What operators and applications are shown of the queue.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use holdshort_policy::rules::Guardrail;
use holdshort_policy::time::Timestamp;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::content;
use super::held::Hold;
use super::question::{Question, State, now};
use super::queue::{PendingApprovals, unavailable};
use crate::http::refusal::Refusal;
use crate::limits::cpu::{self, LIGHT_BYTES};

/// A list waits this many times for the questions that are being stored.
const PAUSES: [Duration; 50] = [Duration::from_millis(10); 50];

/// A hold as a JSON object. Its values stay text, because as trees they could take a hundred times
/// their size.
pub type ShownHold = BTreeMap<String, Box<RawValue>>;

impl Question {
    /// Once it is approved, this is when the first of the approvals that it needs runs out.
    pub fn expiry(&self) -> String {
        let last = self.approvals.last().filter(|_| self.state == State::Approved);
        let expiries = self.approvals.iter().map(|approval| approval.expires);
        let counted = expiries.filter(|expires| last.is_some_and(|last| *expires > last.given));
        rfc3339(counted.min().unwrap_or(self.expires))
    }
}

fn rfc3339(time: Timestamp) -> String {
    // The format ends with the year 9999, and an operator's token may say that it expires later.
    let time = UNIX_EPOCH + time.min(Timestamp(253_402_300_799_000)).since(Timestamp(0));
    humantime::format_rfc3339_millis(time).to_string()
}

impl PendingApprovals {
    /// A question in any state.
    pub async fn question(self: &Arc<Self>, id: &str) -> Result<Option<Question>, Refusal> {
        self.get(id).await.map_err(unavailable)
    }

    /// A question that is pending, or a request that this sidecar holds.
    pub async fn find(self: &Arc<Self>, id: &str) -> Result<Option<Question>, Refusal> {
        let hold = self.holds.lock().values().find(|hold| **hold.listed_id() == *id).cloned();
        let held = hold.as_ref().map(|it| it.without_people(self.reader.log, self.limits.body()));
        match (self.get(id).await, hold) {
            (Ok(stored), _) => Ok(stored.filter(Question::is_pending).or(held)),
            // A deny must work while the store does not.
            (Err(_), Some(hold)) => {
                Ok(hold.question.map(|it| *it).filter(Question::is_pending).or(held))
            }
            (Err(error), None) => Err(unavailable(error)),
        }
    }

    /// Whether a request to this very process asked it last.
    pub fn was_asked_here(&self, question: &Question) -> bool {
        question.asker.log == self.reader.log && question.asker.since >= self.started
    }

    /// The oldest pending questions.
    pub async fn pending(self: &Arc<Self>, most: u16) -> Result<Vec<Question>, Refusal> {
        let mut questions = async { self.review(self.store.pending(most, now()).await?).await }
            .await
            .map_err(unavailable)?;
        questions.retain(Question::is_pending);
        Ok(questions)
    }

    /// Up to `most` holds, those for people first and then the oldest; and how many there are.
    pub async fn first(self: &Arc<Self>, most: u16) -> Result<(Vec<Question>, usize), Refusal> {
        for pause in PAUSES {
            if !self.holds.lock().values().any(|hold| hold.is_asking) {
                break;
            }
            tokio::time::sleep(pause).await;
        }
        let (mut listed, mut total) = (Vec::new(), 0);
        // A request that takes up a question while the store is read is left for the next list.
        let unasked = |hold: &Hold| !hold.is_asking;
        let earlier: HashSet<_> =
            self.holds.lock().iter().filter(|it| unasked(it.1)).map(|(id, _)| *id).collect();
        if self.gate.policy().has_people() {
            listed = self.pending(most).await?;
            total = self.store.usage("", now()).await.map_err(unavailable)?.pending;
        }
        let has_all = usize::try_from(total).is_ok_and(|total| total <= most.into());
        let total = if has_all { listed.len() } else { total.try_into().unwrap_or_default() };
        let mut ids: HashSet<_> = listed.iter().map(|question| question.id.clone()).collect();
        let holds = self.holds.lock();
        let others = holds.values().filter(|hold| {
            earlier.contains(&hold.held.id)
                && unasked(hold)
                && (hold.question.is_none() || has_all && ids.insert(hold.listed_id().clone()))
        });
        let others = Vec::from_iter(others);
        let shown = others.iter().take(usize::from(most) - listed.len());
        listed.extend(shown.map(|hold| hold.without_people(self.reader.log, self.limits.body())));
        Ok((listed, total + others.len()))
    }

    /// Describes these holds, each with its content unless that could have over `max_bytes`.
    pub async fn show(
        &self,
        holds: &[Question],
        max_bytes: usize,
    ) -> Result<Vec<ShownHold>, Refusal> {
        let fits = |hold: &Question| hold.asker.decoded_size <= max_bytes;
        let stored = holds.iter().filter(|it| fits(it) && !it.people.is_empty());
        let ids = Vec::from_iter(stored.map(|question| &*question.id));
        let mut contents = HashMap::new();
        if !ids.is_empty() {
            contents.extend(self.store.contents(&ids).await.map_err(unavailable)?);
        }
        let mut shown = Vec::new();
        for hold in holds {
            let stored = contents.remove(&*hold.id);
            let held = hold.held_here.filter(|_| fits(hold) && stored.is_none());
            let held = held.and_then(|id| Some(self.holds.lock().get(&id)?.held.request.clone()));
            // It has ended since it was found.
            if fits(hold) && stored.is_none() && held.is_none() {
                continue;
            }
            let describe = || {
                let whole = held.map(|it| content::to_json(&it, self.limits.body()));
                self.describe(hold, stored.or(whole.transpose()?))
            };
            let is_heavy = fits(hold) && hold.asker.decoded_size > LIGHT_BYTES;
            shown.push(cpu::run_if(is_heavy, describe).await.map_err(unavailable)?);
        }
        Ok(shown)
    }

    fn describe(&self, hold: &Question, content: Option<String>) -> Result<ShownHold> {
        let Question { id, asker, people, holder, .. } = hold;
        let missing = match hold.held_here {
            Some(request) => self.gate.missing(request),
            None => {
                people.iter().chain(holder.iter().flat_map(|_| &hold.others)).cloned().collect()
            }
        };
        let policy = self.gate.policy();
        let waits_for = missing.iter().map(|guardrail| {
            let kind = match policy.guardrail(guardrail) {
                Some(Guardrail::Operator { .. }) => "operator",
                Some(Guardrail::Service { .. }) => "service",
                _ => "key",
            };
            json!({ "guardrail": guardrail, "kind": kind })
        });
        let members: [(_, Value); 8] = [
            ("id", json!(id)),
            ("receipt", json!(asker.receipt)),
            ("caller_waiting", json!(holder.is_some())),
            ("since", rfc3339(hold.since).into()),
            (
                "expires",
                rfc3339(if holder.is_some() { asker.deadline } else { hold.expires }).into(),
            ),
            ("waits_for", waits_for.collect()),
            ("approvable", json!(people)),
            ("truncated", json!(content.is_none())),
        ];
        let mut shown: ShownHold = serde_json::from_str(content.as_deref().unwrap_or("{}"))?;
        let summary = hold.summary.iter().map(|(name, value)| (name.as_str(), value));
        for (name, value) in summary.chain(members.iter().map(|(name, value)| (*name, value))) {
            shown.insert(name.into(), to_raw_value(value)?);
        }
        Ok(shown)
    }
}
