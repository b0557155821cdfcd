//! Orders of events that are too particular for a random script to find.

use std::time::Duration;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{
    Conflict, Effect, Event, MAX_DEPTH, Reason, Request, RequestId, Subject,
};
use holdshort_policy::time::Now;
use serde_json::json;

use crate::guardrail::{T0, after};
use crate::test_gate::{SWEEP, TestGate, read, write};

fn is_denied(effects: &[Effect]) -> bool {
    matches!(effects, [Effect::Drop(_, Reason::Denied(_))])
}

#[test]
fn a_read_from_before_a_deny_cannot_stand_in_for_it_once_it_has_left_memory() {
    let mut gate = TestGate::new();
    gate.post(json!({})).unwrap();
    gate.forget();
    let run = Subject::Run("r".into());
    let (slow_recall, old_facts) = (gate.inner.knows(&run).unwrap_err(), gate.store.stored(&run));
    gate.post(json!({"verdict": "deny"})).unwrap();
    gate.forget();
    let asks = gate.inner.step(Event::Arrive(RequestId(1), write("r", None, 0)), gate.now);
    assert!(matches!(asks[..], [Effect::Load(..)]));

    assert!(is_denied(&gate.tell(Event::Loaded(slow_recall, old_facts))));
}

#[test]
fn a_deny_on_a_forgotten_grandparent_is_fetched_before_anything_passes() {
    let mut gate = TestGate::new();
    for run in 1..3 {
        gate.start(run, run - 1).unwrap();
    }
    gate.post(json!({"verdict": "deny", "run": "0"})).unwrap();
    gate.forget();

    assert!(is_denied(&gate.arrive(1, read("2", 2))));
}

#[test]
fn the_oldest_hold_gets_an_allow_that_only_one_can_have() {
    let mut gate = TestGate::new();
    for (id, body) in [(1, "a"), (2, "b"), (3, "c")] {
        let mut request = write("r", Some("k"), 0);
        request.scope.request = Some(Digest::of(body));
        gate.arrive(id, request);
    }

    let effects = gate.post(json!({"key": "k"})).unwrap();

    assert!(matches!(effects[..], [Effect::Pass(RequestId(1), _)]), "{effects:?}");
}

#[test]
fn an_answer_goes_to_the_request_that_asked_before_an_older_twin() {
    let effects = TestGate::new().answer_the_younger_of_twins();

    assert!(matches!(effects[..], [Effect::Pass(RequestId(2), _)]));
}

#[test]
fn setting_the_clock_neither_ends_a_hold_nor_stretches_it() {
    let mut gate = TestGate::new();
    let timeout = Duration::from_secs(30);
    let deadline = Some(timeout);
    gate.arrive(1, Request { deadline, ..write("r", None, 0) });

    gate.now.wall = after(86_400);
    assert_eq!(gate.tell(Event::Timeout(RequestId(1))), []);

    gate.now = Now { wall: after(0), uptime: timeout };
    let effects = gate.post(json!({})).unwrap();
    assert!(matches!(effects[..], [Effect::Drop(_, Reason::TimedOut { .. })]), "{effects:?}");
}

#[test]
fn a_clock_set_back_does_not_let_an_allow_be_spent_again() {
    let mut gate = TestGate::new();
    let digest = Digest::of("request");
    let mut request = write("r", None, 0);
    request.scope.request = Some(digest);
    gate.post(json!({"request": digest})).unwrap();
    assert!(matches!(gate.arrive(1, request.clone())[..], [Effect::Pass(..)]));
    gate.now.wall = after(86_400);
    gate.tell(SWEEP);

    gate.now.wall = after(0);
    gate.post(json!({"request": digest})).unwrap();

    assert_eq!(gate.arrive(2, request), [Effect::Hold(RequestId(2))]);
}

#[test]
fn a_run_may_have_only_so_many_parents() {
    let mut gate = TestGate::new();
    for run in 1..=MAX_DEPTH {
        gate.start(run, run - 1).unwrap();
    }
    assert_eq!(gate.start(MAX_DEPTH + 1, MAX_DEPTH), Err(Conflict::TooDeep));

    let deepest = read(&MAX_DEPTH.to_string(), MAX_DEPTH);
    assert!(matches!(gate.arrive(1, deepest)[..], [Effect::Pass(..)]));
}

/// No one start shows how deep a chain is that grows at its root.
#[test]
fn a_deny_reaches_the_end_of_a_chain_that_has_grown_too_deep() {
    let mut gate = TestGate::new();
    assert!(matches!(gate.arrive(1, read("0", 0))[..], [Effect::Pass(..)]));
    let root = MAX_DEPTH + 5;
    let mut effects: Vec<_> = (0..root).flat_map(|run| gate.start(run, run + 1).unwrap()).collect();

    effects.extend(gate.post(json!({"verdict": "deny", "run": root.to_string()})).unwrap());

    assert!(matches!(effects[..], [Effect::Cut(RequestId(1), _)]), "{effects:?}");
    assert!(matches!(gate.arrive(2, read("0", root))[..], [Effect::Drop(..)]));
}

#[test]
fn the_first_deny_stays_the_reason() {
    let mut gate = TestGate::new();
    for (reason, exp) in [("first", T0 + 60), ("second", T0 + 600)] {
        gate.post(json!({"verdict": "deny", "reason": reason, "exp": exp})).unwrap();
    }

    let effects = gate.arrive(1, write("r", None, 0));

    let [Effect::Drop(_, Reason::Denied(deny))] = &effects[..] else { panic!("{effects:?}") };
    assert_eq!(deny.reason.as_deref(), Some("first"));
}
