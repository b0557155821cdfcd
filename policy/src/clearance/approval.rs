//! A named operator's verdict on one request: a clearance with a `typ` of its own, whose `sub` is
//! the operator. Their own key signs it, or a sidecar's does for the `identity` that signed in.

use ed25519_dalek::SigningKey;

use super::jws::{self, Jws};
use super::{Authenticated, Claims, Identity, Keyring, Refused, Signer, Verdict};

pub(super) const TYPE: &str = "holdshort-approval+jwt";

impl Claims {
    /// Names the operator whose verdict this is.
    pub fn by(mut self, operator: &Authenticated) -> Self {
        self.others.insert("sub".into(), (*operator.name).into());
        let identity = operator.identity.as_ref().and_then(|it| serde_json::to_value(it).ok());
        self.others.extend(identity.map(|identity| ("identity".into(), identity)));
        self
    }
}

pub fn sign_approval(claims: &Claims, key: &SigningKey) -> Result<String, serde_json::Error> {
    jws::sign(TYPE, claims, key)
}

/// Who signed a token.
pub(super) struct Signature {
    pub signer: Signer,
    /// What the clearance's id is made from. No change of policy may change it for the same token,
    /// or a spent approval could be posted again as a new one.
    pub key: Signer,
    pub operator: Option<Authenticated>,
}

/// Checks who signed, and that they may give this verdict. It takes their claims out of `claims`.
pub(super) fn open(
    jws: &Jws<'_>,
    claims: &mut Claims,
    keyring: &Keyring,
) -> Result<Signature, Refused> {
    let malformed = |why: &str| Refused::Malformed(why.into());
    let name = claims.others.remove("sub");
    let name = name.as_ref().and_then(|name| name.as_str());
    let name = name.ok_or_else(|| malformed("`sub` must be the operator's name"))?;
    let identity = claims.others.remove("identity").map(serde_json::from_value::<Identity>);
    let identity = identity.transpose().map_err(|_| malformed("`identity` cannot be read"))?;

    let roster = &keyring.roster;
    let unsigned = || Refused::OperatorSignature(name.into());
    let operator = roster.operators.get(name).ok_or_else(unsigned)?;
    let signature = jws.signature()?;
    let openid = match &identity {
        Some(identity) if roster.with_identity(identity).is_none_or(|it| **it != *name) => {
            return Err(unsigned());
        }
        Some(_) => roster.openid.as_ref(),
        None => None,
    };
    let keys = openid.map_or(&operator.keys, |openid| &openid.keys);
    let key = keys.iter().find(|key| key.verifies(jws.signed, &signature)).ok_or_else(unsigned)?;
    let own = keyring.key_signer(&claims.iss, name, key);
    let signer =
        openid.map_or(own, |it| keyring.openid_signer(&claims.iss, (name, operator), it, key));

    let is_permitted = match claims.verdict {
        Verdict::Allow => roster.may_approve(name, &claims.iss),
        Verdict::Deny => roster.may_deny(name, &claims.iss),
        Verdict::Start | Verdict::End => return Err(malformed("an operator allows or denies")),
    };
    if !is_permitted {
        return Err(Refused::NotApprover(name.into(), claims.iss.to_string()));
    }
    if claims.scope.request.is_none() {
        return Err(malformed("an operator's verdict is about one request: give `request`"));
    }
    Ok(Signature {
        signer,
        key: own,
        operator: Some(Authenticated { name: name.into(), identity }),
    })
}
