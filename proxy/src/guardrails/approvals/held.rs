//! A request that this sidecar holds. It is kept in memory, whether or not a person is asked.

use std::sync::{Arc, Weak};

use holdshort_policy::gate::RequestId;
use holdshort_policy::rules::BodyLimits;
use holdshort_policy::time::Timestamp;

use super::question::{Asker, Question, now, question_digest};
use super::summary;
use crate::gate::RequestGuard;
use crate::guardrails::redacted::RedactedRequest;

#[derive(Clone)]
pub struct HeldRequest {
    pub id: RequestId,
    pub guard: Weak<RequestGuard>,
    pub request: RedactedRequest,
    /// The runs above its own, nearest first.
    pub parents: Vec<Arc<str>>,
    pub deadline: Timestamp,
}

#[derive(Clone)]
pub(super) struct Hold {
    pub held: HeldRequest,
    /// The id under which it is listed while it has no question.
    pub id: Arc<str>,
    pub since: Timestamp,
    /// Its question as it last saw it, which serves while the store cannot be read.
    pub question: Option<Box<Question>>,
    /// Its question is being stored, so it cannot be answered yet.
    pub is_asking: bool,
}

impl HeldRequest {
    /// Makes this the request that `question` shows.
    pub(super) fn take_over(&self, question: &mut Question, log: i64, limits: BodyLimits) {
        let fields = &self.request.fields;
        question.asker = Asker {
            receipt: fields.receipt.clone(),
            scope: fields.scope.clone(),
            action: fields.action,
            parents: self.parents.clone(),
            session: fields.session.clone(),
            user: self.request.user.clone(),
            since: now(),
            log,
            request_id: self.id.0,
            deadline: self.deadline,
            decoded_size: self.request.decoded_size(limits),
        };
        question.digest = question_digest(fields).unwrap_or_default();
        question.spans_runs = fields.session_action.is_some();
        question.summary = summary::of(&self.request);
    }
}

impl Hold {
    pub fn listed_id(&self) -> &Arc<str> {
        self.question.as_ref().map_or(&self.id, |question| &question.id)
    }

    /// It as a question that waits for no person.
    pub fn without_people(&self, log: i64, limits: BodyLimits) -> Question {
        let mut question = Question::default();
        (question.id, question.since) = (self.listed_id().clone(), self.since);
        (question.holder, question.held_here) = (Some(log), Some(self.held.id));
        self.held.take_over(&mut question, log, limits);
        question
    }
}
