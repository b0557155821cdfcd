//! Puts a held request's question in the queue, or takes up the one that an earlier try left there.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdshort_ledger::questions::Usage;
use holdshort_ledger::{RequestFields, new_receipt};
use holdshort_policy::digest::Digest;

use super::content;
use super::held::HeldRequest;
use super::question::{Approval, NoticeKind, Question, State, now, question_digest};
use super::queue::{PendingApprovals, unavailable};
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu::{self, LIGHT_BYTES};

/// An approval reaches every replica's gate well within this time. If a request still waits after
/// it, the approval does not count for it.
const APPROVAL_DELAY: Duration = Duration::from_secs(5);
const QUEUE_TIMEOUT: Duration = Duration::from_secs(30);

/// What a request needs of the queue.
pub(super) struct Ask {
    pub held: HeldRequest,
    /// The id of the question that it has so far.
    pub question: Option<Arc<str>>,
    /// The guardrails that it waits for: people, and others.
    pub missing: (Vec<Arc<str>>, Vec<Arc<str>>),
    pub is_waiting: bool,
}

impl PendingApprovals {
    /// Makes sure that the people it waits for are asked. Returns the question that asks them.
    pub(super) async fn ask(self: &Arc<Self>, ask: &Ask) -> Result<Option<Question>, Refusal> {
        let Some(digest) = question_digest(&ask.held.request.fields) else { return Ok(None) };
        let busy =
            |_| Refusal::new(Code::Overloaded, "Too many questions to people are being stored.");
        let _turn =
            tokio::time::timeout(QUEUE_TIMEOUT, self.askers.acquire()).await.map_err(busy)?;
        self.withdraw_from_run(ask).await;
        loop {
            let earlier = self.about(digest).await.map_err(unavailable)?;
            let mut question = match self.choose(ask, &earlier).await.map_err(unavailable)? {
                Some(approved) if !approved.is_pending() => return Ok(Some(approved.clone())),
                Some(question) => question.clone(),
                None if ask.missing.0.is_empty() => return Ok(None),
                None => {
                    let question = self.new_question(&ask.held, &earlier);
                    let verdicts = self.verdicts(std::slice::from_ref(&question)).await;
                    // Another replica has taken a deny, which is about to drop this request.
                    if verdicts.map_err(unavailable)?.deny(&question).is_some() {
                        return Ok(None);
                    }
                    self.check_room(&question).await?;
                    question
                }
            };
            let is_shown = question.asker.receipt == ask.held.request.fields.receipt;
            // A later turn has taken the question over, and goes on showing its own request.
            if !is_shown && ask.question.as_ref() == Some(&question.id) {
                return Ok(Some(question));
            }
            let content = match is_shown && question.stored.version > 0 {
                true => None,
                false => Some(self.content(&ask.held).await.map_err(unavailable)?),
            };
            self.attach(&mut question, ask);
            if self.save(&mut question, content.as_deref()).await.map_err(unavailable)? {
                return Ok(Some(question));
            }
        }
    }

