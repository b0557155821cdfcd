//! What a gate that shares its store asks for, and what it makes of the answer.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::{
    Change, Effect, Event, LockSet, Reason, Request, RequestId, StoredState, Subject,
};
use serde_json::{Value, json};

use crate::test_gate::{TestGate, charge, clearance, keyed, read, write};

const SECOND: Duration = Duration::from_secs(1);

fn post_elsewhere(gate: &mut TestGate, changes: Value) {
    let clearance = Arc::new(Clearance::clone(&clearance(changes)));
    gate.store.save([Change::Clearance(clearance, "".into())]);
}

fn read_again(gate: &mut TestGate, subject: &Subject) -> Vec<Effect> {
    let stored = [(subject.clone(), gate.store.stored(subject))];
    gate.inner.refresh(stored, u64::MAX, LockSet::default(), gate.now)
}

#[test]
fn a_set_of_locks_leaves_room_in_the_databases_table_of_locks() {
    let mut gate = TestGate::sharing();
    for chain in 0..40 {
        let first = chain * 100;
        for run in first..first + 20 {
            gate.start(run + 1, run).unwrap();
        }
        gate.arrive(chain as u64, read(&(first + 20).to_string(), 20));
    }

    assert!((512..600).contains(&gate.inner.wanted_locks().locks.len()));
}

#[test]
fn a_request_is_held_only_once_the_store_has_been_asked_for_its_allow() {
    let mut gate = TestGate::sharing();
    assert_eq!(gate.arrive(1, write("r", None, 0)), [Effect::WantLocks]);
    assert_eq!(gate.grant_locks(), [Effect::Hold(RequestId(1))]);

    assert_eq!(gate.tell(Event::Timeout(RequestId(1))), []);
}

#[test]
fn an_unreachable_store_drops_what_waits_for_locks_and_no_hold() {
    let mut gate = TestGate::sharing();
    gate.arrive(1, write("r", None, 0));
    gate.grant_locks();
    gate.arrive(2, read("r", 0));
    gate.arrive(3, read("r", 0));
    gate.tell(Event::Abandon(RequestId(3)));

    assert_eq!(
        gate.tell(Event::Retract(Vec::new())),
        [Effect::Drop(RequestId(2), Reason::StoreUnavailable)]
    );
}

#[test]
fn another_gates_allow_wakes_a_hold() {
    let (mut gate, run) = (TestGate::sharing(), Subject::Run("r".into()));
    gate.arrive(1, write("r", None, 0));
    gate.grant_locks();
    assert_eq!(read_again(&mut gate, &run), []);

    post_elsewhere(&mut gate, json!({}));

    assert!(read_again(&mut gate, &run).contains(&Effect::WantLocks));
    assert!(matches!(gate.grant_locks()[..], [Effect::Pass(RequestId(1), _)]));
}

#[test]
fn a_read_that_finds_nothing_new_wakes_nothing() {
    let (mut gate, run) = (TestGate::sharing(), Subject::Run("r".into()));
    post_elsewhere(&mut gate, json!({"stage": "response"}));
    gate.arrive(1, Request { deadline: Some(gate.now.uptime + SECOND), ..write("r", None, 0) });
    gate.grant_locks();
    gate.now.uptime += SECOND;

    assert_eq!(read_again(&mut gate, &run), []);
    assert!(matches!(gate.tell(Event::Timeout(RequestId(1)))[..], [Effect::Drop(..)]));
}

#[test]
fn a_read_from_before_a_key_was_taken_does_not_free_it() {
    let (mut gate, key) = (TestGate::sharing(), Subject::Key("k".into()));
    gate.arrive(1, keyed("k"));
    assert!(matches!(gate.grant_locks()[..], [Effect::Pass(..)]));

    gate.inner.refresh([(key, StoredState::default())], 0, LockSet::default(), gate.now);

    assert_eq!(gate.inner.was_sent(&"k".into(), "pay", gate.now.wall), Ok(true));
}

#[test]
fn two_starts_that_two_gates_took_stop_the_run_only_if_they_differ() {
    for (agent, is_stopped) in [("first", false), ("second", true)] {
        let mut gate = TestGate::sharing();
        gate.post(json!({"verdict": "start", "agent": "first"})).unwrap();
        post_elsewhere(&mut gate, json!({"verdict": "start", "agent": agent, "jti": "2"}));
        gate.arrive(1, read("r", 1));

        let effects = gate.grant_locks();

        assert_eq!(effects == [Effect::Drop(RequestId(1), Reason::Contested)], is_stopped);
        assert_eq!(matches!(effects[..], [Effect::Pass(..)]), !is_stopped);
    }
}

#[test]
fn an_answer_goes_to_the_request_that_asked_before_an_older_twin() {
    let mut gate = TestGate::sharing();
    gate.answer_the_younger_of_twins();

    assert!(matches!(
        gate.grant_locks()[..],
        [Effect::Pass(RequestId(2), _), Effect::Hold(RequestId(1))]
    ));
}

#[test]
fn a_poll_reads_the_halts_and_what_a_request_depends_on() {
    let mut gate = TestGate::sharing();
    gate.post(json!({"run": "idle"})).unwrap();
    gate.arrive(1, Request { charges: vec![charge(1)], ..read("r", 0) });

    let watched: HashSet<_> = gate.inner.watched().cloned().collect();

    assert_eq!(watched, [Subject::Halts, Subject::Run("r".into())].into());
    assert!(gate.inner.is_cached(&Subject::Run("idle".into())));
    assert!(!gate.inner.is_cached(&Subject::Run("unheard of".into())));
}
