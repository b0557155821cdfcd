//! How long a hold may last, and what is said when that is less than its rule's `timeout`.

use std::sync::Arc;
use std::time::Duration;

use humantime::format_duration;
use tokio::time::Instant;

use super::context::RequestContext;
use crate::http::refusal::{Code, Refusal, ShortTimeout};

/// MCP clients give up after five seconds, and some keep the connection open. A later release would
/// run a call that the agent believes has failed.
const MCP_TIMEOUT: Duration = Duration::from_secs(4);

/// The shortest of the rule's timeout and the caller's.
pub(super) fn of_hold(ctx: &RequestContext) -> Option<Duration> {
    let hold = ctx.hold.as_ref();
    let default = hold.filter(|it| ctx.mcp.is_some() && !it.timeout_given).map(|_| MCP_TIMEOUT);
    hold.map(|hold| hold.timeout).into_iter().chain(ctx.timeout.or(default)).min()
}

/// A `timeout` that a rule sets, and that this request does not get.
struct Shortened<'a> {
    rule: &'a Arc<str>,
    wanted: Duration,
    actual: Duration,
    by_client: bool,
}

impl<'a> Shortened<'a> {
    /// Another rule that sets a shorter `timeout` itself is taken to mean it.
    fn of(ctx: &'a RequestContext) -> Option<Self> {
        let (hold, actual) = (ctx.hold.as_ref()?, of_hold(ctx)?);
        let (wanted, rule) = hold.longest.as_ref()?;
        let by_client = ctx.timeout.is_some_and(|timeout| timeout < hold.timeout);
        let is_shortened = actual < *wanted && (by_client || !hold.timeout_given);
        is_shortened.then_some(Self { rule, wanted: *wanted, actual, by_client })
    }

    fn describe(&self) -> String {
        let why = match self.by_client {
            true => "the client's own timeout is shorter (Holdshort-Timeout)",
            false => "another hold covers it too, and has a shorter or the default `timeout`",
        };
        let (rule, wanted) = (self.rule, format_duration(self.wanted));
        let actual = format_duration(Duration::from_millis(self.actual.as_millis() as u64));
        format!(
            "Rule `{rule}` would wait {wanted}, but this request waits only {actual}, because {why}."
        )
    }
}

/// Logs it once for each rule, as soon as a request is held for less time than the rule says.
pub(super) fn warn_if_shortened(ctx: &RequestContext) {
    if let Some(shortened) = Shortened::of(ctx)
        && ctx.pipeline.shortened.lock().insert(shortened.rule.clone())
    {
        let rule = &**shortened.rule;
        tracing::warn!(rule, "a rule's timeout is shortened. {}", shortened.describe());
    }
}

/// Tells the caller too, if its hold has ended for that reason.
pub(super) fn explain(ctx: &RequestContext, refusal: &mut Refusal) {
    let has_timed_out = matches!(refusal.code, Code::ClearanceTimeout | Code::ApprovalPending)
        && ctx.deadline.is_some_and(|deadline| deadline <= Instant::now());
    if let Some(shortened) = Shortened::of(ctx).filter(|_| has_timed_out) {
        refusal.detail = format!("{} {}", refusal.detail, shortened.describe());
        let (rule, client) = (shortened.wanted.as_secs_f64(), shortened.actual.as_secs_f64());
        refusal.timeout = shortened.by_client.then(|| ShortTimeout { rule, client }.into());
    }
}
