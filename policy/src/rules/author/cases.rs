//! The cases that are kept beside a policy: each an action, and what must be decided about it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::explain::{Explanation, Outcome};
use super::probe::Probe;
use crate::clearance::Stage;
use crate::rules::load::yaml::{Given, List, Source, Text};
use crate::rules::problems::{Problem, Problems, suggest};
use crate::rules::{Policy, Terms, Would};

const EXPECTATIONS: [&str; 8] = [
    "allow",
    "hold",
    "deny",
    "policy_error",
    "bad_request",
    "ambiguous_request",
    "body_too_large",
    "unsupported_encoding",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a list of `cases`")]
struct File {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: Text,
    request: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    json: Option<Value>,
    body: Option<String>,
    tool: Option<String>,
    handoff: Option<String>,
    args: Option<Value>,
    #[serde(default)]
    agent: Given<List>,
    start_args: Option<Value>,
    user: Option<String>,
    expect: Text,
    #[serde(default)]
    rule: Given<String>,
    #[serde(default)]
    stage: Given<Stage>,
    #[serde(default)]
    require: Given<List>,
    #[serde(default)]
    charges: Given<BTreeMap<String, u64>>,
    #[serde(default)]
    screen: Given<List>,
    #[serde(default)]
    shadow: Given<BTreeMap<Arc<str>, Would>>,
}

#[derive(Debug)]
pub struct CaseResult {
    pub name: String,
    /// If it failed: where the case is, and how the policy came to decide otherwise.
    pub failure: Option<(Problem, Explanation)>,
}

#[derive(Debug)]
pub struct TestReport {
    pub cases: Vec<CaseResult>,
    /// The rules, budgets and handoffs that had a part in no case.
    pub untested: Vec<Arc<str>>,
}

fn values(list: &Given<List>) -> Vec<String> {
    list.items().into_iter().map(|item| item.value).collect()
}

impl Case {
    fn probe(&self) -> Result<Probe, String> {
        if self.json.is_some() && self.body.is_some() {
            return Err("give `json` or `body`, not both".into());
        }
        let words: Vec<_> = self.request.iter().flat_map(|line| line.split_whitespace()).collect();
        let (method, url) = match words.as_slice() {
            [] => (None, None),
            [method, url] => (Some(method.to_uppercase()), Some((*url).into())),
            _ => {
                return Err(
                    "a request is a method and a URL, as in `GET https://example.com/`".into()
                );
            }
        };
        let body = self.json.as_ref().map(Value::to_string).or_else(|| self.body.clone());
        Ok(Probe {
            url,
            method,
            headers: self.headers.clone().into_iter().collect(),
            body: body.map(String::into_bytes),
            is_json: self.json.is_some(),
            tool: self.tool.clone(),
            handoff: self.handoff.clone(),
            args: self.args.clone(),
            agents: values(&self.agent),
            start_args: self.start_args.clone(),
            user: self.user.clone(),
        })
    }

    /// The first expectation that `outcome` does not meet.
    fn unmet(&self, outcome: &Outcome, source: &Source) -> Option<Problem> {
        let none = Terms::default();
        let terms = if let Outcome::Passed(terms) = outcome { terms } else { &none };
        let differs = |place: Option<_>, wanted: String, found: String| {
            let message = format!("{}: expected {wanted}, found {found}", self.name.value);
            place.filter(|_| wanted != found).map(|place| source.problem(place, message))
        };
        let word = if outcome.word() == "policy_denied" { "deny" } else { outcome.word() };
        let rule =
            |name: Option<&str>| name.map_or("no rule".into(), |name| format!("the rule `{name}`"));
        let stage = terms.request.as_ref().map(|_| Stage::Request);
        let stage = stage.or(terms.response.as_ref().map(|_| Stage::Response));
        let held = |stage: Option<Stage>| match stage {
            Some(Stage::Request) => "a held request".into(),
            Some(Stage::Response) => "a held answer".into(),
            None => "no hold".into(),
        };
        let holds = terms.request.iter().chain(&terms.response);
        let required: BTreeSet<_> = holds.flat_map(|hold| &hold.require).collect();
        let charges: BTreeMap<_, _> =
            terms.charges.iter().map(|it| (&it.budget, it.amount)).collect();
        let wanted_charges = self.charges.value().cloned().unwrap_or_default();
        let wanted_guardrails = BTreeSet::from_iter(values(&self.require));
        let screens: BTreeSet<_> = terms.screen.iter().flat_map(|it| &it.require).collect();
        let wanted_screens = BTreeSet::from_iter(values(&self.screen));
        let shadows: BTreeMap<_, _> =
            outcome.shadow().iter().map(|it| (&it.rule, it.would)).collect();
        let wanted_shadows = self.shadow.value().cloned().unwrap_or_default();
        [
            (Some(self.expect.referenced), self.expect.value.clone(), word.into()),
            (
                self.rule.place(),
                rule(self.rule.value().map(|it| &**it)),
                rule(outcome.rule().map(|it| &**it)),
            ),
            (self.stage.place(), held(self.stage.value().copied()), held(stage)),
            (self.require.place(), format!("{wanted_guardrails:?}"), format!("{required:?}")),
            (self.charges.place(), format!("{wanted_charges:?}"), format!("{charges:?}")),
            (self.screen.place(), format!("{wanted_screens:?}"), format!("{screens:?}")),
            (self.shadow.place(), format!("{wanted_shadows:?}"), format!("{shadows:?}")),
        ]
        .into_iter()
        .find_map(|(place, wanted, found)| differs(place, wanted, found))
    }
}

impl Policy {
    /// Runs the cases in a file. The error is about the file, not about a case that fails.
    pub fn test(&self, name: &Path, text: &[u8]) -> Result<TestReport, Problems> {
        let source = Source::new(name, text)?;
        let File { cases } = source.parse()?;
        if cases.is_empty() {
            return Err(Problem::in_file(name, "there are no cases").into());
        }
        let rules = self.index.all().iter().map(|rule| &rule.about);
        let all = rules.chain(self.handoffs.iter().map(|rule| &rule.about));
        let mut untested: BTreeSet<_> = all.map(|about| about.name.clone()).collect();
        let (mut results, mut problems) = (Vec::new(), Vec::new());
        for case in cases {
            if !EXPECTATIONS.contains(&case.expect.value.as_str()) {
                let message = format!("`{}` is not a decision", case.expect.value);
                let problem = source.problem(case.expect.referenced, message);
                problems.push(problem.help(suggest(&case.expect.value, EXPECTATIONS)));
            }
            match case.probe().and_then(|probe| probe.run(self)) {
                Err(why) => problems.push(source.problem(case.name.referenced, why)),
                Ok(explanation) => {
                    for line in explanation.lines.iter().filter(|line| line.applies) {
                        untested.remove(&line.about.name);
                    }
                    let failure =
                        case.unmet(&explanation.outcome, &source).map(|it| (it, explanation));
                    results.push(CaseResult { name: case.name.value, failure });
                }
            }
        }
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        Ok(TestReport { cases: results, untested: untested.into_iter().collect() })
    }
}
