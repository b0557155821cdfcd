//! A person's verdict on a question: who may give it, what is signed, and when the question closes.
//!
//! The checks here only give a person a clear refusal. The gate decides which approvals count,
//! however they reach it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use holdshort_ledger::Attribution;
use holdshort_policy::clearance::{
    Audience, Authenticated, Claims, Roster, Scope, Verdict, sign, sign_approval, verify,
};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Tally;
use serde::Serialize;

use super::claims::claims;
use super::{People, Question};
use crate::gate::Source;
use crate::http::refusal::{Code, Refusal};

/// A verdict that someone wants to give.
pub struct Answer {
    pub guardrail: Option<String>,
    pub verdict: Verdict,
    /// It is `None` for the shared token.
    pub operator: Option<Authenticated>,
    pub by: Attribution,
    /// What an operator who uses a key has signed: one token for each of the draft's claims.
    pub tokens: Vec<String>,
}

/// What has to be signed for an answer.
pub struct Draft {
    guardrail: Arc<str>,
    pub claims: Vec<Claims>,
    quorum: usize,
}

#[derive(Serialize)]
pub struct Answered {
    pub guardrail: Arc<str>,
    pub verdict: Verdict,
    pub clearance: Digest,
    /// This is present for an approval where the guardrail names its approvers.
    #[serde(flatten)]
    pub progress: Option<Progress>,
}

#[derive(Serialize)]
pub struct Progress {
    pub quorum: usize,
    pub approved_by: BTreeSet<Arc<str>>,
}

/// The scopes that a verdict on `question` names, with that of the question's own digest last.
fn scopes(question: &Question, verdict: Verdict) -> Vec<Scope> {
    // A body that streams has no action digest, so a deny names the exact request too.
    let exact = Scope { key: None, ..question.asker.scope.clone() };
    let exact = Some(exact).filter(|it| verdict == Verdict::Deny && *it != question.scope());
    exact.into_iter().chain([question.scope()]).collect()
}

impl People {
    pub async fn tally(&self, question: &Question, guardrail: &str) -> Result<Tally, Refusal> {
        self.gate.tally(guardrail, &question.tallied_scope()).await
    }

    /// Says what would be signed for `answer`, or why it would not count.
    pub async fn draft(&self, question: &Question, answer: &Answer) -> Result<Draft, Refusal> {
        let policy = self.gate.policy();
        let (keyring, verdict) = (policy.keyring(), answer.verdict);
        let guardrail = choose(question, answer, &keyring.roster)?;
        if let Some(operator) = answer.operator.as_ref().filter(|_| verdict == Verdict::Allow) {
            let tally = self.tally(question, &guardrail).await?;
            check_counts(operator, &guardrail, &tally, &keyring.roster)?;
        }
        let for_scope = |scope| {
            let claims = Claims {
                aud: Audience::One(keyring.audience.clone()),
                reason: answer.by.why.clone(),
                others: answer.by.who.iter().map(|who| ("sub".into(), (**who).into())).collect(),
                ..claims(&guardrail, verdict, scope, self.lifetime)
            };
            answer.operator.iter().fold(claims, Claims::by)
        };
        let claims = scopes(question, verdict).into_iter().map(for_scope).collect();
        let quorum = keyring.roster.quorum(&guardrail).unwrap_or(1);
        Ok(Draft { guardrail, claims, quorum })
    }

    /// Gives the gate a person's verdict on exactly the request shown, and returns once it is on disk.
    pub async fn answer(&self, question: &Question, answer: Answer) -> Result<Answered, Refusal> {
        let draft = self.draft(question, &answer).await?;
        let mut tokens = self.tokens(&draft, &answer)?;
        let token = tokens.pop().ok_or_else(not_asked)?;
        let is_own_signature = !answer.tokens.is_empty();
        let (Draft { guardrail, quorum, .. }, Answer { verdict, operator, by, .. }) =
            (draft, answer);
        let policy = self.gate.policy();
        let (roster, now) = (&policy.keyring().roster, SystemTime::now().into());
        let clearance = verify(&token, policy.keyring(), now)?;
        // A spent approval would close the question, as if it had just completed the quorum.
        if is_own_signature && verdict == Verdict::Allow && self.gate.is_spent(&clearance).await? {
            let detail = "This approval has been used already. Sign this hold's `claims` anew.";
            return Err(Refusal::bad_request(detail));
        }

        // An approval waits for the one before it, which may have closed the question. A deny does not.
        let claimed = match verdict {
            Verdict::Deny => Some(question.clone()),
            _ => self.approvals.claim(question, &clearance).await?,
        };
        let question = &claimed.ok_or_else(not_asked)?;
        let given = async {
            let mut approved_by = BTreeSet::new();
            if let Some(operator) = operator.filter(|_| verdict == Verdict::Allow) {
                let tally = self.tally(question, &guardrail).await?;
                check_counts(&operator, &guardrail, &tally, roster)?;
                approved_by = tally.approved_by.into_iter().chain([operator.name]).collect();
            }
            let source = Source { asker: question.held_here, by };
            for other in tokens {
                self.gate.admit(other.as_bytes(), &source).await?;
            }
            self.gate.accept(token.as_bytes(), &source).await.map(|_| approved_by)
        };
        let given: Result<_, Refusal> = given.await;
        self.approvals.settle(&question.id, clearance.id).await;

        let approved_by = given?;
        let is_counted = roster.quorum(&guardrail).is_some() && verdict == Verdict::Allow;
        let progress = is_counted.then_some(Progress { quorum, approved_by });
        Ok(Answered { guardrail, verdict, clearance: clearance.id, progress })
    }

