//! The parts of MCP that span several requests: cancellation, and calls that take several rounds.

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::Charge;
use http::{Method, Response};
use http_body_util::BodyExt as _;
use memchr::memmem;
use serde::Deserialize;
use serde_json::Value;

use super::action::mcp_digest;
use super::context::{Decision, Payload, RequestContext};
use super::request::HttpRequest;
use crate::http::body::Body;
use crate::http::headers;
use crate::limits::bytes::SMALL_BUFFER;

/// The parameters that a call gains when it is sent again with the input that its server asked for.
const ROUND_PARAMETERS: [&str; 2] = ["inputResponses", "requestState"];

/// Clients that have no session id share one here, so one of them may cancel another's held call
/// that has the same id. That call can be sent again, whereas a missed cancellation would run.
fn session(request: &HttpRequest) -> Digest {
    let (origin, uri) = (request.target.origin().to_string(), &request.head.uri);
    let id = request.head.headers.get("mcp-session-id").map(|id| id.as_bytes()).unwrap_or_default();
    // Servers redirect from the path with a final slash to the one without, or the other way round.
    let url = [&origin, uri.path().trim_end_matches('/'), uri.query().unwrap_or_default()]
        .map(str::as_bytes);
    Digest::of_fields(url.into_iter().chain([id]))
}

/// Abandons the calls that this request cancels, and lets a later request cancel this one. That
/// does not wait for the rules: a caller may always take back its own call.
pub(super) fn track_cancellation(ctx: &mut RequestContext) {
    let (Payload::Http(request), state) = (&ctx.payload, &ctx.pipeline.mcp) else { return };
    let has_session = headers::first(&request.head.headers, "mcp-session-id").is_some();
    if has_session && request.head.method == Method::DELETE {
        state.cancel(session(request), None, true);
    }
    let Some(mcp) = &ctx.mcp else { return };
    let (session, digest) = (session(request), |id: &Value| Digest::of(id.to_string()));
    for id in &mcp.cancels {
        state.cancel(session, Some(digest(id)), has_session);
    }
    let ids = mcp.ids.iter().map(|(id, _)| (session, digest(id)));
    ctx.cancellable = Some(state.register(ids, &ctx.guard).into());
}

/// A call that continues one which was answered with a request for input is not charged again.
/// Only the server's answer proves that, since a caller can put anything in its parameters.
pub(super) fn waive_if_paid(ctx: &mut RequestContext, charges: &mut Vec<Charge>) {
    let Payload::Http(request) = &ctx.payload else { return };
    if charges.is_empty() || !ctx.mcp.as_ref().is_some_and(|mcp| mcp.is_for_server) {
        return;
    }
    let body = &request.body.bytes;
    let Some(message) = mcp_digest(body, &ROUND_PARAMETERS) else { return };
    let costs = charges.iter().map(|it| (&it.budget, &it.subject, it.amount));
    let costs = serde_json::json!((&ctx.fields.scope.run, Vec::from_iter(costs))).to_string();
    let call = Digest::of_fields([&session(request).0, &message.0, costs.as_bytes()]);
    let is_paid = ctx.paid_call == Some((call, true))
        || mcp_digest(body, &[]) != Some(message) && ctx.pipeline.mcp.take_paid_round(&call);
    ctx.paid_call = Some((call, is_paid));
    if is_paid {
        charges.clear();
    }
}

/// Notes that a charged call's next round is paid for, before its caller can learn that it needs one.
pub(super) fn watch_for_input_request(
    ctx: &RequestContext,
    answer: Response<Body>,
) -> Response<Body> {
    let Some((call, _)) = ctx.paid_call.filter(|_| ctx.decision != Decision::Replayed) else {
        return answer;
    };
    let (state, mut seen) = (ctx.pipeline.mcp.clone(), Some(Vec::new()));
    answer.map(|body| {
        let watched = body.inspect_frame(move |frame| {
            let Some((bytes, data)) = seen.as_mut().zip(frame.data_ref()) else { return };
            bytes.extend(data.iter().take(SMALL_BUFFER - bytes.len()));
            if asks_for_input(bytes) {
                state.add_paid_round(call);
                seen = None;
            }
            seen.take_if(|bytes| bytes.len() == SMALL_BUFFER);
        });
        watched.boxed_unsync()
    })
}

/// The answer is JSON, or an event stream with JSON in its `data` lines.
fn asks_for_input(answer: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Message {
        result: CallResult,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct CallResult {
        result_type: String,
    }
    let events = answer.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(b"data:"));
    let mut messages =
        events.chain([answer]).filter_map(|json| serde_json::from_slice::<Message>(json).ok());
    memmem::find(answer, b"input_required").is_some()
        && messages.any(|it| it.result.result_type == "input_required")
}
