//! Turns each request's ruling into its next state, and into effects.

use super::entry::{Ruling, State};
use super::{Effect, Gate, Reason, RequestId};
use crate::time::Now;

impl Gate {
    /// Moves each of `tickets` on as far as it can go, in the order given.
    pub(super) fn review(&mut self, tickets: Vec<RequestId>, now: Now, effects: &mut Vec<Effect>) {
        for ticket in tickets {
            let Some(entry) = self.entries.get_mut(&ticket) else { continue };
            let ruling = entry.rule(ticket, &mut self.memory, &self.conditions, now);
            entry.missing.clear();
            if self.leases.as_mut().is_some_and(|leases| !leases.permit(ticket, entry, &ruling)) {
                effects.push(Effect::WantLocks);
                continue;
            }
            match ruling {
                Ruling::Stay => {}
                Ruling::Recall(recall) => effects.push(Effect::Recall(ticket, recall)),
                Ruling::Rejudge if entry.rejudging => {}
                Ruling::Rejudge => {
                    entry.rejudging = true;
                    effects.push(Effect::Rejudge(ticket));
                }
                Ruling::AwaitClearance(missing) => {
                    entry.missing = missing;
                    self.wait(ticket, true, effects);
                }
                Ruling::AwaitOriginal => self.wait(ticket, false, effects),
                Ruling::Pass(pass) => {
                    let lifetime = self.limits.key_lifetime;
                    let grant = entry.pass(pass, now.wall, lifetime, &mut self.memory, effects);
                    effects.push(Effect::Pass(ticket, grant));
                    self.uncount(ticket);
                }
                Ruling::Stop(reason) => self.stop(ticket, reason, effects),
            }
        }
    }

    fn wait(&mut self, ticket: RequestId, for_clearance: bool, effects: &mut Vec<Effect>) {
        if let Err(limit) = self.count(ticket) {
            return self.stop(ticket, Reason::Overloaded(limit), effects);
        }
        if let Some(entry) = self.entries.get_mut(&ticket)
            && for_clearance
            && entry.announced != Some(entry.request.stage)
        {
            entry.announced = Some(entry.request.stage);
            effects.push(Effect::Hold(ticket));
        }
    }

    pub(super) fn stop(&mut self, ticket: RequestId, reason: Reason, effects: &mut Vec<Effect>) {
        self.uncount(ticket);
        self.leases.iter_mut().for_each(|leases| leases.forget(ticket));
        let Some(entry) = self.entries.get_mut(&ticket) else { return };
        effects.push(match std::mem::replace(&mut entry.state, State::Stopped) {
            State::Waiting => Effect::Drop(ticket, reason),
            State::Passing | State::Stopped => Effect::Cut(ticket, reason),
        });
    }
}
