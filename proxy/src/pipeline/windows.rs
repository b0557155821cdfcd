//! Takes each window of a screened answer through the gate, as a request of its own.

use std::sync::Arc;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate;
use holdshort_policy::rules::{Hold, Screen, Terms};
use http::Response;
use tokio::time::Instant;

use super::call::Call;
use super::decide::{Matter, Ruling};
use super::{Pipeline, digest};
use crate::guardrails::screening::{self, Judge, Window};
use crate::http::body::Body;
use crate::http::refusal::Refusal;

struct Windows {
    pipeline: Arc<Pipeline>,
    /// The request whose answer this is.
    whole: Call,
    hold: Hold,
}

impl Pipeline {
    pub(super) async fn screen(
        self: &Arc<Self>,
        call: &mut Call,
        Screen { rule, require, window, timeout }: Screen,
        response: Response<Body>,
    ) -> Result<Response<Body>, Refusal> {
        call.stage = Stage::Response;
        let hold = Hold { rule, require, timeout, fallbacks: [].into(), timeout_given: true };
        let judge = Windows { pipeline: self.clone(), whole: call.part(call.guard.clone()), hold };
        let budget = self.buffers.for_request();
        screening::screen(response, window, self.limits.body(), &budget, judge).await
    }
}

impl Windows {
    async fn pass(&self, call: &mut Call, window: &Window) -> Result<(), Refusal> {
        let (pipeline, matter, since) = (&self.pipeline, Matter::Window(window), Instant::now());
        loop {
            let brief = pipeline.gate.brief(call.case.scope.run.as_ref()).await?;
            call.case.policy = Some(brief.rulebook.policy.digest());
            let ruling =
                Ruling { terms: Terms::default(), rulebook: brief.rulebook, basis: brief.basis };
            let request = gate::Request {
                asked: self.hold.require.as_slice().into(),
                digest_only: true,
                ..pipeline.at_gate(call, matter, &ruling, Some(&self.hold), since)
            };
            if pipeline.hold(call, matter, &ruling, Some(&self.hold), request).await?.is_some() {
                return Ok(());
            }
        }
    }
}

impl Judge for Windows {
    async fn clear(&mut self, window: &Window) -> Result<(), Refusal> {
        let mut call = self.whole.part(self.pipeline.gate.guard().into());
        call.case.window = Some(window.index);
        call.case.scope.request = Some(digest::of_window(&call.case.receipt, window));
        let result = tokio::select! {
            biased;
            refusal = self.whole.guard.until_cut() => Err(refusal),
            result = self.pass(&mut call, window) => result,
        };
        let Err(refusal) = result else { return Ok(()) };
        let refusal = self.pipeline.record_drop(&call, call.withdrawn(refusal));
        self.whole.guard.blame(refusal.code.name());
        if let Some(commit) = &refusal.recorded {
            commit.done().await?;
        }
        Err(Refusal { sent: true, rule: Some(self.hold.rule.clone()), ..refusal })
    }

    fn cut(&mut self, why: Refusal) -> Refusal {
        let refusal = self.whole.guard.cut().unwrap_or(why);
        self.whole.guard.blame(refusal.code.name());
        if refusal.code.is_upstreams() {
            refusal
        } else {
            self.pipeline.record_drop(&self.whole, refusal)
        }
    }
}
