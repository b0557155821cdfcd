//! Brings questions up to date with the ledger and the clock. Whoever reads a question does this
//! first, so a change that a crash cut short is finished by the next reader, on any replica.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use holdshort_ledger::questions::QuestionRow;
use holdshort_policy::clearance::{Clearance, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;

use super::question::{Approval, Claim, Question, State, now};
use super::queue::PendingApprovals;
use crate::http::refusal::Refusal;

/// An approval that has not reached the ledger after this long never will.
const CLAIM_LEASE: Duration = Duration::from_secs(20);

/// The verdicts on some questions: denies, and allows with whether each is spent.
#[derive(Default)]
pub(super) struct Verdicts(HashMap<Subject, Vec<(Clearance, bool)>>);

impl Verdicts {
    pub fn deny(&self, question: &Question) -> Option<&Clearance> {
        let on_its_subjects = question.subjects().filter_map(|subject| self.0.get(&subject));
        let mut clearances = on_its_subjects.flatten().map(|(clearance, _)| clearance);
        clearances.find(|it| it.verdict == Verdict::Deny && question.is_covered_by(&it.scope))
    }

    fn allow(&self, question: &Question, id: Digest) -> Option<&(Clearance, bool)> {
        self.0.get(&Subject::Request(question.digest))?.iter().find(|(allow, _)| allow.id == id)
    }

    pub fn is_unspent(&self, question: &Question, approval: &Approval) -> bool {
        self.allow(question, approval.clearance).is_some_and(|(_, is_spent)| !is_spent)
    }
}

impl PendingApprovals {
    pub(super) async fn verdicts(&self, questions: &[Question]) -> Result<Verdicts> {
        let subjects = HashSet::<Subject>::from_iter(questions.iter().flat_map(Question::subjects));
        let mut verdicts = Verdicts::default();
        if !subjects.is_empty() {
            // A deny acts before it is on disk. The gate is read first, as it forgets what is stored.
            let denies = self.gate.denies(&subjects).into_iter();
            let stored = self.reader.verdicts(&Vec::from_iter(subjects)).await?;
            for verdict in stored.into_iter().chain(denies.map(|it| (Clearance::clone(&it), false)))
            {
                verdicts.0.entry(Subject::of(&verdict.0.scope)).or_default().push(verdict);
            }
        }
        Ok(verdicts)
    }

    /// Returns the questions as they stand now, even if that cannot be stored.
    pub(super) async fn review(self: &Arc<Self>, rows: Vec<QuestionRow>) -> Result<Vec<Question>> {
        let mut questions: Vec<_> =
            rows.into_iter().map(|it| self.read(it)).collect::<Result<_>>()?;
        let verdicts = self.verdicts(&questions).await?;
        let is_elsewhere = |it: &Question| it.holder.is_some_and(|log| log != self.reader.log);
        let live = match questions.iter().any(is_elsewhere) {
            true => self.store.live_replicas().await?,
            false => Vec::new(),
        };
        for question in &mut questions {
            let has_changed = self.settle_claim(question, &verdicts).await?
                | self.apply_deny(question, &verdicts).await?
                | self.apply_time(question, &live);
            if (has_changed || question.notices.iter().any(|notice| notice.due <= now()))
                && let Err(error) = self.save(question, None).await
            {
                tracing::debug!(error = format!("{error:#}"), "a question cannot be stored");
            }
        }
        Ok(questions)
    }

    pub(super) async fn get(self: &Arc<Self>, id: &str) -> Result<Option<Question>> {
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        Ok(self.review(Vec::from_iter(self.store.get(id).await?)).await?.pop())
    }

    /// The questions about `digest` that are pending, or whose approvals may still be used.
    pub(super) async fn about(self: &Arc<Self>, digest: Digest) -> Result<Vec<Question>> {
        self.review(self.store.about(&digest.to_string(), now()).await?).await
    }

    /// Changes a question, again if another change comes first. `change` says whether it made one.
    pub(super) async fn update(
        self: &Arc<Self>,
        id: &str,
        mut change: impl FnMut(&mut Question) -> bool,
    ) -> Result<Option<Question>> {
        while let Some(mut question) = self.get(id).await? {
            if !change(&mut question) || self.save(&mut question, None).await? {
                return Ok(Some(question));
            }
        }
        Ok(None)
    }

    /// Counts an approval once the ledger has it, and gives up on one that will not get there.
    async fn settle_claim(&self, question: &mut Question, verdicts: &Verdicts) -> Result<bool> {
        let Some(Claim { clearance, log, since, .. }) = question.claim else { return Ok(false) };
        let Some((allow, is_spent)) = verdicts.allow(question, clearance) else {
            let has_restarted = log == self.reader.log && since < self.started;
            let is_lost = has_restarted || now().since(since) > CLAIM_LEASE;
            return Ok(question.claim.take_if(|_| is_lost).is_some());
        };
        if *is_spent || self.completes_quorum(question, allow).await? {
            question.people.retain(|person| *person != allow.guardrail);
        }
        let (guardrail, expires) = (allow.guardrail.clone(), allow.expires);
        question.approvals.push(Approval { guardrail, clearance, given: now(), expires });
        question.claim = None;
        if question.is_pending() && question.people.is_empty() {
            question.end(State::Approved, None);
        }
        if !question.is_pending() {
            question.expires = question.expires.max(expires);
        }
        Ok(true)
    }

    async fn completes_quorum(&self, question: &Question, allow: &Clearance) -> Result<bool> {
        let quorum = self.gate.policy().keyring().roster.quorum(&allow.guardrail);
        let Some(quorum) = quorum else { return Ok(true) };
        let is_met = async {
            let tally = self.gate.tally(&allow.guardrail, &question.tallied_scope()).await?;
            // The release may have spent the approvals since they were read.
            Ok(tally.approved_by.len() >= quorum || self.gate.is_spent(allow).await?)
        };
        is_met.await.map_err(|refusal: Refusal| anyhow!(refusal.detail))
    }

    /// A deny of the request that asked ends the question. An approval that spans runs would outlive
    /// that deny, so it is revoked.
    async fn apply_deny(&self, question: &mut Question, verdicts: &Verdicts) -> Result<bool> {
        let Some(deny) = verdicts.deny(question) else { return Ok(false) };
        let mut ends = question.is_pending();
        for approval in question.approvals.iter().filter(|it| verdicts.is_unspent(question, it)) {
            if question.spans_runs {
                self.gate.revoke(question.digest, approval.clearance, deny.id).await?;
            }
            ends |= question.state == State::Approved;
        }
        if ends {
            question.end(State::Denied, deny.reason.clone());
        }
        Ok(ends)
    }

    fn apply_time(&self, question: &mut Question, live_replicas: &[i64]) -> bool {
        if question.is_pending() && question.claim.is_none() && question.expires <= now() {
            question.end(State::Expired, None);
            return true;
        }
        let has_gone = question.holder.is_some_and(|log| match log == self.reader.log {
            true => question.held_here.is_none(),
            false => !live_replicas.contains(&log),
        });
        if has_gone {
            question.leave(self.limits.question_ttl);
        }
        has_gone
    }
}
