//! Takes each window of a screened answer through the gate, as a request of its own.

use holdshort_policy::rules::{Hold, Screen};
use http::Response;

use super::context::{Payload, RequestContext};
use super::{digest, hold, identify, record};
use crate::guardrails::screening::{self, Judge, Window};
use crate::http::body::Body;
use crate::http::refusal::Refusal;

/// This has the context of the whole answer, which outlives the request's task.
struct GateJudge(RequestContext);

pub(super) async fn screen(
    ctx: &mut RequestContext,
    Screen { rule, require, window, timeout }: Screen,
    answer: Response<Body>,
) -> Result<Response<Body>, Refusal> {
    ctx.hold = Some(Hold { rule, require, timeout, fallbacks: [].into(), timeout_given: true });
    let judge = GateJudge(RequestContext { guard: ctx.guard.clone(), ..ctx.for_answer() });
    screening::screen(answer, window, ctx.pipeline.limits.body(), &ctx.budget, judge).await
}

async fn release(ctx: &mut RequestContext) -> Result<(), Refusal> {
    identify::load_caller(ctx).await?;
    let release = hold::hold(ctx).await?;
    Ok(record::record(ctx, release).await?.release(ctx.withhold(()))?)
}

impl Judge for GateJudge {
    async fn clear(&mut self, window: &Window) -> Result<(), Refusal> {
        let ctx = &mut self.0.for_answer();
        ctx.fields.window = Some(window.index);
        ctx.fields.scope.request = Some(digest::of_window(&ctx.fields.receipt, window));
        ctx.payload = Payload::Window(window.clone());
        let result = tokio::select! {
            biased;
            refusal = self.0.guard.until_cut() => Err(refusal),
            result = release(ctx) => result,
        };
        let Err(refusal) = result else { return Ok(()) };
        let refusal = ctx.guard.refuse(refusal, &ctx.fields, ctx.stage);
        self.0.guard.set_error(refusal.code.name());
        let rule = ctx.hold.as_ref().map(|hold| hold.rule.clone());
        Err(Refusal { sent: true, rule, ..record::committed(refusal).await })
    }

    fn cut(&mut self, why: Refusal) -> Refusal {
        self.0.guard.refuse(why, &self.0.fields, self.0.stage)
    }
}
