//! One question to people, and the changes that it goes through. Its serialised form is stored.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use holdshort_ledger::RequestFields;
use holdshort_ledger::questions::QuestionRow;
use holdshort_policy::clearance::Scope;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{RequestId, Subject};
use holdshort_policy::time::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(super) fn now() -> Timestamp {
    SystemTime::now().into()
}

/// A person's verdict names this digest, and a retry that has it takes up the same question.
pub(super) fn question_digest(fields: &RequestFields) -> Option<Digest> {
    fields.session_action.or(fields.action).or(fields.scope.request)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Pending,
    Approved,
    Denied,
    /// It has ended with no verdict.
    Expired,
}

/// The latest request that asked the question.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Asker {
    pub receipt: Arc<str>,
    pub scope: Scope,
    pub action: Option<Digest>,
    pub parents: Vec<Arc<str>>,
    pub session: Option<Arc<str>>,
    pub user: Option<Arc<str>>,
    /// When it asked, and the log of the sidecar that held it.
    pub since: Timestamp,
    pub log: i64,
    /// Its id at that sidecar's gate.
    pub request_id: u64,
    /// When its hold times out.
    pub deadline: Timestamp,
    /// The most bytes that its content could have.
    pub decoded_size: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Approval {
    pub guardrail: Arc<str>,
    pub clearance: Digest,
    pub given: Timestamp,
    pub expires: Timestamp,
}

/// An approval on its way to the ledger. There is one at a time, so that no request gets a spare.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub clearance: Digest,
    /// The log of the sidecar that took it.
    pub log: i64,
    pub since: Timestamp,
    /// When the approval expires.
    pub expires: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NoticeKind {
    Question,
    Verdict,
}

/// A call of a webhook that has not finished.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Notice {
    pub guardrail: Arc<str>,
    pub kind: NoticeKind,
    /// From then on any sidecar may send it. The one that does moves this forward first.
    pub due: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Question {
    /// Ids sort by age. It is not the receipt: a webhook is notified of it, and a receipt shows the run.
    pub id: Arc<str>,
    pub state: State,
    pub reason: Option<Arc<str>>,
    pub since: Timestamp,
    /// When it closes or, once it has, when its approvals can no longer be used.
    pub expires: Timestamp,
    /// The digest that a verdict names.
    pub digest: Digest,
    /// Whether that digest is the same in every run of the asker's session.
    pub spans_runs: bool,
    pub asker: Asker,
    /// While its caller waits, the log of the sidecar that holds the request.
    pub holder: Option<i64>,
    /// Every guardrail that is a person and has been asked.
    pub asked: Vec<Arc<str>>,
    /// Those of them that have yet to answer.
    pub people: Vec<Arc<str>>,
    /// The other guardrails that its request waited for when it last asked.
    pub(super) others: Vec<Arc<str>>,
    pub(super) approvals: Vec<Approval>,
    pub(super) claim: Option<Claim>,
    pub(super) notices: Vec<Notice>,

    /// What is listed of its request. It is empty once the question has ended.
    #[serde(skip)]
    pub summary: Map<String, Value>,
    /// This is set while this sidecar holds its request.
    #[serde(skip)]
    pub held_here: Option<RequestId>,
    #[serde(skip)]
    pub(super) stored: Stored,
}

/// What a question's row had when it was last read or written.
#[derive(Clone, Copy, Default)]
pub(super) struct Stored {
    pub state: State,
    /// It is 0 until the row exists.
    pub version: i64,
    pub slot: Option<i64>,
    pub size: i64,
}

impl Question {
    pub fn is_pending(&self) -> bool {
        self.state == State::Pending
    }

    pub fn has_approval(&self, guardrail: &str) -> bool {
        self.approvals.iter().any(|approval| *approval.guardrail == *guardrail)
    }

    /// What a verdict on it names. It has no idempotency key, since some clients make a new one for
    /// each call.
    pub fn scope(&self) -> Scope {
        let run = self.asker.scope.run.clone().filter(|_| !self.spans_runs);
        Scope { run, key: None, request: Some(self.digest) }
    }

    /// The request for which its approvals are counted. Its run says who may not approve.
    pub fn tallied_scope(&self) -> Scope {
        Scope { run: self.asker.scope.run.clone(), ..self.scope() }
    }

    fn runs(&self) -> impl Iterator<Item = &Arc<str>> {
        self.asker.scope.run.iter().chain(&self.asker.parents)
    }

    fn digests(&self) -> impl Iterator<Item = Digest> {
        [self.asker.scope.request, self.asker.action, Some(self.digest)].into_iter().flatten()
    }

    /// The subjects under which a verdict on its request could be stored.
    pub(super) fn subjects(&self) -> impl Iterator<Item = Subject> {
        let (runs, key) = (self.runs().cloned(), self.asker.scope.key.clone());
        runs.map(Subject::Run)
            .chain(key.map(Subject::Key))
            .chain(self.digests().map(Subject::Request))
    }

    /// Whether a clearance with this scope covers the request that asked.
    pub(super) fn is_covered_by(&self, Scope { run, key, request }: &Scope) -> bool {
        run.as_ref().is_none_or(|named| self.runs().any(|run| run == named))
            && (key.is_none() || *key == self.asker.scope.key)
            && request.is_none_or(|named| self.digests().any(|digest| digest == named))
    }

    /// Notes that its caller has gone.
    pub(super) fn leave(&mut self, lifetime: Duration) {
        (self.holder, self.held_here) = (None, None);
        self.expires = self.expires.min(now() + lifetime);
    }

    /// Ends it, and erases what it showed.
    pub(super) fn end(&mut self, state: State, reason: Option<Arc<str>>) {
        (self.state, self.reason, self.holder) = (state, reason, None);
        // A later turn must still find it, to revoke an approval that was on its way at a deny.
        let claimed = self.claim.iter().map(|it| it.expires);
        let expiries = self.approvals.iter().map(|it| it.expires).chain(claimed);
        self.expires = expiries.fold(now(), Timestamp::max);
        self.people.clear();
        self.summary.clear();
        self.notices.clear();
    }

    pub(super) fn from_row(row: QuestionRow) -> Result<Self> {
        let question: Self = serde_json::from_str(&row.question)?;
        let summary = row.summary.as_deref().map(serde_json::from_str).transpose()?;
        let stored =
            Stored { state: question.state, version: row.version, slot: row.slot, size: row.size };
        Ok(Self { summary: summary.unwrap_or_default(), stored, ..question })
    }

    pub(super) fn to_row(&self, content: Option<&str>) -> Result<QuestionRow> {
        let Stored { version, slot, size, .. } = self.stored;
        let summary = self.is_pending().then(|| serde_json::to_string(&self.summary));
        Ok(QuestionRow {
            id: self.id.to_string(),
            version,
            digest: self.digest.to_string(),
            slot: slot.filter(|_| self.is_pending()),
            run: self.asker.scope.run.as_deref().unwrap_or_default().into(),
            holder: self.holder,
            expires: self.expires.0,
            active: self.is_pending() || !self.notices.is_empty(),
            size: content.map_or(Ok(size), |content| content.len().try_into())?,
            question: serde_json::to_string(self)?,
            summary: summary.transpose()?,
        })
    }
}
