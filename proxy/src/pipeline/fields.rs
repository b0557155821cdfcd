//! What a request's records say about it, shared with those records until it changes.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use holdshort_ledger::RequestFields;

/// A change copies the fields only if a record or a question still has them.
pub(super) struct SharedFields(Arc<RequestFields>);

impl SharedFields {
    pub fn share(&self) -> Arc<RequestFields> {
        self.0.clone()
    }
}

impl From<RequestFields> for SharedFields {
    fn from(fields: RequestFields) -> Self {
        Self(fields.into())
    }
}

impl Deref for SharedFields {
    type Target = RequestFields;

    fn deref(&self) -> &RequestFields {
        &self.0
    }
}

impl DerefMut for SharedFields {
    fn deref_mut(&mut self) -> &mut RequestFields {
        Arc::make_mut(&mut self.0)
    }
}