    /// Picks the earlier question that serves this request, if one does.
    async fn choose<'a>(&self, ask: &Ask, earlier: &'a [Question]) -> Result<Option<&'a Question>> {
        let own = earlier.iter().find(|it| Some(&it.id) == ask.question.as_ref());
        if let Some(own) = own.filter(|own| own.is_pending() || ask.missing.0.is_empty()) {
            return Ok(Some(own));
        }
        if ask.missing.0.is_empty() {
            return Ok(None);
        }
        // An approval that is on its way to this request must not be asked for a second time.
        let is_recent = |approval: &&Approval| now().since(approval.given) < APPROVAL_DELAY;
        for approved in earlier.iter().filter(|it| it.state == State::Approved) {
            let Some(latest) = approved.approvals.last().filter(is_recent) else { continue };
            let verdicts = self.verdicts(std::slice::from_ref(approved)).await?;
            let has_asked = ask.missing.0.iter().all(|person| approved.asked.contains(person));
            if has_asked && verdicts.is_unspent(approved, latest) {
                return Ok(Some(approved));
            }
        }
        // Two identical requests that one run sends here at once are two actions.
        let run = &ask.held.request.fields.scope.run;
        let is_twin = |it: &Question| it.held_here.is_some() && it.asker.scope.run == *run;
        let free = earlier.iter().filter(|it| it.is_pending() && !is_twin(it));
        Ok(free.min_by_key(|it| it.holder.is_some()))
    }

    fn new_question(&self, held: &HeldRequest, earlier: &[Question]) -> Question {
        let slot = earlier.iter().filter_map(|it| it.stored.slot).max().map_or(0, |slot| slot + 1);
        let mut question = Question::default();
        (question.id, question.since) = (new_receipt(now()), now());
        question.stored.slot = Some(slot);
        held.take_over(&mut question, self.reader.log, self.limits.body());
        question
    }

    fn attach(&self, question: &mut Question, Ask { held, missing, is_waiting, .. }: &Ask) {
        let (people, others) = missing.clone();
        held.take_over(question, self.reader.log, self.limits.body());
        (question.holder, question.held_here) = (Some(self.reader.log), Some(held.id));
        question.expires = held.deadline.max(now()) + self.limits.question_ttl;
        if !is_waiting {
            question.leave(self.limits.question_ttl);
        }
        let unasked =
            Vec::from_iter(people.iter().filter(|it| !question.asked.contains(it)).cloned());
        question.notices.extend(self.notices(&unasked, NoticeKind::Question));
        question.asked.extend(unasked);
        question.others = others;

        // The gate may be ahead of an approval that is being counted, or behind a recent one.
        let is_answered = |person: &Arc<str>| {
            let mut given = question.approvals.iter().filter(|it| it.guardrail == *person);
            !question.people.contains(person)
                && given.any(|it| now().since(it.given) < APPROVAL_DELAY)
        };
        let mut awaited = Vec::from_iter(people.into_iter().filter(|it| !is_answered(it)));
        awaited.extend(question.claim.iter().flat_map(|_| question.people.clone()));
        awaited.sort_unstable();
        awaited.dedup();
        question.people = awaited;
        if question.people.is_empty() {
            let is_approved = !question.approvals.is_empty();
            question.end(if is_approved { State::Approved } else { State::Expired }, None);
        }
    }

    /// The request as a person is shown it, as JSON.
    async fn content(&self, HeldRequest { request, .. }: &HeldRequest) -> Result<String> {
        let limits = self.limits.body();
        let is_heavy = request.decoded_size(limits) > LIGHT_BYTES;
        let thread = if is_heavy { Some(cpu::Thread::take().await) } else { None };
        let needed =
            cpu::run_on(thread.as_ref(), || is_heavy.then(|| request.parse_memory(limits)));
        let _memory = self.budget.wait_to_parse(needed.unwrap_or_default()).await;
        Ok(cpu::run_on(thread.as_ref(), || content::to_json(request, limits))?)
    }

    /// Refuses a new question if too many are open. An open one is never closed to make room. Those
    /// whose callers have gone may take half of the byte budget, and one run's a quarter of that.
    async fn check_room(&self, question: &Question) -> Result<(), Refusal> {
        let run = question.asker.scope.run.as_deref().unwrap_or_default();
        let Usage { pending_bytes, open, open_bytes, of_run, bytes_of_run, .. } =
            self.store.usage(run, now()).await.map_err(unavailable)?;
        let (limits, bytes) = (&self.limits, self.limits.max_held_bytes);
        let checks = [
            (of_run, limits.max_questions_per_run, " of this run", "--max-questions-per-run"),
            (bytes_of_run, bytes / 8, " of this run", "--max-held-bytes"),
            (open, limits.max_holds, "", "--max-holds"),
            (open_bytes, bytes / 2, "", "--max-held-bytes"),
            (pending_bytes, bytes.saturating_mul(2), "", "--max-held-bytes"),
        ];
        let reached =
            checks.into_iter().find(|it| usize::try_from(it.0).is_ok_and(|used| used >= it.1));
        let Some((_, _, whose, flag)) = reached else { return Ok(()) };
        let detail = format!(
            "Too many requests{whose} wait for a person's approval already ({flag}). Nobody has been \
             asked about this one. Those must be answered first."
        );
        Err(Refusal::new(Code::Overloaded, detail))
    }

    /// Revokes the approvals of this action whose asking run has been denied since.
    pub async fn review_approvals(self: &Arc<Self>, session_action: Digest) -> Result<(), Refusal> {
        self.about(session_action).await.map(drop).map_err(unavailable)
    }

    /// Ends the questions that earlier tries of this request left open.
    pub async fn withdraw(self: &Arc<Self>, fields: &RequestFields, why: &str) {
        if let Some(digest) = question_digest(fields) {
            self.withdraw_about(digest, fields, why).await;
        }
    }

    /// A request that came before its run's `start` asked for that run alone. Now that it asks for
    /// its session, the two questions could get two approvals for one action.
    async fn withdraw_from_run(self: &Arc<Self>, ask: &Ask) {
        let fields = &ask.held.request.fields;
        let asks_for_session = fields.session_action.is_some() && !ask.missing.0.is_empty();
        if let Some(digest) = fields.action.or(fields.scope.request).filter(|_| asks_for_session) {
            self.withdraw_about(digest, fields, "It was asked again for its session.").await;
        }
    }

    async fn withdraw_about(self: &Arc<Self>, digest: Digest, fields: &RequestFields, why: &str) {
        let withdraw = |question: &mut Question| {
            let is_its_own = question.holder.is_none() || question.asker.receipt == fields.receipt;
            let is_open = question.is_pending() && is_its_own;
            is_open.then(|| question.end(State::Expired, Some(why.into()))).is_some()
        };
        for question in self.about(digest).await.unwrap_or_default() {
            // If this fails the question stays open until it expires.
            let _ = self.update(&question.id, withdraw).await;
        }
    }
}
