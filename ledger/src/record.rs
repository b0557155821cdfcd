//! What the ledger says. A record's JSON is what is hashed and exported, so it is a format.

use std::collections::BTreeMap;
use std::io::{self, Write as _};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::clearance::{Keyring, Scope, Stage, Verdict};
use holdshort_policy::digest::Digest;
use serde::Serialize;

use super::fields::{Attribution, Holder, OutcomeKind, ReleaseFields, RequestFields};
use super::index_key::IndexKey;
use super::merkle::Tree;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Policy {
        policy: Digest,
        #[serde(skip_serializing_if = "Option::is_none")]
        owner: Option<String>,
        /// A signed bundle's number.
        #[serde(skip_serializing_if = "Option::is_none")]
        serial: Option<u64>,
        /// It is stored beside the records, because a receipt has this record and must not show it.
        #[serde(skip)]
        text: Arc<str>,
        text_sha256: Digest,
        #[serde(flatten)]
        keyring: Keyring,
        /// What no rule covers is allowed, because the sidecar was started with `--learn`.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        learning: bool,
        version: &'static str,
    },
    Clearance {
        id: Digest,
        guardrail: Arc<str>,
        verdict: Verdict,
        #[serde(flatten)]
        scope: Scope,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent: Option<Arc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        session: Option<Arc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        policy: Digest,
        token: Box<str>,
        #[serde(flatten)]
        by: Attribution,
        /// Another replica verified and recorded it first.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        learned: bool,
    },
    /// The decision on a `start` that has a parent.
    Handoff {
        run: Arc<str>,
        parent: Arc<str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        session: Option<Arc<str>>,
        /// The agent that hands off.
        #[serde(skip_serializing_if = "Option::is_none")]
        from: Option<Arc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        permitted: bool,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        widens: bool,
        /// The parent had not started, so a rule permitted it that holds whoever the parent is.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        any_parent: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<Arc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<&'static str>,
        policy: Digest,
        clearance: Digest,
    },
    Hold {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        stage: Stage,
        required: Arc<[Arc<str>]>,
    },
    Allow {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
    },
    Release {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        #[serde(flatten)]
        release: ReleaseFields,
    },
    Replay {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        #[serde(flatten)]
        release: ReleaseFields,
        /// The receipt of the request whose answer it gets.
        original: Arc<str>,
    },
    Drop {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        stage: Stage,
        code: &'static str,
        /// The deny or end that caused it.
        #[serde(skip_serializing_if = "Option::is_none")]
        clearance: Option<Digest>,
        #[serde(skip_serializing_if = "Option::is_none")]
        held_us: Option<u64>,
    },
    Outcome {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        outcome: OutcomeKind,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        /// Why it was not answered whole.
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        upstream_us: Option<u64>,
        /// What each budget got back.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        refunded: BTreeMap<Arc<str>, u64>,
    },
    /// A guardrail's service gave no verdict.
    AskFailed {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        guardrail: Arc<str>,
        failure: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        fallback: Option<Arc<str>>,
    },
    Halt {
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        #[serde(flatten)]
        by: Attribution,
    },
    Resume {
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        #[serde(flatten)]
        by: Attribution,
    },
    /// An approval can no longer be used, because the run that asked for it has been denied.
    Revoke {
        revoked: Digest,
        /// The deny.
        clearance: Digest,
    },
    /// An operator has made the whole of one allowance available again.
    BudgetReset {
        budget: Arc<str>,
        #[serde(flatten)]
        holder: Holder,
        /// What had been used just before.
        used: u64,
        #[serde(flatten)]
        by: Attribution,
    },
    /// A breaker has opened, because of the request that this names.
    Breaker {
        #[serde(flatten)]
        fields: Arc<RequestFields>,
        breaker: Arc<str>,
        pause_us: u64,
    },
    /// A commit failed, and the allows, keys and charges in it have been taken back.
    Rollback,
    /// Requests that were refused unread, because too many records were waiting to be written.
    Refused { requests: u64 },
}

impl Event {
    pub fn breaker(fields: Arc<RequestFields>, name: &Arc<str>, pause: Duration) -> Self {
        let pause_us = pause.as_micros().try_into().unwrap_or(u64::MAX);
        Self::Breaker { fields, breaker: name.clone(), pause_us }
    }

