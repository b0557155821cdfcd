//! What the pipeline knows of one request, and how every request begins and ends.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::clearance::Stage;
use holdshort_policy::rules::{Counts, McpRequest};
use http::{HeaderValue, Response};

use super::Pipeline;
use super::digest::Digests;
use super::hold::Consultation;
use crate::gate::RequestGuard;
use crate::http::body::Body;
use crate::http::refusal::{Code, Refusal};
use crate::limits::Peer;
use holdshort_ledger::{Event, RequestFields, Unavailable, new_receipt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Allowed,
    Released,
    Replayed,
    Dropped,
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Released => "released",
            Self::Replayed => "replayed",
            Self::Dropped => "dropped",
        }
    }
}

pub(super) struct Call {
    pub case: RequestFields,
    pub peer: Peer,
    pub guard: Arc<RequestGuard>,
    pub stage: Stage,
    /// How it was last let through. Until it is, it counts as dropped.
    pub decision: Decision,
    /// The longest that the caller will wait in a hold.
    pub patience: Option<Duration>,
    /// The host under which its idempotency key is kept.
    pub key_host: Option<Arc<str>>,
    pub digests: Option<Digests>,
    /// Whether its run is its own word, and not just its proxy user name.
    pub names_its_run: bool,
    pub user: Option<Arc<str>>,
    /// The runs above its own, nearest first.
    pub parents: Vec<Arc<str>>,
    pub mcp: Option<Box<McpRequest>>,
    /// Made when it is first held.
    pub consultation: Option<Box<Consultation>>,
}

impl Call {
    fn new(case: RequestFields, peer: Peer, guard: Arc<RequestGuard>) -> Self {
        Self {
            case,
            peer,
            guard,
            stage: Stage::Request,
            decision: Decision::Dropped,
            patience: None,
            key_host: None,
            digests: None,
            names_its_run: false,
            user: None,
            parents: Vec::new(),
            mcp: None,
            consultation: None,
        }
    }

    /// A call for a part of this one's answer, under the same names and receipt.
    pub fn part(&self, guard: Arc<RequestGuard>) -> Self {
        Self {
            stage: Stage::Response,
            user: self.user.clone(),
            parents: self.parents.clone(),
            ..Self::new(self.case.clone(), self.peer.clone(), guard)
        }
    }

    pub fn take_seat(&self) -> Result<(), Refusal> {
        if self.guard.seat.get().is_none() {
            let detail = "Too many requests are held or in flight (ulimit -n). Try again later.";
            let seat = self.peer.seat().ok_or_else(|| Refusal::new(Code::Overloaded, detail))?;
            self.guard.seat.get_or_init(|| seat);
        }
        Ok(())
    }

    /// Takes it out of the gate. If the gate has refused it first, that refusal stands.
    pub fn withdrawn(&self, refusal: Refusal) -> Refusal {
        match refusal.recorded {
            Some(_) => refusal,
            None => self.guard.withdraw().unwrap_or(refusal),
        }
    }
}

impl Pipeline {
    pub(super) fn begin(&self, peer: Peer) -> Result<Call, Refusal> {
        self.ledger.has_room().inspect_err(|_| {
            self.metrics.decided(Decision::Dropped.as_str(), Code::LedgerUnavailable.name());
        })?;
        let case = RequestFields {
            receipt: new_receipt(SystemTime::now().into()),
            ..RequestFields::default()
        };
        Ok(Call::new(case, peer, self.gate.guard().into()))
    }

    /// Gives the answer, or the refusal once it is recorded, with the decision and the receipt.
    pub(super) async fn conclude(
        &self,
        mut call: Call,
        result: Result<Response<Body>, Refusal>,
    ) -> Response<Body> {
        let (mut response, code) = match result {
            Ok(response) => {
                if response.status().is_server_error() && call.decision != Decision::Replayed {
                    self.count_fault(&call, Counts::Failures);
                }
                (response, "")
            }
            Err(refusal) => {
                let refusal = Box::pin(self.record_refusal(&mut call, refusal)).await;
                let response = match &call.mcp {
                    Some(request) => refusal.tool_result(request),
                    None => refusal.response(),
                };
                (response, refusal.code.name())
            }
        };
        self.metrics.decided(call.decision.as_str(), code);
        let headers = response.headers_mut();
        headers.insert("holdshort-decision", HeaderValue::from_static(call.decision.as_str()));
        if let Ok(receipt) = HeaderValue::from_str(&call.case.receipt) {
            headers.insert("holdshort-receipt", receipt);
        }
        response
    }

    /// Queues the record of a refusal, unless the gate has.
    pub(super) fn record_drop(&self, call: &Call, mut refusal: Refusal) -> Refusal {
        if refusal.recorded.is_none() {
            let rule = refusal.rule.clone().or_else(|| call.case.rule.clone());
            let mut batch = self.ledger.batch();
            batch.record(Event::Drop {
                case: RequestFields { rule, ..call.case.clone() }.into(),
                stage: call.stage,
                code: refusal.code.name(),
                clearance: None,
                held_us: None,
            });
            refusal.recorded = Some(batch.commit());
        }
        refusal
    }

    async fn record_refusal(&self, call: &mut Call, refusal: Refusal) -> Refusal {
        let mut refusal = call.withdrawn(refusal);
        call.guard.blame(refusal.code.name());
        let sent = call.guard.may_have_sent();

        if refusal.code.is_upstreams() {
            call.guard.settle();
            self.count_fault(call, Counts::Failures);
            tracing::warn!(
                host = call.case.host.as_deref(),
                code = refusal.code.name(),
                "{}",
                refusal.detail
            );
        } else {
            call.decision = Decision::Dropped;
            refusal = self.record_drop(call, refusal);
            if !sent {
                call.guard.settle();
            }
            if matches!(
                refusal.code,
                Code::PolicyDenied | Code::GuardrailDenied | Code::BudgetExceeded
            ) {
                self.count_fault(call, Counts::Denials);
            }
            if let Some(commit) = refusal.recorded.take()
                && refusal.code != Code::LedgerUnavailable
                && commit.done().await.is_err()
            {
                refusal = Unavailable.into();
            }
        }

        let case = &call.case;
        refusal.rule = refusal.rule.or_else(|| case.rule.clone());
        refusal.sent = sent;
        if let (Some(key), Some(host), false) = (&case.scope.key, &call.key_host, sent) {
            refusal.original_sent = self.gate.was_sent(key, host).await.unwrap_or(true);
        }
        if call.decision == Decision::Dropped {
            // The run and the receipt are left out: each is a bearer credential.
            tracing::info!(
                code = refusal.code.name(),
                rule = refusal.rule.as_deref(),
                method = case.method.as_deref(),
                host = case.host.as_deref(),
                "dropped"
            );
        }
        refusal
    }
}
