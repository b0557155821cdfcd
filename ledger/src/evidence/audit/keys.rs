//! Verifies one log's tokens, with the keys in its policy records and those that the auditor pins.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::{
    Authenticated, Clearance, Keyring, Profile, Refused, Roster, Signer, Verdict, authenticate,
    is_signed_by, unverified_claims, verify,
};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::Timestamp;

use super::trust::Trust;
use crate::CheckFields;
use crate::evidence::Entry;

#[derive(Default)]
pub struct GuardrailKeys {
    /// Every keyring that has been in force, with the current one last.
    keyrings: Vec<Keyring>,
    in_force: HashSet<Signer>,
    pinned: HashSet<Signer>,
}

impl GuardrailKeys {
    pub fn set_keyring(&mut self, keyring: Keyring, trust: &Trust) {
        self.in_force = keyring.signers().collect();
        self.pinned.extend(pinned(&keyring, trust).signers());
        self.keyrings.retain(|earlier| *earlier != keyring);
        self.keyrings.push(keyring);
    }

    pub fn is_in_force(&self, signer: Signer) -> bool {
        self.in_force.contains(&signer)
    }

    pub fn roster(&self) -> Option<&Roster> {
        Some(&self.keyrings.last()?.roster)
    }

    /// Returns the clearance in a token, if a current key signed it.
    pub fn open_token(&self, token: &str) -> Option<Clearance> {
        authenticate(token, self.keyrings.last()?).ok()
    }

    /// Returns a record's clearance, if its token is validly signed and agrees with the record.
    pub fn open(&self, entry: &Entry, trust: &Trust) -> Result<Clearance> {
        let current = self.keyrings.last().context("no policy record comes before it")?;
        let token = entry.token.as_deref().context("it has no token")?;
        let clearance = if entry.learned {
            let pinned = pinned(current, trust);
            let mut keyrings = self.keyrings.iter().rev().chain([&pinned]);
            let signed = keyrings.find_map(|keyring| authenticate(token, keyring).ok());
            signed.or_else(|| unverified(entry)).context("it is incomplete")?
        } else {
            match verify(token, current, entry.time.into()) {
                // It may have expired on its way to the ledger. That matters only to a release.
                Err(Refused::Expired(_)) => authenticate(token, current),
                result => result.map(|verified| Clearance::clone(&verified)),
            }
            .context("its token is not valid")?
        };

        let Profile { agent, session, parent, .. } =
            clearance.profile.as_deref().cloned().unwrap_or_default();
        ensure!(
            (entry.id, entry.verdict) == (Some(clearance.id), Some(clearance.verdict))
                && entry.guardrail.as_ref() == Some(&clearance.guardrail)
                && entry.scope() == clearance.scope
                && operator(entry) == clearance.operator
                && (&entry.agent, &entry.session, &entry.parent) == (&agent, &session, &parent),
            "it does not say what its token says"
        );
        if entry.signed_for.as_deref() == Some("check") || entry.reply.is_some() {
            let subject = unverified_claims(token).and_then(|mut it| it.others.remove("sub"));
            ensure!(
                subject.is_some_and(|it| it == CheckFields { reply: entry.reply }.subject()),
                "its token was not signed for the check's reply that it names"
            );
        }
        let guardrail = &clearance.guardrail;
        if let Some(operator) = &clearance.operator {
            check_operator_pin(operator, &clearance, token, trust).map(|()| clearance)
        } else if trust.pins.is_empty()
            || clearance.verdict.restricts()
            || self.pinned.contains(&clearance.signer)
        {
            Ok(clearance)
        } else if trust.pins.contains_key(guardrail) {
            bail!("it is not signed by a key that is pinned for the guardrail {guardrail:?}")
        } else {
            bail!("no key is pinned for its guardrail {guardrail:?}; pin every guardrail, or none")
        }
    }
}

fn pinned(keyring: &Keyring, trust: &Trust) -> Keyring {
    let (audience, guardrails) = (keyring.audience.clone(), trust.pins.clone());
    Keyring { audience, guardrails, roster: Roster::default() }
}

fn operator(entry: &Entry) -> Option<Arc<Authenticated>> {
    Some(Authenticated { name: entry.operator.clone()?, identity: entry.identity.clone() }.into())
}

/// An operator's own key is pinned under their name. The sidecar's, which signs after a sign-in,
/// is pinned under the guardrail's.
fn check_operator_pin(
    operator: &Authenticated,
    clearance: &Clearance,
    token: &str,
    trust: &Trust,
) -> Result<()> {
    let (pins, kind, name) = match operator.identity {
        None => (&trust.operator_pins, "operator", &operator.name),
        Some(_) => (&trust.pins, "guardrail", &clearance.guardrail),
    };
    ensure!(
        trust.pins.is_empty() && trust.operator_pins.is_empty()
            || clearance.verdict.restricts()
            || pins.get(name).into_iter().flatten().any(|key| is_signed_by(token, key)),
        "it is not signed by a key that is pinned for the {kind} {name:?}"
    );
    Ok(())
}

/// Builds a clearance from its record alone, when another replica verified it with a key that this
/// log never had. Its signer is never in force, so it can stop a release but cannot clear one.
fn unverified(entry: &Entry) -> Option<Clearance> {
    let Entry { agent, session, parent, .. } = entry.clone();
    let user = entry.token.as_deref().and_then(unverified_claims).and_then(|it| it.profile.user);
    let profile = Profile { agent, user, session, parent, ..Profile::default() };
    Some(Clearance {
        id: entry.id?,
        guardrail: entry.guardrail.clone()?,
        signer: Signer(Digest([0; 32])),
        verdict: entry.verdict?,
        scope: entry.scope(),
        expires: Timestamp::default(),
        stage: None,
        reason: None,
        profile: (entry.verdict == Some(Verdict::Start)).then(|| profile.into()),
        operator: operator(entry),
    })
}
