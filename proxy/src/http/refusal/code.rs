//! Each kind of refusal, and how it looks on the wire.

use http::StatusCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    BadRequest,
    AmbiguousRequest,
    CannotSign,
    PolicyDenied,
    PolicyError,
    GuardrailDenied,
    ClearanceTimeout,
    ClearanceRefused,
    RunEnded,
    Abandoned,
    ApprovalPending,
    BudgetExceeded,
    Halted,
    Unauthorized,
    /// The operator's role does not reach that far.
    Forbidden,
    SignInFailed,
    NotApprover,
    OwnRun,
    AlreadyApproved,
    /// A request to the control API that another site's page may have made.
    CrossSite,
    NotFound,
    NotAsked,
    PasswordRequired,
    ClientTimeout,
    OutcomeUnknown,
    OriginalInFlight,
    AnswerNotKept,
    BodyTooLarge,
    UnsupportedEncoding,
    IdempotencyMismatch,
    RunRequired,
    HeadersTooLarge,
    /// Nothing was sent.
    UpstreamUnreachable {
        timed_out: bool,
    },
    /// It may have been sent.
    UpstreamFailed {
        timed_out: bool,
    },
    /// No access token could be had, so nothing was sent.
    CredentialUnavailable,
    UnreadableAnswer,
    Overloaded,
    LedgerUnavailable,
    BreakerOpen,
    ShuttingDown,
    /// A token posted to the control API.
    Token {
        name: &'static str,
        status: u16,
    },
}

impl Code {
    /// Its name, status and reason phrase.
    fn row(self) -> (&'static str, u16, &'static str) {
        let gateway = |timed_out| if timed_out { 504 } else { 502 };
        match self {
            Self::BadRequest => ("bad_request", 400, "Bad Request"),
            Self::AmbiguousRequest => ("ambiguous_request", 400, "Ambiguous Request"),
            Self::CannotSign => ("cannot_sign", 400, "Request Cannot Be Signed"),
            Self::PolicyDenied => ("policy_denied", 403, "Denied By Policy"),
            Self::PolicyError => ("policy_error", 403, "Policy Could Not Be Evaluated"),
            Self::GuardrailDenied => ("guardrail_denied", 403, "Denied By Guardrail"),
            Self::ClearanceTimeout => ("clearance_timeout", 403, "Not Cleared In Time"),
            Self::ClearanceRefused => ("clearance_refused", 403, "Clearance Refused"),
            Self::RunEnded => ("run_ended", 403, "Run Ended"),
            Self::Abandoned => ("abandoned", 403, "Abandoned While Held"),
            Self::ApprovalPending => ("approval_pending", 403, "Approval Pending"),
            Self::BudgetExceeded => ("budget_exceeded", 403, "Budget Exceeded"),
            Self::Halted => ("halted", 403, "Halted By Operator"),
            Self::Unauthorized => ("unauthorized", 401, "Operator Token Required"),
            Self::Forbidden => ("forbidden", 403, "Forbidden For This Role"),
            Self::SignInFailed => ("sign_in_failed", 403, "Sign-In Failed"),
            Self::NotApprover => ("not_approver", 403, "Not An Approver"),
            Self::OwnRun => ("own_run", 403, "Cannot Approve Own Run"),
            Self::AlreadyApproved => ("already_approved", 409, "Already Approved"),
            Self::CrossSite => ("cross_site", 403, "Cross-Site Request"),
            Self::NotAsked => ("not_asked", 409, "No Person Is Asked"),
            Self::NotFound => ("not_found", 404, "Not Found"),
            Self::PasswordRequired => {
                ("proxy_authentication_required", 407, "Proxy Authentication Required")
            }
            Self::ClientTimeout => ("client_timeout", 408, "Request Sent Too Slowly"),
            Self::OutcomeUnknown => ("outcome_unknown", 409, "Outcome Unknown"),
            Self::OriginalInFlight => ("original_in_flight", 409, "Original Still In Flight"),
            Self::AnswerNotKept => ("answer_not_kept", 409, "Done But Answer Not Kept"),
            Self::BodyTooLarge => ("body_too_large", 413, "Body Too Large"),
            Self::UnsupportedEncoding => ("unsupported_encoding", 415, "Unsupported Encoding"),
            Self::IdempotencyMismatch => ("idempotency_mismatch", 422, "Idempotency Key Reused"),
            Self::RunRequired => ("run_required", 428, "Run Required"),
            Self::HeadersTooLarge => ("headers_too_large", 431, "Headers Too Large"),
            Self::UpstreamUnreachable { timed_out } => {
                ("upstream_unreachable", gateway(timed_out), "Upstream Unreachable")
            }
            Self::UpstreamFailed { timed_out } => {
                ("upstream_failed", gateway(timed_out), "Upstream Failed")
            }
            Self::CredentialUnavailable => ("credential_unavailable", 502, "No Access Token"),
            Self::UnreadableAnswer => ("unreadable_answer", 502, "Answer Cannot Be Screened"),
            Self::Overloaded => ("overloaded", 503, "Overloaded"),
            Self::LedgerUnavailable => ("ledger_unavailable", 503, "Ledger Unavailable"),
            Self::BreakerOpen => ("breaker_open", 503, "Breaker Open"),
            Self::ShuttingDown => ("shutting_down", 503, "Shutting Down"),
            Self::Token { name, status } => (name, status, "Clearance Refused"),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn status(self) -> StatusCode {
        StatusCode::from_u16(self.row().1).unwrap_or(StatusCode::FORBIDDEN)
    }

    pub fn phrase(self) -> &'static str {
        self.row().2
    }

    /// Whether a breaker that counts denials counts this.
    pub fn is_denial(self) -> bool {
        matches!(self, Self::PolicyDenied | Self::GuardrailDenied | Self::BudgetExceeded)
    }

    /// Whether it follows a release, and is recorded as that request's outcome.
    pub fn is_upstreams(self) -> bool {
        matches!(
            self,
            Self::UpstreamUnreachable { .. }
                | Self::UpstreamFailed { .. }
                | Self::CredentialUnavailable
        )
    }

    /// Its error type under RFC 9209.
    pub fn proxy_error(self) -> &'static str {
        match self {
            Self::UpstreamUnreachable { timed_out: true } => "connection_timeout",
            Self::UpstreamUnreachable { timed_out: false } => "destination_unavailable",
            Self::UpstreamFailed { timed_out: true } => "http_response_timeout",
            Self::UpstreamFailed { timed_out: false } => "connection_terminated",
            _ if self.status() == StatusCode::FORBIDDEN => "http_request_denied",
            _ if self.status().is_client_error() => "http_request_error",
            _ => "proxy_internal_response",
        }
    }
}
