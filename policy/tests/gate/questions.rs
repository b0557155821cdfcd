//! What the gate tells the sidecar when it is asked, and the names that it gives the store.

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, Fate, Gate, Halt, Reason, RequestId, Subject};
use serde_json::json;

use crate::desk::{Desk, clearance, keyed, write};
use crate::guardrail::after;
use crate::model::LIMITS;

#[test]
fn a_key_was_sent_to_the_host_that_it_went_to_unless_it_never_left() {
    let mut desk = Desk::new();
    desk.arrive(1, keyed("k"));
    assert_eq!(desk.gate.was_sent(&"k".into(), "pay", after(0)), Ok(true));
    assert_eq!(desk.gate.was_sent(&"k".into(), "mail", after(0)), Ok(false));
    assert!(desk.gate.was_sent(&"not in memory".into(), "pay", after(0)).is_err());

    desk.tell(Event::Settle(RequestId(1), Fate::NotSent));

    assert_eq!(desk.gate.was_sent(&"k".into(), "pay", after(0)), Ok(false));
}

#[test]
fn it_knows_its_halts_and_whether_it_is_shutting_down() {
    let mut desk = Desk::new();
    assert!(desk.gate.halts().is_empty() && !desk.gate.is_shutting_down());
    let halt = Arc::new(Halt { agent: Some("billing".into()), ..Halt::default() });

    desk.tell(Event::Halt(halt.clone()));
    desk.tell(Event::Shutdown);

    assert_eq!(desk.gate.halts(), [halt]);
    assert!(desk.gate.is_shutting_down());
}

#[test]
fn it_knows_who_has_cleared_a_run_and_for_whom_a_hold_waits() {
    let mut desk = Desk::new();
    let (run, input) = ("r".into(), ["input".into()]);
    desk.arrive(1, write("r", None, 0));
    assert_eq!(desk.gate.missing(RequestId(1)), input);
    assert!(!desk.gate.has_cleared(&run, &input, after(0)));

    desk.post(json!({})).unwrap();

    assert_eq!(desk.gate.missing(RequestId(1)), []);
    assert!(desk.gate.has_cleared(&run, &input, after(0)));
    assert!(!desk.gate.has_cleared(&run, &input, after(630)));
    assert!(desk.gate.has_seen(&clearance(json!({}))));
    assert!(!desk.gate.has_seen(&clearance(json!({"jti": "2"}))));
}

#[test]
fn digests_matter_once_a_clearance_here_or_elsewhere_could_name_one() {
    let mut desk = Desk::new();
    desk.post(json!({"key": "k"})).unwrap();
    assert!(!desk.gate.may_name_requests());

    desk.post(json!({"request": Digest::of("")})).unwrap();

    assert!(desk.gate.may_name_requests());
    assert!(Gate::new(LIMITS, true).may_name_requests());
    assert!(Gate::sharing(LIMITS).may_name_requests());
}

#[test]
fn the_store_is_asked_about_a_digest_only_if_it_may_know_and_no_lease_will_ask() {
    let request = Subject::Request(Digest::of(""));
    assert!(Gate::new(LIMITS, true).knows(&request).is_err());
    assert!(Gate::new(LIMITS, false).knows(&request).is_ok());

    let mut desk = Desk::sharing();
    desk.post(json!({"request": Digest::of("another")})).unwrap();
    assert!(desk.gate.knows(&request).is_ok());
}

#[test]
fn an_effect_names_its_request_and_a_reason_says_whether_it_cuts() {
    assert_eq!(Effect::Hold(RequestId(7)).ticket(), Some(RequestId(7)));
    assert_eq!(Effect::Admit.ticket(), None);
    assert!(Reason::Halted(Arc::default()).cuts() && !Reason::ShuttingDown.cuts());
}

#[test]
fn subjects_have_the_names_that_stores_keep_them_under() {
    let digest = Digest::of("");
    for (subject, name) in [
        (Subject::Run("a:b".into()), "run:a:b".to_owned()),
        (Subject::Key("halts".into()), "key:halts".to_owned()),
        (Subject::Request(digest), format!("request:{digest}")),
        (Subject::Account(digest), format!("account:{digest}")),
        (Subject::Halts, "halts".to_owned()),
    ] {
        assert_eq!(subject.to_string(), name);
        assert_eq!(name.parse().ok(), Some(subject));
    }
    for name in ["", "run", "request:abc", "agent:a"] {
        assert!(name.parse::<Subject>().is_err(), "{name}");
    }
}
