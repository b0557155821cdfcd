//! Step 1, identify: finds out who asks for what. That is the request's target, run, idempotency key
//! and lineage. The clearances in its headers are admitted here.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use holdshort_policy::clearance::{MAX_NAME, is_name};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Document, JsonRef, MEMORY_FACTOR, parse_document};
use http::header::PROXY_AUTHORIZATION;
use http::request::Parts;
use http::{HeaderMap, Request};
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use smallvec::SmallVec;

use super::context::{Payload, Pipeline, RequestContext};
use super::digest;
use super::request::{HttpRequest, head_size};
use crate::gate::Source;
use crate::http::codex;
use crate::http::headers::{first, lines};
use crate::http::refusal::{Code, Refusal};
use crate::http::target::{Intercepted, Target};
use crate::limits::body::BodyReader;
use crate::limits::cpu::{self, LIGHT_BYTES, Thread};

/// How much of a path a record keeps.
const MAX_RECORDED_PATH: usize = 2048;
/// Each clearance in a header costs a signature check and a line of the log.
const MAX_CLEARANCES: usize = 32;

pub(super) async fn request(
    ctx: &mut RequestContext,
    request: Request<Incoming>,
    tunnel: Option<&Intercepted>,
) -> Result<(), Refusal> {
    let (head, body) = request.into_parts();
    let target = Target::of(&head, tunnel);
    note_target(ctx, &head, target.as_ref().ok().or(tunnel.map(|tunnel| &tunnel.target)));
    ctx.fields.path = Some(clip(head.uri.path(), MAX_RECORDED_PATH));
    ctx.forbidden_status = codex::final_status(&head);
    let default_run = match tunnel {
        Some(tunnel) => tunnel.run.clone(),
        None => proxy_user(&ctx.pipeline, &head.headers)?,
    };
    read_headers(ctx, &head, default_run).await?;
    let body = BodyReader::new(body, ctx.pipeline.limits.client_timeout, &ctx.budget);
    ctx.payload = Payload::Http(HttpRequest::new(head, body, target?, tunnel.is_some())?.into());
    load_caller(ctx).await
}

/// Returns the tunnel that a CONNECT opens, unless it is opaque or must be refused.
pub(super) fn intercepted(pipeline: &Pipeline, head: &Parts) -> Option<Intercepted> {
    let (target, user) =
        (Target::of_connect(head).ok()?, proxy_user(pipeline, &head.headers).ok()?);
    let run = named_run(&head.headers).ok()?.or(user);
    let is_opaque = pipeline.gate.policy().tunnels(&target.host, target.port);
    (!is_opaque).then_some(Intercepted { target, run, server_name: None })
}

