//! Whose signatures count in one log: the keys in its policy records, and those that the auditor pins.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::{
    Clearance, Keyring, Profile, PublicKey, Refused, Signer, Verdict, authenticate, verify,
};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::Timestamp;

use crate::evidence::Entry;

/// Each guardrail's keys, as the auditor knows them. If empty, the ledger is believed.
pub type Pins = BTreeMap<Arc<str>, Vec<PublicKey>>;

#[derive(Default)]
pub struct Keys {
    /// Each keyring that has been in force, the present one last.
    keyrings: Vec<Keyring>,
    in_force: HashSet<Signer>,
    pinned: HashSet<Signer>,
}

impl Keys {
    pub fn enforce(&mut self, keyring: Keyring, pins: &Pins) {
        self.in_force = keyring.signers().collect();
        self.pinned.extend(pinned(&keyring, pins).signers());
        self.keyrings.retain(|earlier| *earlier != keyring);
        self.keyrings.push(keyring);
    }

    pub fn is_in_force(&self, signer: Signer) -> bool {
        self.in_force.contains(&signer)
    }

    /// The clearance in a token, if a key that is in force signed it.
    pub fn open_token(&self, token: &str) -> Option<Clearance> {
        authenticate(token, self.keyrings.last()?).ok()
    }

    /// The clearance in a record, if its token is signed as it should be and says what the record does.
    pub fn open(&self, entry: &Entry, pins: &Pins) -> Result<Clearance> {
        let present = self.keyrings.last().context("no policy record comes before it")?;
        let token = entry.token.as_deref().context("it has no token")?;
        let clearance = if entry.learned {
            let pinned = pinned(present, pins);
            let mut keyrings = self.keyrings.iter().rev().chain([&pinned]);
            let signed = keyrings.find_map(|keyring| authenticate(token, keyring).ok());
            signed.or_else(|| hearsay(entry)).context("it is incomplete")?
        } else {
            match verify(token, present, entry.time.into()) {
                // It may have expired on its way to the ledger. That matters only to a release.
                Err(Refused::Expired(_)) => authenticate(token, present),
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
        let guardrail = &clearance.guardrail;
        if pins.is_empty()
            || clearance.verdict.restricts()
            || self.pinned.contains(&clearance.signer)
        {
            Ok(clearance)
        } else if pins.contains_key(guardrail) {
            bail!("it is not signed by a key that is pinned for the guardrail {guardrail:?}")
        } else {
            bail!("no key is pinned for its guardrail {guardrail:?}; pin every guardrail, or none")
        }
    }
}

fn pinned(keyring: &Keyring, pins: &Pins) -> Keyring {
    Keyring { audience: keyring.audience.clone(), guardrails: pins.clone() }
}

/// A clearance that another replica took under a key which this one has not had, as its record tells
/// it. Its signer is never in force, so it can stop a release, but only its token can clear one.
fn hearsay(entry: &Entry) -> Option<Clearance> {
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
