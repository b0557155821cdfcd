//! Turns a script's tokens and calls into the real things that a gate takes.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{Keyring, LEEWAY, Scope, Stage};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Basis, Idempotency, Request, RequestId};
use holdshort_policy::rules::{Charge, Per};
use holdshort_policy::time::Now;
use serde_json::json;

use crate::guardrail::{self, T0, after};
use crate::model::{ALLOWANCE, FREE_STATUSES, ModelRequest, WINDOW};
use crate::script::{GUARDRAILS, Name, Names, Policy, Token};

/// A new and an old key for each guardrail.
static KEYS: LazyLock<[SigningKey; 4]> = LazyLock::new(|| [0, 1, 2, 3].map(guardrail::key));

fn key(guardrail: Name, old: bool) -> &'static SigningKey {
    &KEYS[2 * GUARDRAILS.iter().position(|name| *name == guardrail).unwrap() + usize::from(old)]
}

pub fn keyring(policy: Policy) -> Keyring {
    let keys = GUARDRAILS.iter().flat_map(|name| [(*name, false), (*name, true)]);
    let keys = keys.filter(|(_, old)| !(*old && policy.drops_old_keys));
    guardrail::keyring(keys.map(|(name, old)| (name, key(name, old))))
}

pub fn now(seconds: u64) -> Now {
    Now { wall: after(seconds.cast_signed()), uptime: Duration::from_secs(seconds) }
}

fn scope(Names { run, key, content }: Names) -> Scope {
    let request = content.map(|content| Digest::of(format!("{content:?}")));
    Scope { run: run.map(Arc::from), key: key.map(Arc::from), request }
}

/// With the leeway, it lasts for its `lifetime` from `now`.
pub fn sign(token: &Token, now: u64, serial: usize) -> String {
    let Scope { run, key: idempotency_key, request } = scope(token.names);
    let exp = T0.cast_unsigned() + now + token.lifetime - LEEWAY.as_secs();
    let claims = json!({
        "iss": token.guardrail, "verdict": token.verdict, "jti": serial.to_string(), "exp": exp,
        "run": run, "key": idempotency_key, "request": request,
        "stage": token.stage, "parent": token.parent, "agent": token.agent,
    });
    guardrail::token(claims, key(token.guardrail, token.old_key))
}

pub fn allowance(run: Option<Name>) -> Charge {
    Charge {
        budget: "spending".into(),
        per: Per::Run,
        subject: run.unwrap_or_default().into(),
        amount: 0,
        limit: ALLOWANCE,
        window: Some(Duration::from_secs(WINDOW)),
        free_statuses: FREE_STATUSES.into(),
        reason: None,
    }
}

pub fn request(id: RequestId, tracked: &ModelRequest) -> Request {
    let ModelRequest { call, stage, require, judged_after: (policy, starts), .. } = tracked;
    let names = |names: &[Name]| names.iter().copied().map(Arc::from).collect();
    let goes_upstream = *stage == Stage::Request;
    let once = Idempotency {
        host: call.host.into(),
        fingerprint: Digest::of([call.body]),
        receipt: id.0.to_string().into(),
        upstream_honours_keys: call.honours_keys,
        hop: Digest::of([call.body]),
    };
    let charge = Charge { amount: call.cost, ..allowance(call.run) };
    Request {
        session_action: None,
        people: [].into(),
        scope: scope(call.names()),
        stage: *stage,
        action: None,
        rejected: false,
        streams: false,
        require: names(require),
        asked: names(&call.asked),
        digest_only: call.digest_only,
        answer_held: goes_upstream && !call.require_for_answer.is_empty(),
        answer_asked: call.require_for_answer.iter().all(|name| call.asked.contains(name)),
        deadline: (!require.is_empty()).then(|| Duration::from_secs(tracked.deadline)),
        size: call.size,
        idempotency: (goes_upstream && call.key.is_some()).then_some(once),
        charges: Vec::from_iter((goes_upstream && call.cost > 0).then_some(charge)),
        labels: None,
        basis: Basis { policy: *policy, starts: *starts },
    }
}
