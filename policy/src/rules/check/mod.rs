//! Checks: guardrails that are ordinary HTTP APIs. This module decides what is sent to one, and
//! what its reply means. The proxy makes the calls, and signs the verdict.

mod fields;
mod message;
mod parts;
pub(super) mod presets;
mod text;
mod unsendable;

use std::time::Duration;

use http::Uri;
use serde::Deserialize;
use serde_json::{Value, json};

use self::fields::Fields;
pub use self::message::Role;
use self::text::Text;
pub use self::unsendable::Unsendable;
use self::unsendable::{MAX_BYTES, MAX_CALLS};
use super::condition::Expression;
use super::{BodyLimits, Document, Injection, JsonRef, parse_document};
use crate::digest::Digest;

/// The variables of `send` that hold the text of one call.
const TEXT: [&str; 2] = ["text", "messages"];
/// The variables that say nothing of the request but how its text is to be judged.
const SETTINGS: [&str; 5] = ["options", "direction", "stage", "guardrail", "audience"];
/// The members of the question that stay the same throughout a conversation.
const STEADY: [&str; 11] =
    ["rule", "run", "agent", "user", "session", "tool", "method", "host", "port", "path", "query"];
/// The members that differ in every request. A call that has one of them is never made twice.
const VARYING: [&str; 9] =
    ["request", "key", "headers", "body", "body_base64", "args", "tool_calls", "window", "last"];

pub(super) const REPLY_VARIABLES: [&str; 2] = ["reply", "options"];

pub(super) fn send_variables() -> Vec<&'static str> {
    [TEXT.as_slice(), &SETTINGS, &STEADY, &VARYING].concat()
}

/// What a check on text does about a picture, a sound or a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NonText {
    #[default]
    Fail,
    Skip,
}

#[derive(Debug)]
pub struct Check {
    pub url: Uri,
    pub auth: Option<Injection>,
    /// For all the calls about one request together.
    pub timeout: Duration,
    /// How long an allow for an earlier message is remembered.
    pub cache: Option<Duration>,
    pub non_text: NonText,
    /// Covers all that decides what a call's verdict is, apart from its body and the secret.
    pub digest: Digest,
    pub(super) send: Expression,
    pub(super) allow_if: Expression,
    pub(super) options: Value,
    pub(super) max_chars: usize,
    pub(super) skipped_roles: Vec<Role>,
}

impl PartialEq for Check {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Check {}

/// The calls that must all be allowed for a request to be allowed.
#[derive(Debug, Default)]
pub struct Calls {
    /// Each call's JSON. The last has the newest text.
    pub bodies: Vec<String>,
    /// How many pictures, sounds and files none of them covers.
    pub non_text: usize,
}

impl Check {
    pub(super) fn reads_text(send: &Expression) -> bool {
        send.names().any(|name| TEXT.contains(&name))
    }

    pub fn judges_text(&self) -> bool {
        Self::reads_text(&self.send)
    }

    /// Whether a call could ever be repeated, so that remembering its verdict is of use.
    pub(super) fn can_cache(send: &Expression) -> bool {
        Self::reads_text(send) && !send.names().any(|name| VARYING.contains(&name))
    }

    /// `question` is what a service would be asked. `author` wrote it, if it is a screened window.
    ///
    /// The calls depend on nothing else, so a cache of their verdicts cannot change what is judged.
    pub fn calls(&self, question: JsonRef<'_>, author: Option<Role>) -> Result<Calls, Unsendable> {
        let fields = Fields::of(question, |name| self.send.names().any(|it| it == name))?;
        let text = match author {
            _ if !self.judges_text() => Text::default(),
            Some(role) => Text::of_window(question, role, parts::overlap(self.max_chars)),
            None => Text::of_request(question, &self.skipped_roles),
        };
        if self.cache.is_some() && text.messages.len() > MAX_CALLS {
            return Err(Unsendable::TooLarge);
        }
        let mut groups = parts::group(&text.messages, self.max_chars, self.cache.is_none());
        let is_about_text = |name| TEXT.contains(&name) || SETTINGS.contains(&name);
        // With no text, there is still a call if the check judges anything else about the request.
        if groups.is_empty() && !(self.judges_text() && self.send.names().all(is_about_text)) {
            groups.push(Vec::new());
        }
        if groups.len() > MAX_CALLS {
            return Err(Unsendable::TooLarge);
        }

        let direction = json!(if author == Some(Role::Assistant) { "output" } else { "input" });
        let [direction, options] = [&direction, &self.options].map(Document::from);
        let non_text = text.non_text.max(fields.lacks_body.into());
        let (mut calls, mut bytes) = (Calls { non_text, ..Calls::default() }, 0);
        for messages in groups {
            let lines: Vec<_> = messages.iter().map(|message| message.content).collect();
            let text = Document::from(&Value::from(lines.join("\n")));
            let messages = Document::from(&json!(messages));
            let body = self.send.evaluate(|name| match name {
                "text" => text.root(),
                "messages" => messages.root(),
                "options" => options.root(),
                "direction" => direction.root(),
                _ => fields.get(name),
            });
            let body = body.map_err(Unsendable::Expression)?;
            bytes += body.len();
            if bytes > MAX_BYTES {
                return Err(Unsendable::TooLarge);
            }
            calls.bodies.push(body);
        }
        Ok(calls)
    }

    /// Whether the API's reply allows. The error says why it is no verdict, and never quotes it.
    pub fn allows(&self, reply: &[u8]) -> Result<bool, String> {
        let reply = parse_document(reply, BodyLimits::default().max_nesting).ok();
        let reply =
            reply.filter(|it| !it.root().is_null()).ok_or("its reply is not a JSON value")?;
        let options = Document::from(&self.options);
        match self.allow_if.evaluate(|name| if name == "reply" { &reply } else { &options }.root())
        {
            Ok(json) if let Ok(allows) = json.parse() => Ok(allows),
            Ok(_) => Err("`allow_if` gives neither true nor false for its reply".into()),
            Err(why) => Err(format!("`allow_if` cannot read its reply: {why}")),
        }
    }
}
