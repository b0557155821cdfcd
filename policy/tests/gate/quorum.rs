//! The gate counts people, and only those whom the policy in force lets approve.

use std::collections::BTreeSet;
use std::path::Path;

use ed25519_dalek::pkcs8::EncodePublicKey as _;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use holdshort_policy::clearance::{Keyring, Refused, VerifiedClearance, verify};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, Event, NotAdmitted, Outcome, Reason, Request, RequestId};
use holdshort_policy::rules::Policy;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::guardrail::{after, claims, key, sign_text, token};
use crate::test_gate::{TestGate, keyed, write};

const SIDECAR: u8 = 9;
const ISSUER: &str = "https://id.test";

/// Each key's file is named for its seed.
fn keyring(changes: Value) -> Keyring {
    let mut operators = json!({
        "ada": {"keys": ["2", "3"], "groups": "team", "email": "ada@a.test", "users": "u-7"},
        "bo": {"keys": "4", "groups": "team"},
        "cy": {"keys": "5", "groups": "team", "role": "admin"},
        "viewer": {"keys": "6", "groups": "team", "role": "viewer"},
        "outsider": {"keys": "7"},
    });
    let members = operators.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, operator| !operator.is_null());
    let text = json!({
        "version": 1,
        "operators": operators,
        "openid": {"issuer": ISSUER, "client_id": "c"},
        "guardrails": {
            "input": {"keys": "1"},
            "treasury": {"operator": true, "approvers": "team", "quorum": 2},
            "anyone": {"operator": true},
        },
    });
    let mut read = |path: &Path| {
        let public = key(path.to_str().unwrap().parse().unwrap()).verifying_key();
        Ok(public.to_public_key_pem(LineEnding::LF).unwrap().into_bytes())
    };
    let mut policy = Policy::load(Path::new("p"), text.to_string().as_bytes(), &mut read).unwrap();
    policy.set_operator_key(&key(SIDECAR).verifying_key().into());
    policy.keyring().clone()
}

fn approval(name: &str, seed: u8, changes: Value) -> String {
    let mut all = json!({"iss": "treasury", "sub": name, "request": Digest::of("pay")});
    all.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let header = r#"{"alg":"EdDSA","typ":"holdshort-approval+jwt"}"#;
    sign_text(header, &claims(all).to_string(), &key(seed))
}

fn signed_in() -> Value {
    json!({"identity": {"iss": ISSUER, "sub": "0042", "email": "Ada@a.test"}})
}

struct Scene {
    gate: TestGate,
    keyring: Keyring,
    policies: u64,
    starts: usize,
    tokens: usize,
}

impl Scene {
    fn new() -> Self {
        let (gate, keyring) = (TestGate::new(), Keyring::default());
        let mut scene = Self { gate, keyring, policies: 1, starts: 0, tokens: 0 };
        scene.reload(json!({}));
        scene
    }

    fn reload(&mut self, changes: Value) {
        (self.keyring, self.policies) = (keyring(changes), self.policies + 1);
        self.gate.tell(Event::Policy(self.keyring.in_force()));
    }

    fn verify(&self, token: &str) -> Result<VerifiedClearance, Refused> {
        verify(token, &self.keyring, after(0))
    }

    fn post(&mut self, token: &str) -> Vec<Effect> {
        match self.gate.inner.admit(&self.verify(token).unwrap(), self.gate.now) {
            Ok(effects) => self.gate.decisions(effects),
            Err(NotAdmitted::Load(load)) => {
                self.gate.decisions(vec![Effect::Load(RequestId(0), load)]);
                self.post(token)
            }
            Err(other) => panic!("{other:?}"),
        }
    }

    fn approve(&mut self, name: &str, seed: u8, mut changes: Value) -> Vec<Effect> {
        self.tokens += 1;
        changes["jti"] = self.tokens.to_string().into();
        self.post(&approval(name, seed, changes))
    }

    fn start(&mut self, mut claims: Value) {
        (claims["verdict"], self.starts) = ("start".into(), self.starts + 1);
        self.gate.post(claims).unwrap();
    }

