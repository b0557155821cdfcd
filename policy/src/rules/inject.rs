//! Chooses the credentials that go with a request.

use super::decision::{Injection, Rejection, RejectionKind};
use super::facts::{Facts, View};
use super::rule::Rule;

/// The injection that `rule` offers under one reading, as an index.
pub fn offered(rule: &Rule, facts: &Facts<'_>, view: &View<'_>) -> Option<usize> {
    let is_private = facts.http()?.secure || rule.grant.inject_over_plain_http;
    // The answer to a TRACE would hand the credential to the agent.
    rule.grant.inject.filter(|_| is_private && !matches!(view.method, Some("TRACE" | "TRACK")))
}

pub fn is_same(all: &[Injection], left: usize, right: usize) -> bool {
    let secret = |at: usize| all.get(at).map(|it| (&it.header, &it.prefix, &it.source));
    secret(left) == secret(right)
}

/// Leaves one injection a header, and refuses to choose between two secrets.
pub fn distinct(all: &[Injection], offered: Vec<usize>) -> Result<Vec<usize>, Rejection> {
    let mut kept: Vec<(usize, &Injection)> = Vec::new();
    for (at, new) in offered.into_iter().filter_map(|at| Some((at, all.get(at)?))) {
        match kept.iter().find(|(_, old)| old.header == new.header) {
            None => kept.push((at, new)),
            Some((other, _)) if is_same(all, *other, at) => {}
            Some((_, old)) => {
                let detail = format!(
                    "Rules `{}` and `{}` would put different credentials in `{}`.",
                    old.rule, new.rule, new.header
                );
                return Err(Rejection::new(RejectionKind::PolicyError, detail).by(&new.rule));
            }
        }
    }
    Ok(kept.into_iter().map(|(at, _)| at).collect())
}
