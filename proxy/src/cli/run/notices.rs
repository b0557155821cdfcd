//! Tells the person at the terminal that a request waits for them, and how to answer.

use std::collections::HashSet;
use std::io::{IsTerminal as _, Write as _, stderr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::cli::stderr::Queued;
use crate::guardrails::{PendingApprovals, Question};

/// Changes that come within this time are read together.
const PAUSE: Duration = Duration::from_millis(100);
/// Further requests are announced as earlier ones are answered.
const MAX_ANNOUNCED: usize = 20;
const MAX_READ: u16 = 500;

/// The flags with which `holdshort holds` reaches this sidecar from any folder.
pub fn access_flags(control_url: &str, state: &Path) -> String {
    let state = std::path::absolute(state).unwrap_or_else(|_| state.to_owned());
    let quoted = state.to_string_lossy().replace('\'', r"'\''");
    format!("--control {control_url} --state '{quoted}'")
}

pub async fn announce(approvals: Arc<PendingApprovals>, flags: String) {
    let (mut announced, mut changes) = (HashSet::new(), approvals.changes());
    loop {
        // If it has missed some changes, it reads the queue all the same.
        let _ = changes.recv().await;
        tokio::time::sleep(PAUSE).await;
        changes = changes.resubscribe();
        let Ok(mut questions) = approvals.pending(MAX_READ).await else { continue };
        // The queue also has the questions of earlier commands, and of other replicas.
        questions.retain(|question| approvals.was_asked_here(question));
        questions.truncate(MAX_ANNOUNCED);
        for question in questions.iter().filter(|question| !announced.contains(&question.id)) {
            let mut text = describe(question, &flags);
            if stderr().is_terminal() {
                // A full-screen program turns off the terminal's own carriage returns, and soon
                // draws over the text. The bell is noticed all the same.
                text = format!("\x07\n{text}").replace('\n', "\r\n");
            }
            let _ = Queued.write(text.as_bytes());
        }
        announced = questions.into_iter().map(|question| question.id).collect();
    }
}

fn describe(question: &Question, flags: &str) -> String {
    let what = question.summary.get("summary").and_then(|it| it.as_str()).unwrap_or_default();
    let (id, people) = (&question.id, question.people.join(" and "));
    format!(
        "holdshort: {} waits for {people}. In another terminal:\n  \
         holdshort holds show {id} {flags}\n  holdshort holds approve {id} {flags}\n",
        what
    )
}
