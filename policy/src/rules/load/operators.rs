//! Loads the named operators, their OpenID provider, and each guardrail's approvers.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::sync::Arc;

use serde_saphyr::{Location, Spanned};

use super::loader::Loader;
use super::schema::{self, File};
use super::values::is_label;
use super::yaml::{Given, List, Text};
use crate::clearance::{OpenId, Operator, OperatorRole, PublicKey, Quorum, is_same_name};
use crate::rules::problems::suggest;

type Groups = BTreeMap<String, BTreeSet<Arc<str>>>;

impl Loader<'_, '_> {
    /// The guardrails must have been loaded.
    pub(super) fn operators(&mut self, file: &File) {
        self.policy.keyring.roster.openid = file.openid.value().map(|given| self.openid(given));
        let mut groups = Groups::new();
        let operators = || file.operators.value().into_iter().flatten();
        for (name, given) in operators() {
            let operator = self.operator(name, given);
            self.policy.keyring.roster.operators.insert(name.as_str().into(), operator);
            for group in given.value.groups.items() {
                if operators().any(|(name, _)| *name == group.value) {
                    let message = format!("`{}` is an operator's name", group.value);
                    self.advise(group.referenced, message, "give the group another name");
                }
                groups.entry(group.value).or_default().insert(name.as_str().into());
            }
        }
        for (name, given) in file.guardrails.value().into_iter().flatten() {
            let quorum = self.quorum(&given.value, &groups);
            let roster = &mut self.policy.keyring.roster;
            // Without operators there is nothing to say, and the policy's record stays as it was.
            let quorum = quorum.filter(|it| it.approvers.is_some() || !roster.operators.is_empty());
            roster.quorums.extend(quorum.map(|quorum| (name.as_str().into(), quorum)));
        }
    }

    fn openid(&mut self, given: &schema::OpenId) -> OpenId {
        let url = self.url(&given.issuer);
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        if url.scheme_str() == Some("http") && !is_local {
            let help = "use `https`; plain HTTP will do only on this machine";
            self.advise(given.issuer.referenced, "anyone on the way could forge a sign-in", help);
        }
        let client_id = self.plain_text(&given.client_id);
        OpenId { issuer: given.issuer.value.clone(), client_id, keys: Vec::new() }
    }

    fn plain_text(&mut self, text: &Text) -> String {
        if !is_label(&text.value) {
            self.error(text.referenced, "this must be visible text, with no space at either end");
        }
        text.value.clone()
    }

    fn operator(&mut self, name: &str, given: &Spanned<schema::Operator>) -> Operator {
        let schema::Operator { keys, role, email, subject, users, .. } = &given.value;
        if !is_label(name) {
            let message = "an operator's name is visible text, with no space at either end";
            self.error(given.referenced, message);
        }
        if let Some(email) = email.as_ref().filter(|email| !email.value.contains('@')) {
            self.error(email.referenced, format!("`{}` is not an email address", email.value));
        }
        self.refuse_taken(name, given.referenced);
        for text in email.iter().chain(subject.iter()) {
            self.refuse_taken(&text.value, text.referenced);
        }
        let operator = Operator {
            role: role.value().copied().unwrap_or_default(),
            keys: keys.items().iter().filter_map(|file| self.operator_key(file)).collect(),
            email: email.as_ref().map(|text| self.plain_text(text)),
            subject: subject.as_ref().map(|text| self.plain_text(text)),
            users: users.items().iter().map(|text| self.plain_text(text)).collect(),
        };
        if keys.is_none() && !self.can_authenticate(&operator) {
            let help = format!(
                "add `keys: [{name}.pub.pem]`, or `email` together with the policy's `openid`"
            );
            self.flaw(given.referenced, format!("`{name}` has no way to prove who they are"), help);
        }
        operator
    }

    fn can_authenticate(&self, operator: &Operator) -> bool {
        let has_identity = operator.email.is_some() || operator.subject.is_some();
        !operator.keys.is_empty() || has_identity && self.policy.keyring.roster.openid.is_some()
    }

