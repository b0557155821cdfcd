//! Who is calling an operator's route, and what their role lets them do.

use std::sync::Arc;

use holdshort_ledger::Attribution;
use holdshort_policy::clearance::{Authenticated, OperatorRole};
use http::Method;

use crate::http::refusal::{Code, Refusal};

#[derive(Clone)]
pub struct Principal {
    /// It is `None` for the shared token.
    pub operator: Option<Authenticated>,
    pub role: OperatorRole,
}

impl Principal {
    pub const SHARED_TOKEN: Self = Self { operator: None, role: OperatorRole::Admin };

    /// A route that changes something needs an admin, unless it is listed here.
    pub fn authorize(&self, method: &Method, path: &str) -> Result<(), Refusal> {
        let needed = if matches!(*method, Method::GET | Method::HEAD) {
            OperatorRole::Viewer
        } else if path == "/v1/halt" || path.starts_with("/v1/holds/") {
            OperatorRole::Approver
        } else {
            OperatorRole::Admin
        };
        if self.role >= needed {
            return Ok(());
        }
        let detail = format!("This needs the role {needed}, and yours is {}.", self.role);
        Err(Refusal::new(Code::Forbidden, detail))
    }

    /// What the ledger says of them. A named operator goes by their own name, whatever `who` says.
    pub fn attribution(&self, who: Option<Arc<str>>, why: Option<Arc<str>>) -> Attribution {
        let given = |text: Option<Arc<str>>| text.filter(|text| !text.trim().is_empty());
        match &self.operator {
            Some(operator) => Attribution::of_operator(operator, given(why)),
            None => Attribution { who: given(who), why: given(why), ..Attribution::default() },
        }
    }
}
