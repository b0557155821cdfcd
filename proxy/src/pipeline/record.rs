//! Step 6, record: waits until what the gate decided is on disk. A release then gives its permit,
//! and a refusal may be told to the caller.

use holdshort_ledger::{Permit, Unavailable};
use holdshort_policy::clearance::Stage;

use super::context::{Decision, RequestContext};
use crate::gate::PendingRelease;
use crate::http::refusal::{Code, Refusal};

pub(super) async fn record(
    ctx: &mut RequestContext,
    release: PendingRelease,
) -> Result<Permit, Refusal> {
    let permit = release.permit.committed().await?;
    // From here on, cancelling an MCP call is a matter for its server.
    ctx.cancellable = None;
    // The commit took time, and a deny, a timeout or a hang-up during it still counts.
    ctx.guard.confirm(release.was_held && ctx.peer.has_left())?;
    if !ctx.fields.charges.is_empty() {
        ctx.fields.charges.clear();
    }
    ctx.clearance_commits.clear();
    ctx.decision = match (release.replay, &ctx.hold, ctx.stage) {
        // A stored answer that has also been held is still a replay.
        _ if ctx.decision == Decision::Replayed => Decision::Replayed,
        (Some(_), ..) => Decision::Replayed,
        (None, None, Stage::Request) => Decision::Allowed,
        _ => Decision::Released,
    };
    Ok(permit)
}

/// Takes a refusal whose record is queued. If that cannot be written, the caller is told so instead.
pub(super) async fn committed(refusal: Refusal) -> Refusal {
    let commit = refusal.recorded.as_ref().filter(|_| refusal.code != Code::LedgerUnavailable);
    match commit {
        Some(commit) if commit.done().await.is_err() => Unavailable.into(),
        _ => refusal,
    }
}
