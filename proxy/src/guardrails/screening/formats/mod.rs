//! The providers' formats. Each reader adds what an event or a whole answer says to the transcript.
//!
//! Providers add fields often, so an unknown field is judged as text instead of being refused.

mod anthropic;
mod chat;
mod chat_calls;
mod responses;

use serde_json::Value;

use self::chat::Chat;
use super::errors::{Result, broken, unreadable};
use super::json::{field, has_content, list, text};
use super::sse::SseEvent;
use super::text;
use super::transcript::{Progress, TEXT, Transcript};

const UNKNOWN: &str = "its format is not Chat Completions, Responses or Anthropic's Messages";

/// The format of a stream, which its first meaningful event decides.
#[derive(Default)]
pub enum Format {
    #[default]
    Undecided,
    Chat(Chat),
    Responses,
    Anthropic,
    /// Each event stands alone, and all of it is judged as text.
    Text,
}

impl Format {
    pub fn read_event(&mut self, event: &mut SseEvent, out: &mut Transcript) -> Result {
        let (mut data, _memory) = match (event.data.trim(), &mut *self) {
            (_, Self::Text) => {
                let _memory = out.budget.reserve(event.data.len() * text::MEMORY_FACTOR)?;
                return out.append((0, TEXT), (0, 0), &text::of_event(event)?);
            }
            ("", _) => return Ok(()),
            ("[DONE]", Self::Chat(chat)) => return chat.finish(out),
            ("[DONE]", _) => return Err(broken()),
            _ => out.parse(event.data.as_bytes())?,
        };
        let kind = text(&data, "type")?;
        if event.is_error || kind == "error" || has_content(field(&data, "error")) {
            let has_calls = |choice: &Value| {
                ["tool_calls", "function_call"]
                    .iter()
                    .any(|it| has_content(field(field(choice, "delta"), it)))
            };
            if list(&data, "choices")?.iter().any(has_calls) {
                return Err(unreadable("an error event has part of a tool call"));
            }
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
            Self::Undecided | Self::Text => Err(unreadable(UNKNOWN)),
            Self::Chat(chat) => {
                // The rules judge exact calls, so no client may assemble the fragments differently.
                if chat.read(&mut data, false, out)? && out.judges_tool_calls {
                    event.wire = format!("data: {data}\n\n");
                }
                Ok(())
            }
            Self::Responses => responses::read_event(kind, &data, out),
            Self::Anthropic => anthropic::read_event(kind, &data, out),
        }
    }

    /// Whether the stream is whole if it closes now, without a final event.
    pub fn may_end(&self) -> bool {
        matches!(self, Self::Text) || matches!(self, Self::Chat(chat) if chat.is_finished())
    }
}

pub fn read_whole(answer: &mut Value, out: &mut Transcript) -> Result {
    if field(answer, "choices").is_array() {
        let mut chat = Chat::default();
        chat.read(answer, true, out).and_then(|_| chat.finish(out))
    } else if field(answer, "object") == "response" {
        responses::read_response(answer, out)
    } else if field(answer, "type") == "message" {
        anthropic::read_message(answer, out)
    } else {
        Err(unreadable(UNKNOWN))
    }
}
