//! Takes the credentials out of an action before it is written. All else keeps its spelling, so that
//! the rules read a recorded request as they read the live one.

mod body;
mod pseudonyms;
mod secrets;
mod text;

use std::sync::Arc;

use bytes::Bytes;
use holdshort_policy::clearance::Profile;
use holdshort_policy::rules::{Document, HIDDEN, decode_content};

pub use self::pseudonyms::Pseudonyms;
pub use self::secrets::hide_in_text;
use self::secrets::{Secrecy, is_secret_header};
use self::text::Redactor;
use super::entry::{Action, Entry, HttpEntry};
use crate::config::LoadedPolicy;

/// The largest body that is recorded, before and after decoding.
pub const MAX_BODY: usize = 4 << 20;

/// An action's body or arguments, as they came.
pub enum RawContent {
    Body(Bytes),
    Args(Document),
    Missing,
}

impl RawContent {
    pub fn size(&self) -> usize {
        match self {
            Self::Body(bytes) => bytes.len(),
            Self::Args(args) => args.root().size(),
            Self::Missing => 0,
        }
    }
}

pub fn redact(
    mut entry: Entry,
    content: RawContent,
    policy: &LoadedPolicy,
    names: Pseudonyms,
) -> Entry {
    let mut redactor = Redactor::new(names);
    let parents = entry.lineage.iter().filter_map(|start| start.parent.as_ref());
    entry.run.iter().chain(parents).for_each(|run| redactor.add_run(run));
    policy.secrets().for_each(|secret| redactor.add_credential(secret));
    match (&mut entry.action, content) {
        (Action::Http(request), content) => redact_request(request, content, policy, &mut redactor),
        (Action::Tool { tool, args, in_answer_to }, content) => {
            *tool = redactor.text(tool).into_owned();
            *in_answer_to = in_answer_to.as_deref().map(|receipt| names.id(receipt));
            if let RawContent::Args(given) = content {
                *args = Some(redactor.json(&given.to_string()));
            }
        }
        (Action::Tunnel { .. } | Action::Handoff { .. }, _) => {}
    }
    let lineage = entry.lineage.iter().map(|start| Profile {
        session: start.session.as_deref().map(|session| names.session(session)),
        parent: start.parent.as_deref().map(|run| names.run(run)),
        args: start.args.as_ref().map(|args| {
            serde_json::from_str(&redactor.json(&args.to_string()))
                .unwrap_or_else(|_| HIDDEN.into())
        }),
        ..Profile::clone(start)
    });
    Entry {
        id: names.id(&entry.id),
        run: entry.run.as_deref().map(|run| names.run(run)),
        lineage: lineage.map(Arc::new).collect(),
        key: entry.key.as_deref().map(|key| names.id(key)),
        ..entry
    }
}

fn redact_request(
    request: &mut HttpEntry,
    content: RawContent,
    policy: &LoadedPolicy,
    redactor: &mut Redactor,
) {
    let headers = request.header_map().unwrap_or_default();
    // A header that the policy injects carries a credential, whatever its name.
    let is_injected = |name: &str| policy.injections().iter().any(|it| it.header == name);
    for (name, value) in &mut request.headers {
        if is_secret_header(name) || is_injected(name) || Secrecy::of(name).hides(value) {
            redactor.add_credential(&std::mem::replace(value, HIDDEN.into()));
        }
    }
    request.url = match request.url.split_once('?') {
        Some((address, query)) => {
            let query = redactor.form(query);
            format!("{}?{query}", redactor.address(address))
        }
        None => redactor.address(&request.url),
    };
    for (_, value) in &mut request.headers {
        *value = redactor.text(value).into_owned();
    }
    if let RawContent::Body(bytes) = content {
        let decoded = decode_content(&headers, &bytes, MAX_BODY).ok();
        request.body = decoded.and_then(|bytes| body::redact(&headers, &bytes, redactor));
    }
}