    /// One person under two names could make a quorum alone.
    fn refuse_taken(&mut self, text: &str, place: Location) {
        let has_it = |(name, it): &(&Arc<str>, &Operator)| {
            let names = it.email.iter().chain(&it.subject).map(String::as_str);
            names.chain([&***name]).any(|taken| is_same_name(taken, text))
        };
        if let Some((other, _)) = self.policy.keyring.roster.operators.iter().find(has_it) {
            let message = format!("`{text}` also stands for the operator `{other}`");
            self.advise(place, message, "list each person once");
        }
    }

    fn operator_key(&mut self, file: &Text) -> Option<PublicKey> {
        let key = self.key(file)?;
        let keyring = &self.policy.keyring;
        let guardrail = keyring.guardrails.iter().find(|(_, keys)| keys.contains(&key));
        let owner = (keyring.roster.with_key(&key).map(|name| format!("operator `{name}`")))
            .or_else(|| guardrail.map(|(name, _)| format!("guardrail `{name}`")));
        if let Some(owner) = owner {
            let help = "give each person a key of their own; `holdshort keygen` makes one";
            self.advise(file.referenced, format!("this is also a key of the {owner}"), help);
        }
        Some(key)
    }

    /// Returns `None` for a guardrail that is not a person.
    fn quorum(&mut self, given: &schema::Guardrail, groups: &Groups) -> Option<Quorum> {
        let schema::Guardrail { keys, operator, approvers, quorum, .. } = given;
        if operator.set().is_none() {
            let keys = [("approvers", approvers.place()), ("quorum", quorum.place())];
            self.forbid(&keys, "goes with `operator: true`");
            return None;
        }
        let Some(place) = approvers.place() else {
            let why = "needs `approvers`: those who share a token cannot be told apart";
            self.forbid(&[("quorum", quorum.place())], why);
            return Some(Quorum { approvers: None, size: 1 });
        };
        self.forbid(&[("keys", keys.place())], "would not count: only the `approvers` may approve");
        let (size, place) = (quorum.value().copied().unwrap_or(1), quorum.place().unwrap_or(place));
        let names = self.approvers(approvers, groups);
        if size == 0 {
            self.error(place, "a quorum is at least 1");
        } else if size > names.len() {
            let message =
                format!("this quorum of {size} can never be met: {} can approve", names.len());
            let help = "name more approvers, or lower it; viewers do not count";
            self.flaw(place, message, help);
        }
        Some(Quorum { approvers: Some(names), size })
    }

    /// The operators who are named, or in a group that is named, and who are able to approve.
    fn approvers(&mut self, given: &Given<List>, groups: &Groups) -> BTreeSet<Arc<str>> {
        let mut names = BTreeSet::new();
        for Text { value, referenced, .. } in given.items() {
            let roster = &self.policy.keyring.roster;
            match (roster.role(&value), groups.get(&value)) {
                (Some(OperatorRole::Viewer), _) => {
                    let help = "take them out of `approvers`, or give them another role";
                    self.flaw(referenced, format!("`{value}` is a viewer"), help);
                }
                (Some(_), _) => names.extend([value.into()]),
                (None, Some(members)) => names.extend(members.iter().cloned()),
                (None, None) => {
                    let known = roster.operators.keys().map(|name| &**name);
                    let help = suggest(&value, known.chain(groups.keys().map(String::as_str)));
                    self.flaw(referenced, format!("unknown operator or group `{value}`"), help);
                }
            }
        }
        let is_able = |it: &Operator| it.role > OperatorRole::Viewer && self.can_authenticate(it);
        names.retain(|name| self.policy.keyring.roster.operators.get(name).is_some_and(is_able));
        names
    }

    /// Reports a fault that only keeps people from approving. It fails `policy check`, but the
    /// policy still loads: if it did not, an operator who was taken out would keep their rights.
    fn flaw(&mut self, place: Location, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.problems.push(self.source.problem(place, message).help(help).warning());
        self.policy.has_flaws = true;
    }
}