pub(super) async fn tunnel(
    ctx: &mut RequestContext,
    head: Parts,
    caller: OnUpgrade,
) -> Result<(), Refusal> {
    let target = Target::of_connect(&head);
    note_target(ctx, &head, target.as_ref().ok());
    let (target, user) = (target?, proxy_user(&ctx.pipeline, &head.headers)?);
    read_headers(ctx, &head, user).await?;
    ctx.fields.scope.request = Some(digest::of_tunnel(ctx.fields.scope.run.as_deref(), &target));
    ctx.payload = Payload::Tunnel(target, caller);
    load_caller(ctx).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AuthorizeBody {
    run: Option<String>,
    tool: String,
    #[serde(rename = "args")]
    _args: Option<IgnoredAny>,
}

/// Reads an authorize call's `run`, `tool` and `args`.
fn authorize_body(bytes: &[u8], max_nesting: usize) -> Result<(AuthorizeBody, Document), Refusal> {
    // The arguments are one level down.
    let json = parse_document(bytes, max_nesting.saturating_add(1))?;
    if !json.root().is_object() {
        return Err(Refusal::bad_request("The body must be an object: {run, tool, args}."));
    }
    // Only scalars become a tree. Among any four members, one is unknown and is reported.
    let shallow =
        |it: JsonRef<'_>| if it.is_array() || it.is_object() { json!({}) } else { it.to_value() };
    let members = json.root().entries().take(4).map(|(name, value)| (name, shallow(value)));
    let body = serde_json::from_value(Value::from_iter(members)).map_err(|error| {
        Refusal::bad_request(format!("The body must be {{run, tool, args}}: {error}."))
    })?;
    let args = json.root().get("args").filter(|args| !args.is_null());
    Ok((body, args.map_or_else(Document::empty_object, |args| json.part(args))))
}

pub(super) async fn tool_call(
    ctx: &mut RequestContext,
    request: Request<axum::body::Body>,
) -> Result<(), Refusal> {
    let ((head, body), limits) = (request.into_parts(), ctx.pipeline.limits);
    read_headers(ctx, &head, fixed_run(&ctx.pipeline)).await?;
    let body = BodyReader::new(body, limits.client_timeout, &ctx.budget);
    let bytes = body.read_whole(limits.max_body, "--max-body").await?.bytes;
    let (size, is_heavy) = (bytes.len(), bytes.len() > LIGHT_BYTES);
    let thread = if is_heavy { Some(Thread::take_for(true).await?) } else { None };
    let memory = ctx
        .budget
        .wait_to_parse(if is_heavy { size.saturating_mul(MEMORY_FACTOR) } else { 0 })
        .await;
    let (AuthorizeBody { run, tool, .. }, args) =
        cpu::run_on(thread.as_ref(), || authorize_body(&bytes, limits.max_nesting))?;
    drop((thread, memory));
    name_tool(ctx, &tool)?;
    run.map_or(Ok(()), |run| name_run(ctx, &run))?;
    if !ctx.pipeline.delivered.is_empty() {
        let digest = || digest::of_delivered_call(ctx.fields.scope.run.as_deref(), &tool, &args);
        ctx.delivered =
            ctx.pipeline.delivered.take(cpu::run_if(is_heavy, digest).await).map(Box::new);
        ctx.fields.parent_receipt = ctx.delivered.as_ref().map(|call| call.receipt.clone());
    }
    drop(bytes);
    set_tool_call(ctx, tool, args, size).await
}

pub(super) fn name_tool(ctx: &mut RequestContext, tool: &str) -> Result<(), Refusal> {
    if !(1..=MAX_NAME).contains(&tool.len()) {
        return Err(Refusal::bad_request(format!("`tool` must have 1 to {MAX_NAME} bytes.")));
    }
    ctx.fields.tool = Some(tool.into());
    Ok(())
}

pub(super) async fn set_tool_call(
    ctx: &mut RequestContext,
    name: String,
    args: Document,
    size: usize,
) -> Result<(), Refusal> {
    let reservation = ctx.budget.reserve(size.max(args.root().size()))?;
    let run = ctx.fields.scope.run.as_deref();
    let digest = cpu::run_if(size > LIGHT_BYTES, || digest::of_tool_call(run, &name, &args)).await;
    ctx.fields.scope.request = Some(digest);
    ctx.payload = Payload::Tool { name, args, size, _reservation: reservation };
    load_caller(ctx).await
}

/// Takes the policy in force, and what the signed starts of the run and its parents say.
pub(super) async fn load_caller(ctx: &mut RequestContext) -> Result<(), Refusal> {
    ctx.snapshot = ctx.pipeline.gate.snapshot(ctx.fields.scope.run.as_ref()).await?;
    let caller = ctx.caller();
    if let Some(agent) = &ctx.pipeline.fixed_agent {
        agent.check(&caller)?;
    }
    [ctx.fields.agent, ctx.fields.session, ctx.fields.user] =
        [caller.agent(), caller.session(), caller.user()].map(|name| name.map(Arc::from));
    ctx.fields.policy = Some(ctx.snapshot.policy.digest());
    Ok(())
}

/// A run that the body names outranks the proxy user name, and must agree with the headers.
pub(super) fn run_in_body(run: &str, in_headers: Option<&Arc<str>>) -> Result<Arc<str>, Refusal> {
    let run = checked_name(run, "run")?;
    if in_headers.is_some_and(|named| *named != run) { Err(two_names("run")) } else { Ok(run) }
}

pub(super) fn name_run(ctx: &mut RequestContext, run: &str) -> Result<(), Refusal> {
    let run = run_in_body(run, ctx.fields.scope.run.as_ref().filter(|_| ctx.names_its_run))?;
    (ctx.names_its_run, ctx.fields.scope.run) = (true, Some(run));
    Ok(())
}

fn note_target(ctx: &mut RequestContext, head: &Parts, target: Option<&Target>) {
    ctx.fields.method = Some(clip(head.method.as_str(), MAX_NAME));
    (ctx.fields.host, ctx.fields.port) = target.map(|it| (it.host.clone(), it.port)).unzip();
}

/// Reads the headers that are addressed to the sidecar.
async fn read_headers(
    ctx: &mut RequestContext,
    head: &Parts,
    default_run: Option<Arc<str>>,
) -> Result<(), Refusal> {
    let (headers, limit) = (&head.headers, ctx.pipeline.limits.max_header_bytes);
    if head_size(head) > limit {
        let detail = format!("The URL and headers may have {limit} bytes (--max-header-bytes).");
        return Err(Refusal::new(Code::HeadersTooLarge, detail));
    }
    let (run, fields) = (named_run(headers)?, &mut *ctx.fields);
    ctx.names_its_run = run.is_some();
    fields.scope.run = run.or(default_run);
    fields.scope.key = one_name(headers, &["idempotency-key"], "idempotency key", unquote)?;
    let text = |name| first(headers, name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
    fields.tool = text("holdshort-tool").map(|tool| clip(tool, MAX_NAME));
    if let Some(parent) = text("traceparent") {
        (fields.trace_id, fields.span_id) = (trace_part(parent, 1, 32), trace_part(parent, 2, 16));
    }
    for value in lines(headers, "holdshort-timeout") {
        let seconds =
            value.to_str().ok().and_then(|it| it.parse().ok()).filter(|it: &f64| *it >= 0.0);
        let seconds = seconds.ok_or_else(|| {
            Refusal::bad_request("Holdshort-Timeout must be a number of seconds.")
        })?;
        let timeout = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        ctx.timeout = ctx.timeout.into_iter().chain([timeout]).min();
    }

    // Each is admitted even if one before it is refused, so that no deny is skipped.
    let mut result = Ok(());
    let values = lines(headers, "holdshort-clearance");
    let tokens = values.flat_map(|value| value.as_bytes().split(|byte| *byte == b','));
    let tokens: SmallVec<[_; 2]> = tokens.take(MAX_CLEARANCES + 1).collect();
    for (count, token) in tokens.into_iter().enumerate() {
        if count == MAX_CLEARANCES {
            let detail = format!("A request may carry {count} clearances. Post the others.");
            return Err(Refusal::new(Code::ClearanceRefused, detail));
        }
        let admitted = Box::pin(ctx.pipeline.gate.admit(token, &Source::default())).await;
        result = result.and(admitted.map(|admitted| ctx.clearance_commits.push(admitted.commit)));
    }
    result.map_err(|refusal| match refusal.code {
        Code::Token { .. } | Code::BodyTooLarge => {
            Refusal::new(Code::ClearanceRefused, refusal.detail)
        }
        _ => Refusal { recorded: None, ..refusal },
    })
}

/// Checks the proxy's password, if it has one, and returns the user name as a run.
fn proxy_user(pipeline: &Pipeline, headers: &HeaderMap) -> Result<Option<Arc<str>>, Refusal> {
    let credentials = headers.get(PROXY_AUTHORIZATION).and_then(|value| {
        let (scheme, encoded) = value.to_str().ok()?.split_once(' ')?;
        let decoded = STANDARD.decode(encoded.trim()).ok()?;
        String::from_utf8(decoded).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))
    });
    let credentials = credentials.unwrap_or_default();
    let (user, password) = credentials.split_once(':').unwrap_or((&credentials, ""));
    // Digests are compared, so the time taken says nothing of the password.
    if pipeline.password.is_some_and(|expected| expected != Digest::of(password)) {
        return Err(Refusal::new(
            Code::PasswordRequired,
            "This proxy needs its password. Put it in the proxy's URL: http://USER:PASSWORD@HOST:PORT.",
        ));
    }
    // A client may give the password as the user name too, and it must not reach the ledger.
    let is_secret = pipeline.password.is_some_and(|expected| expected == Digest::of(user));
    let run = (!user.is_empty() && !is_secret).then(|| checked_name(user, "proxy user name"));
    Ok(run.transpose()?.or_else(|| fixed_run(pipeline)))
}

