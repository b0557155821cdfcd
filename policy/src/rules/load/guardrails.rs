//! Loads the guardrails and their keys.

use super::Loader;
use super::schema::{File, Guardrail};
use super::yaml::Text;
use crate::clearance::{PublicKey, is_name};

impl Loader<'_, '_> {
    pub(super) fn guardrails(&mut self, file: &File) {
        if let Some(audience) = file.audience.as_ref().filter(|it| it.value.trim().is_empty()) {
            self.error(audience.referenced, "`audience` is empty");
        }
        for (name, guardrail) in file.guardrails.value().into_iter().flatten() {
            let Guardrail { keys, ask, operator } = &guardrail.value;
            if !is_name(name) {
                self.error(guardrail.referenced, "a guardrail's name is printable ASCII");
            }
            let unsupported = [("ask", ask.place()), ("operator", operator.set())];
            self.forbid(&unsupported, "is not supported by this version of Holdshort");
            if keys.is_none() && unsupported.iter().all(|(_, place)| place.is_none()) {
                let help =
                    format!("run `holdshort keygen {name}`, and add `keys: [{name}.pub.pem]`");
                self.advise(guardrail.referenced, format!("guardrail `{name}` has no keys"), help);
            }
            let keys = keys.items().iter().filter_map(|file| self.key(file)).collect();
            self.keyring.guardrails.insert(name.as_str().into(), keys);
        }
    }

    fn key(&mut self, file: &Text) -> Option<PublicKey> {
        let (path, bytes) = self.file(file)?;
        PublicKey::from_pem(&String::from_utf8_lossy(&bytes))
            .map_err(|why| {
                self.error(file.referenced, format!("cannot use {}: {why}", path.display()))
            })
            .ok()
    }
}
