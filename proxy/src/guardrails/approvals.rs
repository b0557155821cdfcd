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
const MOST_OPEN: usize = 1000;

#[derive(Clone)]
pub struct Question {
    /// Ids sort by age. It is not the receipt: a webhook is told it, and a receipt shows the run.
    pub id: Arc<str>,
    pub exhibit: RedactedRequest,
    pub since: SystemTime,
    /// When its hold times out or, once the caller has gone, when it closes.
    pub until: SystemTime,
    /// While its caller waits.
    pub ticket: Option<RequestId>,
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
    most_bytes: usize,
}

/// A held request's place on the approvals. If it is dropped while a person has yet to answer, the
/// question stays open.
pub struct Listing {
    approvals: Arc<PendingApprovals>,
    pub id: Arc<str>,
    /// The people who have been told of it.
    told: Vec<Arc<str>>,
}

impl Questions {
    fn remove(&mut self, id: &str) -> Option<Question> {
        let question = self.all.remove(id)?;
        if let (None, Some(request)) = (question.ticket, question.exhibit.case.scope.request) {
            self.open.remove(&request);
            self.open_bytes -= question.exhibit.size;
        }
        Some(question)
    }

    fn take_open(&mut self, request: Option<Digest>) -> Option<Question> {
        let id = self.open.get(&request?)?.clone();
        self.remove(&id)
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
    pub fn new(lifetime: Duration, most_bytes: usize) -> Arc<Self> {
        Arc::new(Self { questions: Mutex::default(), lifetime, most_bytes })
    }

    /// Lists a held request. If the same request left a question open, this takes it up again.
    pub fn list(
        self: &Arc<Self>,
        exhibit: RedactedRequest,
        ticket: RequestId,
        until: SystemTime,
    ) -> Listing {
        let mut questions = self.questions.lock();
        let now = SystemTime::now();
        let earlier = questions.take_open(exhibit.case.scope.request).filter(|it| it.until > now);
        let (id, since, people) = match earlier {
            Some(earlier) => (earlier.id, earlier.since, earlier.people),
            None => (new_receipt(now.into()), now, Vec::new()),
        };
        let listing = Listing { approvals: self.clone(), id: id.clone(), told: people.clone() };
        let question =
            Question { id: id.clone(), exhibit, since, until, ticket: Some(ticket), people };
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

    /// Strikes `person` off a question. It succeeds once, however many answer at the same time.
    pub fn answer(&self, id: &str, person: &Arc<str>, closes: bool) -> bool {
        let mut questions = self.questions.lock();
        let question = questions.all.get_mut(id).filter(|it| it.people.contains(person));
        let Some(question) = question else { return false };
        question.people.retain(|other| other != person && !closes);
        if question.people.is_empty() && question.ticket.is_none() {
            questions.remove(id);
        }
        true
    }
}

impl Listing {
    /// Says which people it waits for. Returns those who have not been told of it before.
    pub fn await_people(&mut self, mut people: Vec<Arc<str>>) -> Vec<Arc<str>> {
        let mut questions = self.approvals.questions.lock();
        let Some(question) = questions.all.get_mut(&self.id) else { return Vec::new() };
        question.people.retain(|person| people.contains(person));
        people.retain(|person| !self.told.contains(person));
        question.people.extend(people.iter().cloned());
        self.told.extend(people.iter().cloned());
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
        let Some(question) = question else { return };
        let Some(request) = question.exhibit.case.scope.request else { return };
        questions.take_open(Some(request));
        questions.open.insert(request, self.id.clone());
        questions.open_bytes += question.exhibit.size;
        let until = SystemTime::now() + approvals.lifetime;
        questions.all.insert(self.id.clone(), Question { ticket: None, until, ..question });
        while (questions.open.len() > MOST_OPEN || questions.open_bytes > approvals.most_bytes)
            && let Some(oldest) = questions.open.values().min().cloned()
        {
            questions.remove(&oldest);
        }
    }
}
