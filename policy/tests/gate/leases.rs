//! What a gate that shares its store asks for, and what it makes of the answer.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::{
    Change, Effect, Event, LockSet, Reason, Request, RequestId, StoredState, Subject,
};
use serde_json::{Value, json};

use crate::desk::{Desk, charge, clearance, keyed, read, write};

const SECOND: Duration = Duration::from_secs(1);

fn post_elsewhere(desk: &mut Desk, changes: Value) {
    let clearance = Arc::new(Clearance::clone(&clearance(changes)));
    desk.store.save([Change::Clearance(clearance, "".into())]);
}

fn hear_news(desk: &mut Desk, subject: &Subject) -> Vec<Effect> {
    let facts = [(subject.clone(), desk.store.facts(subject))];
    desk.gate.refresh(facts, u64::MAX, LockSet::default(), desk.now)
}

#[test]
fn a_lease_leaves_room_in_the_databases_table_of_locks() {
    let mut desk = Desk::sharing();
    for chain in 0..40 {
        let first = chain * 100;
        for run in first..first + 20 {
            desk.start(run + 1, run).unwrap();
        }
        desk.arrive(chain as u64, read(&(first + 20).to_string(), 20));
    }

    assert!((512..600).contains(&desk.gate.wanted_lease().locks.len()));
}

#[test]
fn a_request_is_held_only_once_the_store_has_been_asked_for_its_allow() {
    let mut desk = Desk::sharing();
    assert_eq!(desk.arrive(1, write("r", None, 0)), [Effect::WantLocks]);
    assert_eq!(desk.lease(), [Effect::Hold(RequestId(1))]);

    assert_eq!(desk.tell(Event::Timeout(RequestId(1))), []);
}

#[test]
fn an_unreachable_store_drops_what_waits_for_a_lease_and_no_hold() {
    let mut desk = Desk::sharing();
    desk.arrive(1, write("r", None, 0));
    desk.lease();
    desk.arrive(2, read("r", 0));
    desk.arrive(3, read("r", 0));
    desk.tell(Event::Abandon(RequestId(3)));

    assert_eq!(desk.gate.refuse_leases(), [Effect::Drop(RequestId(2), Reason::StoreUnavailable)]);
}

#[test]
fn another_gates_allow_wakes_a_hold() {
    let (mut desk, run) = (Desk::sharing(), Subject::Run("r".into()));
    desk.arrive(1, write("r", None, 0));
    desk.lease();
    assert_eq!(hear_news(&mut desk, &run), []);

    post_elsewhere(&mut desk, json!({}));

    assert!(hear_news(&mut desk, &run).contains(&Effect::WantLocks));
    assert!(matches!(desk.lease()[..], [Effect::Pass(RequestId(1), _)]));
}

#[test]
fn old_news_wakes_nothing() {
    let (mut desk, run) = (Desk::sharing(), Subject::Run("r".into()));
    post_elsewhere(&mut desk, json!({"stage": "response"}));
    desk.arrive(1, Request { deadline: Some(desk.now.uptime + SECOND), ..write("r", None, 0) });
    desk.lease();
    desk.now.uptime += SECOND;

    assert_eq!(hear_news(&mut desk, &run), []);
    assert!(matches!(desk.tell(Event::Timeout(RequestId(1)))[..], [Effect::Drop(..)]));
}

#[test]
fn a_read_from_before_a_key_was_taken_does_not_free_it() {
    let (mut desk, key) = (Desk::sharing(), Subject::Key("k".into()));
    desk.arrive(1, keyed("k"));
    assert!(matches!(desk.lease()[..], [Effect::Pass(..)]));

    desk.gate.refresh([(key, StoredState::default())], 0, LockSet::default(), desk.now);

    assert_eq!(desk.gate.was_sent(&"k".into(), "pay", desk.now.wall), Ok(true));
}

#[test]
fn two_starts_that_two_gates_took_stop_the_run_only_if_they_differ() {
    for (agent, is_stopped) in [("first", false), ("second", true)] {
        let mut desk = Desk::sharing();
        desk.post(json!({"verdict": "start", "agent": "first"})).unwrap();
        post_elsewhere(&mut desk, json!({"verdict": "start", "agent": agent, "jti": "2"}));
        desk.arrive(1, read("r", 1));

        let effects = desk.lease();

        assert_eq!(effects == [Effect::Drop(RequestId(1), Reason::Contested)], is_stopped);
        assert_eq!(matches!(effects[..], [Effect::Pass(..)]), !is_stopped);
    }
}

#[test]
fn an_answer_goes_to_the_request_that_asked_before_an_older_twin() {
    let mut desk = Desk::sharing();
    desk.answer_the_younger_of_twins();

    assert!(matches!(
        desk.lease()[..],
        [Effect::Pass(RequestId(2), _), Effect::Hold(RequestId(1))]
    ));
}

#[test]
fn news_is_wanted_of_the_halts_and_of_what_a_request_depends_on() {
    let mut desk = Desk::sharing();
    desk.post(json!({"run": "idle"})).unwrap();
    desk.arrive(1, Request { charges: vec![charge(1)], ..read("r", 0) });

    let watched: HashSet<_> = desk.gate.watched().cloned().collect();

    assert_eq!(watched, [Subject::Halts, Subject::Run("r".into())].into());
    assert!(desk.gate.remembers(&Subject::Run("idle".into())));
    assert!(!desk.gate.remembers(&Subject::Run("unheard of".into())));
}
