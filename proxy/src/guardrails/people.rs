//! Guardrails that are people: it notifies them of a question.

use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;
use http::Uri;
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::signature::signed_post;
use super::{PendingApprovals, RedactedRequest};
use crate::gate::GateHandle;
use crate::net::InternalClient;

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
}
