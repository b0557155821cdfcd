//! Tells a person's `webhook` of a question, and an application's `verdict_webhook` how it ended.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use ed25519_dalek::SigningKey;
use holdshort_policy::rules::{Guardrail, Policy};
use http::Uri;
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};

use super::question::{Notice, NoticeKind, Question};
use crate::guardrails::signature::signed_post;
use crate::net::InternalClient;

/// The pause before each try at a webhook.
const TRIES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(5)];
const TIMEOUT: Duration = Duration::from_secs(10);
const ANSWER_BYTES: usize = 1 << 20;
/// Slack refuses a message whose section has more than 3,000 characters.
const MAX_SECTION: usize = 2900;
/// Chat is no place for a body, nor for a run id or a key: each is a credential once cleared.
const ANNOUNCED: [&str; 12] = [
    "stage", "rule", "request", "agent", "user", "session", "tool", "method", "host", "port",
    "path", "summary",
];

pub struct Webhooks {
    pub key: SigningKey,
    pub client: Arc<InternalClient>,
    /// The address at which people reach the control API.
    pub console_url: Option<String>,
}

pub(super) fn url<'a>(policy: &'a Policy, guardrail: &str, kind: NoticeKind) -> Option<&'a Uri> {
    match (policy.guardrail(guardrail)?, kind) {
        (Guardrail::Operator { webhook, .. }, NoticeKind::Question) => webhook.as_ref(),
        (Guardrail::Operator { verdict_webhook: url, .. }, NoticeKind::Verdict) => url.as_ref(),
        _ => None,
    }
}

/// Slack reads these three characters as markup, with which text could mention or link.
fn slack_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            _ if escaped.len() > MAX_SECTION => return escaped + "…",
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            _ => escaped.push(character),
        }
    }
    escaped
}

impl Webhooks {
    pub(super) fn body(&self, question: &Question, notice: &Notice) -> Bytes {
        let mut body = match notice.kind {
            NoticeKind::Question => self.announcement(question, &notice.guardrail),
            NoticeKind::Verdict => verdict(question),
        };
        body.insert("id".into(), json!(question.id));
        body.insert("guardrail".into(), json!(notice.guardrail));
        Value::Object(body).to_string().into()
    }

    fn announcement(&self, question: &Question, guardrail: &str) -> Map<String, Value> {
        let Question { id, summary, .. } = question;
        let line = summary.get("summary").and_then(Value::as_str).unwrap_or_default();
        let text =
            slack_text(&format!("Holdshort holds a request for \"{guardrail}\": {id}\n{line}"));
        let url = self.console_url.as_ref().map(|url| format!("{url}/console/#holds?id={id}"));
        // What an agent wrote goes only into plain text, where Slack formats nothing.
        let plain = json!({ "type": "plain_text", "text": text, "emoji": false });
        let link = url.iter().map(|url| {
            let link = format!("<{}|Review it in the console>", slack_text(url));
            json!({ "type": "mrkdwn", "text": link, "verbatim": true })
        });
        let texts = [plain].into_iter().chain(link);
        let blocks = texts.map(|text| json!({ "type": "section", "text": text })).collect();
        let members = [
            // To Slack, `fields` would be part of a message's layout.
            ("recorded", json!(summary.get("fields"))),
            ("url", json!(url)),
            ("text", text.into()),
            ("blocks", blocks),
            ("mrkdwn", false.into()),
            ("unfurl_links", false.into()),
            ("unfurl_media", false.into()),
        ];
        let announced = ANNOUNCED.map(|name| (name, json!(summary.get(name))));
        announced.into_iter().chain(members).map(|(name, value)| (name.into(), value)).collect()
    }

    pub(super) async fn post(&self, url: &Uri, guardrail: &str, body: Bytes) {
        let mut why = String::new();
        for pause in TRIES {
            sleep(pause).await;
            let post = async {
                let request = signed_post(url, guardrail, body.clone(), &self.key)?;
                self.client.call(request, ANSWER_BYTES).await
            };
            why = match timeout(TIMEOUT, post).await {
                Ok(Ok(answer)) if answer.status().is_success() => return,
                Ok(Ok(answer)) => format!("it answered {}", answer.status()),
                Ok(Err(error)) => format!("{error:#}"),
                Err(_) => "it did not answer".into(),
            };
        }
        tracing::warn!(guardrail, why, "a webhook was not told of a hold");
    }
}

fn verdict(Question { state, reason, asker, .. }: &Question) -> Map<String, Value> {
    let members =
        [("state", json!(state)), ("session", json!(asker.session)), ("user", json!(asker.user))];
    let reason = reason.iter().map(|reason| ("reason", json!(reason)));
    members.into_iter().chain(reason).map(|(name, value)| (name.into(), value)).collect()
}
