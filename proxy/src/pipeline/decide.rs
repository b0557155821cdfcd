//! Puts what a caller wants to the rules, reading its body first if anything depends on that.

use std::sync::Arc;

use holdshort_policy::clearance::{MAX_NAME, Stage};
use holdshort_policy::gate::Basis;
use holdshort_policy::rules::{self, Action, Caller, Policy, Terms, decodes_within};
use http_body::Body as _;
use serde_json::Value;

use super::Pipeline;
use super::call::Call;
use super::identify::clip;
use super::request::Proxied;
use super::target::Target;
use crate::config::LoadedPolicy;
use crate::gate::Brief;
use crate::guardrails::Content;
use crate::guardrails::screening::Window;
use crate::http::refusal::Refusal;
use crate::limits::cpu::{self, LIGHT_BYTES, Thread};

const MCP_HEADERS: [&str; 3] = ["mcp-protocol-version", "mcp-session-id", "mcp-method"];

/// What a caller wants to do.
pub(super) enum Intent<'a> {
    Http(&'a mut Proxied),
    Tunnel(&'a Target),
    Tool { tool: &'a str, args: &'a Value, size: usize },
}

/// The terms on which the rules would let it through.
pub(super) struct Ruling {
    pub terms: Terms,
    pub rulebook: Arc<LoadedPolicy>,
    pub basis: Basis,
}

/// What waits at the gate.
#[derive(Clone, Copy)]
pub(super) enum Matter<'a> {
    Intent(&'a Intent<'a>),
    Window(&'a Window),
}

impl Intent<'_> {
    fn action(&self) -> Action<'_> {
        match self {
            Self::Http(request) => Action::Http(request.view()),
            Self::Tunnel(target) => Action::Tunnel { host: &target.host, port: target.port },
            Self::Tool { tool, args, .. } => Action::Tool { tool, args },
        }
    }

    fn is_heavy(&self) -> bool {
        match self {
            Self::Http(request) => (request.whole.as_ref())
                .is_some_and(|it| !decodes_within(&request.head.headers, &it.bytes, LIGHT_BYTES)),
            Self::Tunnel(_) => false,
            Self::Tool { size, .. } => *size > LIGHT_BYTES,
        }
    }
}

impl Matter<'_> {
    /// The bytes that it keeps in memory.
    pub fn size(self) -> usize {
        match self {
            Self::Intent(Intent::Http(request)) => request.size(),
            Self::Intent(Intent::Tunnel(_)) => 0,
            Self::Intent(Intent::Tool { size, .. }) => *size,
            Self::Window(window) => window.text.len() + window.before.len(),
        }
    }

    pub fn content(self, call: &Call) -> Content {
        match self {
            Self::Intent(Intent::Http(request)) => Content::Http {
                headers: request
                    .head
                    .headers
                    .iter()
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect(),
                query: request.head.uri.query().map(Box::from),
                body: request.whole.as_ref().map(|whole| whole.bytes.clone()).unwrap_or_default(),
                is_tool_call: call.mcp.is_some(),
            },
            Self::Intent(Intent::Tunnel(_)) => Content::Opaque,
            Self::Intent(Intent::Tool { args, .. }) => Content::Tool { args: (*args).clone() },
            Self::Window(window) => Content::Window(window.clone()),
        }
    }
}

impl Pipeline {
    pub(super) async fn decide(
        &self,
        call: &mut Call,
        intent: &mut Intent<'_>,
    ) -> Result<Ruling, Refusal> {
        loop {
            let mut brief = self.gate.brief(call.case.scope.run.as_ref()).await?;
            if matches!(intent, Intent::Http(request) if request.unread.is_some()) {
                self.gate.catch_up(&mut brief, call.case.scope.run.as_ref()).await?;
            }
            let policy = &brief.rulebook.policy;
            call.note(&brief);
            if let Intent::Http(request) = intent
                && request.unread.is_some()
                && policy.reads_body(&request.view(), self.limits.body())
            {
                self.read_body(call, request).await?;
                continue;
            }
            let Some(decision) = self.consult_rules(call, intent, &brief).await? else { continue };
            let mut terms = match decision {
                rules::Decision::Pass(terms) => terms,
                rules::Decision::Refuse(mut refusal) => {
                    let run = call.case.scope.run.as_ref();
                    if self.gate.finds_more_starts(run, brief.lineage.len()).await? {
                        continue;
                    }
                    call.case.shadow = std::mem::take(&mut refusal.shadow);
                    return Err(refusal.into());
                }
            };
            call.case.rule = Some(terms.rule.clone());
            call.case.shadow = std::mem::take(&mut terms.shadow);
            if let Intent::Http(request) = intent
                && !self.may_stream(call, request, &terms, &brief)
            {
                self.read_body(call, request).await?;
                continue;
            }
            return Ok(Ruling { terms, rulebook: brief.rulebook, basis: brief.basis });
        }
    }

