//! Holds a stream's events, and says when they are due to be judged. It does no I/O.

use std::mem::{replace, take};

use bytes::Bytes;

use super::errors::{Result, broken, too_large, unreadable};
use super::formats::Format;
use super::sse::{SseEvent, SseParser};
use super::transcript::{Progress, Transcript};
use super::window::Window;

/// How many windows of text may gather while the judge is busy. They are then judged as one, so a
/// slow guardrail delays the stream without lowering its rate.
const WINDOWS_AHEAD: usize = 16;

pub struct EventBuffer {
    pub parser: SseParser,
    pub format: Format,
    transcript: Transcript,
    held: Vec<u8>,
    /// The length of the start of `held` that has no part of an unfinished tool call.
    deliverable: usize,
    window: usize,
}

impl EventBuffer {
    pub fn new(window: usize, format: Format, transcript: Transcript) -> Self {
        let (parser, held) = Default::default();
        Self { parser, format, transcript, held, deliverable: 0, window }
    }

    /// Reads one event. Returns false if the parser needs more input first.
    pub fn advance(&mut self) -> Result<bool> {
        let mut event = self.parser.next()?;
        event.iter_mut().try_for_each(|event| self.hold(event))?;
        let (size, max_bytes) = (self.parser.size() + self.held.len(), self.max_bytes());
        if size + self.transcript.size() > max_bytes {
            return Err(too_large(max_bytes));
        }
        self.transcript.reserve(size).map(|()| event.is_some())
    }

    /// Reports that the upstream has closed the stream.
    pub fn close(&mut self) -> Result {
        self.format.may_end().then(|| self.transcript.progress = Progress::Ended).ok_or_else(broken)
    }

    fn hold(&mut self, event: &mut SseEvent) -> Result {
        self.format.read_event(event, &mut self.transcript)?;
        let has_open_call = self.transcript.calls.any_open();
        match self.transcript.progress {
            Progress::Ended if has_open_call => {
                return Err(unreadable("it ends in the middle of a tool call"));
            }
            Progress::Failed => self.held.truncate(self.deliverable),
            _ => {}
        }
        self.held.extend_from_slice(event.wire.as_bytes());
        if self.has_ended() || !has_open_call {
            self.deliverable = self.held.len();
        }
        Ok(())
    }

    fn max_bytes(&self) -> usize {
        self.transcript.limits.max_bytes
    }

    pub fn has_ended(&self) -> bool {
        self.transcript.progress != Progress::Continues
    }

    pub fn is_due(&self) -> bool {
        let (pending, calls) = (self.transcript.pending_chars(), &self.transcript.calls);
        let wants_text = (1..self.window).contains(&pending) && !calls.any_open();
        self.has_ended() || (self.deliverable > 0 && (!wants_text || !calls.finished.is_empty()))
    }

    pub fn may_read_ahead(&self) -> bool {
        !self.has_ended()
            && self.transcript.pending_chars() < self.window.saturating_mul(WINDOWS_AHEAD)
            && self.held.len() < self.max_bytes() / 4
    }

    /// Takes the deliverable events, and the windows that must be cleared before they are sent.
    /// The events count against the byte budget until the caller has received them.
    pub fn take(&mut self) -> Result<(Bytes, Vec<Window>)> {
        let rest = self.held.split_off(take(&mut self.deliverable));
        let events = replace(&mut self.held, rest);
        let events = self.transcript.budget.reserve(events.len())?.attach(events.into());
        // The events of a text stream stand alone, so its end needs no window of its own.
        let is_text = matches!(self.format, Format::Text);
        let windows = self.transcript.take_windows(self.has_ended() && !is_text);
        if is_text {
            self.transcript.forget_old_text();
        }
        Ok((events, windows))
    }
}
