//! The queue's state, and the one place where a question is written.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use holdshort_ledger::questions::{QuestionRow, QuestionStore};
use holdshort_ledger::{Ledger, Reader, Unavailable};
use holdshort_policy::gate::RequestId;
use holdshort_policy::time::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, broadcast};

use super::held::Hold;
use super::question::{Notice, NoticeKind, Question, State, Stored, now};
use super::webhooks::{self, Webhooks};
use crate::config::settings::Limits;
use crate::gate::GateHandle;
use crate::http::refusal::Refusal;
use crate::limits::bytes::ByteBudget;

/// How many requests may store their questions at once. That leaves the store free for answers.
const ASKERS: usize = 8;
/// All tries at a webhook take less than this. After it, its sender is taken to have stopped.
const NOTICE_LEASE: Duration = Duration::from_secs(45);
/// This many notifications may be under way. Further ones wait in the store.
static NOTIFICATIONS: Semaphore = Semaphore::const_new(256);

pub struct PendingApprovals {
    pub(super) store: QuestionStore,
    pub(super) reader: Reader,
    pub(super) gate: Arc<GateHandle>,
    pub(super) limits: Limits,
    pub(super) budget: ByteBudget,
    pub(super) started: Timestamp,
    pub(super) holds: Mutex<BTreeMap<RequestId, Hold>>,
    pub(super) askers: Semaphore,
    /// A question has ended since the store was last scrubbed.
    pub(super) has_erased: AtomicBool,
    /// The id of each question that this sidecar has written.
    changes: broadcast::Sender<Arc<str>>,
    webhooks: Webhooks,
}

pub(super) fn unavailable(error: anyhow::Error) -> Refusal {
    tracing::error!(
        error = format!("{error:#}"),
        "the questions to people cannot be read or stored"
    );
    Unavailable.into()
}

impl PendingApprovals {
    pub fn new(
        store: QuestionStore,
        ledger: &Ledger,
        gate: Arc<GateHandle>,
        webhooks: Webhooks,
        (limits, budget): (Limits, ByteBudget),
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            reader: ledger.reader_with(1),
            gate,
            limits,
            budget,
            started: now(),
            holds: Mutex::default(),
            askers: Semaphore::new(ASKERS),
            // The last process may have stopped before it could.
            has_erased: true.into(),
            changes: broadcast::Sender::new(256),
            webhooks,
        })
    }

    pub fn changes(&self) -> broadcast::Receiver<Arc<str>> {
        self.changes.subscribe()
    }

    pub(super) fn read(&self, row: QuestionRow) -> Result<Question> {
        let mut question = Question::from_row(row)?;
        let (id, receipt) = (RequestId(question.asker.request_id), &question.asker.receipt);
        let is_its_own = |hold: &Hold| hold.held.request.fields.receipt == *receipt;
        question.held_here = self.holds.lock().get(&id).is_some_and(is_its_own).then_some(id);
        Ok(question)
    }

    /// A notice for each of `guardrails` that has this kind of webhook.
    pub(super) fn notices(&self, guardrails: &[Arc<str>], kind: NoticeKind) -> Vec<Notice> {
        let policy = self.gate.policy();
        let wanted = guardrails.iter().filter(|it| webhooks::url(&policy, it, kind).is_some());
        wanted.map(|it| Notice { guardrail: it.clone(), kind, due: Timestamp::default() }).collect()
    }

    /// Writes a question, and sends the notices that are due. Returns false, and does neither, if
    /// another change came first.
    pub(super) async fn save(
        self: &Arc<Self>,
        question: &mut Question,
        content: Option<&str>,
    ) -> Result<bool> {
        let Stored { state: earlier, version, .. } = question.stored;
        let mut next = question.clone();
        if next.state != earlier {
            next.notices = self.notices(&next.asked, NoticeKind::Verdict);
        }
        let mut sending = Vec::new();
        for notice in next.notices.iter_mut().filter(|notice| notice.due <= now()) {
            let Ok(permit) = NOTIFICATIONS.try_acquire() else { break };
            notice.due = now() + NOTICE_LEASE;
            sending.push((notice.clone(), permit));
        }
        let row = next.to_row(content)?;
        let is_saved = match version {
            0 => self.store.insert(&row, content.unwrap_or_default()).await?,
            _ => self.store.update(&row, content).await?,
        };
        if !is_saved {
            return Ok(false);
        }
        *question = next;
        question.stored =
            Stored { state: question.state, version: version + 1, slot: row.slot, size: row.size };
        self.has_erased
            .fetch_or(earlier == State::Pending && !question.is_pending(), Ordering::Relaxed);
        let _ = self.changes.send(question.id.clone());
        for (notice, permit) in sending {
            let sent = self.clone().send(question.clone(), notice);
            tokio::spawn(async move { (sent.await, permit) });
        }
        Ok(true)
    }

    async fn send(self: Arc<Self>, question: Question, notice: Notice) {
        let url = webhooks::url(&self.gate.policy(), &notice.guardrail, notice.kind).cloned();
        if let Some(url) = url {
            self.webhooks
                .post(&url, &notice.guardrail, self.webhooks.body(&question, &notice))
                .await;
        }
        // If this fails, the notice is sent once more.
        let _ = self.forget_notice(&question.id, &notice).await;
    }

    async fn forget_notice(&self, id: &str, notice: &Notice) -> Result<()> {
        while let Some(row) = self.store.get(id).await? {
            let mut question = Question::from_row(row)?;
            question.notices.retain(|other| other != notice);
            if self.store.update(&question.to_row(None)?, None).await? {
                break;
            }
        }
        Ok(())
    }
}
