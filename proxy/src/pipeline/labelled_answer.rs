//! Keeps hashes of a labelled answer for `seen`.
//!
//! The release stores the label, and an entry which says that its content is awaited. So the answer
//! can stream: whatever happens to the sidecar, no value in it counts as unseen. The content is on
//! disk before the caller gets the answer's end.

use std::mem::take;
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use futures_util::StreamExt as _;
use futures_util::stream::unfold;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;
use holdshort_policy::labels::{Echoes, HashKey, MAX_TEXT, NewEntry, Source, texts_of};
use holdshort_policy::rules::{Label, decode_content};
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, HOST};
use http::{HeaderMap, Response, StatusCode};
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use memchr::memmem;

use super::context::{Payload, Pipeline, RequestContext};
use super::identify::clip;
use super::request::HttpRequest;
use crate::guardrails::screening;
use crate::http::body::{Body, is_spent};
use crate::limits::bytes::Reservation;
use crate::limits::cpu::{self, LIGHT_TEXT};

const MAX_SOURCE_PATH: usize = 256;

fn source(ctx: &RequestContext, label: &Label) -> Source {
    let path = ctx.fields.path.as_deref().map(|path| clip(path, MAX_SOURCE_PATH));
    Source { tool: ctx.fields.tool.clone(), host: ctx.fields.host.clone(), path, ..label.source() }
}

/// The id of the entry that awaits the answer. The result of an authorize call is not awaited: it
/// comes in a request to a model.
fn awaited(ctx: &RequestContext, label: &Label) -> Option<Digest> {
    let is_searched = ctx.snapshot.policy.searched_labels().contains(&label.name);
    let id = || Digest::of_fields([&ctx.fields.receipt, &label.name].map(|it| it.as_bytes()));
    (is_searched && ctx.fields.host.is_some()).then(id)
}

/// The entries that the request's release stores for its answer.
pub(super) fn announce(ctx: &RequestContext) -> Vec<NewEntry> {
    let (mut entries, now) = (Vec::new(), SystemTime::now().into());
    for label in &ctx.terms.labels {
        entries.push(NewEntry::label(source(ctx, label), now));
        entries
            .extend(awaited(ctx, label).map(|id| NewEntry::awaited(id, source(ctx, label), now)));
    }
    entries
}

/// All that the agent wrote in a request, or `None` if that cannot be known.
fn echoes(request: &HttpRequest) -> Option<Echoes> {
    let (headers, mut echoes) = (&request.head.headers, Echoes::default());
    let body = decode_content(headers, request.view().body?, MAX_TEXT).ok()?;
    echoes.add(&String::from_utf8_lossy(&body));
    echoes.add(request.head.uri.path_and_query()?.as_str());
    for (_, value) in headers.iter().filter(|(name, _)| *name != HOST) {
        echoes.add(&String::from_utf8_lossy(value.as_bytes()));
    }
    Some(echoes)
}

/// What has been delivered of an answer, and has not been stored yet.
struct Capture {
    pipeline: Arc<Pipeline>,
    key: HashKey,
    subjects: Vec<Subject>,
    /// The source under each label, whether that label is certain, and the entry that awaits it.
    labels: Vec<(Source, bool, Option<Digest>)>,
    echoes: Option<Echoes>,
    encoding: HeaderMap,
    is_event_stream: bool,
    /// It is `None` once there is too much to keep.
    bytes: Option<Vec<u8>>,
    memory: Reservation,
}

/// However the request ends, what the caller has got of its answer is stored.
pub(super) struct LabelledAnswer(Option<Box<Capture>>);

impl Drop for LabelledAnswer {
    fn drop(&mut self) {
        if let Some(mut capture) = self.0.take() {
            capture.cut_short();
            capture.pipeline.clone().tasks.spawn(async move { capture.store(true).await });
        }
    }
}

impl LabelledAnswer {
    /// For a request that has been released, and has not been sent yet.
    pub async fn expect(ctx: &mut RequestContext) -> Option<Self> {
        let (Some(state), Payload::Http(request)) = (&mut ctx.labels, &ctx.payload) else {
            return None;
        };
        state.terms.entries.clear();
        let (key, subjects) = (state.view.key, state.terms.scope.written.clone());
        if ctx.terms.labels.is_empty()
            || subjects.is_empty()
            || ctx.snapshot.policy.searched_labels().is_empty()
        {
            return None;
        }
        let is_heavy = request.is_heavy || request.size() > LIGHT_TEXT;
        let echoes = cpu::run_if(is_heavy, || echoes(request)).await;
        let label = |label: &Label| (source(ctx, label), label.is_certain, awaited(ctx, label));
        let capture = Capture {
            pipeline: ctx.pipeline.clone(),
            key,
            subjects,
            labels: ctx.terms.labels.iter().map(label).collect(),
            echoes,
            encoding: HeaderMap::new(),
            is_event_stream: false,
            bytes: Some(Vec::new()),
            memory: ctx.budget.empty(),
        };
        Some(Self(Some(capture.into())))
    }

