//! Parses server-sent events. Each event is written out again in one canonical form, so that no
//! client's parser can find something in it that this one missed.

use std::mem::{replace, take};

use bytes::{Buf as _, Bytes};

use super::errors::{Result, unreadable};

#[derive(Default)]
pub struct SseEvent {
    pub name: String,
    pub data: String,
    /// The values of its other fields, such as its name and its id.
    pub labels: Vec<String>,
    /// The event as it is delivered.
    pub wire: String,
}

#[derive(Default)]
pub struct SseParser {
    /// Set this to the next bytes of the stream when `next` returns `None`.
    pub input: Bytes,
    line: Vec<u8>,
    after_carriage_return: bool,
    event: SseEvent,
}

impl SseParser {
    /// The size of the event that is not yet complete.
    pub fn size(&self) -> usize {
        self.line.len() + self.event.wire.len() + self.event.labels.len() * size_of::<String>()
    }

    pub fn next(&mut self) -> Result<Option<SseEvent>> {
        while let Some(end) = self.input.iter().position(|byte| matches!(byte, b'\r' | b'\n')) {
            self.line.extend_from_slice(&self.input.split_to(end));
            let is_return = self.input.get_u8() == b'\r';
            let follows_return = replace(&mut self.after_carriage_return, is_return);
            if follows_return && !is_return && self.line.is_empty() {
                continue;
            }
            let line = String::from_utf8(take(&mut self.line));
            let line = line.map_err(|_| unreadable("it is not UTF-8"))?;
            let line = line.trim_start_matches('\u{feff}');
            if line.is_empty() && !self.event.wire.is_empty() {
                self.event.wire.push('\n');
                return Ok(Some(take(&mut self.event)));
            }
            // Some servers keep a connection alive with comments that no blank line follows.
            if line.starts_with(':') && self.event.wire.is_empty() {
                return Ok(Some(SseEvent { wire: ":\n\n".into(), ..SseEvent::default() }));
            }
            self.event.add(line);
        }
        self.line.extend_from_slice(&take(&mut self.input));
        Ok(None)
    }
}

impl SseEvent {
    fn add(&mut self, line: &str) {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "data" => self.data.extend([value, "\n"]),
            "event" => self.name = value.into(),
            "id" | "retry" => {}
            // A comment's words are dropped. An empty comment still keeps the connection alive.
            "" if !line.is_empty() => return self.wire.push_str(":\n"),
            _ => return,
        }
        self.labels.extend((field != "data").then(|| value.to_owned()));
        self.wire.extend([field, ": ", value, "\n"]);
    }
}
