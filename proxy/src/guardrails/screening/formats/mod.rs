//! The providers' formats. Each reader adds what an event or a whole answer says to the transcript.
//!
//! Providers add fields often, so an unknown field is judged as text instead of being refused.

mod anthropic;
mod chat;
mod responses;

use serde_json::Value;

use self::chat::Chat;
use super::errors::{Result, broken, unreadable};
use super::json::{field, text};
use super::sse::SseEvent;
use super::transcript::{Progress, Transcript};

const UNKNOWN: &str = "its format is not Chat Completions, Responses or Anthropic's Messages";

/// The format of a stream, which its first meaningful event decides.
#[derive(Default)]
pub enum Format {
    #[default]
    Undecided,
    Chat(Chat),
    Responses,
    Anthropic,
}

impl Format {
    pub fn read_event(&mut self, event: &SseEvent, out: &mut Transcript) -> Result {
        let (data, _memory) = match (event.data.trim(), &mut *self) {
            ("", _) => return Ok(()),
            ("[DONE]", Self::Chat(chat)) => return chat.finish(out),
            ("[DONE]", _) => return Err(broken()),
            _ => out.parse(event.data.as_bytes())?,
        };
        let kind = text(&data, "type")?;
        if event.is_error || kind == "error" || !field(&data, "error").is_null() {
            out.progress = Progress::Failed;
            return out.add_extras(&data, &[]);
        }
        match self {
            Self::Undecided if matches!(kind, "ping" | "keepalive") => {
                return out.add_extras(&data, &[]);
            }
            Self::Undecided if field(&data, "choices").is_array() => {
                *self = Self::Chat(Chat::default())
            }
            Self::Undecided if kind.starts_with("response.") => *self = Self::Responses,
            Self::Undecided if kind == "message_start" => *self = Self::Anthropic,
            _ => {}
        }
        match self {
            Self::Undecided => Err(unreadable(UNKNOWN)),
            Self::Chat(chat) => chat.read(&data, out),
            Self::Responses => responses::read_event(kind, &data, out),
            Self::Anthropic => anthropic::read_event(kind, &data, out),
        }
    }

    /// Whether the stream is whole if it closes now, without a final event.
    pub fn may_end(&self) -> bool {
        matches!(self, Self::Chat(chat) if chat.is_finished())
    }
}

pub fn read_whole(answer: &Value, out: &mut Transcript) -> Result {
    if field(answer, "choices").is_array() {
        let mut chat = Chat::default();
        chat.read(answer, out).and_then(|()| chat.finish(out))
    } else if field(answer, "object") == "response" {
        responses::read_response(answer, out)
    } else if field(answer, "type") == "message" {
        anthropic::read_message(answer, out)
    } else {
        Err(unreadable(UNKNOWN))
    }
}
