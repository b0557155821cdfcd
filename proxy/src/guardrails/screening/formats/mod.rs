//! The providers' formats. Each reader adds what an event or a whole answer says to the transcript.
//!
//! Providers add fields often, so an unknown field is judged as text instead of being refused.

mod anthropic;
mod chat;
mod chat_calls;
mod responses;
mod stray_calls;

use serde_json::Value;

use self::chat::Chat;
use self::stray_calls::{Api, refuse_stray_calls};
use super::errors::{Result, broken, unreadable};
use super::json::{field, has_content, text};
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
        // Anthropic's clients take the event's name for a type that is missing.
        let kind = Some(text(&data, "type")?).filter(|it| !it.is_empty()).unwrap_or(&event.name);
        if event.name == "error" || kind == "error" || has_content(field(&data, "error")) {
            refuse_stray_calls(&data, None)?;
            out.progress = Progress::Failed;
            return out.add_extras(&data, &[]);
        }
        match self {
            Self::Undecided if matches!(kind, "ping" | "keepalive") => {
                refuse_stray_calls(&data, None)?;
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
                expect(Api::Chat, &data, out)?;
                // The rules judge exact calls, so no client may assemble the fragments differently.
                if chat.read(&mut data, false, out)? && out.judges_tool_calls {
                    event.wire = format!("data: {data}\n\n");
                }
                Ok(())
            }
            Self::Responses => {
                expect(Api::Responses, &data, out)?;
                responses::read_event(kind, &data, out)
            }
            Self::Anthropic => {
                expect(Api::Anthropic, &data, out)?;
                anthropic::read_event(kind, &data, out)
            }
        }
    }

    /// Whether the stream is whole if it closes now, without a final event.
    pub fn may_end(&self) -> bool {
        matches!(self, Self::Text) || matches!(self, Self::Chat(chat) if chat.is_finished())
    }
}

/// A screen alone is shown a call in another format as text, but the rules would never see it.
fn expect(api: Api, data: &Value, out: &Transcript) -> Result {
    if out.judges_tool_calls { refuse_stray_calls(data, Some(api)) } else { Ok(()) }
}

pub fn read_whole(answer: &mut Value, out: &mut Transcript) -> Result {
    if field(answer, "choices").is_array() {
        expect(Api::Chat, answer, out)?;
        let mut chat = Chat::default();
        chat.read(answer, true, out).and_then(|_| chat.finish(out))
    } else if field(answer, "object") == "response" {
        expect(Api::Responses, answer, out)?;
        responses::read_response(answer, out)
    } else if field(answer, "type") == "message" {
        expect(Api::Anthropic, answer, out)?;
        anthropic::read_message(answer, out)
    } else {
        Err(unreadable(UNKNOWN))
    }
}
