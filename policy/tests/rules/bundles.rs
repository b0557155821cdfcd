//! A bundle is the policy that was signed, or it is nothing.

use std::path::Path;

use ed25519_dalek::SigningKey;
use holdshort_policy::rules::Policy;
use proptest::prelude::*;

use crate::support::{HEAD, files, load, request, seeded};

const TEAM: &str = "version: 1\nrules: [{ name: team, match: { path: /x }, action: deny }]";

fn text() -> String {
    format!(
        "{HEAD}include: teams/team.yaml\nrules: [{{ name: all, match: {{ host: a.test }}, action: allow }}]"
    )
}

fn key(seed: u8) -> SigningKey {
    SigningKey::from_bytes(&[seed; 32])
}

fn bundle() -> String {
    let name = Path::new("source/policy.yaml");
    Policy::sign(name, text().as_bytes(), &mut files(TEAM), 7, &key(1)).unwrap().1
}

fn open(bundle: &[u8], seed: u8) -> Result<Policy, String> {
    let authority = key(seed).verifying_key().into();
    Policy::load_bundle(Path::new("/etc/p.bundle"), bundle, &authority).map_err(|it| it.to_string())
}

#[test]
fn it_carries_its_keys_and_includes_to_another_folder() {
    let policy = open(format!("\u{feff}{}\r\n", bundle()).as_bytes(), 1).unwrap();

    assert_eq!(policy.serial(), Some(7));
    assert_eq!(policy.digest(), load(&text(), TEAM).unwrap().digest());
    assert_ne!(policy.digest(), load(&text(), "version: 1").unwrap().digest());
    assert_eq!(policy.text(), format!("{}\n--- # teams/team.yaml\n{TEAM}", text()));
    assert_eq!(["/", "/x"].map(|it| request("GET", it).word(&policy)), ["allow", "policy_denied"]);
}

#[test]
fn it_counts_only_with_the_authoritys_key() {
    assert!(open(bundle().as_bytes(), 2).unwrap_err().contains("not the authority's"));
    assert!(open(text().as_bytes(), 1).unwrap_err().contains("not a signed bundle"));
    assert!(load(&bundle(), "").unwrap_err().to_string().contains("no key to check it with"));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_change_to_it_goes_unnoticed(at: prop::sample::Index, bit in 0..8) {
        let mut bytes = bundle().into_bytes();
        *at.get_mut(&mut bytes) ^= 1u8 << bit;
        prop_assert!(open(&bytes, 1).is_err());
    }
}
