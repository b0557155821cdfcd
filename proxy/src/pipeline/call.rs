//! What the pipeline knows of one request, and how every request begins and ends.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::clearance::Stage;
use http::{HeaderValue, Response};

use super::Pipeline;
use super::digest::Digests;
use crate::body::Body;
use crate::gatekeeper::Visit;
use crate::inbound::Peer;
use crate::ledger::{Case, Event, Unavailable, new_receipt};
use crate::refusal::{Code, Refusal};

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
    pub case: Case,
    pub peer: Peer,
    pub visit: Arc<Visit>,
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
}

impl Pipeline {
    pub(super) fn begin(&self, peer: Peer) -> Result<Call, Refusal> {
        self.ledger.has_room().inspect_err(|_| {
            self.metrics.decided(Decision::Dropped.as_str(), Code::LedgerUnavailable.name());
        })?;
        Ok(Call {
            case: Case { receipt: new_receipt(SystemTime::now().into()), ..Case::default() },
            peer,
            visit: self.gatekeeper.visit().into(),
            stage: Stage::Request,
            decision: Decision::Dropped,
            patience: None,
            key_host: None,
            digests: None,
            names_its_run: false,
        })
    }

    /// Gives the answer, or the refusal once it is recorded, with the decision and the receipt.
    pub(super) async fn conclude(
        &self,
        mut call: Call,
        result: Result<Response<Body>, Refusal>,
    ) -> Response<Body> {
        let (mut response, code) = match result {
            Ok(response) => (response, ""),
            Err(refusal) => {
                let refusal = self.record_refusal(&mut call, refusal).await;
                (refusal.response(), refusal.code.name())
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

    async fn record_refusal(&self, call: &mut Call, refusal: Refusal) -> Refusal {
        let case = &call.case;
        let mut refusal = match refusal.recorded {
            Some(_) => refusal,
            None => call.visit.withdraw().unwrap_or(refusal),
        };
        call.visit.blame(refusal.code.name());
        let sent = call.visit.may_have_sent();

        // An upstream's failure follows a release, and its record is the outcome.
        if matches!(refusal.code, Code::UpstreamUnreachable { .. } | Code::UpstreamFailed { .. }) {
            call.visit.settle();
            tracing::warn!(
                host = case.host.as_deref(),
                code = refusal.code.name(),
                "{}",
                refusal.detail
            );
        } else {
            call.decision = Decision::Dropped;
            let commit = refusal.recorded.take().unwrap_or_else(|| {
                let rule = refusal.rule.clone().or_else(|| case.rule.clone());
                let mut batch = self.ledger.batch();
                batch.record(Event::Drop {
                    case: Case { rule, ..case.clone() }.into(),
                    stage: call.stage,
                    code: refusal.code.name(),
                    clearance: None,
                    held_us: None,
                });
                batch.commit()
            });
            if !sent {
                call.visit.settle();
            }
            if refusal.code != Code::LedgerUnavailable && commit.done().await.is_err() {
                refusal = Unavailable.into();
            }
        }

        refusal.rule = refusal.rule.or_else(|| case.rule.clone());
        refusal.sent = sent;
        if let (Some(key), Some(host), false) = (&case.scope.key, &call.key_host, sent) {
            refusal.original_sent = self.gatekeeper.was_sent(key, host).await.unwrap_or(true);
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
