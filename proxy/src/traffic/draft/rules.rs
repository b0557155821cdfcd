//! Chooses the rules for a survey of traffic: reads are allowed, and writes are held.

use std::collections::{BTreeMap, BTreeSet};

use holdshort_policy::rules::HIDDEN;

use super::survey::{Git, GraphqlServer, Host, McpServer, Names, Survey, locates_server};
use super::tools::{is_plain, is_read_method, only_reads};
use super::yaml::{Rule, cel_list, scalar};
use crate::traffic::paths::{merge_siblings, shorten};

/// With more patterns than this, a host's reads are allowed by the tree, and then altogether.
const MAX_READ_PATHS: usize = 4;
/// With more hosts than this, one rule allows all their reads.
const MAX_READ_RULES: usize = 3;
/// A segment of a write's path becomes `*` once this many names have been seen there.
const WRITE_SIBLINGS: usize = 4;
const MAX_LABEL: usize = 40;
const MAIN_BRANCHES: [&str; 2] = ["refs/heads/main", "refs/heads/master"];

const PRIVATE: &str =
    "This host has a private address. Keep its rules only if the agent should reach it.";
const GUESSED: &str = "These tools only read, to judge by their names. Check that.";

/// The guardrail that writes wait for.
pub struct Approver {
    pub name: String,
    pub is_person: bool,
}

struct Drafter<'a> {
    approver: &'a Approver,
    rules: Vec<Rule>,
    /// How many rules have asked for each name.
    names: BTreeMap<String, usize>,
    said: BTreeSet<&'static str>,
}

/// A short name for a host's rules, such as `stripe` for `api.stripe.com`.
fn label(host: &str) -> String {
    let name = host.split(':').next().unwrap_or_default();
    let mut labels: Vec<_> = name.split('.').collect();
    if labels.last().is_none_or(|last| !last.starts_with(|it: char| it.is_ascii_alphabetic())) {
        return "local".into();
    }
    labels.truncate((labels.len() - 1).max(1));
    let kept = labels.iter().rev().filter(|it| !["api", "www", "mcp", "co", "com"].contains(it));
    let mut kept: Vec<_> = kept.take(2).copied().collect();
    kept.reverse();
    if kept.is_empty() { labels } else { kept }.join("-").chars().take(MAX_LABEL).collect()
}

