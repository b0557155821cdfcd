//! Makes all the calls about one request, and joins their replies into one verdict.

use std::collections::HashMap;

use bytes::Bytes;
use futures_util::StreamExt as _;
use futures_util::stream::FuturesUnordered;
use holdshort_policy::clearance::Verdict;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Calls, NonText};

use super::api::Api;
use super::cache::AllowCache;
use crate::guardrails::failure::{Failure, NoVerdict};

/// How many calls about one request are under way at once.
const CONCURRENCY: usize = 8;

pub struct CheckVerdict {
    pub verdict: Verdict,
    /// The digest of the replies that it rests on. There are none if there was no text to send.
    pub reply: Option<Digest>,
    /// How many items were allowed without being judged, because they are not text.
    pub skipped: usize,
}

impl Api<'_> {
    /// Allows only if every call is allowed. One deny decides, even if another call has failed.
    pub async fn judge(&self, calls: Calls, cache: &AllowCache) -> Result<CheckVerdict, NoVerdict> {
        let keys: Vec<_> = calls.bodies.iter().map(|body| self.cache_key(body)).collect();
        let (mut allowed, mut unsent) = (HashMap::new(), Vec::new());
        // The newest text goes first, and is never taken from the cache.
        for (age, (key, body)) in keys.iter().zip(calls.bodies).rev().enumerate() {
            allowed.entry(*key).or_insert_with(|| {
                let reply = self.check.cache.filter(|_| age > 0).and_then(|it| cache.get(*key, it));
                unsent.extend(reply.is_none().then(|| (*key, Bytes::from(body))));
                reply
            });
        }

        let mut unsent = unsent.into_iter().map(|(key, body)| self.judge_one(key, body, cache));
        let mut under_way: FuturesUnordered<_> = unsent.by_ref().take(CONCURRENCY).collect();
        let mut failure = None;
        while let Some(result) = under_way.next().await {
            match result {
                Ok((key, reply, true)) => _ = allowed.insert(key, Some(reply)),
                Ok((_, reply, false)) => {
                    let (verdict, reply) = (Verdict::Deny, Some(reply));
                    return Ok(CheckVerdict { verdict, reply, skipped: 0 });
                }
                Err(error) => failure = failure.or(Some(error)),
            }
            if failure.is_none() {
                under_way.extend(unsent.next());
            }
        }
        failure.map_or(Ok(()), Err)?;
        if calls.non_text > 0 && self.check.non_text == NonText::Fail {
            return Err(Failure::NonText.because("the request has content that is not text"));
        }
        let replies: Vec<_> = keys.iter().filter_map(|key| Some((*allowed.get(key)?)?.0)).collect();
        let reply = match replies.as_slice() {
            [] => None,
            [only] => Some(Digest(*only)),
            several => Some(Digest::of(several.as_flattened())),
        };
        Ok(CheckVerdict { verdict: Verdict::Allow, reply, skipped: calls.non_text })
    }

    /// Returns the key, the digest of the reply, and whether that allows.
    async fn judge_one(
        &self,
        key: Digest,
        body: Bytes,
        cache: &AllowCache,
    ) -> Result<(Digest, Digest, bool), NoVerdict> {
        let reply = self.call(body).await?;
        let (allows, digest) = (self.read(&reply)?, Digest::of(reply.body()));
        if let Some(lifetime) = self.check.cache {
            cache.store(key, allows.then_some(digest), lifetime);
        }
        Ok((key, digest, allows))
    }

    /// Another secret may select another account, whose rules differ.
    fn cache_key(&self, body: &str) -> Digest {
        let secret = self.credential.map_or(&[][..], |(_, value)| value.as_bytes());
        Digest::of_fields([&self.check.digest.0, secret, body.as_bytes()])
    }
}
