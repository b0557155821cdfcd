//! What an operator is shown: the requests that are held, and the questions that outlast them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::RequestId;
use parking_lot::Mutex;

use super::RedactedRequest;
use holdshort_ledger::new_receipt;

/// The most questions that stay open with no caller. Past it, the oldest closes.
const MAX_OPEN: usize = 1000;

#[derive(Clone)]
pub struct Question {
    /// Ids sort by age. It is not the receipt: a webhook is notified it, and a receipt shows the run.
    pub id: Arc<str>,
    pub request: RedactedRequest,
    pub since: SystemTime,
    /// When its hold times out or, once the caller has gone, when it closes.
    pub until: SystemTime,
    /// This is set while its caller waits.
    pub asker: Option<RequestId>,
    /// The guardrails that are people, and have yet to answer it.
    pub people: Vec<Arc<str>>,
}

#[derive(Default)]
struct Questions {
    all: BTreeMap<Arc<str>, Question>,
    /// Those whose caller has gone, by their request's digest.
    open: HashMap<Digest, Arc<str>>,
    open_bytes: usize,
}

pub struct PendingApprovals {
    questions: Mutex<Questions>,
    lifetime: Duration,
    max_bytes: usize,
}

/// A held request's entry in the list. If it is dropped while a person has yet to answer, the
/// question stays open.
pub struct Listing {
    approvals: Arc<PendingApprovals>,
    pub id: Arc<str>,
    /// The people who have been notified of it.
    notified: Vec<Arc<str>>,
}

impl Questions {
    fn remove(&mut self, id: &str) -> Option<Question> {
        let question = self.all.remove(id)?;
        if let (None, Some(request)) = (question.asker, question.request.fields.scope.request) {
            self.open.remove(&request);
            self.open_bytes -= question.request.size;
        }
        Some(question)
    }

    fn take_open(&mut self, request: Option<Digest>) -> Option<Question> {
        let id = self.open.get(&request?)?.clone();
        self.remove(&id)
    }

    /// Keeps a question whose caller has gone.
    fn leave_open(&mut self, question: Question, limits: &PendingApprovals) {
        let Some(digest) = question.request.fields.scope.request else { return };
        self.take_open(Some(digest));
        self.open.insert(digest, question.id.clone());
        self.open_bytes += question.request.size;
        let until = SystemTime::now() + limits.lifetime;
        self.all.insert(question.id.clone(), Question { asker: None, until, ..question });
        while (self.open.len() > MAX_OPEN || self.open_bytes > limits.max_bytes)
            && let Some(oldest) = self.open.values().min().cloned()
        {
            self.remove(&oldest);
        }
    }

    fn close_expired(&mut self) {
        let now = SystemTime::now();
        let is_over = |id: &&Arc<str>| self.all.get(*id).is_some_and(|it| it.until <= now);
        for id in self.open.values().filter(is_over).cloned().collect::<Vec<_>>() {
            self.remove(&id);
        }
    }
}

impl PendingApprovals {
    pub fn new(lifetime: Duration, max_bytes: usize) -> Arc<Self> {
        Arc::new(Self { questions: Mutex::default(), lifetime, max_bytes })
    }

    /// Lists a held request. If the same request left a question open, this takes it up again.
    pub fn list(
        self: &Arc<Self>,
        request: RedactedRequest,
        asker: RequestId,
        until: SystemTime,
    ) -> Listing {
        let mut questions = self.questions.lock();
        let now = SystemTime::now();
        let earlier = questions.take_open(request.fields.scope.request).filter(|it| it.until > now);
        let (id, since, people) = match earlier {
            Some(earlier) => (earlier.id, earlier.since, earlier.people),
            None => (new_receipt(now.into()), now, Vec::new()),
        };
        let listing = Listing { approvals: self.clone(), id: id.clone(), notified: people.clone() };
        let question =
            Question { id: id.clone(), request, since, until, asker: Some(asker), people };
        questions.all.insert(id, question);
        listing
    }

    /// Up to `most` of them, those for people first and then the oldest; and how many there are.
    pub fn first(&self, most: usize) -> (Vec<Question>, usize) {
        let mut questions = self.questions.lock();
        questions.close_expired();
        let those = |for_people| {
            questions.all.values().filter(move |it: &&Question| it.people.is_empty() != for_people)
        };
        (those(true).chain(those(false)).take(most).cloned().collect(), questions.all.len())
    }

    pub fn get(&self, id: &str) -> Option<Question> {
        let mut questions = self.questions.lock();
        questions.close_expired();
        questions.all.get(id).cloned()
    }

    /// Removes `person` from a question. It succeeds once, however many answer at the same time.
    pub fn answer(&self, id: &str, person: &Arc<str>, closes: bool) -> bool {
        let mut questions = self.questions.lock();
        let question = questions.all.get_mut(id).filter(|it| it.people.contains(person));
        let Some(question) = question else { return false };
        question.people.retain(|other| other != person && !closes);
        if question.people.is_empty() && question.asker.is_none() {
            questions.remove(id);
        }
        true
    }

    /// Puts back a question whose answer could not be stored. Its caller, if any, has been refused.
    pub fn reopen(&self, question: &Question) {
        let mut questions = self.questions.lock();
        questions.remove(&question.id);
        let id = if question.asker.is_some() {
            new_receipt(question.since.into())
        } else {
            question.id.clone()
        };
        questions.leave_open(Question { id, ..question.clone() }, self);
    }
}

impl Listing {
    /// Says which people it waits for. Returns those who have not been notified of it before.
    pub fn await_people(&mut self, mut people: Vec<Arc<str>>) -> Vec<Arc<str>> {
        let mut questions = self.approvals.questions.lock();
        let Some(question) = questions.all.get_mut(&self.id) else { return Vec::new() };
        question.people.retain(|person| people.contains(person));
        people.retain(|person| !self.notified.contains(person));
        question.people.extend(people.iter().cloned());
        self.notified.extend(people.iter().cloned());
        people
    }

    /// The request has been released, or refused for good.
    pub fn close(self) {
        self.approvals.questions.lock().remove(&self.id);
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let approvals = &self.approvals;
        let mut questions = approvals.questions.lock();
        let question = questions.remove(&self.id).filter(|it| !it.people.is_empty());
        question.into_iter().for_each(|question| questions.leave_open(question, approvals));
    }
}
