//! What goes into the gate, and what comes out.

use std::sync::Arc;
use std::time::Duration;

use super::{Attempt, Fate, Halt, Once, Recall, Spend, StoredState, Subject};
use crate::clearance::{Clearance, Scope, Signer, Stage};
use crate::digest::Digest;
use crate::rules::Charge;
use crate::time::Timestamp;

/// Names one request for as long as the gate knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RequestId(pub u64);

/// What the rules knew when they judged a request. Once it is out of date they must judge again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Basis {
    /// How many times a policy had been put in force.
    pub policy: u64,
    /// How many signed starts the run and its parents had.
    pub starts: usize,
}

/// A request that the rules would let through, at one stage, and on what terms.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub scope: Scope,
    pub stage: Stage,
    /// The guardrails that must clear this stage. With none, it needs only not to be denied.
    pub require: Arc<[Arc<str>]>,
    /// The guardrails that are asked about this very request. Only an allow that names its digest, or
    /// that came while it waited, counts; and it need not name a run.
    pub asked: Arc<[Arc<str>]>,
    /// Whether even an answer counts only if it names the digest.
    pub digest_only: bool,
    /// Whether its answer will be held. If that could never be released, the request is not sent.
    pub answer_held: bool,
    /// Whether its answer will wait only for guardrails that are asked.
    pub answer_asked: bool,
    /// The uptime after which it is never released.
    pub deadline: Option<Duration>,
    /// The bytes that it keeps in memory while it waits.
    pub size: usize,
    pub once: Option<Once>,
    /// What sending it takes from budgets.
    pub charges: Vec<Charge>,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// A request reaches the gate: for the first time, judged again, or with its answer.
    Arrive(RequestId, Request),
    /// A waiting request's deadline may have passed.
    Timeout(RequestId),
    /// The caller has gone. If the request is waiting, it never goes on.
    Abandon(RequestId),
    /// It has been refused for a reason that is not the gate's, and never goes on.
    Withdraw(RequestId),
    /// What became of a request that was let through is known.
    Settle(RequestId, Fate),
    /// The request is over, and the gate forgets it.
    Leave(RequestId),
    /// The store's answer to a [`Recall`].
    Recalled(Recall, StoredState),
    /// A policy with these signers is in force.
    Policy(Vec<Signer>),
    Halt(Arc<Halt>),
    /// Lifts the halt of this agent, or the halt of everything.
    Resume(Option<Arc<str>>),
    /// Forget what is idle. The first `saved` changes are in the store.
    Sweep {
        saved: u64,
    },
    /// Drop every hold, and let nothing more through.
    Shutdown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A clearance is new, and must be recorded before anything that follows from it.
    Admit,
    /// The ticket waits until the store's facts on a subject are brought to the gate.
    Recall(RequestId, Recall),
    /// The ticket waits until the rules have judged it again.
    Rejudge(RequestId),
    /// A request waits for a [lease](super::Gate::wanted_lease).
    WantLocks,
    /// The ticket starts to wait for clearances.
    Hold(RequestId),
    /// The ticket may go on, once this is recorded.
    Pass(RequestId, Grant),
    /// The ticket was waiting, and never goes on.
    Drop(RequestId, Reason),
    /// The ticket had passed, and must stop now.
    Cut(RequestId, Reason),
    /// Must be stored in the same commit as the records of this step.
    Save(Change),
}

impl Effect {
    pub fn ticket(&self) -> Option<RequestId> {
        match self {
            Self::Admit | Self::WantLocks | Self::Save(_) => None,
            Self::Recall(ticket, _)
            | Self::Rejudge(ticket)
            | Self::Hold(ticket)
            | Self::Pass(ticket, _)
            | Self::Drop(ticket, _)
            | Self::Cut(ticket, _) => Some(*ticket),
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
    Denied(Arc<Clearance>),
    Ended(Arc<Clearance>),
    Halted(Arc<Halt>),
    OverBudget {
        charge: Charge,
        left: u64,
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
            Self::Halt { .. } => Subject::Halts,
        }
    }
}
