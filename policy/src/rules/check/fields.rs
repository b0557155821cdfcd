//! Gives a check the fields of a request, or refuses to.
//!
//! A question has a body or a query as a string if it has no one exact value. A service can parse
//! that itself. A policy engine would find no fields in it, and so nothing to object to.

use super::text::{media_type, member};
use super::unsendable::Unsendable;
use crate::rules::{BodyLimits, Document, JsonRef, parse_document};

pub struct Fields<'a> {
    question: JsonRef<'a>,
    /// The body's value, if the question has it as a string only because of a large number.
    parsed: Option<Document>,
    /// Whether `send` asks for a body that is neither text nor a form.
    pub lacks_body: bool,
}

impl<'a> Fields<'a> {
    /// `reads` says whether `send` has a variable.
    pub fn of(question: JsonRef<'a>, reads: impl Fn(&str) -> bool) -> Result<Self, Unsendable> {
        if reads("query") && member(question, "query").as_str().is_some() {
            return Err(Unsendable::Ambiguous("query"));
        }
        let reads_args = reads("args") && !member(question, "tool").is_null();
        let mut fields = Self { question, parsed: None, lacks_body: false };
        if !reads("body") && !reads_args {
            return Ok(fields);
        }
        let (body, media_type) = (member(question, "body"), media_type(question));
        let is_form = media_type.contains("urlencoded") || media_type.contains("multipart/");
        let has_fields = |text: &&str| {
            let start = text.trim_start_matches('\u{feff}').trim_start();
            is_form || media_type.contains("json") || start.starts_with(['{', '['])
        };
        if let Some(text) = body.as_str().filter(has_fields) {
            let parsed = parse_document(text.as_bytes(), BodyLimits::default().max_nesting).ok();
            fields.parsed = Some(parsed.filter(|_| !is_form).ok_or(Unsendable::Ambiguous("body"))?);
        }
        // A batch of MCP calls has no one set of arguments.
        if reads_args && fields.get("body").is_array() {
            return Err(Unsendable::Ambiguous("body"));
        }
        fields.lacks_body =
            body.is_null() && !member(question, "body_base64").is_null() && !reads("body_base64");
        Ok(fields)
    }

    /// A member of the question, or null.
    pub fn get(&self, name: &str) -> JsonRef<'_> {
        match (name, &self.parsed) {
            ("body", Some(body)) => body.root(),
            ("args", Some(body)) if !member(self.question, "tool").is_null() => {
                body.root().at(&["params", "arguments"]).unwrap_or(JsonRef::NULL)
            }
            _ => member(self.question, name),
        }
    }
}
