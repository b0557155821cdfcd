//! What the ledger says. A record's JSON is what is hashed and exported, so it is a format.

use std::sync::Arc;
use std::time::SystemTime;

use holdshort_policy::clearance::{Keyring, Scope, Stage, Verdict};
use holdshort_policy::digest::Digest;
use serde::Serialize;

use super::mention::Mention;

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
    /// Requests that were refused unread, because too many records were waiting to be written.
    Refused { requests: u64 },
}

impl Event {
    /// Whether it says that something may go on. If its commit fails, nothing did.
    pub(super) fn grants(&self) -> bool {
        matches!(self, Self::Allow { .. } | Self::Release { .. } | Self::Replay { .. })
    }

    pub(super) fn mentions(&self) -> [Option<Mention<'_>>; 4] {
        match self {
            Self::Clearance { id, scope, parent, session, .. } => [
                Some(Mention::Clearance(*id)),
                scope.run.as_deref().map(Mention::Run),
                parent.as_deref().map(Mention::Run),
                session.as_deref().map(Mention::Session),
            ],
            Self::Hold { case, .. }
            | Self::Allow { case }
            | Self::Release { case, .. }
            | Self::Replay { case, .. }
            | Self::Drop { case, .. }
            | Self::Outcome { case, .. } => [
                Some(Mention::Receipt(&case.receipt)),
                case.scope.run.as_deref().map(Mention::Run),
                case.session.as_deref().map(Mention::Session),
                case.trace_id.as_deref().map(Mention::Trace),
            ],
            Self::Policy { policy, .. } => [Some(Mention::Policy(*policy)), None, None, None],
            Self::Refused { .. } => [None; 4],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub time: SystemTime,
    pub event: Event,
}

impl Record {
    /// Appends the record's JSON to `out`.
    pub fn write(&self, seq: u64, out: &mut Vec<u8>) -> serde_json::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            seq: u64,
            time: String,
            #[serde(flatten)]
            event: &'a Event,
        }
        let time = humantime::format_rfc3339_micros(self.time.max(SystemTime::UNIX_EPOCH));
        serde_json::to_writer(out, &Line { seq, time: time.to_string(), event: &self.event })
    }
}
