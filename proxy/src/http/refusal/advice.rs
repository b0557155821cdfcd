//! The sentence that tells a model what to do after a refusal.

use super::next::{Next, in_words};
use super::{Code, Refusal};

impl Refusal {
    pub fn next(&self) -> Next {
        match self.code.next() {
            _ if self.retryable => Next::Wait,
            Next::Wait if self.sent => Next::AskUser,
            Next::Wait => Next::Stop,
            next => next,
        }
    }

    fn advice(&self) -> String {
        match (self.next(), self.code, self.retry_after) {
            (Next::Wait, Code::ApprovalPending, _) => {
                "Wait for the approval, and then send exactly the same request again.".into()
            }
            (Next::Wait, _, Some(time)) => {
                format!("Wait {}, and then send the same request again.", in_words(time))
            }
            (Next::Wait, _, None) => "Wait a little, and then send the same request again.".into(),
            (Next::AskUser, Code::BudgetExceeded, _) => {
                "Ask the user how to go on, and do not send it again now.".into()
            }
            (Next::AskUser, ..) => {
                "Ask the user to check what happened, and do not send it again.".into()
            }
            (Next::Stop, Code::GuardrailDenied | Code::Halted | Code::RunEnded, _) => {
                "Stop, and do not try it again or by another route.".into()
            }
            (Next::Stop, ..) => "Stop, and do not try it again unchanged.".into(),
        }
    }

    /// What happened, and then what to do. This is the only place where a retry is invited.
    pub fn message(&self) -> String {
        let detail = self.detail.trim_end();
        // It may end with a reason that a guardrail or an operator typed.
        let stop = if detail.ends_with(['.', '!', '?']) { "" } else { "." };
        let original = match self.original_sent {
            true => " An earlier request with this idempotency key was sent.",
            false => "",
        };
        format!("{detail}{stop}{original} {}", self.advice())
    }
}
