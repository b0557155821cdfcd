//! What each step of a script does.

use std::sync::Arc;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{Event, Halt, Outcome, RequestId};

use super::{Task, World};
use crate::model::{ModelRequest, Phase};
use crate::script::{Call, Name, Pick, Step, Token};
use crate::translate;

impl World {
    pub fn play(&mut self, step: Step) {
        self.begin(step);
        while !self.lags && !self.tasks.is_empty() {
            let task = self.tasks.remove(0);
            self.run(task);
        }
    }

    /// Once every request has left and every change is saved, the gate remembers nothing.
    pub fn finish(&mut self) {
        self.play(Step::Lag(false));
        while let Some(id) = self.pick(Pick(0), |_, _| true) {
            self.leave(id);
        }
        for step in [Step::Commit, Step::Sweep, Step::Sweep] {
            self.play(step);
        }
        assert_eq!((self.gate.holds(), self.gate.subjects()), (0, 0));
    }

    fn pick(
        &self,
        pick: Pick,
        fits: impl Fn(&RequestId, &ModelRequest) -> bool,
    ) -> Option<RequestId> {
        let requests = self.model.requests.iter();
        pick.of(requests.filter(|(id, tracked)| fits(id, tracked)).map(|(id, _)| *id))
    }

    fn waiting(&self, pick: Pick) -> Option<RequestId> {
        self.pick(pick, |_, tracked| tracked.phase == Phase::Waiting)
    }

    /// A step that has nothing to act on does nothing.
    fn begin(&mut self, step: Step) -> Option<()> {
        match step {
            Step::Request(call) => self.request(call),
            Step::Retry(pick) => self.request(pick.of(self.calls.iter().rev().take(4))?.clone()),
            Step::Post(token) => self.sign_and_post(token, None),
            Step::PostAbout { token, request, as_answer } => {
                let id = self.waiting(request).or(self.pick(request, |_, _| true))?;
                let token = token.about(&self.model.requests[&id].call);
                self.sign_and_post(token, as_answer.then_some(id));
            }
            Step::Repost(pick) => self.post(pick.of(&self.tokens)?.clone(), None),
            Step::Wait(seconds) => self.model.now += seconds,
            Step::Alarm(pick) => {
                let id = self.waiting(pick)?;
                self.tell(Event::Timeout(id));
                self.model.check_nothing_is_due(id, &[]);
            }
            Step::Disconnect(pick) => self.disconnect(self.waiting(pick)?),
            Step::Withdraw(pick) => {
                let id = self.waiting(pick)?;
                self.model.stop(id);
                self.tell(Event::Withdraw(id));
            }
            Step::AnswerArrives(pick) => {
                let id = self.pick(pick, |id, tracked| {
                    self.gone.contains(id)
                        && tracked.stage == Stage::Request
                        && !tracked.call.require_for_answer.is_empty()
                })?;
                let tracked = self.model.requests[&id].clone();
                let deadline = self.model.now + tracked.call.timeout;
                self.forget_errands(id);
                self.judge(id, ModelRequest { stage: Stage::Response, deadline, ..tracked });
            }
            Step::Settle(pick, outcome) => {
                let flying = self.model.history.sent.iter().filter(|it| it.outcome.is_none());
                let id = pick.of(flying.map(|it| it.id).filter(|it| self.gone.contains(it)));
                self.settle(id?, outcome);
            }
            Step::Leave(pick) => self.leave(self.pick(pick, |_, it| it.phase != Phase::Waiting)?),
            Step::Lag(lags) => self.lags = lags,
            Step::Task(pick) => {
                let task = self.tasks.remove(pick.of(0..self.tasks.len())?);
                self.run(task);
            }
            Step::Commit => self.commit(),
            Step::FailCommit => {
                for id in self.uncommitted.clone() {
                    self.seen.push("release lost in a failed commit".into());
                    self.leave(id);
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
            Step::Reset(pick) => self.reset(pick.of(self.calls.iter().rev().take(4))?.run),
            Step::Shutdown => {
                self.model.shutting_down = true;
                self.tell(Event::Shutdown);
            }
            Step::Crash => self.crash(),
        }
        Some(())
    }

    fn request(&mut self, call: Call) {
        let (id, deadline) = (RequestId(self.calls.len() as u64), self.model.now + call.timeout);
        self.calls.push(call.clone());
        self.judge(id, ModelRequest { call, deadline, ..ModelRequest::default() });
    }

    fn sign_and_post(&mut self, token: Token, asker: Option<RequestId>) {
        let text = translate::sign(&token, self.model.now, self.tokens.len());
        self.tokens.push((token.clone(), self.model.now, text.clone()));
        self.post((token, self.model.now, text), asker);
    }

    fn disconnect(&mut self, id: RequestId) {
        self.model.tracked(id).has_left = true;
        self.tell(Event::Abandon(id));
    }

    fn settle(&mut self, id: RequestId, outcome: Outcome) {
        let refund = self.model.settle(id, outcome);
        if outcome != Outcome::NotSent {
            assert_eq!(self.gate.refunds(id, outcome).is_empty(), refund.is_none());
        }
        self.seen.extend(refund);
        self.tell(Event::Settle(id, outcome));
    }

    fn reset(&mut self, run: Option<Name>) {
        loop {
            match self.gate.reset(&translate::allowance(run)) {
                Err(load) => self.load(load),
                Ok(effects) => {
                    self.model.reset(run);
                    return self.carry_out(effects);
                }
            }
        }
    }

    fn forget_errands(&mut self, id: RequestId) {
        self.tasks.retain(|it| !matches!(it, Task::Arrive(other, _) if *other == id));
    }

    fn leave(&mut self, id: RequestId) {
        self.disconnect(id);
        if !self.gone.contains(&id) {
            self.settle(id, Outcome::NotSent);
        }
        self.uncommitted.remove(&id);
        self.forget_errands(id);
        self.model.settle(id, Outcome::Unknown);
        self.model.requests.remove(&id);
        self.tell(Event::Leave(id));
    }
}