    /// Signs the draft, or checks that the operator has.
    fn tokens(&self, draft: &Draft, answer: &Answer) -> Result<Vec<String>, Refusal> {
        let Some(operator) = answer.operator.as_ref().filter(|it| it.identity.is_none()) else {
            if !answer.tokens.is_empty() {
                return Err(Refusal::bad_request("`tokens` is for an operator who uses a key."));
            }
            let sign = if answer.operator.is_some() { sign_approval } else { sign };
            let tokens: Result<_, _> = draft.claims.iter().map(|it| sign(it, &self.key)).collect();
            return tokens.map_err(|error| Refusal::bad_request(error.to_string()));
        };
        let (policy, mut fits) = (self.gate.policy(), answer.tokens.len() == draft.claims.len());
        for ((token, claims), number) in answer.tokens.iter().zip(&draft.claims).zip(1..) {
            let signed = verify(token, policy.keyring(), SystemTime::now().into())?;
            // A deny's first token names one try. A caller that keeps trying must not outrun it.
            let may_differ = number < draft.claims.len();
            fits &= (&signed.guardrail, signed.verdict, signed.stage)
                == (&claims.iss, claims.verdict, claims.stage)
                && (may_differ || signed.scope == claims.scope)
                && signed.operator.as_deref() == Some(operator);
        }
        let detail = "`tokens` must be this hold's `claims`, each signed with your key. \
                      `holdshort holds approve --key` does that.";
        fits.then(|| answer.tokens.clone()).ok_or_else(|| Refusal::bad_request(detail))
    }
}

fn not_asked() -> Refusal {
    let detail = "This hold does not wait for that person, or has been answered. Only a guardrail \
                  with `operator: true` is answered here.";
    Refusal::new(Code::NotAsked, detail)
}

/// Whether this operator, or else the shared token, may give `verdict` for `guardrail`.
pub fn may_give(
    operator: Option<&Authenticated>,
    verdict: Verdict,
    guardrail: &str,
    roster: &Roster,
) -> bool {
    match (operator, verdict == Verdict::Deny) {
        (None, is_deny) => is_deny || roster.quorum(guardrail).is_none(),
        (Some(operator), true) => roster.may_deny(&operator.name, guardrail),
        (Some(operator), false) => roster.may_approve(&operator.name, guardrail),
    }
}

/// Refuses an approval that the gate would not count.
pub fn check_counts(
    operator: &Authenticated,
    guardrail: &str,
    tally: &Tally,
    roster: &Roster,
) -> Result<(), Refusal> {
    if tally.users.iter().any(|user| roster.is_user(operator, user)) {
        let detail = "This run acts for you, so someone else must approve it.";
        Err(Refusal::new(Code::OwnRun, detail))
    } else if roster.quorum(guardrail) > Some(1) && tally.approved_by.contains(&operator.name) {
        let detail = "You have approved this request already. It waits for someone else.";
        Err(Refusal::new(Code::AlreadyApproved, detail))
    } else {
        Ok(())
    }
}

/// Picks the guardrail that `answer` is for.
fn choose(question: &Question, answer: &Answer, roster: &Roster) -> Result<Arc<str>, Refusal> {
    let Answer { guardrail: named, verdict, operator, .. } = answer;
    let asked = question.people.iter().filter(|it| named.as_ref().is_none_or(|one| *one == ***it));
    let first = asked.clone().next().ok_or_else(not_asked)?;
    let permitted: Vec<_> =
        asked.filter(|it| may_give(operator.as_ref(), *verdict, it, roster)).cloned().collect();
    match (permitted.as_slice(), operator) {
        ([], None) => Err(Refusal::new(
            Code::NotApprover,
            format!(
                "\"{first}\" names its approvers, so the shared token cannot approve for it. Use \
                 your own key with --key, or sign in as yourself."
            ),
        )),
        ([], Some(operator)) => Err(Refusal::new(
            Code::NotApprover,
            format!("{} is not one of the approvers of \"{first}\".", operator.name),
        )),
        ([_, _, ..], _) if *verdict == Verdict::Allow => Err(Refusal::bad_request(format!(
            "This hold waits for several people. Give `guardrail`: {}.",
            permitted.join(" or ")
        ))),
        ([guardrail, ..], _) => Ok(guardrail.clone()),
    }
}
