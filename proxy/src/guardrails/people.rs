//! Guardrails that are people: it notifies them of a question, and signs their answer.

use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{Audience, Claims, Scope, Verdict, sign};
use holdshort_policy::digest::Digest;
use http::Uri;
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::approvals::question_digest;
use super::claims::claims;
use super::signature::signed_post;
use super::{PendingApprovals, Question, RedactedRequest};
use crate::gate::{GateHandle, Source};
use crate::http::refusal::{Code, Refusal};
use crate::net::InternalClient;
use holdshort_ledger::Attribution;

/// The pause before each try at a webhook.
const TRIES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(5)];
const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(10);
const WEBHOOK_ANSWER_BYTES: usize = 1 << 20;
/// This many notifications may be under way. Further ones are left out, and the console still shows them.
static NOTIFICATIONS: Semaphore = Semaphore::const_new(256);

pub struct People {
    pub approvals: Arc<PendingApprovals>,
    pub key: SigningKey,
    pub client: Arc<InternalClient>,
    pub gate: Arc<GateHandle>,
    /// How long an approval waits for its request to be sent again.
    pub lifetime: Duration,
}

impl People {
    pub fn notify(&self, webhook: &Uri, guardrail: &Arc<str>, id: &str, request: &RedactedRequest) {
        // Chat is no place for a body, nor for a run id or a key: each is a credential once cleared.
        let mut notice = request.summary();
        notice.remove("run");
        notice.remove("key");
        let text = format!("Holdshort holds a request for \"{guardrail}\": {id}");
        for (name, value) in [("id", id), ("guardrail", guardrail), ("text", &text)] {
            notice.insert(name.into(), value.into());
        }
        let json = bytes::Bytes::from(Value::Object(notice).to_string());
        let (client, webhook, guardrail) =
            (self.client.clone(), webhook.clone(), guardrail.clone());
        let key = self.key.clone();
        tokio::spawn(async move {
            let mut why = "too many notifications are under way".to_owned();
            let permit = NOTIFICATIONS.try_acquire();
            for pause in TRIES.into_iter().filter(|_| permit.is_ok()) {
                sleep(pause).await;
                let post = async {
                    let request = signed_post(&webhook, &guardrail, json.clone(), &key)?;
                    client.call(request, WEBHOOK_ANSWER_BYTES).await
                };
                why = match timeout(WEBHOOK_TIMEOUT, post).await {
                    Ok(Ok(answer)) if answer.status().is_success() => return,
                    Ok(Ok(answer)) => format!("it answered {}", answer.status()),
                    Ok(Err(error)) => format!("{error:#}"),
                    Err(_) => "it did not answer".into(),
                };
            }
            tracing::warn!(guardrail = &*guardrail, why, "a webhook was not told of a hold");
        });
    }

    /// Signs a person's verdict on exactly the request shown, and returns once it is on disk.
    pub async fn answer(
        &self,
        question: &Question,
        guardrail: Option<&str>,
        verdict: Verdict,
        by: Attribution,
    ) -> Result<(Arc<str>, Digest), Refusal> {
        let person = choose(question, guardrail, verdict)?;
        let fields = &question.request.fields;
        let token_for = |digest| {
            // It does not name the idempotency key, since some clients make a new one for each call.
            let scope = Scope { run: fields.scope.run.clone(), key: None, request: Some(digest) };
            let claims = Claims {
                aud: Audience::One(self.gate.policy().keyring().audience.clone()),
                reason: by.why.clone(),
                others: by.who.iter().map(|who| ("sub".into(), (**who).into())).collect(),
                ..claims(&person, verdict, scope, self.lifetime)
            };
            sign(&claims, &self.key).map_err(|it| Refusal::bad_request(it.to_string()))
        };
        let token = token_for(question_digest(fields).ok_or_else(not_asked)?)?;
        // A body that streams has no action digest, so a deny names the exact request too.
        let exact = fields.action.and(fields.scope.request).filter(|_| verdict == Verdict::Deny);
        let exact = exact.map(token_for).transpose()?;
        if !self.approvals.answer(&question.id, &person, verdict == Verdict::Deny) {
            return Err(not_asked());
        }
        let source = Source { asker: question.asker, by };
        if let Some(exact) = exact {
            self.gate.admit(exact.as_bytes(), &source).await?;
        }
        let admitted = self.gate.accept(token.as_bytes(), &source).await;
        if admitted.is_err() && verdict == Verdict::Allow {
            self.approvals.reopen(question);
        }
        Ok((person, admitted?.clearance.id))
    }
}

fn not_asked() -> Refusal {
    let detail = "This hold does not wait for that person, or has been answered. Only a guardrail \
                  with `operator: true` is answered here.";
    Refusal::new(Code::NotAsked, detail)
}

fn choose(question: &Question, named: Option<&str>, verdict: Verdict) -> Result<Arc<str>, Refusal> {
    let mut people = question.people.iter().filter(|it| named.is_none_or(|named| named == &***it));
    match (people.next(), people.next()) {
        (None, _) => Err(not_asked()),
        (Some(_), Some(_)) if verdict == Verdict::Allow => Err(Refusal::bad_request(format!(
            "This hold waits for several people. Give `guardrail`: {}.",
            question.people.join(" or ")
        ))),
        (Some(person), _) => Ok(person.clone()),
    }
}
