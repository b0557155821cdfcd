//! How a request names itself: its run, its key, its lineage and the clearances in its hand.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use holdshort_policy::clearance::{MAX_NAME, is_name};
use holdshort_policy::digest::Digest;
use http::header::PROXY_AUTHORIZATION;
use http::request::Parts;
use http::{HeaderMap, Request};
use hyper::body::Incoming;

use super::call::Call;
use super::request::{Proxied, head_size};
use super::target::Target;
use super::{Intercepted, Pipeline};
use crate::gate::Source;
use crate::http::refusal::{Code, Refusal};

/// How much of a path a record keeps.
const RECORDED_PATH: usize = 2048;
/// Each costs a signature check and a line of the log.
const MOST_CLEARANCES: usize = 32;

impl Pipeline {
    pub(super) async fn identify(
        &self,
        call: &mut Call,
        request: Request<Incoming>,
        tunnel: Option<&Intercepted>,
    ) -> Result<Proxied, Refusal> {
        let (head, body) = request.into_parts();
        let path = head.uri.path();
        call.case.method = Some(clip(head.method.as_str(), MAX_NAME));
        call.case.path = Some(clip(path, RECORDED_PATH));
        let target = Target::of(&head, tunnel);
        call.aim(target.as_ref().ok().or(tunnel.map(|tunnel| &tunnel.target)));

        let fallback_run = match tunnel {
            Some(tunnel) => tunnel.run.clone(),
            None => self.proxy_user(&head.headers)?,
        };
        self.read_names(call, &head, fallback_run).await?;
        Proxied::new(head, body, target?, tunnel.is_some())
    }

    /// Reads the headers that are addressed to us, and admits the clearances among them.
    pub(super) async fn read_names(
        &self,
        call: &mut Call,
        head: &Parts,
        fallback_run: Option<Arc<str>>,
    ) -> Result<(), Refusal> {
        let limit = self.limits.max_header_bytes;
        if head_size(head) > limit {
            let detail =
                format!("The URL and headers may have {limit} bytes (--max-header-bytes).");
            return Err(Refusal::new(Code::HeadersTooLarge, detail));
        }
        let headers = &head.headers;
        let run = named_run(headers)?;
        call.names_its_run = run.is_some();
        call.case.scope.run = run.or(fallback_run);
        call.case.scope.key = one_name(headers, &["idempotency-key"], "idempotency key", unquote)?;
        let text = |name| headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        call.case.tool = text("holdshort-tool").map(|tool| clip(tool, MAX_NAME));
        call.case.trace_id = text("traceparent").and_then(|it| trace_part(it, 1, 32));
        call.case.span_id = text("traceparent").and_then(|it| trace_part(it, 2, 16));
        for value in headers.get_all("holdshort-timeout") {
            let seconds = value.to_str().ok().and_then(|seconds| seconds.parse().ok());
            call.shorten_patience(seconds, "Holdshort-Timeout")?;
        }

        // Each is admitted even if one before it is refused, so that no deny is passed over.
        let mut result = Ok(());
        let values = headers.get_all("holdshort-clearance").iter();
        let tokens = values.flat_map(|value| value.as_bytes().split(|byte| *byte == b','));
        for (count, token) in tokens.enumerate() {
            if count == MOST_CLEARANCES {
                let detail = format!("A request may carry {count} clearances. Post the others.");
                return Err(Refusal::new(Code::ClearanceRefused, detail));
            }
            result =
                result.and(Box::pin(self.gate.admit(token, &Source::default())).await.map(drop));
        }
        result.map_err(|refusal| match refusal.code {
            Code::Token { .. } | Code::BodyTooLarge => {
                Refusal::new(Code::ClearanceRefused, refusal.detail)
            }
            _ => Refusal { recorded: None, ..refusal },
        })
    }

    /// Checks the proxy's password, if it has one, and returns the user name as a run.
    pub(super) fn proxy_user(&self, headers: &HeaderMap) -> Result<Option<Arc<str>>, Refusal> {
        let credentials = headers.get(PROXY_AUTHORIZATION).and_then(|value| {
            let (scheme, encoded) = value.to_str().ok()?.split_once(' ')?;
            let decoded = STANDARD.decode(encoded.trim()).ok()?;
            String::from_utf8(decoded).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))
        });
        let credentials = credentials.unwrap_or_default();
        let (user, password) = credentials.split_once(':').unwrap_or((&credentials, ""));
        // Digests are compared, so the time taken says nothing of the password.
        if self.password.is_some_and(|expected| expected != Digest::of(password)) {
            return Err(Refusal::new(
                Code::PasswordRequired,
                "This proxy needs its password. Put it in the proxy's URL: http://USER:PASSWORD@HOST:PORT.",
            ));
        }
        // A client may give the password as the user name too, and it must not reach the ledger.
        let is_secret = self.password.is_some_and(|expected| expected == Digest::of(user));
        match user {
            _ if user.is_empty() || is_secret => Ok(None),
            _ => checked_name(user, "proxy user name").map(Some),
        }
    }
}

impl Call {
    pub(super) fn aim(&mut self, target: Option<&Target>) {
        self.case.host = target.map(|target| target.host.clone());
        self.case.port = target.map(|target| target.port);
    }

    /// Takes a run that the body names. It outranks the proxy user name, and must agree with headers.
    pub(super) fn name_run(&mut self, run: &str) -> Result<(), Refusal> {
        let run = checked_name(run, "run")?;
        if self.names_its_run && self.case.scope.run.as_ref() != Some(&run) {
            return Err(two_names("run"));
        }
        self.names_its_run = true;
        self.case.scope.run = Some(run);
        Ok(())
    }

    pub(super) fn shorten_patience(
        &mut self,
        seconds: Option<f64>,
        source: &str,
    ) -> Result<(), Refusal> {
        let refusal = || Refusal::bad_request(format!("{source} must be a number of seconds."));
        let seconds = seconds.filter(|seconds| *seconds >= 0.0).ok_or_else(refusal)?;
        let patience = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        self.patience = Some(self.patience.map_or(patience, |earlier| earlier.min(patience)));
        Ok(())
    }
}

pub(super) fn named_run(headers: &HeaderMap) -> Result<Option<Arc<str>>, Refusal> {
    one_name(headers, &["holdshort-run", "x-trial-id"], "run", str::to_owned)
}

/// The one value that all of these headers give.
fn one_name(
    headers: &HeaderMap,
    names: &[&'static str],
    what: &str,
    read: fn(&str) -> String,
) -> Result<Option<Arc<str>>, Refusal> {
    let mut found = None;
    for value in names.iter().flat_map(|name| headers.get_all(*name)) {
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
fn unquote(key: &str) -> String {
    match key.strip_prefix('"').and_then(|key| key.strip_suffix('"')) {
        Some(inner) => {
            let pieces: Vec<_> =
                inner.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
            pieces.join("\\")
        }
        None => key.to_owned(),
    }
}

fn trace_part(traceparent: &str, place: usize, digits: usize) -> Option<Arc<str>> {
    let is_id = |id: &&str| id.len() == digits && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    traceparent.split('-').nth(place).filter(is_id).map(Arc::from)
}

pub(super) fn clip(text: &str, bytes: usize) -> Arc<str> {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default().into()
}
