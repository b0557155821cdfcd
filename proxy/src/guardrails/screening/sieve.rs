//! Holds a stream's events, and says when they are due to be judged. It does no I/O.

use bytes::{Bytes, BytesMut};
use holdshort_policy::rules::{BodyLimits, parse_json};

use super::events::{Event, Events};
use super::formats::{Format, Progress};
use super::transcript::Transcript;
use super::{Window, broken, too_large, unreadable};
use crate::http::refusal::Refusal;

/// How many windows' worth may gather while the judge is busy. They are then judged as one, so a
/// slow guardrail delays the stream without slowing it.
const WINDOWS_AHEAD: usize = 16;

/// Events, and the windows that must be cleared before they are delivered.
pub struct Batch {
    pub windows: Vec<Window>,
    pub bytes: Bytes,
    pub is_last: bool,
}

pub struct Sieve {
    events: Events,
    format: Option<Format>,
    transcript: Transcript,
    held: BytesMut,
    /// How much of `held` has no part of an unfinished tool call.
    deliverable: usize,
    has_ended: bool,
    window: usize,
    limits: BodyLimits,
}

impl Sieve {
    pub fn new(window: usize, limits: BodyLimits) -> Self {
        Self {
            events: Events::default(),
            format: None,
            transcript: Transcript::new(limits),
            held: BytesMut::new(),
            deliverable: 0,
            has_ended: false,
            window,
            limits,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.events.push(bytes);
    }

    /// Reads one event. False if that needs more bytes.
    pub fn advance(&mut self) -> Result<bool, Refusal> {
        let event = self.events.next()?;
        if let Some(event) = &event {
            self.hold(event)?;
        }
        let partial = if event.is_none() { self.events.size() } else { 0 };
        if partial + self.held.len() + self.transcript.size() > self.limits.max_bytes {
            return Err(too_large(self.limits));
        }
        Ok(event.is_some())
    }

    /// The upstream has closed the stream.
    pub fn close(&mut self) -> Result<(), Refusal> {
        self.has_ended = self.format.as_ref().is_some_and(Format::may_end);
        if self.has_ended { Ok(()) } else { Err(broken()) }
    }

    fn hold(&mut self, event: &Event) -> Result<(), Refusal> {
        let progress = self.read(event)?;
        let has_open_call = self.transcript.calls.any_open();
        match progress {
            Progress::Ended if has_open_call => {
                return Err(unreadable("it ends in the middle of a tool call"));
            }
            Progress::Failed => self.held.truncate(self.deliverable),
            _ => {}
        }
        self.has_ended = progress != Progress::Continues;
        self.held.extend_from_slice(event.wire.as_bytes());
        if self.has_ended || !has_open_call {
            self.deliverable = self.held.len();
        }
        Ok(())
    }

    fn read(&mut self, event: &Event) -> Result<Progress, Refusal> {
        match event.data.trim() {
            "" => return Ok(Progress::Continues),
            "[DONE]" => return self.format.as_mut().ok_or_else(broken)?.done(&mut self.transcript),
            _ => {}
        }
        let data = parse_json(event.data.as_bytes(), self.limits.max_nesting)
            .map_err(|_| unreadable("an event is not JSON that reads one way"))?;
        Format::read(&mut self.format, &data, event.is_error, &mut self.transcript)
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn is_due(&self) -> bool {
        let (fresh, calls) = (self.transcript.fresh_chars(), &self.transcript.calls);
        let is_waiting_for_text = (1..self.window).contains(&fresh) && !calls.any_open();
        self.has_ended || (self.deliverable > 0 && (!is_waiting_for_text || calls.any_finished()))
    }

    pub fn may_read_ahead(&self) -> bool {
        !self.has_ended
            && self.transcript.fresh_chars() < self.window.saturating_mul(WINDOWS_AHEAD)
            && self.held.len() < self.limits.max_bytes / 4
    }

    pub fn take(&mut self) -> Batch {
        Batch {
            windows: self.transcript.take_windows(self.has_ended),
            bytes: self.held.split_to(std::mem::take(&mut self.deliverable)).freeze(),
            is_last: self.has_ended,
        }
    }
}
