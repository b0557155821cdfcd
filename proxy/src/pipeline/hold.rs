//! The hold itself. While a request waits it is listed for operators, its services are asked, its
//! people are told, and a fallback stands in for a service that fails.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate;
use holdshort_policy::rules::{Guardrail, Hold, Policy};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::Pipeline;
use super::call::Call;
use super::decide::{Matter, Ruling};
use crate::gate::{Passage, Step, Wait};
use crate::guardrails::{Content, Failure, Inquiry, Listing, RedactedRequest};
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::Event;

/// What has been done about one request's guardrails. Dropping it ends the calls under way.
#[derive(Default)]
pub(super) struct Consultation {
    content: Option<Arc<Content>>,
    listing: Option<Listing>,
    asked: Vec<(Arc<str>, Stage)>,
    calls: JoinSet<()>,
    failures: Arc<Mutex<HashMap<Arc<str>, Failure>>>,
    /// The services whose fallbacks stand in for them.
    replaced: Vec<Arc<str>>,
}

impl Consultation {
    fn required(&self, hold: Option<&Hold>) -> Arc<[Arc<str>]> {
        let Some(hold) = hold else { return Arc::default() };
        let stand_in = |name| hold.fallbacks.get(name).filter(|_| self.replaced.contains(name));
        let mut names: Vec<_> =
            hold.require.iter().map(|name| stand_in(name).unwrap_or(name).clone()).collect();
        names.sort_unstable();
        names.dedup();
        names.into()
    }
}

impl Call {
    fn consultation(&mut self) -> &mut Consultation {
        self.consultation.get_or_insert_default()
    }

    fn exhibit(&mut self, matter: Matter<'_>, stage: Stage) -> RedactedRequest {
        let content = self.consultation().content.clone();
        let content = content.unwrap_or_else(|| matter.content(self).into());
        self.consultation().content = Some(content.clone());
        let (case, user) = (self.case.clone().into(), self.user.clone());
        RedactedRequest { case, user, stage, content, size: matter.size() }
    }

    fn required(&self, hold: Option<&Hold>) -> Arc<[Arc<str>]> {
        match &self.consultation {
            Some(consultation) => consultation.required(hold),
            None => hold.map(|hold| hold.require.as_slice().into()).unwrap_or_default(),
        }
    }
}

impl Pipeline {
    /// Waits until `matter` may go on. `None` means that the rules must judge it again.
    pub(super) async fn hold(
        &self,
        call: &mut Call,
        matter: Matter<'_>,
        ruling: &Ruling,
        hold: Option<&Hold>,
        mut request: gate::Request,
    ) -> Result<Option<Passage>, Refusal> {
        request.require = call.required(hold);
        let mut wait = call.guard.arrive(call.case.clone().into(), request.clone());
        let result = loop {
            let missing = match wait.next(&call.peer).await {
                Ok(Step::Held(missing)) => missing,
                Ok(Step::Rejudge) => return Ok(None),
                Ok(Step::Pass(passage)) => break Ok(Some(passage)),
                Err(refusal) => break Err(refusal),
            };
            let policy = &ruling.rulebook.policy;
            match self.fall_back(call, hold, &missing) {
                Err(refusal) => break Err(refusal),
                Ok(Some(service)) => {
                    request.require = call.required(hold);
                    call.guard.amend(service, call.case.clone().into(), request.clone());
                }
                Ok(None) => {
                    self.list(call, matter, policy, &wait, &missing);
                    for name in missing.iter().filter(|name| request.require.contains(name)) {
                        self.ask(call, matter, policy, name, call.stage);
                    }
                }
            }
        };
        // Its time may have run out before anyone was told that it waits.
        if let Err(Refusal { code: Code::ApprovalPending, missing, .. }) = &result
            && call.consultation().listing.is_none()
        {
            self.list(call, matter, &ruling.rulebook.policy, &wait, missing);
        }
        let listing = call.consultation.as_mut().and_then(|it| it.listing.take());
        let code = result.as_ref().err().map(|refusal| refusal.code);
        if !matches!(code, Some(Code::ApprovalPending | Code::Abandoned)) {
            listing.into_iter().for_each(Listing::close);
        }
        result
    }

    /// Deals with one of the `missing` services that has failed, if any has, and returns it.
    fn fall_back<'a>(
        &self,
        call: &mut Call,
        hold: Option<&Hold>,
        missing: &'a [Arc<str>],
    ) -> Result<Option<&'a Arc<str>>, Refusal> {
        let failures = &call.consultation().failures;
        let failed = missing.iter().find_map(|name| Some((name, *failures.lock().get(name)?)));
        let Some((service, failure)) = failed else { return Ok(None) };
        let is_first = !call.consultation().replaced.contains(service);
        let fallback = hold.and_then(|hold| hold.fallbacks.get(service)).filter(|_| is_first);
        self.ledger.batch().record(Event::AskFailed {
            case: call.case.clone().into(),
            guardrail: service.clone(),
            failure: failure.name(),
            fallback: fallback.cloned(),
        });
        fallback.ok_or_else(|| failure.refusal(service))?;
        call.consultation().replaced.push(service.clone());
        Ok(Some(service))
    }

    fn list(
        &self,
        call: &mut Call,
        matter: Matter<'_>,
        policy: &Policy,
        wait: &Wait,
        missing: &[Arc<str>],
    ) {
        let (exhibit, ticket) = (call.exhibit(matter, call.stage), call.guard.ticket());
        let listing = call.consultation().listing.get_or_insert_with(|| {
            let left = wait.deadline.map(|it| it.saturating_duration_since(Instant::now()));
            let until = SystemTime::now() + left.unwrap_or_default();
            self.people.approvals.list(exhibit.clone(), ticket, until)
        });
        let is_person =
            |it: &&Arc<str>| matches!(policy.guardrail(it), Some(Guardrail::Operator { .. }));
        for person in listing.await_people(missing.iter().filter(is_person).cloned().collect()) {
            if let Some(Guardrail::Operator { webhook: Some(url) }) = policy.guardrail(&person) {
                self.people.announce(url, &person, &listing.id, &exhibit);
            }
        }
    }

    /// Starts to ask `guardrail` about this stage, if it is a service that has not been asked yet.
    pub(super) fn ask(
        &self,
        call: &mut Call,
        matter: Matter<'_>,
        policy: &Policy,
        guardrail: &Arc<str>,
        stage: Stage,
    ) {
        let Some(Guardrail::Service { url, timeout }) = policy.guardrail(guardrail) else { return };
        if call.consultation().asked.contains(&(guardrail.clone(), stage)) {
            return;
        }
        let inquiry = Inquiry {
            guardrail: guardrail.clone(),
            url: url.clone(),
            timeout: *timeout,
            audience: policy.keyring().audience.clone(),
            exhibit: call.exhibit(matter, stage),
            asker: call.guard.ticket(),
            parents: call.parents.clone(),
        };
        let (services, guard) = (self.services.clone(), Arc::downgrade(&call.guard));
        let consultation = call.consultation();
        consultation.asked.push((guardrail.clone(), stage));
        let failures = consultation.failures.clone();
        consultation.calls.spawn(async move {
            if let Err(failure) = services.ask(&inquiry).await {
                failures.lock().insert(inquiry.guardrail, failure);
                guard.upgrade().into_iter().for_each(|guard| guard.nudge());
            }
        });
    }
}
