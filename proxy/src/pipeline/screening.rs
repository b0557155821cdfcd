//! Takes each window of a screened answer through the gate, as a request of its own, and then each
//! tool call in the window.

use holdshort_policy::rules::{Counts, Hold, McpRequest, Screen};
use http::Response;

use super::context::{Payload, RequestContext};
use super::{breakers, digest, hold, identify, record, tool_calls};
use crate::guardrails::screening::{self, Judge, Window};
use crate::http::body::Body;
use crate::http::refusal::Refusal;

struct GateJudge {
    /// The context of the whole answer, which outlives the request's task.
    answer: RequestContext,
    mcp: Option<Box<McpRequest>>,
    judges_tool_calls: bool,
    is_stream: bool,
}

pub(super) async fn screen(
    ctx: &mut RequestContext,
    screen: Screen,
    answer: Response<Body>,
) -> Result<Response<Body>, Refusal> {
    let Screen { rule, require, timeout, judges_tool_calls, .. } = screen.clone();
    let require = require.into();
    let hold =
        Hold { rule, require, timeout, fallbacks: [].into(), timeout_given: true, longest: None };
    ctx.hold = (!hold.require.is_empty()).then_some(hold);
    let (guard, timeout) = (ctx.guard.clone(), ctx.timeout);
    let judge = GateJudge {
        answer: RequestContext {
            guard,
            timeout,
            snapshot: ctx.snapshot.clone(),
            ..ctx.for_answer()
        },
        mcp: ctx.mcp.clone(),
        judges_tool_calls,
        is_stream: screening::is_event_stream(answer.headers()),
    };
    screening::screen(answer, &screen, ctx.pipeline.limits.body(), &ctx.budget, judge).await
}

async fn release(ctx: &mut RequestContext) -> Result<(), Refusal> {
    identify::load_caller(ctx).await?;
    let release = hold::hold(ctx).await?;
    Ok(record::record(ctx, release).await?.release(ctx.withhold(()))?)
}

async fn clear_text(answer: &mut RequestContext, window: &Window) -> Result<(), Refusal> {
    let ctx = &mut answer.for_answer();
    ctx.fields.window = Some(window.index);
    ctx.fields.scope.request = Some(digest::of_window(&ctx.fields.receipt, window));
    ctx.payload = Payload::Window(window.clone());
    let result = tokio::select! {
        biased;
        refusal = answer.guard.until_cut() => Err(refusal),
        result = release(ctx) => result,
    };
    let Err(refusal) = result else { return Ok(()) };
    let refusal = ctx.guard.refuse(refusal, &ctx.fields, ctx.stage);
    answer.guard.set_error(refusal.code.name());
    let rule = ctx.hold.as_ref().map(|hold| hold.rule.clone());
    Err(Refusal { sent: true, rule, ..record::committed(refusal).await })
}

impl Judge for GateJudge {
    async fn clear(&mut self, window: &Window) -> Result<(), Refusal> {
        if self.answer.hold.is_some() {
            clear_text(&mut self.answer, window).await?;
        }
        if !self.judges_tool_calls {
            return Ok(());
        }
        let result = tokio::select! {
            biased;
            refusal = self.answer.guard.until_cut() => Err(refusal),
            result = tool_calls::release(&self.answer, window) => result,
        };
        let Err(refusal) = result else { return Ok(()) };
        // The refusal of a whole answer is counted where it becomes a response.
        if self.is_stream && refusal.code.is_denial() {
            breakers::count(&self.answer, Counts::Denials);
        }
        let refusal = self.cut(Refusal { recorded: None, ..refusal });
        Err(Refusal { sent: true, ..record::committed(refusal).await })
    }

    fn cut(&mut self, why: Refusal) -> Refusal {
        self.answer.guard.refuse(why, &self.answer.fields, self.answer.stage)
    }

    fn mcp_answer(&self, refusal: &Refusal) -> Option<Response<Body>> {
        let request = self.mcp.as_ref().filter(|request| !request.ids.is_empty())?;
        Some(refusal.mcp_response(request))
    }
}
