//! Clearances: a guardrail's signed verdict on a run, an idempotency key or one request.

mod approval;
mod claims;
pub(crate) mod jws;
mod keyring;
mod keys;
mod refused;
mod roster;
mod stored;
mod token;

pub use self::approval::sign_approval;
pub use self::claims::{Audience, Claims, MAX_NAME, Profile, Scope, Stage, Verdict, is_name};
pub use self::keyring::{Keyring, Signer, Signers};
pub use self::keys::{KeyError, PublicKey, pem_block};
pub use self::refused::Refused;
pub(crate) use self::roster::is_same_name;
pub use self::roster::{Authenticated, Identity, OpenId, Operator, OperatorRole, Quorum, Roster};
pub use self::stored::Clearance;
pub use self::token::{
    LEEWAY, VerifiedClearance, authenticate, is_signed_by, sign, unverified_claims, verify,
};