    fn payment(&self, base: Request) -> Request {
        let mut request = Request { require: ["treasury".into()].into(), ..base };
        request.scope.request = Some(Digest::of("pay"));
        (request.basis.policy, request.basis.starts) = (self.policies, self.starts);
        request
    }

    fn pay(&mut self, id: u64) -> Vec<Effect> {
        self.gate.arrive(id, self.payment(write("r", None, 0)))
    }
}

/// How many allows the release among `effects` rests on.
fn released(effects: &[Effect]) -> Option<usize> {
    effects.iter().find_map(|effect| match effect {
        Effect::Pass(_, grant) => Some(grant.clearances.len()),
        _ => None,
    })
}

#[test]
fn one_person_counts_once_and_all_approvals_are_spent_together() {
    let mut scene = Scene::new();
    scene.pay(1);
    for (seed, changes) in [(2, json!({})), (2, json!({})), (3, json!({})), (SIDECAR, signed_in())]
    {
        assert_eq!(scene.approve("ada", seed, changes), []);
    }

    assert_eq!(released(&scene.approve("bo", 4, json!({}))), Some(5));

    assert_eq!(released(&scene.pay(2)), None);
    assert_eq!(scene.approve("cy", 5, json!({})), []);
    assert_eq!(released(&scene.approve("bo", 4, json!({}))), Some(2));
}

#[test]
fn only_an_approvers_own_signature_on_one_request_is_an_approval() {
    let scene = Scene::new();
    let plain = json!({"iss": "treasury", "sub": "ada", "request": Digest::of("pay")});
    let stranger =
        json!({"identity": {"iss": "https://other.test", "sub": "1", "email": "ada@a.test"}});
    for (token, code) in [
        (approval("viewer", 6, json!({})), "not_approver"),
        (approval("viewer", 6, json!({"verdict": "deny"})), "not_approver"),
        (approval("outsider", 7, json!({})), "not_approver"),
        (approval("ada", 2, json!({"iss": "input"})), "not_approver"),
        (token(plain.clone(), &key(SIDECAR)), "not_approver"),
        (token(plain, &key(2)), "bad_signature"),
        (approval("bo", 2, json!({})), "bad_signature"),
        (approval("ada", SIDECAR, json!({})), "bad_signature"),
        (approval("ada", 2, signed_in()), "bad_signature"),
        (approval("bo", SIDECAR, signed_in()), "bad_signature"),
        (approval("ada", SIDECAR, stranger), "bad_signature"),
        (approval("ada", 2, json!({"request": null})), "malformed"),
        (approval("ada", 2, json!({"verdict": "start", "request": null})), "malformed"),
        (approval("ada", 2, json!({"aud": "staging"})), "wrong_audience"),
        (approval("ada", 2, json!({"exp": 1})), "expired"),
    ] {
        assert_eq!(scene.verify(&token).unwrap_err().code(), code, "{token}");
    }
    assert!(scene.verify(&approval("ada", 2, json!({}))).is_ok());
    assert!(scene.verify(&approval("outsider", 7, json!({"iss": "anyone"}))).is_ok());
}

#[test]
fn nobody_approves_a_run_that_acts_for_themselves() {
    for user in ["ada", "ADA@a.test", "u-7", "0042"] {
        for is_parents in [false, true] {
            let mut scene = Scene::new();
            if is_parents {
                scene.start(json!({"run": "top", "user": user}));
                scene.start(json!({"parent": "top", "user": "someone else"}));
                scene.gate.post(json!({})).unwrap();
            } else {
                scene.start(json!({"user": user}));
            }
            scene.pay(1);
            scene.approve("ada", SIDECAR, signed_in());

            assert_eq!(scene.approve("bo", 4, json!({})), [], "{user}");
            let own = usize::from(is_parents);
            assert_eq!(released(&scene.approve("cy", 5, json!({}))), Some(2 + own));
        }
    }
}

