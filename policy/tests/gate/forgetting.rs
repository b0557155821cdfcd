//! What the gate lets go of, and when.

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, Request, RequestId, Subject};
use holdshort_policy::time::Timestamp;
use serde_json::json;

use crate::guardrail::after;
use crate::test_gate::{SWEEP, TestGate, charge, clearance, read, write};

#[test]
fn a_busy_run_forgets_each_allow_as_it_expires_and_never_an_end() {
    let mut gate = TestGate::new();
    let tokens = [json!({}), json!({"verdict": "end"})];
    tokens.iter().for_each(|changes| _ = gate.post(changes.clone()).unwrap());
    gate.arrive(1, read("r", 0));

    for (now, seen) in [(629, [true, true]), (630, [false, true])] {
        gate.now.wall = after(now);
        gate.tell(SWEEP);
        assert_eq!(tokens.clone().map(|it| gate.inner.has_seen(&clearance(it))), seen);
    }
}

#[test]
fn a_run_stays_for_one_idle_sweep_and_until_it_is_stored() {
    let mut gate = TestGate::new();
    gate.post(json!({})).unwrap();
    for (saved, subjects) in [(1, 1), (0, 1), (1, 0)] {
        gate.tell(Event::Sweep { saved });
        assert_eq!(gate.inner.subjects(), subjects);
    }
}

#[test]
fn a_digest_that_nothing_names_goes_with_its_last_request() {
    let (mut gate, digest) = (TestGate::new(), Digest::of("request"));
    let mut request = write("r", None, 0);
    request.scope.request = Some(digest);
    for id in [1, 2] {
        gate.arrive(id, request.clone());
    }

    for (id, is_kept) in [(1, true), (2, false)] {
        gate.tell(Event::Leave(RequestId(id)));
        assert_eq!(gate.inner.is_cached(&Subject::Request(digest)), is_kept);
        assert!(gate.inner.is_cached(&Subject::Run("r".into())));
    }
}

#[test]
fn a_charge_comes_back_at_the_end_of_a_thousandth_of_its_window() {
    let mut gate = TestGate::new();
    let mut passes_at = |milliseconds: i64| {
        gate.now.wall = Timestamp(after(0).0 + milliseconds);
        gate.tell(SWEEP);
        let request = Request { charges: vec![charge(100)], ..read("r", 0) };
        matches!(gate.arrive(milliseconds.cast_unsigned(), request)[..], [Effect::Pass(..)])
    };

    assert!(passes_at(30));
    assert!(!passes_at(100_099));
    assert!(passes_at(100_100));
    assert!(!passes_at(200_099));
    assert!(passes_at(200_100));
}