    pub async fn watch(mut self, answer: Response<Body>) -> Response<Body> {
        let Some(capture) = &mut self.0 else { return answer };
        let (head, body) = answer.into_parts();
        let codings = head.headers.get_all(CONTENT_ENCODING).iter();
        capture.encoding = codings.map(|coding| (CONTENT_ENCODING, coding.clone())).collect();
        capture.is_event_stream = screening::is_event_stream(&head.headers);
        // An error says nothing that its server vouches for, and a range may begin or end in a word.
        let is_range = head.status == StatusCode::PARTIAL_CONTENT;
        capture.echoes.take_if(|_| !head.status.is_success() || is_range);
        capture.bytes.take_if(|_| head.status == StatusCode::SWITCHING_PROTOCOLS);
        if is_spent(&body) {
            self.finish().await;
            return Response::from_parts(head, body);
        }
        // hyper asks for nothing more once it has sent the stated length.
        let left = head.headers.get(CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
        let frames = unfold((self, body, left), async |(mut answer, mut body, left)| {
            let frame = body.frame().await;
            let data =
                frame.as_ref().and_then(|frame| frame.as_ref().ok()).and_then(Frame::data_ref);
            let left = left.map(|left: usize| left.saturating_sub(data.map_or(0, Bytes::len)));
            if let Some((capture, data)) = answer.0.as_mut().zip(data) {
                capture.add(data).await;
            }
            if let (Some(capture), Some(Err(_))) = (&mut answer.0, &frame) {
                capture.cut_short();
            }
            if data.is_none() || left == Some(0) || is_spent(&body) {
                answer.finish().await;
            }
            Some((frame?, (answer, body, left)))
        });
        Response::from_parts(head, StreamBody::new(Box::pin(frames.fuse())).boxed_unsync())
    }

    /// The caller may hang up meanwhile, so the work has a task of its own.
    async fn finish(&mut self) {
        if let Some(mut capture) = self.0.take() {
            drop(tokio::spawn(async move { capture.store(true).await }).await);
        }
    }
}

impl Capture {
    async fn add(&mut self, data: &[u8]) {
        let length = self.bytes.as_ref().map_or(0, Vec::len) + data.len();
        self.bytes.take_if(|_| length > MAX_TEXT || self.memory.resize(length).is_err());
        let Some(bytes) = &mut self.bytes else { return };
        bytes.extend_from_slice(data);
        // An MCP client acts on a result at once, and does not wait for the end of its stream.
        let ends_event = bytes.ends_with(b"\n\n") || bytes.ends_with(b"\r\n\r\n");
        let is_plain = self.is_event_stream && self.encoding.is_empty();
        if is_plain && ends_event && memmem::find(data, b"\"result\"").is_some() {
            self.store(false).await;
        }
    }

    /// If it broke off inside a line, what looks like a value may be only the start of one.
    fn cut_short(&mut self) {
        let ends_line = self.bytes.as_ref().is_some_and(|bytes| bytes.ends_with(b"\n"));
        self.echoes.take_if(|_| !ends_line);
    }

    fn texts(&self) -> Option<Vec<String>> {
        let bytes = decode_content(&self.encoding, self.bytes.as_ref()?, MAX_TEXT).ok()?;
        let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'))?;
        Some(match self.is_event_stream {
            true => {
                text.lines().filter_map(|it| it.strip_prefix("data:")).flat_map(texts_of).collect()
            }
            false => texts_of(text),
        })
    }

    fn entries(&self, is_last: bool) -> Vec<NewEntry> {
        let (texts, now) = (self.texts(), SystemTime::now().into());
        let is_empty = self.bytes.as_ref().is_some_and(Vec::is_empty);
        let entry = |(source, is_certain, awaited): &(Source, bool, Option<Digest>)| {
            let echoes = self.echoes.as_ref().filter(|_| *is_certain);
            let hashes = texts.as_ref().and_then(|texts| self.key.hashes(texts, echoes));
            let entry = NewEntry::content(Digest(rand::random()), source.clone(), now, hashes);
            (!is_empty || awaited.is_some()).then(|| entry.ending(awaited.filter(|_| is_last)))
        };
        self.labels.iter().filter_map(entry).collect()
    }

    async fn store(&mut self, is_last: bool) {
        let is_heavy = !self.encoding.is_empty()
            || self.bytes.as_ref().is_some_and(|bytes| bytes.len() > LIGHT_TEXT);
        let entries = cpu::run_if(is_heavy, || self.entries(is_last)).await;
        // Until this is on disk the content counts as awaited, so the answer may go on regardless.
        let _ = self.pipeline.gate.add_labels(&self.subjects, entries).await;
        drop(self.bytes.as_mut().map(take));
    }
}