fn fixed_run(pipeline: &Pipeline) -> Option<Arc<str>> {
    pipeline.fixed_agent.as_ref().map(|agent| agent.run.clone())
}

fn named_run(headers: &HeaderMap) -> Result<Option<Arc<str>>, Refusal> {
    one_name(headers, &["holdshort-run", "x-trial-id"], "run", |run| run.into())
}

/// The one value that all of these headers give.
fn one_name(
    headers: &HeaderMap,
    names: &[&'static str],
    what: &str,
    read: fn(&str) -> Cow<'_, str>,
) -> Result<Option<Arc<str>>, Refusal> {
    let mut found = None;
    for value in names.iter().flat_map(|name| lines(headers, name)) {
        let name = checked_name(&read(&String::from_utf8_lossy(value.as_bytes())), what)?;
        if found.replace(name.clone()).is_some_and(|earlier| earlier != name) {
            return Err(two_names(what));
        }
    }
    Ok(found)
}

fn two_names(what: &str) -> Refusal {
    Refusal::ambiguous(format!("The request gives two different values for its {what}. Give one."))
}

fn checked_name(name: &str, what: &str) -> Result<Arc<str>, Refusal> {
    is_name(name).then(|| name.into()).ok_or_else(|| {
        Refusal::bad_request(format!(
            "The {what} must be 1 to {MAX_NAME} printable ASCII characters."
        ))
    })
}

/// A key may be a structured-field string, whose only escapes are `\"` and `\\`.
fn unquote(key: &str) -> Cow<'_, str> {
    match key.strip_prefix('"').and_then(|key| key.strip_suffix('"')) {
        Some(inner) => {
            let pieces: Vec<_> =
                inner.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
            pieces.join("\\").into()
        }
        None => key.into(),
    }
}

fn trace_part(traceparent: &str, place: usize, digits: usize) -> Option<Arc<str>> {
    let is_id = |id: &&str| id.len() == digits && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    traceparent.split('-').nth(place).filter(is_id).map(Arc::from)
}

pub(super) fn clip(text: &str, bytes: usize) -> Arc<str> {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default().into()
}
