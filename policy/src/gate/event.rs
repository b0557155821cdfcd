//! What goes into the gate, and what comes out.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::{Attempt, Halt, Idempotency, LabelTerms, Outcome, Spend, StoredState, Subject};
use crate::clearance::{Clearance, Scope, Signers, Stage};
use crate::digest::Digest;
use crate::labels::NewEntry;
use crate::rules::Charge;
use crate::time::Timestamp;

/// Names one request for as long as the gate knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RequestId(pub u64);

/// Ids are counted by the sidecar, so nobody can choose ones that collide, and a fast hash is safe.
pub type ByRequest<T> = HashMap<RequestId, T, foldhash::fast::FixedState>;

/// What the rules knew when they judged a request. Once it is out of date they must judge again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Basis {
    /// How many times a policy had been put in force, or a start had been taken back.
    pub policy: u64,
    /// How many signed starts the run and its parents had.
    pub starts: usize,
}

/// Asks for what the store has on a subject, to be brought back in [`Event::Loaded`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Load {
    pub subject: Subject,
    pub(super) generation: u64,
}

/// A request at one stage, with what the rules have said about it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub scope: Scope,
    /// A second digest by which a clearance may name it. A retry that its client has signed or
    /// numbered anew has the same one.
    pub action: Option<Digest>,
    /// A third, which the same action has in every run of its signed session and user.
    pub session_action: Option<Digest>,
    pub stage: Stage,
    /// Whether the rules reject it.
    pub rejected: bool,
    /// Whether part of its body is still with the caller. Such a request is never held.
    pub streams: bool,
    /// The guardrails that must clear this stage. With none, it needs only not to be denied.
    pub require: Arc<[Arc<str>]>,
    /// The guardrails that are asked about this very request. Only an allow that names its digest, or
    /// that came while it waited, counts; and it need not name a run.
    pub asked: Arc<[Arc<str>]>,
    /// The required guardrails that are people. They are not asked about what a budget rules out.
    pub people: Arc<[Arc<str>]>,
    /// Whether even an answer counts only if it names the digest.
    pub digest_only: bool,
    /// Whether its answer will be held. If that could never be released, the request is not sent.
    pub answer_held: bool,
    /// Whether its answer will wait only for guardrails that are asked.
    pub answer_asked: bool,
    /// The uptime at which every wait of this stage ends.
    pub deadline: Option<Duration>,
    /// The bytes that it keeps in memory while it waits.
    pub size: usize,
    pub idempotency: Option<Idempotency>,
    /// What sending it takes from budgets.
    pub charges: Vec<Charge>,
    pub labels: Option<Box<LabelTerms>>,
    pub basis: Basis,
}

impl Request {
    /// The digests by which a clearance may name it.
    pub fn digests(&self) -> impl Iterator<Item = Digest> + use<> {
        [self.scope.request, self.action, self.session_action].into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "an event is never stored, and a box would cost each request"
)]
pub enum Event {
    /// A request reaches the gate: for the first time, judged again, or with its answer.
    Arrive(RequestId, Request),
    /// A waiting request's deadline may have passed.
    Timeout(RequestId),
    /// The caller has gone. If the request is waiting, it never goes on.
    Abandon(RequestId),
    /// The caller has closed its side. That abandons a request that waits, now or later.
    Hangup(RequestId),
    /// Its release is on disk. The flag says whether the caller has closed its side meanwhile.
    Committed(RequestId, bool),
    /// The body of a request that streams has ended, so its run, digest, action and session action
    /// are known.
    BodyEnded(RequestId, Scope, [Option<Digest>; 2]),
    /// Spends this single-use allow on nothing, unless it is spent already. Its subject must be loaded.
    Revoke(Subject, Digest),
    /// A commit has failed. These allows and starts will never be stored, and no locks are given.
    Retract(Vec<Arc<Clearance>>),
    /// It has been refused for a reason that is not the gate's, and never goes on.
    Withdraw(RequestId),
    /// A keyed request was answered with a redirect, which the request with this digest follows.
    Redirected(RequestId, Digest),
    /// What became of a request that was let through is known.
    Settle(RequestId, Outcome),
    /// The request is over, and the gate forgets it.
    Leave(RequestId),
    /// The store's answer to a [`Load`].
    Loaded(Load, StoredState),
    /// A policy with these signers is in force.
    Policy(Arc<Signers>),
    /// These subjects gain these entries, which no release stores.
    Label(Vec<Subject>, Vec<NewEntry>),
    Halt(Arc<Halt>),
    /// Lifts the halt of this agent, or the halt of everything.
    Resume(Option<Arc<str>>),
    /// Forget what is idle. The first `saved` changes are in the store.
    Sweep {
        saved: u64,
    },
    /// The shared store is out of reach, so a deny could be missed. Cut all that has been released.
    CutOff,
    /// Drop every hold, and let nothing more through.
    Shutdown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A clearance is new, and must be recorded before anything that follows from it.
    Admit,
    /// The request waits until a subject is loaded from the store.
    Load(RequestId, Load),
    /// The request waits until the rules have judged it again.
    Rejudge(RequestId),
    /// The request waits until its body has been read whole, and the rules have judged it again.
    ReadBody(RequestId),
    /// A request waits for [locks](super::Gate::wanted_locks).
    WantLocks,
    /// The request starts to wait for clearances.
    Hold(RequestId),
    /// The request may go on, once this is recorded.
    Pass(RequestId, Grant),
    /// The request was waiting, and never goes on.
    Drop(RequestId, Reason),
    /// The request had passed, and must stop now.
    Cut(RequestId, Reason),
    /// Must be stored in the same commit as the records of this step.
    Save(Change),
}

