//! At most once: what is known of the request that went upstream under an idempotency key.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::time::Timestamp;

/// How a keyed request is told from others under its key.
#[derive(Clone, Debug)]
pub struct Idempotency {
    pub host: Arc<str>,
    /// The digest of its method, URL, body and credentials.
    pub fingerprint: Digest,
    pub receipt: Arc<str>,
    pub upstream_honours_keys: bool,
    /// The digest of its method, URL and body, by which a redirect names the request to follow it.
    pub hop: Digest,
}

/// What became of a request that was released.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    NotSent,
    Answered { status: u16 },
    Unknown,
}

impl Outcome {
    /// Whether the upstream certainly did not act on the request.
    pub fn did_nothing(self) -> bool {
        matches!(self, Self::NotSent | Self::Answered { status: 401 | 403 | 408 | 425 | 429 })
    }
}

/// The request that took a key. Its serialised form is stored, so it is a format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub fingerprint: Digest,
    pub receipt: Arc<str>,
    pub expires: Timestamp,
    /// Its answer's status. An attempt is stored without one before it is sent, so that a crash
    /// leaves its outcome unknown.
    pub status: Option<u16>,
    /// If its answer was a redirect, the [`Idempotency::hop`] of the request that follows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<Digest>,
    /// The budgets that gave its charge back. A retry that is sent again must pay them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refunded: Vec<Arc<str>>,
    #[serde(skip)]
    pub in_flight: bool,
}

/// What a keyed request may do, given the attempt before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RetryAction {
    Send,
    Wait,
    Replay(Arc<str>),
    Mismatch,
    Unknown,
}

impl Attempt {
    pub(super) fn binds(&self, now: Timestamp) -> bool {
        self.in_flight || now < self.expires
    }
}

impl Idempotency {
    pub(super) fn repeats(&self, earlier: &Attempt) -> bool {
        earlier.fingerprint == self.fingerprint
    }

    pub(super) fn action(&self, earlier: Option<&Attempt>) -> RetryAction {
        let Some(earlier) = earlier else { return RetryAction::Send };
        match earlier.status {
            // The upstream knows whether it kept the key of a request that it found invalid.
            Some(400 | 404 | 422) if self.upstream_honours_keys && !self.repeats(earlier) => {
                RetryAction::Send
            }
            _ if !self.repeats(earlier) => RetryAction::Mismatch,
            _ if earlier.in_flight => RetryAction::Wait,
            None | Some(409 | 500..) if self.upstream_honours_keys => RetryAction::Send,
            None => RetryAction::Unknown,
            Some(_) => RetryAction::Replay(earlier.receipt.clone()),
        }
    }
}
