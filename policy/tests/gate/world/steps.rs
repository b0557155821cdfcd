//! What each step of a script does.

use std::sync::Arc;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{Event, Fate, Halt, RequestId};

use super::{Errand, World};
use crate::model::{Phase, Visit};
use crate::script::{Call, Pick, Step, Token};
use crate::translate;

impl World {
    pub fn play(&mut self, step: Step) {
        self.begin(step);
        while !self.lags && !self.errands.is_empty() {
            let errand = self.errands.remove(0);
            self.run(errand);
        }
    }

    /// Once every request has left and every change is saved, the gate remembers nothing.
    pub fn finish(&mut self) {
        self.play(Step::Lag(false));
        while let Some(ticket) = self.pick(Pick(0), |_, _| true) {
            self.leave(ticket);
        }
        for step in [Step::Commit, Step::Sweep, Step::Sweep] {
            self.play(step);
        }
        assert_eq!((self.gate.holds(), self.gate.subjects()), (0, 0));
    }

    fn pick(&self, pick: Pick, fits: impl Fn(&RequestId, &Visit) -> bool) -> Option<RequestId> {
        let visits = self.model.visits.iter();
        pick.of(visits.filter(|(ticket, visit)| fits(ticket, visit)).map(|(ticket, _)| *ticket))
    }

    fn waiting(&self, pick: Pick) -> Option<RequestId> {
        self.pick(pick, |_, visit| visit.phase == Phase::Waiting)
    }

    /// A step that has nothing to act on does nothing.
    fn begin(&mut self, step: Step) -> Option<()> {
        match step {
            Step::Request(call) => self.request(call),
            Step::Retry(pick) => self.request(pick.of(self.calls.iter().rev().take(4))?.clone()),
            Step::Post(token) => self.sign_and_post(token, None),
            Step::PostAbout { token, request, as_answer } => {
                let ticket = self.waiting(request).or(self.pick(request, |_, _| true))?;
                let token = token.about(&self.model.visits[&ticket].call);
                self.sign_and_post(token, as_answer.then_some(ticket));
            }
            Step::Repost(pick) => self.post(pick.of(&self.tokens)?.clone(), None),
            Step::Wait(seconds) => self.model.now += seconds,
            Step::Alarm(pick) => {
                let ticket = self.waiting(pick)?;
                self.tell(Event::Timeout(ticket));
                self.model.check_nothing_is_due(ticket, &[]);
            }
            Step::Disconnect(pick) => self.disconnect(self.waiting(pick)?),
            Step::Withdraw(pick) => {
                let ticket = self.waiting(pick)?;
                self.model.stop(ticket);
                self.tell(Event::Withdraw(ticket));
            }
            Step::AnswerArrives(pick) => {
                let ticket = self.pick(pick, |ticket, visit| {
                    self.gone.contains(ticket)
                        && visit.stage == Stage::Request
                        && !visit.call.require_for_answer.is_empty()
                })?;
                let visit = self.model.visits[&ticket].clone();
                let deadline = self.model.now + visit.call.timeout;
                self.forget_errands(ticket);
                self.judge(ticket, Visit { stage: Stage::Response, deadline, ..visit });
            }
            Step::Settle(pick, fate) => {
                let flying = self.model.history.departures.iter().filter(|it| it.fate.is_none());
                let ticket =
                    pick.of(flying.map(|it| it.ticket).filter(|it| self.gone.contains(it)));
                self.settle(ticket?, fate);
            }
            Step::Leave(pick) => self.leave(self.pick(pick, |_, it| it.phase != Phase::Waiting)?),
            Step::Lag(lags) => self.lags = lags,
            Step::Errand(pick) => {
                let errand = self.errands.remove(pick.of(0..self.errands.len())?);
                self.run(errand);
            }
            Step::Commit => self.commit(),
            Step::FailCommit => {
                for ticket in self.uncommitted.clone() {
                    self.seen.push("release lost in a failed commit".into());
                    self.leave(ticket);
                }
            }
            Step::Sweep => {
                let before = self.gate.subjects();
                self.tell(Event::Sweep { saved: self.saved });
                self.seen.extend((self.gate.subjects() < before).then(|| "swept".into()));
            }
            Step::Reload(policy) => self.reload(policy),
            Step::Halt(agent) => {
                self.model.history.halts.push(agent);
                self.tell(Event::Halt(
                    Halt { agent: agent.map(Arc::from), ..Halt::default() }.into(),
                ));
            }
            Step::Resume(pick) => {
                let agent = *pick.of(&self.model.history.halts)?;
                self.model.history.halts.retain(|halted| *halted != agent);
                self.tell(Event::Resume(agent.map(Arc::from)));
            }
            Step::Shutdown => {
                self.model.shutting_down = true;
                self.tell(Event::Shutdown);
            }
            Step::Crash => self.crash(),
        }
        Some(())
    }

    fn request(&mut self, call: Call) {
        let (ticket, deadline) =
            (RequestId(self.calls.len() as u64), self.model.now + call.timeout);
        self.calls.push(call.clone());
        self.judge(ticket, Visit { call, deadline, ..Visit::default() });
    }

    fn sign_and_post(&mut self, token: Token, asker: Option<RequestId>) {
        let text = translate::sign(&token, self.model.now, self.tokens.len());
        self.tokens.push((token.clone(), self.model.now, text.clone()));
        self.post((token, self.model.now, text), asker);
    }

    fn disconnect(&mut self, ticket: RequestId) {
        self.model.visit(ticket).has_left = true;
        self.tell(Event::Abandon(ticket));
    }

    fn settle(&mut self, ticket: RequestId, fate: Fate) {
        self.model.settle(ticket, fate);
        self.tell(Event::Settle(ticket, fate));
    }

    fn forget_errands(&mut self, ticket: RequestId) {
        self.errands.retain(|it| !matches!(it, Errand::Arrive(other, _) if *other == ticket));
    }

    fn leave(&mut self, ticket: RequestId) {
        self.disconnect(ticket);
        if !self.gone.contains(&ticket) {
            self.settle(ticket, Fate::NotSent);
        }
        self.uncommitted.remove(&ticket);
        self.forget_errands(ticket);
        self.model.settle(ticket, Fate::Unknown);
        self.model.visits.remove(&ticket);
        self.tell(Event::Leave(ticket));
    }
}