    /// The request and the stage that it lets go on.
    pub(super) fn releases(&self) -> Option<(&RequestFields, Stage)> {
        match self {
            Self::Allow { fields } => Some((fields, Stage::Request)),
            Self::Release { fields, release } | Self::Replay { fields, release, .. } => {
                Some((fields, release.stage))
            }
            _ => None,
        }
    }

    /// Whether it permits something. If its commit fails, it is discarded and has no effect.
    pub(super) fn permits(&self) -> bool {
        match self {
            Self::Clearance { verdict, learned, .. } => !verdict.restricts() && !learned,
            Self::Handoff { permitted, .. } => *permitted,
            _ => self.releases().is_some(),
        }
    }

    pub(super) fn index_keys(&self) -> [Option<IndexKey<'_>>; 5] {
        match self {
            Self::Clearance { id, verdict, scope, parent, session, .. } => [
                scope.run.as_deref().filter(|_| *verdict == Verdict::Start).map(IndexKey::Start),
                Some(IndexKey::Clearance(*id)),
                scope.run.as_deref().map(IndexKey::Run),
                parent.as_deref().map(IndexKey::Run),
                session.as_deref().map(IndexKey::Session),
            ],
            Self::Handoff { run, parent, session, .. } => [
                Some(IndexKey::Run(run)),
                Some(IndexKey::Run(parent)),
                session.as_deref().map(IndexKey::Session),
                None,
                None,
            ],
            Self::Hold { fields, .. }
            | Self::AskFailed { fields, .. }
            | Self::Breaker { fields, .. }
            | Self::Allow { fields }
            | Self::Release { fields, .. }
            | Self::Replay { fields, .. }
            | Self::Drop { fields, .. }
            | Self::Outcome { fields, .. } => [
                Some(IndexKey::Receipt(&fields.receipt)),
                fields.scope.run.as_deref().map(IndexKey::Run),
                fields.session.as_deref().map(IndexKey::Session),
                fields.trace_id.as_deref().map(IndexKey::Trace),
                None,
            ],
            Self::BudgetReset { holder, .. } => {
                let key = match holder {
                    Holder::Run(run) => Some(IndexKey::Run(run)),
                    Holder::Session(session) => Some(IndexKey::Session(session)),
                    Holder::Agent(_) | Holder::User(_) => None,
                };
                [key, None, None, None, None]
            }
            Self::Policy { policy, .. } => {
                [Some(IndexKey::Policy(*policy)), None, None, None, None]
            }
            Self::Halt { .. }
            | Self::Resume { .. }
            | Self::Revoke { .. }
            | Self::Rollback
            | Self::Refused { .. } => [None; 5],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub time: SystemTime,
    pub event: Event,
}

impl Record {
    pub fn now(mut event: Event) -> Self {
        if let Event::Outcome { fields, .. }
        | Event::AskFailed { fields, .. }
        | Event::Breaker { fields, .. }
        | Event::Hold { fields, stage: Stage::Response, .. }
        | Event::Drop { fields, stage: Stage::Response, .. }
        | Event::Release { fields, release: ReleaseFields { stage: Stage::Response, .. } } =
            &mut event
        {
            fields.shorten();
        }
        Self { time: SystemTime::now(), event }
    }

    /// Appends the record's JSON to `out`, as the next in `tree`.
    pub fn write(&self, tree: &Tree, out: &mut Vec<u8>) -> io::Result<()> {
        let time = humantime::format_rfc3339_micros(self.time.max(SystemTime::UNIX_EPOCH));
        write!(out, r#"{{"seq":{},"time":"{time}""#, tree.size())?;
        // The event's members join those around them, so its opening brace becomes a comma.
        let brace = out.len();
        serde_json::to_writer(&mut *out, &self.event)?;
        out.get_mut(brace).into_iter().for_each(|brace| *brace = b',');
        if let Some(prev) = tree.hint() {
            out.pop();
            write!(out, r#","prev":"{prev}"}}"#)?;
        }
        Ok(())
    }
}
