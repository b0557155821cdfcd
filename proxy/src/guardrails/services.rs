//! Asks a guardrail's service or check about one request, and brings its clearance to the gate.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{Clearance, Verdict, unverified_claims};
use holdshort_policy::gate::RequestId;
use http::{StatusCode, Uri};
use serde_json::Value;
use tokio::time::timeout;

use super::checks::{CheckCall, Checks};
use super::failure::{Failure, NoVerdict};
use super::signature::signed_post;
use super::{Content, RedactedRequest, ShownRequest};
use crate::config::settings::Limits;
use crate::gate::{GateHandle, Source};
use crate::keyfile::trim_secret;
use crate::limits::breakers::{Breakers, Circuit, Trip};
use crate::limits::bytes::{ByteBudget, Reservation};
use crate::limits::cpu::{self, Thread};
use crate::net::InternalClient;
use holdshort_ledger::{Event, Ledger};

/// A verdict resets the count, so these are failures in a row.
const TRIP: Trip =
    Trip { after: 5, window: Duration::from_secs(60), pause: Duration::from_secs(10) };

pub struct Services {
    /// The operator key, which signs each question.
    pub key: SigningKey,
    pub client: Arc<InternalClient>,
    pub gate: Arc<GateHandle>,
    pub ledger: Ledger,
    pub breakers: Breakers,
    pub checks: Checks,
    pub limits: Limits,
}

/// One question to one service or check.
pub struct ServiceCall {
    pub guardrail: Arc<str>,
    pub url: Uri,
    pub timeout: Duration,
    pub check: Option<CheckCall>,
    pub audience: String,
    pub request: RedactedRequest,
    pub asker: RequestId,
    /// The runs above the request's own.
    pub parents: Vec<Arc<str>>,
    /// The question counts against this. A small body can be a large one once it is decoded.
    pub budget: ByteBudget,
}

impl ServiceCall {
    fn reserve(&self, bytes: usize) -> Result<Reservation, NoVerdict> {
        self.budget.reserve(bytes).map_err(|refusal| Failure::Overloaded.because(refusal.detail))
    }

    fn is_answered_by(&self, clearance: &Clearance) -> bool {
        let (named, own) = (&clearance.scope, &self.request.fields.scope);
        let is_window = matches!(*self.request.content, Content::Window(_));
        let is_allow = clearance.verdict == Verdict::Allow;
        clearance.guardrail == self.guardrail
            && clearance.verdict != Verdict::Start
            && named.run.iter().all(|run| own.run.iter().chain(&self.parents).any(|it| it == run))
            && (named.key.is_none() || named.key == own.key)
            && (named.request == own.request || named.request.is_none() && !(is_window && is_allow))
            && (!is_allow || clearance.stage.is_none_or(|stage| stage == self.request.stage))
    }
}

impl Services {
    /// Succeeds if the service has given its verdict, or has said that it will post one.
    pub async fn ask(&self, call: &ServiceCall) -> Result<(), Failure> {
        let circuit: Circuit = (call.guardrail.clone(), call.url.to_string().into());
        if self.breakers.open_for(&circuit).is_some() {
            return Err(Failure::BreakerOpen);
        }
        let is_heavy = call.request.decoded_size(self.limits.body()) > cpu::LIGHT_BYTES;
        let result = match &call.check {
            Some(check) => self.ask_check(call, check, is_heavy).await,
            None => self.ask_service(call, is_heavy).await,
        };
        let Err(NoVerdict { failure, why }) = result else {
            self.breakers.reset(&circuit);
            return Ok(());
        };
        tracing::warn!(guardrail = &*call.guardrail, why, "a guardrail gave no verdict");
        let is_guardrails_fault = !matches!(failure, Failure::Overloaded | Failure::NotStored)
            && !failure.is_about_request();
        if is_guardrails_fault && self.breakers.count(circuit, TRIP) {
            let fields = call.request.fields.clone();
            self.ledger.batch().record(Event::breaker(fields, &call.guardrail, TRIP.pause));
        }
        Err(failure)
    }