    /// `None` means that the body has named another run than the one that `brief` is about.
    async fn consult_rules(
        &self,
        call: &mut Call,
        intent: &Intent<'_>,
        brief: &Brief,
    ) -> Result<Option<rules::Decision>, Refusal> {
        let (policy, limits) = (&brief.rulebook.policy, self.limits.body());
        let is_new = call.guard.seat.get().is_none();
        let mut thread =
            if intent.is_heavy() { Some(Thread::take_for(is_new).await?) } else { None };
        if let Intent::Http(request) = intent
            && cpu::run_on(thread.as_ref(), || self.read_tool_calls(call, request, policy))?
        {
            return Ok(None);
        }
        if call.stage == Stage::Request {
            self.check_breakers(call, policy)?;
        }
        let caller = Caller { run: call.case.scope.run.as_deref(), lineage: &brief.lineage };
        if thread.is_none() {
            if let Some(decision) = policy.decide_quickly(&intent.action(), &caller, limits) {
                return Ok(Some(decision));
            }
            thread = Some(Thread::take_for(is_new).await?);
        }
        Ok(Some(cpu::run_on(thread.as_ref(), || policy.decide(&intent.action(), &caller, limits))))
    }

    /// Notes an MCP request's tools, patience and run. Returns whether that has changed its run.
    fn read_tool_calls(
        &self,
        call: &mut Call,
        request: &Proxied,
        policy: &Policy,
    ) -> Result<bool, Refusal> {
        if call.mcp.is_some() {
            return Ok(false);
        }
        let Some(mcp) = policy.mcp(&request.view(), self.limits.body())? else { return Ok(false) };
        call.case.tool = Some(clip(&mcp.tools.join(","), MAX_NAME));
        call.patience = call.patience.into_iter().chain(mcp.timeout).min();
        let run = mcp.run.clone();
        call.mcp = Some(mcp.into());
        let Some(run) = run else { return Ok(false) };
        call.name_run(&run)?;
        call.take_digests(request);
        Ok(true)
    }

    /// Whether what is left of the body can be sent as it comes. A request that waits is read whole:
    /// once released, it must not depend on a caller that may have left.
    fn may_stream(&self, call: &Call, request: &Proxied, terms: &Terms, brief: &Brief) -> bool {
        let Some(body) = &request.unread else { return true };
        let length = body.size_hint().exact();
        let fits = length.is_some_and(|length| length <= self.limits.max_body as u64);
        let may_be_mcp = MCP_HEADERS.iter().any(|name| request.head.headers.contains_key(*name));
        // A deny may name this very request, or its run, and only the body would tell.
        if terms.response.is_some() || (brief.digest_matters || may_be_mcp) && fits {
            return false;
        }
        let Some(hold) = &terms.request else { return true };
        let is_asked = hold.require.iter().any(|name| is_asked(&brief.rulebook.policy, name));
        let run = call.case.scope.run.as_ref();
        !is_asked
            && (length.is_some() || !brief.digest_matters)
            && run.is_some_and(|run| self.gate.has_cleared(run, &hold.require))
    }
}

/// Whether a guardrail is a service or a person, and so is asked about each request.
pub(super) fn is_asked(policy: &Policy, guardrail: &str) -> bool {
    policy.guardrail(guardrail).is_some_and(|it| *it != rules::Guardrail::Unasked)
}

impl Call {
    /// Takes what the run's signed starts say, and forgets what an earlier ruling said.
    fn note(&mut self, brief: &Brief) {
        let caller = Caller { run: self.case.scope.run.as_deref(), lineage: &brief.lineage };
        self.user = caller.user().map(Arc::from);
        self.parents = brief.lineage.iter().filter_map(|start| start.parent.clone()).collect();
        (self.case.agent, self.case.session) =
            (caller.agent().map(Arc::from), caller.session().map(Arc::from));
        self.case.policy = Some(brief.rulebook.policy.digest());
        self.case.rule = None;
    }
}
