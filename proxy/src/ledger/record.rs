//! What the ledger says. A record's JSON is what is hashed and exported, so it is a format.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::clearance::{Keyring, Scope, Stage, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::Shadow;
use serde::Serialize;

use super::mention::Mention;
use super::merkle::Tree;

/// What every record of one request says about it. It has no body, query string or credential.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Case {
    pub receipt: Arc<str>,
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Digest>,
    /// Which window of a screened answer this is about. Then `request` is that window's digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shadow: Vec<Shadow>,
    /// What it takes from each budget if it is sent.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub charges: BTreeMap<Arc<str>, u64>,
}

/// Who did something at the console, the command line or the API, and why, if they said.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Signature {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Arc<str>>,
}

/// What a release or a replay rests on.
#[derive(Clone, Debug, Serialize)]
pub struct Grounds {
    pub stage: Stage,
    pub required: Arc<[Arc<str>]>,
    pub clearances: Vec<Digest>,
    pub held_us: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The whole answer came.
    Answered,
    /// The answer began, and did not end.
    Cut,
    NotSent,
    /// It was sent, or may have been, and no answer came.
    Unknown,
}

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
        #[serde(flatten)]
        keyring: Keyring,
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
        by: Signature,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<Arc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<&'static str>,
        policy: Digest,
        clearance: Digest,
    },
    Hold {
        #[serde(flatten)]
        case: Arc<Case>,
        stage: Stage,
        required: Arc<[Arc<str>]>,
    },
    Allow {
        #[serde(flatten)]
        case: Arc<Case>,
    },
    Release {
        #[serde(flatten)]
        case: Arc<Case>,
        #[serde(flatten)]
        grounds: Grounds,
    },
    Replay {
        #[serde(flatten)]
        case: Arc<Case>,
        #[serde(flatten)]
        grounds: Grounds,
        /// The receipt of the request whose answer it gets.
        original: Arc<str>,
    },
    Drop {
        #[serde(flatten)]
        case: Arc<Case>,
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
        case: Arc<Case>,
        outcome: Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        /// Why it was not answered whole.
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        upstream_us: Option<u64>,
    },
    /// A guardrail's service gave no verdict.
    AskFailed {
        #[serde(flatten)]
        case: Arc<Case>,
        guardrail: Arc<str>,
        failure: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        fallback: Option<Arc<str>>,
    },
    Halt {
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        #[serde(flatten)]
        by: Signature,
    },
    Resume {
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<Arc<str>>,
        #[serde(flatten)]
        by: Signature,
    },
    /// A breaker has opened, because of the request that this names.
    Breaker {
        #[serde(flatten)]
        case: Arc<Case>,
        breaker: Arc<str>,
        pause_us: u64,
    },
    /// Keys and charges of requests that were never sent have been given back.
    Rollback,
    /// Requests that were refused unread, because too many records were waiting to be written.
    Refused { requests: u64 },
}

impl Event {
    pub fn breaker(case: Arc<Case>, name: &Arc<str>, pause: Duration) -> Self {
        let pause_us = pause.as_micros().try_into().unwrap_or(u64::MAX);
        Self::Breaker { case, breaker: name.clone(), pause_us }
    }

    /// Whether it says that something may go on. If its commit fails, nothing did.
    pub(super) fn grants(&self) -> bool {
        matches!(self, Self::Allow { .. } | Self::Release { .. } | Self::Replay { .. })
    }

    pub(super) fn mentions(&self) -> [Option<Mention<'_>>; 5] {
        match self {
            Self::Clearance { id, verdict, scope, parent, session, .. } => [
                scope.run.as_deref().filter(|_| *verdict == Verdict::Start).map(Mention::Start),
                Some(Mention::Clearance(*id)),
                scope.run.as_deref().map(Mention::Run),
                parent.as_deref().map(Mention::Run),
                session.as_deref().map(Mention::Session),
            ],
            Self::Handoff { run, parent, session, .. } => [
                Some(Mention::Run(run)),
                Some(Mention::Run(parent)),
                session.as_deref().map(Mention::Session),
                None,
                None,
            ],
            Self::Hold { case, .. }
            | Self::AskFailed { case, .. }
            | Self::Breaker { case, .. }
            | Self::Allow { case }
            | Self::Release { case, .. }
            | Self::Replay { case, .. }
            | Self::Drop { case, .. }
            | Self::Outcome { case, .. } => [
                Some(Mention::Receipt(&case.receipt)),
                case.scope.run.as_deref().map(Mention::Run),
                case.session.as_deref().map(Mention::Session),
                case.trace_id.as_deref().map(Mention::Trace),
                None,
            ],
            Self::Policy { policy, .. } => [Some(Mention::Policy(*policy)), None, None, None, None],
            Self::Halt { .. } | Self::Resume { .. } | Self::Rollback | Self::Refused { .. } => {
                [None; 5]
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub time: SystemTime,
    pub event: Event,
}

impl Record {
    pub fn now(event: Event) -> Self {
        Self { time: SystemTime::now(), event }
    }

    /// Appends the record's JSON to `out`, as the next in `tree`.
    pub fn write(&self, tree: &Tree, out: &mut Vec<u8>) -> serde_json::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            seq: u64,
            time: String,
            #[serde(flatten)]
            event: &'a Event,
            #[serde(skip_serializing_if = "Option::is_none")]
            prev: Option<String>,
        }
        let time = humantime::format_rfc3339_micros(self.time.max(SystemTime::UNIX_EPOCH));
        let (seq, prev) = (tree.size(), tree.hint());
        serde_json::to_writer(out, &Line { seq, time: time.to_string(), event: &self.event, prev })
    }
}
