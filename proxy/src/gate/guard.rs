//! One request's registration at the gate, as a drop guard. However its task ends, it leaves no
//! hold behind, and if it was released its outcome is recorded.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use holdshort_ledger::{OutcomeKind, RequestFields};
use holdshort_policy::clearance::{Scope, Stage};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{self, Event, Outcome, RequestId, Subject};
use holdshort_policy::rules::Caller;
use parking_lot::Mutex;

use super::handle::{GateHandle, Snapshot};
use super::records::{Progress, SharedState, Signal};
use crate::http::refusal::{Code, Refusal};
use crate::limits::{ConnectionSlot, OriginSlot};
use crate::traffic::PendingEntry;

pub struct RequestGuard {
    pub id: RequestId,
    gate: Arc<GateHandle>,
    shared: Arc<SharedState>,
    /// The slots are kept here, because a guard lasts until its answer or its tunnel has ended.
    pub connection_slot: OnceLock<ConnectionSlot>,
    pub origin_slot: Mutex<Option<OriginSlot>>,
}

impl RequestGuard {
    pub fn new(gate: &Arc<GateHandle>) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: RequestId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            gate: gate.clone(),
            shared: Arc::default(),
            connection_slot: OnceLock::new(),
            origin_slot: Mutex::default(),
        })
    }

    /// Brings the request to the gate: for the first time, judged again, or with its answer. With
    /// `if_missing`, nothing happens unless the request still waits for that guardrail.
    pub fn arrive(
        &self,
        request: gate::Request,
        fields: Arc<RequestFields>,
        rejection: Option<Box<Refusal>>,
        if_missing: Option<&Arc<str>>,
    ) {
        self.gate.locked(|state, now, batch| {
            if if_missing.is_some_and(|name| !state.gate.missing(self.id).contains(name)) {
                return;
            }
            let mut recorder = self.shared.recorder.lock();
            (recorder.fields, recorder.rejection) = (fields, rejection);
            (recorder.stage, recorder.answer_held) = (request.stage, request.answer_held);
            recorder.required = request.require.clone();
            drop(recorder);
            state.requests.insert(self.id, self.shared.clone());
            state.step(Event::Arrive(self.id, request), now, batch);
        });
    }

    /// Replaces the copy that `--learn` will write, unless the gate has decided on it already.
    pub fn set_traffic_entry(&self, entry: Box<PendingEntry>) {
        let traffic = &mut self.shared.recorder.lock().traffic;
        if !traffic.as_ref().is_some_and(|earlier| earlier.is_decided()) {
            *traffic = Some(entry);
        }
    }

    pub async fn next_signal(&self) -> Signal {
        loop {
            if let mut signals = self.shared.signals.lock()
                && !signals.is_empty()
            {
                return signals.remove(0);
            }
            self.shared.wake.notified().await;
        }
    }

    /// Makes the request look again at the guardrails that it waits for.
    pub fn wake(&self) {
        self.shared.send(Signal::Held);
    }

    /// Tells the gate that the release is on disk. It fails if the request must not go on after all.
    pub fn confirm(&self, has_hung_up: bool) -> Result<(), Refusal> {
        self.gate.step(Event::Committed(self.id, has_hung_up));
        self.gate_refusal().map_or(Ok(()), Err)
    }

    /// Tells the gate what a body that has streamed turned out to name. It fails if that is denied.
    pub async fn body_ended(
        &self,
        scope: Scope,
        action: Option<Digest>,
        content: impl FnOnce() -> Option<Digest>,
    ) -> Result<(), Refusal> {
        let Snapshot { policy, lineage, .. } =
            self.gate.latest_snapshot(scope.run.as_ref()).await?;
        let caller = Caller { lineage: &lineage, ..Caller::default() };
        let content = caller.session().filter(|_| policy.has_people()).and_then(|_| content());
        let session_action = content.and_then(|content| caller.session_action(content));
        let digests = [scope.request, action, session_action].into_iter().flatten();
        self.gate.locked(|state, now, batch| {
            let mut recorder = self.shared.recorder.lock();
            let fields = Arc::make_mut(&mut recorder.fields);
            (fields.scope, fields.action, fields.content) = (scope.clone(), action, content);
            drop(recorder);
            state.step(Event::BodyEnded(self.id, scope, [action, session_action]), now, batch);
        });
        for digest in digests {
            self.gate.load_latest(Subject::Request(digest)).await?;
        }
        self.cut().map_or(Ok(()), Err)
    }

    fn gate_refusal(&self) -> Option<Refusal> {
        let dropped = self.shared.signals.lock().drain(..).find_map(|signal| match signal {
            Signal::Drop(refusal) => Some(*refusal),
            _ => None,
        });
        dropped.or_else(|| self.cut())
    }

    /// Ends the request with an error that is not the gate's, and queues the record of that. If the
    /// gate has refused it first, that refusal is returned instead.
    pub fn refuse(&self, refusal: Refusal, fields: &RequestFields, stage: Stage) -> Refusal {
        let refusal = match refusal.recorded {
            Some(_) => refusal,
            None => self.gate.locked(|state, now, batch| {
                state.step(Event::Withdraw(self.id), now, batch);
                let refusal = self.gate_refusal().unwrap_or(refusal);
                // An upstream's failure is recorded as the outcome of the release.
                if refusal.recorded.is_some() || refusal.code.is_upstreams() {
                    return refusal;
                }
                let mut recorder = self.shared.recorder.lock();
                (recorder.fields, recorder.stage) = (fields.clone().into(), stage);
                recorder.refuse(refusal, None, None, batch)
            }),
        };
        self.set_error(refusal.code.name());
        refusal
    }

    /// Why the request must stop, if it must.
    pub fn cut(&self) -> Option<Refusal> {
        self.shared.why_cut.get().map(|refusal| Refusal::clone(refusal))
    }

    pub async fn until_cut(&self) -> Refusal {
        Refusal::clone(self.shared.why_cut.wait().await)
    }

    /// Completes when [`Self::cut`] has a reason. It does not keep the guard alive.
    pub fn cut_signal(&self) -> impl Future<Output = ()> + use<> {
        let shared = self.shared.clone();
        async move {
            shared.why_cut.wait().await;
        }
    }

    pub fn set_progress(&self, progress: Progress) {
        self.shared.recorder.lock().progress = progress;
    }

    /// Says why the request got no further.
    pub fn set_error(&self, code: &'static str) {
        self.shared.recorder.lock().progress.error.iter_mut().for_each(|error| *error = code);
    }

    pub fn may_have_sent(&self) -> bool {
        self.shared.recorder.lock().progress.kind != OutcomeKind::NotSent
    }

    /// Lets the request whose digest is `hop` use this one's idempotency key, to follow a redirect.
    pub fn redirected(&self, hop: Digest) {
        self.gate.step(Event::Redirected(self.id, hop));
    }

    /// Tells retries that the request was answered, while its WebSocket stays open.
    pub fn settle_key(&self, status: u16) {
        self.gate.step(Event::Settle(self.id, Outcome::Answered { status }));
    }

    /// Stops a request that its caller has cancelled by another means than hanging up.
    pub fn cancel(&self) {
        let refusal = Refusal::new(Code::Abandoned, "The caller cancelled this request.");
        self.stop(Refusal { retryable: false, ..refusal });
    }

    /// Stops a request for a reason that is not the gate's.
    pub fn stop(&self, refusal: Refusal) {
        self.shared.cut(refusal);
    }

    /// Records the outcome as it stands, and lets a retry have the idempotency key. A request that
    /// was never sent, or whose answer is free, gets its charges back.
    pub fn settle(&self) {
        self.gate.locked(|state, now, batch| {
            self.shared.recorder.lock().outcome((&state.gate, self.id), now.uptime, batch);
            let outcome = self.shared.recorder.lock().progress.outcome();
            state.step(Event::Settle(self.id, outcome), now, batch);
        });
    }
}

impl Drop for RequestGuard {
    fn drop(&mut self) {
        self.gate.locked(|state, now, batch| {
            state.step(Event::Abandon(self.id), now, batch);
            let mut recorder = self.shared.recorder.lock();
            recorder.progress.error = match (recorder.progress.error, self.shared.why_cut.get()) {
                (Some(_), Some(refusal)) => Some(refusal.code.name()),
                (Some("abandoned"), _) if state.gate.is_shutting_down() => Some("shutting_down"),
                (error, _) => error,
            };
            let outcome = recorder
                .outcome((&state.gate, self.id), now.uptime, batch)
                .then(|| recorder.progress.outcome());
            drop(recorder);
            if let Some(outcome) = outcome {
                state.step(Event::Settle(self.id, outcome), now, batch);
            }
            state.step(Event::Leave(self.id), now, batch);
            state.requests.remove(&self.id);
        });
    }
}
