//! Chooses the credentials that go with a request. Each is an index into the policy's injections.

use super::{Injection, Reading, Rejection, Rule};

pub fn offered(rule: &Rule, reading: &Reading<'_>) -> Option<usize> {
    let is_private = reading.input.http()?.secure || rule.grant.inject_over_plain_http;
    // The answer to a TRACE would hand the credential to the agent.
    rule.grant.inject.filter(|_| is_private && !matches!(reading.method, Some("TRACE" | "TRACK")))
}

pub fn is_same(all: &[Injection], left: usize, right: usize) -> bool {
    let secret = |at: usize| all.get(at).map(|it| (&it.header, &it.kind));
    secret(left) == secret(right)
}

/// Leaves one injection for each header, and refuses to choose between two secrets.
pub fn distinct(all: &[Injection], offered: Vec<usize>) -> Result<Vec<usize>, Rejection> {
    let mut kept: Vec<(usize, &Injection)> = Vec::new();
    for (at, new) in offered.into_iter().filter_map(|at| Some((at, all.get(at)?))) {
        match kept.iter().find(|(_, old)| old.header == new.header) {
            None => kept.push((at, new)),
            Some((other, _)) if is_same(all, *other, at) => {}
            Some((_, Injection { rule, header, .. })) => {
                let rules = format!("Rules `{rule}` and `{}`", new.rule);
                let detail = format!("{rules} would put different credentials in `{header}`.");
                return Err(Rejection::error(detail).by(&new.rule));
            }
        }
    }
    Ok(kept.into_iter().map(|(at, _)| at).collect())
}
