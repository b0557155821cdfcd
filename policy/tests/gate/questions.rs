//! What the gate tells the sidecar when it is asked, and the names that it gives the store.

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, Gate, Halt, Outcome, Reason, RequestId, Subject};
use serde_json::json;

use crate::guardrail::after;
use crate::model::LIMITS;
use crate::test_gate::{TestGate, clearance, keyed, write};

#[test]
fn a_key_was_sent_to_the_host_that_it_went_to_unless_it_never_left() {
    let mut gate = TestGate::new();
    gate.arrive(1, keyed("k"));
    assert_eq!(gate.inner.was_sent(&"k".into(), "pay", after(0)), Ok(true));
    assert_eq!(gate.inner.was_sent(&"k".into(), "mail", after(0)), Ok(false));
    assert!(gate.inner.was_sent(&"not in memory".into(), "pay", after(0)).is_err());

    gate.tell(Event::Settle(RequestId(1), Outcome::NotSent));

    assert_eq!(gate.inner.was_sent(&"k".into(), "pay", after(0)), Ok(false));
}

#[test]
fn it_knows_its_halts_and_whether_it_is_shutting_down() {
    let mut gate = TestGate::new();
    assert!(gate.inner.halts().is_empty() && !gate.inner.is_shutting_down());
    let halt = Arc::new(Halt { agent: Some("billing".into()), ..Halt::default() });

    gate.tell(Event::Halt(halt.clone()));
    gate.tell(Event::Shutdown);

    assert_eq!(gate.inner.halts(), [halt]);
    assert!(gate.inner.is_shutting_down());
}

#[test]
fn it_knows_for_whom_a_hold_waits() {
    let mut gate = TestGate::new();
    let input = ["input".into()];
    gate.arrive(1, write("r", None, 0));
    assert_eq!(gate.inner.missing(RequestId(1)), input);

    gate.post(json!({})).unwrap();

    assert_eq!(gate.inner.missing(RequestId(1)), []);
    assert!(gate.inner.has_seen(&clearance(json!({}))));
    assert!(!gate.inner.has_seen(&clearance(json!({"jti": "2"}))));
}

#[test]
fn the_store_is_asked_only_about_a_digest_that_some_clearance_may_name() {
    let (named, other) = (Digest::of("named"), Digest::of("other"));
    let mut gate = TestGate::new();
    gate.post(json!({"request": named})).unwrap();
    gate.forget();

    assert!(gate.inner.knows(&Subject::Request(named)).is_err());
    assert!(gate.inner.knows(&Subject::Request(other)).is_ok());
    assert!(!gate.inner.digests().unwrap().may_have_deny());

    gate.post(json!({"verdict": "deny", "request": named})).unwrap();
    assert!(gate.inner.digests().unwrap().may_have_deny());
}

#[test]
fn any_digest_may_be_named_until_all_have_been_loaded() {
    let mut gate = Gate::new(LIMITS, false);
    gate.digests().unwrap().is_loading = true;

    assert!(gate.knows(&Subject::Request(Digest::of(""))).is_err());
    assert!(gate.digests().unwrap().may_have_deny());
}

#[test]
fn an_effect_names_its_request_and_a_reason_says_whether_it_cuts() {
    assert_eq!(Effect::Hold(RequestId(7)).id(), Some(RequestId(7)));
    assert_eq!(Effect::Admit.id(), None);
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
