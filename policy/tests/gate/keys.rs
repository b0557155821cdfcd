//! Public keys: their two written forms, and the example of RFC 8037, appendix A.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{KeyError, Keyring, PublicKey, Refused, sign, verify};
use serde_json::json;

use crate::guardrail::{after, claims, encode, key, keyring, sign_text, token};

const RFC_PRIVATE: &str = "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A";
const RFC_PUBLIC: &str = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo";
const RFC_SIGNED: &str = "eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc.\
    hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg";

/// The last byte of each algorithm's object identifier (RFC 8410).
const ED25519: u8 = 112;
const X25519: u8 = 110;

fn bytes(text: &str) -> [u8; 32] {
    URL_SAFE_NO_PAD.decode(text).unwrap().try_into().unwrap()
}

fn pem(algorithm: u8, key: [u8; 32]) -> String {
    let der = [&[48, 42, 48, 5, 6, 3, 43, 101, algorithm, 3, 33, 0], key.as_slice()].concat();
    format!("-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n", STANDARD.encode(der))
}

fn keyring_of(key: PublicKey) -> Keyring {
    let guardrails = [("input".into(), vec![key])].into();
    Keyring { audience: "holdshort".into(), guardrails, ..Keyring::default() }
}

/// The example's payload is no clearance, so it vouches for the signer that vouches for `verify`.
#[test]
fn tokens_are_signed_and_verified_as_in_rfc_8037() {
    let private = SigningKey::from_bytes(&bytes(RFC_PRIVATE));
    let example = sign_text(r#"{"alg":"EdDSA"}"#, "Example of Ed25519 signing", &private);
    assert_eq!(example, RFC_SIGNED);
    let keyring = keyring_of(serde_json::from_value(json!(RFC_PUBLIC)).unwrap());

    assert!(verify(&token(json!({}), &private), &keyring, after(0)).is_ok());
    assert!(matches!(verify(RFC_SIGNED, &keyring, after(0)), Err(Refused::Malformed(_))));

    let ours = sign(&serde_json::from_value(claims(json!({}))).unwrap(), &private).unwrap();
    let payload = URL_SAFE_NO_PAD.decode(ours.split('.').nth(1).unwrap()).unwrap();
    let payload = String::from_utf8(payload).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&payload).unwrap(), claims(json!({})));
    assert_eq!(ours, sign_text(r#"{"alg":"EdDSA","typ":"JWT"}"#, &payload, &private));
}

#[test]
fn a_key_file_is_recorded_as_the_x_of_its_jwk_however_it_was_saved() {
    let clean = pem(ED25519, bytes(RFC_PUBLIC));
    for text in [
        clean.clone(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("\n  {}", clean.replace('\n', " \n\n\t")),
    ] {
        assert_eq!(json!(PublicKey::from_pem(&text).unwrap()), RFC_PUBLIC, "{text:?}");
    }
}

#[test]
fn a_file_that_holds_no_usable_public_key_is_refused() {
    let good = pem(ED25519, bytes(RFC_PUBLIC));
    for label in ["PRIVATE KEY", "ENCRYPTED PRIVATE KEY", "OPENSSH PRIVATE KEY"] {
        let text = good.replace("PUBLIC KEY", label);
        assert!(matches!(PublicKey::from_pem(&text), Err(KeyError::Private)), "{label}");
    }
    for text in [
        String::new(),
        RFC_PUBLIC.into(),
        good.replace("PUBLIC KEY", "CERTIFICATE"),
        good.replace("-----END PUBLIC KEY-----", ""),
        pem(X25519, bytes(RFC_PUBLIC)),
    ] {
        assert!(matches!(PublicKey::from_pem(&text), Err(KeyError::Unreadable)), "{text:?}");
    }
    for text in ["", "AAAA", "not base64!"] {
        assert!(serde_json::from_value::<PublicKey>(json!(text)).is_err(), "{text:?}");
    }
}

/// With the neutral point for a key, one signature would hold for every message.
#[test]
fn a_key_of_small_order_verifies_nothing() {
    let mut neutral = [0; 32];
    neutral[0] = 1;
    assert!(matches!(PublicKey::from_pem(&pem(ED25519, neutral)), Err(KeyError::Unreadable)));

    let keyring = keyring_of(serde_json::from_value(json!(encode(neutral))).unwrap());
    let honest = token(json!({}), &key(1));
    let (signed, _) = honest.rsplit_once('.').unwrap();
    let forged = format!("{signed}.{}", encode([neutral, [0; 32]].concat()));
    assert_eq!(verify(&forged, &keyring, after(0)).unwrap_err().code(), "bad_signature");
}

#[test]
fn a_signer_is_one_key_as_one_guardrail_to_one_audience() {
    let (old, new) = (key(1), key(2));
    let both = keyring([("input", &old), ("input", &new), ("fraud", &old)]);
    let signer = verify(&token(json!({}), &old), &both, after(0)).unwrap().signer;
    let counts_in = |keyring: Keyring| keyring.signers().any(|other| other == signer);

    assert!(counts_in(keyring([("input", &old)])));
    assert!(!counts_in(keyring([("input", &new), ("fraud", &old)])));
    assert!(!counts_in(Keyring { audience: "staging".into(), ..both }));
}
