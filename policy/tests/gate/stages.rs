//! What the gate does with rejections, bodies that stream, and commits that are slow or fail.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::{Clearance, Scope};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, Reason, Request, RequestId};
use serde_json::{Value, json};

use crate::test_gate::{TestGate, clearance, keyed, read, write};

const ID: RequestId = RequestId(1);
const SECOND: Duration = Duration::from_secs(1);

fn body_ended(id: RequestId, body: &str) -> Event {
    Event::BodyEnded(id, Scope { request: Some(Digest::of(body)), ..read("r", 0).scope }, [None; 2])
}

fn retract(gate: &mut TestGate, changes: Value) {
    let clearance = clearance(changes);
    gate.inner.admit(&clearance, gate.now).unwrap();
    gate.tell(Event::Retract(vec![Arc::new(Clearance::clone(&clearance))]));
}

fn passes(effects: &[Effect]) -> bool {
    matches!(effects, [Effect::Pass(..)])
}

#[test]
fn a_rejection_stands_unless_the_rules_judged_an_older_lineage() {
    let mut gate = TestGate::new();
    gate.post(json!({"verdict": "start", "agent": "billing"})).unwrap();

    assert_eq!(gate.arrive(1, Request { rejected: true, ..read("r", 0) }), [Effect::Rejudge(ID)]);
    let effects = gate.arrive(1, Request { rejected: true, ..read("r", 1) });
    assert_eq!(effects, [Effect::Drop(ID, Reason::Rejected)]);
}

#[test]
fn a_body_streams_only_if_its_request_need_not_wait() {
    let mut gate = TestGate::new();
    let upload = Request { streams: true, ..write("r", None, 0) };
    assert_eq!(gate.arrive(1, upload.clone()), [Effect::ReadBody(ID)]);

    assert_eq!(gate.post(json!({})).unwrap(), [], "its body is still being read");

    assert!(passes(&gate.arrive(1, write("r", None, 0))));
    assert!(passes(&gate.arrive(2, upload)));
}

#[test]
fn a_body_that_streams_is_cut_if_a_deny_names_its_digest() {
    let mut gate = TestGate::new();
    gate.post(json!({"verdict": "deny", "request": Digest::of("denied")})).unwrap();
    gate.forget();
    for id in [1, 2] {
        assert!(passes(&gate.arrive(id, Request { streams: true, ..read("r", 0) })));
    }

    assert_eq!(gate.tell(body_ended(RequestId(2), "other")), []);
    let effects = gate.tell(body_ended(ID, "denied"));
    assert!(matches!(effects[..], [Effect::Cut(ID, Reason::Denied(_))]));
}

#[test]
fn a_hang_up_abandons_only_a_request_that_is_held() {
    let mut gate = TestGate::new();
    gate.arrive(1, write("r", None, 0));
    assert!(passes(&gate.post(json!({})).unwrap()));
    assert!(passes(&gate.arrive(2, write("r", None, 0))));

    assert_eq!(gate.tell(Event::Committed(RequestId(2), true)), []);
    assert_eq!(gate.tell(Event::Committed(ID, true)), [Effect::Drop(ID, Reason::Abandoned)]);
}

#[test]
fn a_release_that_is_committed_after_its_deadline_is_dropped() {
    for (delay, is_dropped) in [(SECOND, false), (3 * SECOND, true)] {
        let mut gate = TestGate::new();
        gate.arrive(1, Request { deadline: Some(2 * SECOND), ..write("r", None, 0) });
        gate.post(json!({})).unwrap();
        gate.now.uptime += delay;

        assert_eq!(gate.tell(Event::Committed(ID, false)).len(), usize::from(is_dropped));
    }
}

#[test]
fn a_retry_waits_for_its_original_only_until_its_deadline() {
    let mut gate = TestGate::new();
    gate.arrive(0, keyed("k"));
    assert_eq!(gate.arrive(1, Request { deadline: Some(SECOND), ..keyed("k") }), []);

    gate.now.uptime += SECOND;

    assert_eq!(gate.tell(Event::Timeout(ID)), [Effect::Drop(ID, Reason::OriginalInFlight)]);
}

#[test]
fn an_allow_that_was_not_stored_clears_nothing_and_displaces_nothing() {
    for was_cleared in [false, true] {
        let mut gate = TestGate::new();
        gate.post(if was_cleared { json!({}) } else { json!({"stage": "response"}) }).unwrap();
        let longer = clearance(json!({"jti": "2", "exp": crate::guardrail::T0 + 900}));
        gate.inner.admit(&longer, gate.now).unwrap();

        gate.tell(Event::Retract(vec![Arc::new(Clearance::clone(&longer))]));

        let effects = gate.arrive(1, write("r", None, 0));
        assert_eq!(passes(&effects), was_cleared);
        assert!(!format!("{effects:?}").contains(&longer.id.to_string()));
    }
}

#[test]
fn a_stream_is_still_cut_after_an_allow_for_its_run_was_taken_back() {
    let mut gate = TestGate::new();
    assert!(passes(&gate.arrive(1, read("r", 0))));
    retract(&mut gate, json!({}));

    let effects = gate.inner.step(Event::Halt(Arc::default()), gate.now);

    assert!(effects.iter().any(|it| matches!(it, Effect::Cut(ID, Reason::Halted(_)))));
}

#[test]
fn what_was_judged_under_a_start_that_was_taken_back_is_judged_again() {
    let mut gate = TestGate::new();
    gate.post(json!({})).unwrap();
    retract(&mut gate, json!({"verdict": "start", "agent": "admin"}));
    gate.post(json!({"verdict": "start", "agent": "intern"})).unwrap();

    assert_eq!(gate.arrive(1, read("r", 1)), [Effect::Rejudge(ID)]);
}
