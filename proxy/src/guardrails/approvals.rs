//! What an operator is shown: the requests that are held, and the questions that outlast them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::RequestId;
use parking_lot::Mutex;

use super::RedactedRequest;
use crate::config::settings::Limits;
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::{RequestFields, new_receipt};

/// A person's verdict names this digest, and a retry that has it takes up the same question.
pub(super) fn question_digest(fields: &RequestFields) -> Option<Digest> {
    fields.action.or(fields.scope.request)
}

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
    /// How many open questions each run has, and their bytes.
    shares: HashMap<Option<Arc<str>>, (usize, usize)>,
}

pub struct PendingApprovals {
    questions: Mutex<Questions>,
    limits: Limits,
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
        if let (None, Some(request)) = (question.asker, question_digest(&question.request.fields)) {
            self.open.remove(&request);
            self.open_bytes -= question.request.size;
            let run = &question.request.fields.scope.run;
            match self.shares.get_mut(run).filter(|share| share.0 > 1) {
                Some(share) => *share = (share.0 - 1, share.1 - question.request.size),
                None => drop(self.shares.remove(run)),
            }
        }
        Some(question)
    }

    fn take_open(&mut self, request: Option<Digest>) -> Option<Question> {
        let id = self.open.get(&request?)?.clone();
        self.remove(&id)
    }

    /// Keeps a question whose caller has gone.
    fn leave_open(&mut self, question: Question, lifetime: Duration) {
        let Some(digest) = question_digest(&question.request.fields) else { return };
        self.take_open(Some(digest));
        self.open.insert(digest, question.id.clone());
        let share = self.shares.entry(question.request.fields.scope.run.clone()).or_default();
        *share = (share.0 + 1, share.1 + question.request.size);
        self.open_bytes += question.request.size;
        let until = SystemTime::now() + lifetime;
        self.all.insert(question.id.clone(), Question { asker: None, until, ..question });
    }

    /// The limit that one more open question of `run` would pass. Open questions may take half of
    /// the byte budget, and one run's a quarter of that.
    fn limit_reached(&self, run: &Option<Arc<str>>, limits: &Limits) -> Option<(&str, &str)> {
        let (count, bytes) = self.shares.get(run).copied().unwrap_or_default();
        let reached = [
            (count >= limits.max_questions_per_run, " of this run", "--max-questions-per-run"),
            (bytes > limits.max_held_bytes / 8, " of this run", "--max-held-bytes"),
            (self.open.len() >= limits.max_holds, "", "--max-holds"),
            (self.open_bytes > limits.max_held_bytes / 2, "", "--max-held-bytes"),
        ];
        reached.into_iter().find(|it| it.0).map(|(_, whose, flag)| (whose, flag))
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
    pub fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self { questions: Mutex::default(), limits })
    }

    /// Refuses a new question if too many are open. An open one is never closed to make room.
    pub fn check_room(&self, fields: &RequestFields) -> Result<(), Refusal> {
        let (mut questions, run) = (self.questions.lock(), &fields.scope.run);
        let is_open = question_digest(fields).is_some_and(|it| questions.open.contains_key(&it));
        if is_open || questions.limit_reached(run, &self.limits).is_none() {
            return Ok(());
        }
        questions.close_expired();
        let Some((whose, flag)) = questions.limit_reached(run, &self.limits) else { return Ok(()) };
        let detail = format!(
            "Too many requests{whose} wait for a person's approval already ({flag}). Nobody has been \
             asked about this one. Try again once those have been answered."
        );
        Err(Refusal::new(Code::Overloaded, detail))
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
        let earlier =
            questions.take_open(question_digest(&request.fields)).filter(|it| it.until > now);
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
        questions.leave_open(Question { id, ..question.clone() }, self.limits.question_ttl);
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
        question
            .into_iter()
            .for_each(|question| questions.leave_open(question, approvals.limits.question_ttl));
    }
}