    fn question(&self, call: &ServiceCall) -> ShownRequest {
        let mut question = call.request.whole(self.limits.body());
        if !call.request.content.is_tool_call() {
            // It would be the caller's own `Holdshort-Tool`, which must not earn a clearance.
            question.members.insert("tool".into(), Value::Null);
        }
        question.members.insert("guardrail".into(), (*call.guardrail).into());
        question.members.insert("audience".into(), call.audience.as_str().into());
        question
    }

    /// A large question is built off the async workers, and counts against the byte budget meanwhile.
    async fn with_question<T>(
        &self,
        call: &ServiceCall,
        is_heavy: bool,
        work: impl FnOnce(ShownRequest) -> T,
    ) -> T {
        if !is_heavy {
            return work(self.question(call));
        }
        let thread = Thread::take().await;
        let bytes = cpu::run_on(Some(&thread), || call.request.parse_memory(self.limits.body()));
        let _memory = call.budget.wait_to_parse(bytes).await;
        cpu::run_on(Some(&thread), || work(self.question(call)))
    }

    async fn ask_check(
        &self,
        call: &ServiceCall,
        check: &CheckCall,
        is_heavy: bool,
    ) -> Result<(), NoVerdict> {
        let prepare = |question: ShownRequest| check.prepare(&question.into());
        let calls = self.with_question(call, is_heavy, prepare).await?;
        let _reservation = call.reserve(calls.bodies.iter().map(String::len).sum())?;
        let (names, scope) = ((&*call.guardrail, &*call.audience), &call.request.fields.scope);
        let (token, by) = self.checks.clearance(check, calls, names, scope).await?;
        self.admit(token.as_bytes(), &Source { asker: Some(call.asker), by }).await.map(drop)
    }

    /// The clearance acts at once. The wait for its commit is only to report that it was taken back.
    async fn admit(&self, token: &[u8], source: &Source) -> Result<Clearance, NoVerdict> {
        // Only the code is logged: the detail could quote the answer, which may echo the request.
        let admitted = self.gate.admit(token, source).await;
        let admitted = admitted.map_err(|it| Failure::Unsigned.because(it.code.name()))?;
        if !admitted.duplicate && !admitted.clearance.verdict.restricts() {
            admitted
                .commit
                .done()
                .await
                .map_err(|it| Failure::NotStored.because(it.to_string()))?;
        }
        Ok(admitted.clearance)
    }

    async fn ask_service(&self, call: &ServiceCall, is_heavy: bool) -> Result<(), NoVerdict> {
        let write = |question| serde_json::to_vec(&question).unwrap_or_default();
        let json = Bytes::from(self.with_question(call, is_heavy, write).await.into_boxed_slice());
        let _reservation = call.reserve(json.len())?;
        let answer = async {
            let is_large = json.len() > cpu::LIGHT_BYTES;
            let sign = || signed_post(&call.url, &call.guardrail, json, &self.key);
            self.client.call(cpu::run_if(is_large, sign).await?, self.limits.max_token_bytes).await
        };
        let answer = timeout(call.timeout, answer)
            .await
            .map_err(|_| Failure::Slow.because("its `timeout` passed"))?
            .map_err(|error| Failure::Down.because(format!("{error:#}")))?;
        let status = answer.status();
        if !status.is_success() {
            return Err(Failure::Down.because(format!("it answered {status}")));
        }
        if matches!(status, StatusCode::ACCEPTED | StatusCode::NO_CONTENT) {
            return Ok(());
        }
        // Another guardrail's token, passed on, is no answer of that guardrail's.
        let claims = unverified_claims(trim_secret(&String::from_utf8_lossy(answer.body())));
        let is_its_own = claims.is_some_and(|claims| claims.iss == call.guardrail);
        let source = Source { asker: is_its_own.then_some(call.asker), ..Source::default() };
        match call.is_answered_by(&self.admit(answer.body(), &source).await?) {
            true => Ok(()),
            false => Err(Failure::Irrelevant.because("its clearance does not cover the request")),
        }
    }
}