impl Effect {
    pub fn id(&self) -> Option<RequestId> {
        match self {
            Self::Admit | Self::WantLocks | Self::Save(_) => None,
            Self::Load(id, _)
            | Self::Rejudge(id)
            | Self::ReadBody(id)
            | Self::Hold(id)
            | Self::Pass(id, _)
            | Self::Drop(id, _)
            | Self::Cut(id, _) => Some(*id),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    /// The allows that it rests on.
    pub clearances: Vec<Digest>,
    /// If set, nothing is sent: the caller gets the answer stored under this receipt.
    pub replay: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The rules reject it.
    Rejected,
    Denied(Arc<Clearance>),
    Ended(Arc<Clearance>),
    Halted(Arc<Halt>),
    OverBudget {
        charge: Box<Charge>,
        left: u64,
        /// How long it will be until enough has come back, if that will ever be so.
        fits_in: Option<Duration>,
    },
    /// Its run, or a parent, has no one start that could be trusted.
    Contested,
    StoreUnavailable,
    TimedOut {
        missing: Vec<Arc<str>>,
    },
    Abandoned,
    RunRequired,
    Overloaded(Limit),
    ShuttingDown,
    /// Its idempotency key was used for a different request.
    KeyMismatch,
    /// A request under its idempotency key was sent, and never answered.
    OutcomeUnknown,
    /// Its deadline passed while a request under its idempotency key was in flight.
    OriginalInFlight,
}

impl Reason {
    /// Whether it also stops what is already on its way.
    pub fn cuts(&self) -> bool {
        matches!(self, Self::Denied(_) | Self::Halted(_) | Self::Contested)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Holds,
    HoldsPerRun,
    HeldBytes,
}

/// A change to what must survive a restart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// With its token.
    Clearance(Arc<Clearance>, Arc<str>),
    Spend {
        subject: Subject,
        clearance: Digest,
        spend: Spend,
    },
    /// With no attempt, the key is free again.
    Attempt {
        key: Arc<str>,
        host: Arc<str>,
        attempt: Option<Attempt>,
        /// The receipt of the attempt that it takes the place of. It must leave any other alone.
        replaces: Option<Arc<str>>,
    },
    /// A negative amount takes a charge back.
    Charge {
        account: Subject,
        returns: Timestamp,
        amount: i64,
    },
    Label {
        subject: Subject,
        new: NewEntry,
    },
    /// With no halt, it is lifted.
    Halt {
        agent: Option<Arc<str>>,
        halt: Option<Arc<Halt>>,
    },
}

impl Change {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Clearance(clearance, _) => Subject::of(&clearance.scope),
            Self::Spend { subject, .. } | Self::Charge { account: subject, .. } => subject.clone(),
            Self::Attempt { key, .. } => Subject::Key(key.clone()),
            Self::Label { subject, .. } => subject.clone(),
            Self::Halt { .. } => Subject::Halts,
        }
    }
}
