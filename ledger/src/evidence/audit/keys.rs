//! Verifies one log's tokens, with the keys in its policy records and those that the auditor pins.

use std::collections::HashSet;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::{
    Clearance, Keyring, Profile, Refused, Signer, Verdict, authenticate, unverified_claims, verify,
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
        if trust.pins.is_empty()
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
    Keyring { audience: keyring.audience.clone(), guardrails: trust.pins.clone() }
}

/// Builds a clearance from its record alone, when another replica verified it with a key that this
/// log never had. Its signer is never in force, so it can stop a release but cannot clear one.
fn unverified(entry: &Entry) -> Option<Clearance> {
    let Entry { agent, session, parent, .. } = entry.clone();
    let profile = Profile { agent, session, parent, ..Profile::default() };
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
    })
}
