//! Why a token was not accepted.

/// The text completes "The clearance was refused: ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    #[error("it is malformed: {0}")]
    Malformed(String),
    #[error("its claim {0:?} is not known here, so the limit that it sets could not be enforced")]
    UnknownClaim(String),
    #[error("its `alg` is {0:?}; sign it with Ed25519 (`alg` \"EdDSA\")")]
    Algorithm(String),
    #[error("its `iss` is {0:?}, and the policy has no guardrail of that name")]
    UnknownGuardrail(String),
    #[error("its signature was not made by any key of the guardrail {0:?}")]
    Signature(String),
    #[error("its signature does not prove that it is from an operator named {0:?}")]
    OperatorSignature(String),
    #[error("the operator {0:?} may not give this verdict for the guardrail {1:?}")]
    NotApprover(String, String),
    #[error("only its named approvers may allow for the guardrail {0:?}")]
    ApproversOnly(String),
    #[error("its audience (`aud`) is not {0:?}")]
    Audience(String),
    #[error("it expired {0} s ago; sign a new one")]
    Expired(u64),
    #[error("it is not valid for another {0} s; check the guardrail's clock")]
    Premature(u64),
}

impl Refused {
    /// A short, fixed name for programs and metrics.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "malformed",
            Self::UnknownClaim(_) => "unknown_claim",
            Self::Algorithm(_) => "wrong_algorithm",
            Self::UnknownGuardrail(_) => "unknown_guardrail",
            Self::Signature(_) | Self::OperatorSignature(_) => "bad_signature",
            Self::NotApprover(..) | Self::ApproversOnly(_) => "not_approver",
            Self::Audience(_) => "wrong_audience",
            Self::Expired(_) => "expired",
            Self::Premature(_) => "not_yet_valid",
        }
    }
}
