//! Checks: guardrails that are ordinary HTTP APIs. The policy crate prepares the calls, `api` makes
//! each one, `judge` joins their replies into a verdict, and this module signs it.

mod api;
mod cache;
mod judge;

use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;
use holdshort_ledger::{Attribution, CheckFields};
use holdshort_policy::clearance::{Audience, Claims, Scope, sign};
use holdshort_policy::rules::{Calls, Check, Document, Role, Unsendable};
use http::{HeaderName, HeaderValue};
use tokio::time::Instant;

pub use self::api::Api;
use self::cache::AllowCache;
use super::claims::claims;
use super::failure::{Failure, NoVerdict};
use crate::net::InternalClient;

/// An allow is signed early, and must outlast the model's call as well as the hold.
const MODEL_TIME: Duration = Duration::from_secs(60 * 60);

pub struct Checks {
    client: Arc<InternalClient>,
    key: SigningKey,
    cache: AllowCache,
}

/// What a call to a check needs, beyond what a call to a service does.
pub struct CheckCall {
    pub check: Arc<Check>,
    pub credential: Option<(HeaderName, HeaderValue)>,
    /// Who wrote the text, if it is a window of a screened answer.
    pub author: Option<Role>,
    /// How long the request may be held for its other guardrails.
    pub hold_timeout: Duration,
}

impl CheckCall {
    pub fn prepare(&self, question: &Document) -> Result<Calls, NoVerdict> {
        self.check.calls(question.root(), self.author).map_err(|error| match error {
            Unsendable::Expression(_) | Unsendable::Ambiguous(_) => {
                Failure::Rejected.because(error.to_string())
            }
            Unsendable::TooLarge => Failure::TooLarge.because(error.to_string()),
        })
    }

    /// Its timeout starts now.
    pub fn api<'a>(&'a self, client: &'a InternalClient) -> Api<'a> {
        let (check, credential) = (&*self.check, self.credential.as_ref());
        Api { client, check, credential, deadline: Instant::now() + check.timeout }
    }
}

impl Checks {
    pub fn new(client: Arc<InternalClient>, key: SigningKey) -> Self {
        Self { client, key, cache: AllowCache::default() }
    }

    /// Makes the calls. Returns the signed verdict on `scope`, and what its record says of it.
    pub async fn clearance(
        &self,
        call: &CheckCall,
        calls: Calls,
        (guardrail, audience): (&str, &str),
        scope: &Scope,
    ) -> Result<(String, Attribution), NoVerdict> {
        // Without the digest, the verdict would cover the whole run.
        let request =
            scope.request.ok_or_else(|| Failure::Rejected.because("its body is unread"))?;
        let scope = Scope { run: scope.run.clone(), key: None, request: Some(request) };
        let judged = call.api(&self.client).judge(calls, &self.cache).await?;
        let why = (judged.skipped > 0).then(|| {
            format!("Items that are not text, and were skipped: {}.", judged.skipped).into()
        });
        let fields = CheckFields { reply: judged.reply };
        let claims = Claims {
            aud: Audience::One(audience.into()),
            reason: why.clone(),
            others: [("sub".into(), fields.subject().into())].into(),
            ..claims(guardrail, judged.verdict, scope, MODEL_TIME + call.hold_timeout)
        };
        let token =
            sign(&claims, &self.key).map_err(|it| Failure::Unsigned.because(it.to_string()))?;
        Ok((token, Attribution { why, check: Some(fields), ..Attribution::default() }))
    }
}