fn rule<const N: usize>(name: String, matches: [(&'static str, Vec<String>); N]) -> Rule {
    let matches = matches.into_iter().filter(|(_, values)| !values.is_empty()).collect();
    Rule { name, matches, ..Rule::default() }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn at<T: ToString>(
    host: &str,
    kind: &str,
    methods: &[&str],
    paths: impl IntoIterator<Item = T>,
) -> Rule {
    let matches = [("host", list([host])), ("method", list(methods)), ("path", list(paths))];
    rule(format!("{}-{kind}", label(host)), matches)
}

impl Rule {
    fn comment(mut self, comment: &'static str) -> Self {
        self.comments.push(comment);
        self
    }

    fn when(self, when: impl Into<String>) -> Self {
        Self { when: Some(when.into()), ..self }
    }

    fn with(mut self, key: &'static str, values: Vec<String>) -> Self {
        self.matches.push((key, values));
        self
    }

    fn and(mut self, line: &str) -> Self {
        self.effect.push(line.into());
        self
    }

    /// A pattern cannot spell every name, so an unusual one is compared in a condition. Without
    /// `string`, a name that looks like a pattern would draw a warning.
    fn for_tools(self, tools: &[&String]) -> Self {
        match tools.iter().all(|tool| is_plain(tool)) {
            true => self.with("tool", list(tools)),
            false => self
                .with("tool", list(["*"]))
                .when(format!("string(tool) in {}", cel_list(tools.iter().copied()))),
        }
    }
}

pub fn of(survey: &Survey, approver: &Approver) -> Vec<Rule> {
    let (rules, names, said) = Default::default();
    let mut drafter = Drafter { approver, rules, names, said };
    for (name, host) in &survey.hosts {
        drafter.model(name, &host.models, survey.judges_tool_calls);
    }
    drafter.reads(survey);
    for (name, host) in &survey.hosts {
        host.mcp.iter().for_each(|(path, server)| drafter.mcp(name, path, server));
        host.graphql.iter().for_each(|(path, server)| drafter.graphql(name, path, server));
        drafter.git(name, &host.git);
        drafter.writes(name, host);
    }
    if !survey.tunnels.is_empty() {
        let tunnels = rule("tunnels".into(), [("host", list(&survey.tunnels))]);
        drafter
            .hold(tunnels.comment("What is sent inside these is not judged.").and("tunnel: true"));
    }
    drafter.tools(&rule("local".into(), []), &survey.local_tools);

    let mut rules = drafter.rules;
    for (name, _) in survey.hosts.iter().filter(|(_, host)| host.was_out_of_reach) {
        let names_it =
            |rule: &&mut Rule| rule.matches.iter().any(|it| it.0 == "host" && it.1.contains(name));
        if let Some(first) = rules.iter_mut().find(names_it) {
            first.comments.insert(0, PRIVATE);
        }
    }
    rules
}

impl Drafter<'_> {
    /// Gives the rule a name of its own, and leaves out a comment that an earlier rule has.
    fn add(&mut self, mut rule: Rule, action: Vec<String>) {
        let count = self.names.entry(rule.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            rule.name += &format!("-{count}");
        }
        rule.comments.retain(|comment| self.said.insert(comment));
        rule.effect.splice(..0, action);
        self.rules.push(rule);
    }

    fn allow(&mut self, rule: Rule) {
        self.add(rule, list(["action: allow"]));
    }

    fn hold(&mut self, rule: Rule) {
        let mut action =
            list(["action: hold".into(), format!("require: [{}]", scalar(&self.approver.name))]);
        // A person needs longer than the default, but an MCP client gives up after seconds anyway.
        let has = |key| rule.matches.iter().any(|it| it.0 == key);
        let is_mcp = has("host") && (has("tool") || has("mcp_method"));
        action.extend((self.approver.is_person && !is_mcp).then(|| "timeout: 5m".into()));
        self.add(rule, action);
    }

    fn model(&mut self, host: &str, paths: &Names, judges_tool_calls: bool) {
        if paths.is_empty() {
            return;
        }
        let mut model = at(host, "model", &["POST"], paths);
        model.effect.extend(judges_tool_calls.then(|| "judge_tool_calls: true".into()));
        let hosted = at(host, "hosted-tools", &["POST"], paths)
            .comment("Hosted tools, such as web search, act at the provider and past these rules.");
        if self.approver.is_person {
            self.allow(model);
            self.hold(hosted.when("size(hosted_tools) > 0"));
        } else {
            let comment =
                "The model works while the guardrail runs, and its answer waits for the verdict.";
            self.hold(model.comment(comment).and("stage: response"));
            self.hold(hosted.when("size(hosted_tools) > 0 || size(provider_effects) > 0"));
        }
    }

    fn reads(&mut self, survey: &Survey) {
        let hosts = || survey.hosts.iter().filter(|(_, host)| !host.reads.is_empty());
        let is_crowded = hosts().count() > MAX_READ_RULES;
        let (mut whole_hosts, mut all_methods) = (Vec::new(), BTreeSet::from(["GET"]));
        for (name, host) in hosts() {
            // A HEAD is also judged as a GET.
            let methods = BTreeSet::from_iter(host.reads.keys().map(String::as_str).chain(["GET"]));
            let patterns =
                merge_siblings(&host.reads.values().flatten().cloned().collect(), 2, true);
            match shorten(&patterns, MAX_READ_PATHS) {
                Some(paths) if !is_crowded || host.was_out_of_reach => {
                    self.allow(at(name, "reads", &Vec::from_iter(methods), paths));
                }
                None if host.was_out_of_reach => {
                    self.allow(at(name, "reads", &Vec::from_iter(methods), ["/**"]))
                }
                _ => {
                    whole_hosts.push(name);
                    all_methods.extend(methods);
                }
            }
        }
        if !whole_hosts.is_empty() {
            let reads =
                rule("reads".into(), [("host", list(whole_hosts)), ("method", list(all_methods))]);
            self.allow(reads.comment("Any path may be read at these hosts."));
        }
    }

    fn writes(&mut self, name: &str, host: &Host) {
        // Methods share a rule only if they share their paths, or it would grant what was not seen.
        let mut methods = BTreeMap::<_, Vec<&str>>::new();
        for (method, paths) in &host.writes {
            methods.entry(merge_siblings(paths, WRITE_SIBLINGS, false)).or_default().push(method);
        }
        let is_only = methods.len() == 1;
        for (paths, methods) in methods {
            let kind =
                if is_only { "writes".into() } else { methods.join("-").to_ascii_lowercase() };
            self.hold(at(name, &kind, &methods, paths));
        }
        if !host.websockets.is_empty() {
            let comment =
                "The messages on a WebSocket are not judged, so opening one counts as a write.";
            self.hold(
                at(name, "websocket", &["GET"], &host.websockets)
                    .comment(comment)
                    .and("upgrade: websocket"),
            );
        }
    }

    fn tools(&mut self, place: &Rule, tools: &Names) {
        // No rule grants a name with white space at an end, and a hidden name is not the real one.
        let tools = tools.iter().filter(|tool| tool.trim() == *tool && !tool.contains(HIDDEN));
        let (reads, writes): (Vec<_>, Vec<_>) = tools.partition(|tool| only_reads(tool));
        let named = |kind: &str| Rule { name: format!("{}-{kind}", place.name), ..place.clone() };
        if !reads.is_empty() {
            self.allow(named("read-tools").for_tools(&reads).comment(GUESSED));
        }
        if !writes.is_empty() {
            self.hold(named("write-tools").for_tools(&writes));
        }
    }

    fn mcp(&mut self, host: &str, path: &str, server: &McpServer) {
        let place = at(host, "mcp", &[], [path]);
        self.tools(&place, &server.tools);
        let methods = server.methods.iter().filter(|method| is_plain(method));
        let (mut reads, writes): (Vec<_>, Vec<_>) =
            methods.partition(|method| is_read_method(method));
        // Any other rule for the server grants its handshake, if the path says where the server is.
        if !locates_server(path) || server.tools.is_empty() && server.methods.is_empty() {
            reads.extend(&server.housekeeping);
        }
        let named = |kind: &str| Rule { name: format!("{}-{kind}", place.name), ..place.clone() };
        if !reads.is_empty() {
            self.allow(named("reads").with("mcp_method", list(reads)));
        }
        if !writes.is_empty() {
            self.hold(named("writes").with("mcp_method", list(writes)));
        }
    }

    fn graphql(&mut self, host: &str, path: &str, server: &GraphqlServer) {
        let is_query = r#"graphql.operation == "query""#;
        if server.has_queries {
            self.allow(at(host, "queries", &["POST"], [path]).when(is_query));
        }
        if !server.mutations.is_empty() {
            let kind = match server.mixes_kinds {
                true => format!("{is_query} ||"),
                false => r#"graphql.operation != "query" &&"#.into(),
            };
            let when =
                format!("{kind} graphql.fields.all(it, it in {})", cel_list(&server.mutations));
            self.hold(at(host, "mutations", &["POST"], [path]).when(when));
        }
    }

    fn git(&mut self, host: &str, git: &Git) {
        if !git.fetches.is_empty() {
            self.allow(at(host, "git-fetch", &["GET", "POST"], &git.fetches));
        }
        if git.pushes.is_empty() {
            return;
        }
        // Branches come and go, so only what is hardest to undo must have been seen before.
        let unseen = list(MAIN_BRANCHES.iter().filter(|name| !git.refs.contains(**name)));
        let tests = [
            (!git.deletes).then(|| "it.delete".to_owned()),
            (!unseen.is_empty()).then(|| format!("it.ref in {}", cel_list(&unseen))),
        ];
        let tests =
            Vec::from_iter(tests.into_iter().flatten().filter(|_| !git.lacks_refs)).join(" || ");
        let when = (!tests.is_empty()).then(|| format!("!git.pushes.exists(it, {tests})"));
        let mut push = at(host, "git-push", &["POST"], &git.pushes);
        push.comments.extend(
            when.as_ref().map(|_| "The condition leaves out risky pushes that were not seen."),
        );
        self.hold(Rule { when, ..push });
    }
}

/// The list `handoffs`, if any was seen. Without it, every handoff would be permitted.
pub fn handoffs(survey: &Survey) -> String {
    // A pattern cannot spell every name, and a condition cannot read the target's.
    if !survey.handoffs.iter().flatten().flatten().all(|name| is_plain(name)) {
        return "\n# Handoffs are not listed, so all are permitted: an agent's name fits no pattern.\n".into();
    }
    let lines = (1..).zip(&survey.handoffs).map(|(number, agents): (usize, _)| {
        let agents = ["from", "to"].into_iter().zip(agents);
        let agents =
            agents.filter_map(|(key, name)| Some(format!("{key}: {}, ", scalar(name.as_ref()?))));
        format!("  - {{ name: handoff-{number}, {}action: allow }}\n", String::from_iter(agents))
    });
    let lines = String::from_iter(lines);
    if lines.is_empty() { lines } else { format!("\nhandoffs:\n{lines}") }
}