#[test]
fn an_approval_lapses_with_whatever_it_rested_on() {
    let ada = json!({"keys": "2", "groups": "team", "email": "ada@a.test"});
    for (name, value, by_key) in [
        ("role", json!("viewer"), true),
        ("groups", json!("other"), true),
        ("keys", json!("3"), true),
        ("email", json!("new@a.test"), false),
        ("subject", json!("0042"), false),
    ] {
        let mut scene = Scene::new();
        let (seed, changes) = if by_key { (2, json!({})) } else { (SIDECAR, signed_in()) };
        scene.approve("ada", seed, changes);
        scene.approve("bo", 4, json!({}));
        let mut changed = ada.clone();
        changed[name] = value;

        scene.reload(json!({"ada": changed}));
        assert_eq!(released(&scene.pay(1)), None, "{name}");

        scene.reload(json!({"ada": ada}));
        assert_eq!(released(&scene.pay(1)), Some(2));
    }
}

#[test]
fn no_change_of_policy_makes_a_spent_approval_new() {
    let mut scene = Scene::new();
    let (by_key, by_sidecar) =
        (approval("bo", 4, json!({})), approval("ada", SIDECAR, signed_in()));
    scene.post(&by_key);
    scene.post(&by_sidecar);
    assert_eq!(released(&scene.pay(1)), Some(2));

    let renamed = json!({"keys": "4", "groups": "team"});
    scene.reload(json!({"ada": {"subject": "0042", "groups": "team"}, "bo": null, "b": renamed}));
    scene.post(&by_sidecar);
    scene.approve("cy", 5, json!({}));

    assert!(scene.verify(&by_key).is_err());
    assert_eq!(released(&scene.pay(2)), None);
}

#[test]
fn a_retry_rests_on_the_approvals_of_its_original() {
    let mut scene = Scene::new();
    scene.approve("ada", 2, json!({}));
    scene.approve("bo", 4, json!({}));
    let request = scene.payment(keyed("k"));
    assert_eq!(released(&scene.gate.arrive(1, request.clone())), Some(2));
    scene.gate.tell(Event::Settle(RequestId(1), Outcome::Answered { status: 200 }));
    scene.approve("cy", 5, json!({}));

    assert_eq!(released(&scene.gate.arrive(2, request)), Some(2));
}

#[test]
fn one_deny_outweighs_a_quorum() {
    let mut scene = Scene::new();
    scene.approve("ada", 2, json!({}));
    scene.approve("bo", 4, json!({}));
    scene.approve("cy", 5, json!({"verdict": "deny"}));

    assert!(matches!(scene.pay(1).as_slice(), [Effect::Drop(_, Reason::Denied(_))]));
}

const SIGNERS: [(&str, u8); 5] = [("ada", 2), ("ada", 3), ("ada", SIDECAR), ("bo", 4), ("cy", 5)];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Steps 0 to 4 approve, 5 takes `bo` out or puts him back, 6 empties the cache, and the rest pay.
    #[test]
    fn a_payment_goes_exactly_when_two_people_have_an_unspent_approval(
        steps in prop::collection::vec(0..9_usize, 20),
        is_for_cy: bool,
    ) {
        let mut scene = Scene::new();
        scene.start(json!({"user": if is_for_cy { "cy" } else { "a customer" }}));
        let (mut unspent, mut has_bo) = (BTreeSet::new(), true);
        for (step, id) in steps.into_iter().zip(1..) {
            match SIGNERS.get(step) {
                Some(("bo", _)) if !has_bo => {}
                Some(&(name, seed)) => {
                    scene.approve(name, seed, if seed == SIDECAR { signed_in() } else { json!({}) });
                    unspent.insert(name);
                }
                None if step == 5 => {
                    has_bo = !has_bo;
                    scene.reload(if has_bo { json!({}) } else { json!({"bo": null}) });
                }
                None if step == 6 => scene.gate.forget(),
                None => {
                    let counts = |name: &&str| (*name != "bo" || has_bo) && (*name != "cy" || !is_for_cy);
                    let is_met = unspent.iter().copied().filter(counts).count() >= 2;
                    prop_assert_eq!(released(&scene.pay(id)).is_some(), is_met);
                    unspent.retain(|name| !is_met || !counts(name));
                    scene.gate.tell(Event::Leave(RequestId(id)));
                }
            }
        }
    }
}
