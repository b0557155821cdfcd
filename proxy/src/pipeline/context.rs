//! All that is known of one request. It is parsed once, and each step borrows it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_ledger::answers::Answers;
use holdshort_ledger::{Commit, Ledger, RequestFields, Withheld, new_receipt};
use holdshort_policy::clearance::Stage;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::LabelTerms;
use holdshort_policy::labels::{LabelSources, Labels};
use holdshort_policy::rules::{Caller, Document, Hold, McpRequest, Terms};
use http::StatusCode;
use hyper::upgrade::OnUpgrade;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::FixedAgent;
use super::fields::SharedFields;
use super::mcp_state::{Cancellable, McpState};
use super::redirect::Hop;
use super::request::HttpRequest;
use crate::config::settings::Limits;
use crate::gate::{GateHandle, RequestGuard, Snapshot};
use crate::guardrails::screening::{DeliveredCall, DeliveredCalls, Window};
use crate::guardrails::{Content, Failure, Listing, People, Services};
use crate::http::refusal::Refusal;
use crate::http::target::Target;
use crate::limits::Peer;
use crate::limits::breakers::Breakers;
use crate::limits::bytes::{ByteBudget, Reservation};
use crate::limits::tasks::Tasks;
use crate::metrics::Metrics;
use crate::upstream::Upstream;

/// The parts of the sidecar that all requests share.
pub struct Pipeline {
    pub gate: Arc<GateHandle>,
    pub ledger: Ledger,
    pub answers: Answers,
    pub upstream: Upstream,
    pub services: Services,
    pub people: People,
    pub limits: Limits,
    pub budget: ByteBudget,
    pub breakers: Breakers,
    /// The rules whose shortened timeout has been logged.
    pub shortened: Mutex<HashSet<Arc<str>>>,
    pub delivered: DeliveredCalls,
    pub mcp: Arc<McpState>,
    pub metrics: Arc<Metrics>,
    pub tasks: Tasks,
    /// The digest of the password that callers must give, if there is one.
    pub password: Option<Digest>,
    pub fixed_agent: Option<FixedAgent>,
}

/// What the caller wants to do.
pub(super) enum Payload {
    Unidentified,
    Http(Box<HttpRequest>),
    Tunnel(Target, OnUpgrade),
    Tool {
        name: String,
        args: Document,
        size: usize,
        _reservation: Reservation,
    },
    /// A part of a screened answer, which meets the gate as a request of its own.
    Window(Window),
}

/// The value of `Holdshort-Decision`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Allowed,
    Released,
    Replayed,
    Dropped,
}

/// What has been asked of services and people about one request.
#[derive(Default)]
pub(super) struct Asking {
    pub content: Option<Arc<Content>>,
    pub listing: Option<Listing>,
    pub asked: Vec<(Arc<str>, Stage)>,
    pub failures: Arc<Mutex<HashMap<Arc<str>, Failure>>>,
    /// The services whose fallbacks stand in for them.
    pub replaced: Vec<Arc<str>>,
}

/// What a policy with labels knows of one request.
pub(super) struct RequestLabels {
    /// What conditions see. Its hashes are dropped once the request has been judged.
    pub view: Labels,
    pub memory: Vec<Reservation>,
    /// What the gate is told. A request that names no run has nothing to tell.
    pub terms: LabelTerms,
    pub sources: Option<Arc<LabelSources>>,
}

pub(super) struct RequestContext {
    pub pipeline: Arc<Pipeline>,
    pub peer: Peer,
    pub guard: Arc<RequestGuard>,
    pub budget: ByteBudget,
    pub stage: Stage,

