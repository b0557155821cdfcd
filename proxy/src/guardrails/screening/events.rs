//! Splits server-sent events. Each is written out again in one plain form, so that no client's
//! parser can find in it what this one did not.

use bytes::{Buf as _, BytesMut};

use super::unreadable;
use crate::http::refusal::Refusal;

#[derive(Debug, Default)]
pub struct Event {
    pub is_error: bool,
    pub data: String,
    /// What is delivered.
    pub wire: String,
}

#[derive(Default)]
pub struct Events {
    unread: BytesMut,
    /// How much of `unread` is known to hold no line end.
    searched: usize,
    after_carriage_return: bool,
    event: Event,
}

impl Events {
    pub fn push(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
    }

    pub fn size(&self) -> usize {
        self.unread.len() + self.event.wire.len()
    }

    pub fn next(&mut self) -> Result<Option<Event>, Refusal> {
        while let Some(line) = self.line() {
            let line = str::from_utf8(&line).map_err(|_| unreadable("it is not UTF-8"))?;
            let line = line.trim_start_matches('\u{feff}');
            if line.is_empty() && !self.event.wire.is_empty() {
                self.event.wire.push('\n');
                return Ok(Some(std::mem::take(&mut self.event)));
            }
            self.event.add(line);
        }
        Ok(None)
    }

    fn line(&mut self) -> Option<BytesMut> {
        let first = *self.unread.first()?;
        if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
            self.unread.advance(1);
        }
        let mut rest = self.unread.iter().skip(self.searched);
        let Some(offset) = rest.position(|byte| matches!(byte, b'\r' | b'\n')) else {
            self.searched = self.unread.len();
            return None;
        };
        let line = self.unread.split_to(std::mem::take(&mut self.searched) + offset);
        self.after_carriage_return = self.unread.get_u8() == b'\r';
        Some(line)
    }
}

impl Event {
    fn add(&mut self, line: &str) {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "data" => self.data.extend([value, "\n"]),
            "event" => self.is_error = value == "error",
            "id" | "retry" => {}
            // A comment keeps the connection alive as well without its words.
            "" if !line.is_empty() => return self.wire.push_str(":\n"),
            _ => return,
        }
        self.wire.extend([field, ": ", value, "\n"]);
    }
}
