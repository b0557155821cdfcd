//! What goes into the gate, and what comes out.

use std::sync::Arc;
use std::time::Duration;

use super::{Attempt, Facts, Fate, Once, Recall, Spend, Subject};
use crate::clearance::{Clearance, Scope, Signer, Stage};
use crate::digest::Digest;

/// Names one request for as long as the gate knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ticket(pub u64);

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
    /// Whether its answer will be held. If that could never be released, the request is not sent.
    pub answer_held: bool,
    /// The uptime after which it is never released.
    pub deadline: Option<Duration>,
    /// The bytes that it keeps in memory while it waits.
    pub size: usize,
    pub once: Option<Once>,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// A request reaches the gate: for the first time, judged again, or with its answer.
    Arrive(Ticket, Request),
    /// A waiting request's deadline may have passed.
    Timeout(Ticket),
    /// The caller has gone. If the request is waiting, it never goes on.
    Abandon(Ticket),
    /// It has been refused for a reason that is not the gate's, and never goes on.
    Withdraw(Ticket),
    /// What became of a request that was let through is known.
    Settle(Ticket, Fate),
    /// The request is over, and the gate forgets it.
    Leave(Ticket),
    /// The store's answer to a [`Recall`].
    Recalled(Recall, Facts),
    /// A policy with these signers is in force.
    Policy(Vec<Signer>),
    /// Forget what is idle. The first `saved` changes are in the store.
    Sweep { saved: u64 },
    /// Drop every hold, and let nothing more through.
    Shutdown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A clearance is new, and must be recorded before anything that follows from it.
    Admit,
    /// The ticket waits until the store's facts on a subject are brought to the gate.
    Recall(Ticket, Recall),
    /// The ticket waits until the rules have judged it again.
    Rejudge(Ticket),
    /// The ticket starts to wait for clearances.
    Hold(Ticket),
    /// The ticket may go on, once this is recorded.
    Pass(Ticket, Grant),
    /// The ticket was waiting, and never goes on.
    Drop(Ticket, Reason),
    /// The ticket had passed, and must stop now.
    Cut(Ticket, Reason),
    /// Must be stored in the same commit as the records of this step.
    Save(Change),
}

impl Effect {
    pub fn ticket(&self) -> Option<Ticket> {
        match self {
            Self::Admit | Self::Save(_) => None,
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
        matches!(self, Self::Denied(_))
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
    Clearance(Arc<Clearance>),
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
    },
}