    // These are set by `identify` and `inspect`.
    pub payload: Payload,
    /// What its records say about it.
    pub fields: SharedFields,
    pub snapshot: Snapshot,
    /// Whether it names its run itself, and not only through its proxy user name.
    pub names_its_run: bool,
    /// The longest that the caller will wait.
    pub timeout: Option<Duration>,
    /// The commits that will store the clearances in its headers.
    pub clearance_commits: Vec<Commit>,
    pub mcp: Option<Box<McpRequest>>,
    /// The status that its caller gets in place of a 403.
    pub forbidden_status: Option<StatusCode>,
    /// Set if this authorize call reports a tool call that was judged in a model's answer.
    pub delivered: Option<Box<DeliveredCall>>,
    pub cancellable: Option<Box<Cancellable>>,
    /// The host under which its idempotency key is kept, and what a retry must have in common with it.
    pub idempotency: Option<(Arc<str>, Digest)>,
    /// It is set for an HTTP request that has an idempotency key.
    pub hop: Option<Box<Hop>>,

    // These are set by `decide`.
    pub terms: Terms,
    pub labels: Option<Box<RequestLabels>>,
    pub rejection: Option<Box<Refusal>>,
    /// For an MCP call that costs something: what identifies its rounds, and whether an earlier one paid.
    pub paid_call: Option<(Digest, bool)>,
    /// What it must wait for at this stage.
    pub hold: Option<Hold>,

    // These are set by `hold` and `record`.
    pub deadline: Option<Instant>,
    pub asking: Option<Box<Asking>>,
    pub decision: Decision,

    /// It is set by `forward`, if sending the request twice could do something twice.
    pub must_not_repeat: bool,
}

impl RequestContext {
    pub fn new(pipeline: Arc<Pipeline>, peer: Peer) -> Self {
        let receipt = new_receipt(SystemTime::now().into());
        Self {
            guard: RequestGuard::new(&pipeline.gate),
            budget: pipeline.budget.for_request(),
            snapshot: Snapshot::unloaded(pipeline.gate.policy()),
            pipeline,
            peer,
            stage: Stage::Request,
            payload: Payload::Unidentified,
            fields: RequestFields { receipt, ..RequestFields::default() }.into(),
            names_its_run: false,
            timeout: None,
            clearance_commits: Vec::new(),
            mcp: None,
            forbidden_status: None,
            delivered: None,
            cancellable: None,
            paid_call: None,
            idempotency: None,
            hop: None,
            terms: Terms::default(),
            labels: None,
            rejection: None,
            hold: None,
            deadline: None,
            asking: None,
            decision: Decision::Dropped,
            must_not_repeat: false,
        }
    }

    /// Makes a context for a part of this request's answer, under the same names and receipt.
    pub fn for_answer(&self) -> Self {
        let fields = RequestFields {
            action: None,
            content: None,
            session_action: None,
            ..RequestFields::clone(&self.fields)
        };
        let (budget, hold) = (self.budget.clone(), self.hold.clone());
        let new = Self::new(self.pipeline.clone(), self.peer.clone());
        Self { stage: Stage::Response, fields: fields.into(), budget, hold, ..new }
    }

    pub fn caller(&self) -> Caller<'_> {
        let now = Some(SystemTime::now().into());
        let labels = self.labels.as_ref().map(|labels| &labels.view);
        Caller {
            run: self.fields.scope.run.as_deref(),
            lineage: &self.snapshot.lineage,
            now,
            labels,
        }
    }

    /// The runs above its own, nearest first.
    pub fn parents(&self) -> impl Iterator<Item = &Arc<str>> {
        self.snapshot.lineage.iter().filter_map(|start| start.parent.as_ref())
    }

    /// Wraps `value` so that only this request's permit for this stage can release it.
    pub fn withhold<T>(&self, value: T) -> Withheld<T> {
        Withheld::new(value, &self.fields, self.stage)
    }

    /// A request that already has a slot has been accepted, and is not refused for load again.
    pub fn is_new(&self) -> bool {
        self.guard.connection_slot.get().is_none()
    }

    /// The bytes that it keeps in memory.
    pub fn size(&self) -> usize {
        match &self.payload {
            Payload::Http(request) => request.size(),
            Payload::Tool { size, .. } => *size,
            Payload::Window(window) => window.text.len() + window.before.len(),
            Payload::Unidentified | Payload::Tunnel(..) => 0,
        }
    }
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Released => "released",
            Self::Replayed => "replayed",
            Self::Dropped => "dropped",
        }
    }
}
