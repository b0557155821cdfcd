//! Clearances: a guardrail's signed verdict on a run, an idempotency key or one request.

mod claims;
pub(crate) mod jws;
mod keys;
mod refused;
mod stored;
mod token;

pub use self::claims::{Audience, Claims, MAX_NAME, Profile, Scope, Stage, Verdict, is_name};
pub use self::keys::{KeyError, Keyring, PublicKey, Signer, pem_block};
pub use self::refused::Refused;
pub use self::stored::Clearance;
pub use self::token::{LEEWAY, VerifiedClearance, authenticate, sign, unverified_claims, verify};
