//! The test cases that are kept beside a policy. Each is an action and its expected decision.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Explanation, Probe};
use crate::clearance::Stage;
use crate::rules::load::yaml::{Given, List, Source, Text};
use crate::rules::problems::{Problem, Problems, suggest};
use crate::rules::{Decision, Policy, Terms, Would};
use crate::time::{Timestamp, parse_timestamp};

const EXPECTATIONS: &str = "allow hold deny policy_error bad_request ambiguous_request \
    body_too_large unsupported_encoding";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a list of `cases`")]
struct File {
    cases: Vec<TestCase>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestCase {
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
    now: Option<String>,
    #[serde(default)]
    labels: Given<List>,
    #[serde(default)]
    seen: BTreeMap<String, Given<List>>,
    expect: Text,
    #[serde(default)]
    label: Given<List>,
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
    /// For a case that failed, its place in the file and the explanation of the real decision.
    pub failure: Option<(Problem, Explanation)>,
}

#[derive(Debug)]
pub struct TestReport {
    pub cases: Vec<CaseResult>,
    /// The rules, budgets and handoffs that applied in no case.
    pub untested: Vec<Arc<str>>,
}

fn values(list: &Given<List>) -> Vec<String> {
    list.items().into_iter().map(|item| item.value).collect()
}

impl TestCase {
    fn probe(&self, now: Timestamp) -> Result<Probe, String> {
        if self.json.is_some() && self.body.is_some() {
            return Err("give `json` or `body`, not both".into());
        }
        let words: Vec<_> = self.request.iter().flat_map(|line| line.split_whitespace()).collect();
        let (method, url) = match words.as_slice() {
            [] => (None, None),
            [method, url] => (Some(method.to_uppercase()), Some((*url).into())),
            _ => Err("a request is a method and a URL, as in `GET https://example.com/`")?,
        };
        let seen = |(label, content): (&String, _)| {
            Vec::from_iter(values(content).into_iter().map(|it| (label.clone(), it)))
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
            now: Some(self.now.as_deref().map_or(Ok(now), parse_timestamp)?),
            labels: values(&self.labels),
            seen: self.seen.iter().flat_map(seen).collect(),
        })
    }

    /// Reports the first expectation that the decision does not meet.
    fn unmet(&self, explanation: &Explanation, source: &Source) -> Option<Problem> {
        let (terms, shadow) = match &explanation.decision {
            Decision::Pass(terms) => (terms, &terms.shadow),
            Decision::Refuse(rejection) => (&Terms::default(), &rejection.shadow),
        };
        let (word, deciding_rule) = explanation.summary();
        let word = if word == "policy_denied" { "deny" } else { word };
        let rule =
            |name: Option<&str>| name.map_or("no rule".into(), |it| format!("the rule `{it}`"));
        let stage = terms.request.as_ref().map(|_| Stage::Request);
        let stage = stage.or(terms.response.as_ref().map(|_| Stage::Response));
        let held = |stage: Option<Stage>| match stage {
            Some(Stage::Request) => "a held request".into(),
            Some(Stage::Response) => "a held answer".into(),
            None => "no hold".into(),
        };
        let required = terms.request.iter().chain(&terms.response).flat_map(|hold| &*hold.require);
        let screens = terms.screen.iter().flat_map(|screen| &screen.require);
        let charges = terms.charges.iter().map(|charge| (&charge.budget, charge.amount));
        let shadows = shadow.iter().map(|shadow| (&shadow.rule, shadow.would));
        let expectations = [
            (Some(self.expect.referenced), self.expect.value.clone(), word.into()),
            (self.rule.place(), rule(self.rule.value().map(|it| &**it)), rule(deciding_rule)),
            (self.stage.place(), held(self.stage.value().copied()), held(stage)),
            (self.require.place(), set(values(&self.require)), set(required)),
            (self.charges.place(), map(self.charges.value().into_iter().flatten()), map(charges)),
            (self.screen.place(), set(values(&self.screen)), set(screens)),
            (
                self.label.place(),
                set(values(&self.label)),
                set(terms.labels.iter().map(|it| &it.name)),
            ),
            (self.shadow.place(), map(self.shadow.value().into_iter().flatten()), map(shadows)),
        ];
        expectations.into_iter().find_map(|(place, wanted, found)| {
            let message = format!("{}: expected {wanted}, found {found}", self.name.value);
            Some(source.problem(place.filter(|_| wanted != found)?, message))
        })
    }
}

fn set(items: impl IntoIterator<Item: Ord + Debug>) -> String {
    format!("{:?}", BTreeSet::from_iter(items))
}

fn map(entries: impl Iterator<Item = (impl Ord + Debug, impl Debug)>) -> String {
    format!("{:?}", BTreeMap::from_iter(entries))
}

impl Policy {
    /// Runs the cases in a file, at the time `now` unless a case gives its own.
    /// The error is about the file, not about a case that fails.
    pub fn test(&self, name: &Path, text: &[u8], now: Timestamp) -> Result<TestReport, Problems> {
        let source = Source::new(name, text)?;
        let File { cases } = source.parse()?;
        if cases.is_empty() {
            return Err(Problem::in_file(name, "there are no cases").into());
        }
        let rules = self.index.all().iter().map(|rule| &rule.about);
        let all = rules.chain(self.handoffs.iter().map(|rule| &rule.about));
        let mut untested: BTreeSet<_> = all.map(|about| about.name.clone()).collect();
        let (mut results, mut problems) = (Vec::new(), Vec::new());
        for mut case in cases {
            case.expect.value = case.expect.value.trim().to_lowercase();
            if !EXPECTATIONS.split(' ').any(|known| known == case.expect.value) {
                let message = format!("`{}` is not a decision", case.expect.value);
                let problem = source.problem(case.expect.referenced, message);
                problems.push(problem.help(suggest(&case.expect.value, EXPECTATIONS.split(' '))));
            }
            match case.probe(now).and_then(|probe| probe.run(self)) {
                Err(why) => problems.push(source.problem(case.name.referenced, why)),
                Ok(explanation) => {
                    for line in explanation.lines.iter().filter(|line| line.applies) {
                        untested.remove(&line.about.name);
                    }
                    let failure = case.unmet(&explanation, &source).map(|it| (it, explanation));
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
