//! Verdicts that span the runs of a session, and people who are not asked in vain.

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, Reason, Request, RequestId, Subject};
use serde_json::{Value, json};

use crate::test_gate::{TestGate, charge, clearance, read, write};

fn refund() -> Digest {
    Digest::of("a refund in one session")
}

/// The same action, as the run `run` sends it.
fn turn(run: &str) -> Request {
    let people = ["input".into()].into();
    let mut request = Request { session_action: Some(refund()), people, ..write(run, None, 0) };
    request.scope.request = Some(Digest::of(run));
    request
}

fn verdict(verdict: &str) -> Value {
    json!({"verdict": verdict, "run": null, "request": refund()})
}

fn passes(effects: &[Effect]) -> usize {
    effects.iter().filter(|effect| matches!(effect, Effect::Pass(..))).count()
}

#[test]
fn an_approval_outlives_the_end_of_its_run_and_is_spent_by_one_later_run() {
    let mut gate = TestGate::new();
    gate.post(json!({"verdict": "end", "run": "first"})).unwrap();
    gate.post(verdict("allow")).unwrap();
    gate.forget();

    let stranger = Request { session_action: Some(Digest::of("another session")), ..turn("other") };
    assert_eq!(gate.arrive(1, stranger), [Effect::Hold(RequestId(1))]);
    assert!(matches!(gate.arrive(2, turn("first"))[..], [Effect::Drop(_, Reason::Ended(_))]));
    assert_eq!(passes(&gate.arrive(3, turn("second"))), 1);
    assert_eq!(gate.arrive(4, turn("third")), [Effect::Hold(RequestId(4))]);
}

#[test]
fn runs_that_race_under_the_stores_locks_spend_an_approval_once() {
    let mut gate = TestGate::sharing();
    gate.post(verdict("allow")).unwrap();

    assert_eq!(passes(&[gate.arrive(1, turn("a")), gate.arrive(2, turn("b"))].concat()), 0);

    assert!(gate.inner.wanted_locks().locks.contains_key(&Subject::Request(refund())));
    assert_eq!(passes(&[gate.grant_locks(), gate.grant_locks()].concat()), 1);
}

#[test]
fn a_deny_covers_a_later_run_even_if_that_needs_no_clearance() {
    let mut gate = TestGate::new();
    gate.post(verdict("deny")).unwrap();

    let allowed = Request { session_action: Some(refund()), ..read("second", 0) };
    assert!(matches!(gate.arrive(1, allowed)[..], [Effect::Drop(_, Reason::Denied(_))]));
    assert_eq!(passes(&gate.arrive(2, read("second", 0))), 1);
}

#[test]
fn a_revoked_approval_releases_nothing_even_once_it_is_read_back() {
    let mut gate = TestGate::new();
    gate.post(verdict("allow")).unwrap();

    gate.tell(Event::Revoke(Subject::Request(refund()), clearance(verdict("allow")).id));
    gate.forget();

    assert_eq!(gate.arrive(1, turn("second")), [Effect::Hold(RequestId(1))]);
    let another = json!({"jti": "another", "run": null, "request": refund()});
    assert_eq!(passes(&gate.post(another).unwrap()), 1);
}

#[test]
fn only_a_person_is_spared_what_a_budget_rules_out() {
    let mut gate = TestGate::new();
    let costly = |request| Request { charges: vec![charge(60)], ..request };
    assert_eq!(gate.arrive(1, costly(turn("r"))), [Effect::Hold(RequestId(1))]);
    assert_eq!(passes(&gate.arrive(2, costly(read("r", 0)))), 1);

    let refused = gate.arrive(3, costly(turn("r")));

    assert!(matches!(refused[..], [Effect::Drop(_, Reason::OverBudget { left: 0, .. })]));
    assert_eq!(gate.arrive(4, costly(write("r", None, 0))), [Effect::Hold(RequestId(4))]);
}
