//! Works out what an action adds to its session's labels: through the rules that label it, and
//! through the messages in it, if it is a request to a model.

use std::sync::Arc;

use super::condition::Variable;
use super::decide::{labels_of, results};
use super::reading::conversation::{Conversation, ToolCall, ToolResult, may_be_conversation};
use super::{
    Action, BodyLimits, Caller, Document, Http, Input, Label, Policy, ReadingSet, Rule,
    parse_document,
};
use crate::digest::Digest;
use crate::labels::{Echoes, Labels, MAX_TEXT, NewEntry, Source, USER, texts_of};
use crate::time::Timestamp;

/// The most bytes of a tool's name that an entry keeps.
const MAX_TOOL_NAME: usize = 256;

impl Policy {
    /// Whether the decision on `action` could depend on the caller's labels.
    pub fn reads_labels(&self, action: &Action<'_>, limits: BodyLimits) -> bool {
        let Ok(input) = Input::new(*action, Caller::default(), limits) else { return false };
        let (rules, shadows) = self.index.candidates(&input);
        rules.iter().chain(&shadows).any(|rule| rule.selector.uses(Variable::Labels))
    }

    /// Whether a rule could give `action` a label.
    pub fn may_label(&self, action: &Action<'_>, limits: BodyLimits) -> bool {
        let Ok(input) = Input::new(*action, Caller::default(), limits) else { return false };
        self.index.candidates(&input).0.iter().any(|rule| !rule.labels.is_empty())
    }

    /// The entries for the messages in a request to a model, less those that the session has.
    pub fn label_messages(
        &self,
        request: &Http<'_>,
        caller: &Caller<'_>,
        limits: BodyLimits,
    ) -> Vec<NewEntry> {
        let Some(labels) = caller.labels.filter(|_| may_be_conversation(request)) else {
            return Vec::new();
        };
        let (time, entries) = (caller.now.unwrap_or_default(), Vec::new());
        let mut messages = Messages { policy: self, caller, labels, limits, time, entries };
        let input = Input::new(Action::Http(*request), *caller, limits);
        match input.as_ref().ok().and_then(|input| input.body().ok()?.first()) {
            Some(body) => {
                let Conversation { typed, results, has_messages, .. } =
                    Conversation::read(body.root());
                results.iter().for_each(|result| messages.add_result(result));
                if has_messages {
                    messages.add_typed(&typed);
                }
            }
            None => messages.add_unreadable(),
        }
        messages.entries
    }

    /// The rules that can label a tool's result.
    fn tool_labellers(&self) -> impl Iterator<Item = &Rule> {
        let labels_tools = |it: &&Rule| !it.labels.is_empty() && !it.names_host() && !it.shadow;
        self.index.all().iter().filter(labels_tools)
    }

    /// The labels of the result of a call that is not known.
    fn possible_labels(&self) -> Vec<Label> {
        self.tool_labellers().flat_map(|rule| rule.gives(false)).collect()
    }

    /// The labels that an authorize call would get.
    fn labels_of_call(
        &self,
        call: &ToolCall<'_>,
        caller: &Caller<'_>,
        limits: BodyLimits,
    ) -> Option<Vec<Label>> {
        let args = match call.args.as_str() {
            Some(text) => parse_document(text.as_bytes(), limits.max_nesting)
                .unwrap_or_else(|_| Document::object([("input", call.args)])),
            None => Document::object(call.args.entries()),
        };
        let input =
            Input::new(Action::Tool { tool: &call.name, args: &args }, *caller, limits).ok()?;
        let (rules, _) = self.index.candidates(&input);
        let readings = ReadingSet::new(&input, &rules, self.bound_agents(caller)).ok()?;
        let mut rules = self.index.expand_groups(&readings);
        rules.retain(|rule| !rule.labels.is_empty());
        Some(labels_of(&results(&rules, &readings)))
    }
}

/// The entries that one request to a model has brought so far.
struct Messages<'a> {
    policy: &'a Policy,
    caller: &'a Caller<'a>,
    labels: &'a Labels,
    limits: BodyLimits,
    time: Timestamp,
    entries: Vec<NewEntry>,
}

impl Messages<'_> {
    fn keeps_content(&self) -> bool {
        !self.policy.searched_labels.is_empty()
    }

    fn add(&mut self, new: NewEntry) {
        if !self.labels.has_entry(&new.entry.id) {
            self.entries.push(new);
        }
    }

    /// `echoes` is called only for content that is new.
    fn add_content(
        &mut self,
        id: Digest,
        source: Source,
        texts: &[&str],
        echoes: impl FnOnce() -> Option<Echoes>,
    ) {
        if self.labels.is_full(&source.label) {
            self.add(NewEntry::lost(source, self.time));
        } else if !self.labels.has_entry(&id) {
            let texts: Vec<_> = texts.iter().flat_map(|text| texts_of(text)).collect();
            let hashes = self.labels.key.hashes(&texts, echoes().as_ref());
            self.add(NewEntry::content(id, source, self.time, hashes));
        }
    }

    fn add_unreadable(&mut self) {
        for label in self.policy.possible_labels() {
            self.add(NewEntry::label(label.source(), self.time));
            self.add(NewEntry::lost(label.source(), self.time));
        }
    }

    fn add_result(&mut self, ToolResult { call, texts }: &ToolResult<'_>) {
        let known = |call| self.policy.labels_of_call(call, self.caller, self.limits);
        let labels = call.as_ref().and_then(known).unwrap_or_else(|| self.policy.possible_labels());
        let name = call.as_ref().map(|call| call.name.as_str());
        let tool = name.and_then(|name| name.get(..name.floor_char_boundary(MAX_TOOL_NAME)));
        for label in labels {
            let source = Source { tool: tool.map(Arc::from), ..label.source() };
            self.add(NewEntry::label(source.clone(), self.time));
            if !self.keeps_content() {
                continue;
            }
            let args = call.as_ref().and_then(|call| serde_json::to_string(&call.args).ok());
            let args = args.filter(|_| label.is_certain);
            let call = [
                "result",
                &label.name,
                name.unwrap_or_default(),
                args.as_deref().unwrap_or_default(),
            ];
            let id = self.labels.key.id(call.into_iter().chain(texts.iter().copied()));
            self.add_content(id, source, texts, || {
                let mut echoes = Echoes::default();
                echoes.add(args.as_deref().filter(|args| args.len() <= MAX_TEXT)?);
                // The error for a tool that does not exist repeats its name.
                echoes.add(name?);
                Some(echoes)
            });
        }
    }

    /// An agent writes user messages too: for a sub-agent, for a summary, or to ask a model about a
    /// page. So a conversation is the user's only if it is the run's first, or continues one that
    /// was the user's, or begins before anything else has been read.
    fn add_typed(&mut self, typed: &[Vec<&str>]) {
        let (labels, source) = (self.labels, Source { label: USER.into(), ..Source::default() });
        let id = |texts: &[&str]| labels.key.id([USER].iter().chain(texts).copied());
        let is_top_level = self.caller.first_run() == self.caller.run;
        let Some(run) = self.caller.run.filter(|_| is_top_level) else { return };
        let opened = labels.key.id(["opened", run]);
        let is_user = |label: &Arc<str>| **label == *USER;
        let is_users = !labels.has_entry(&opened)
            || typed.first().is_some_and(|first| labels.has_entry(&id(first)))
            || labels.names().all(is_user)
                && self.entries.iter().all(|it| is_user(&it.entry.source.label));
        if !is_users {
            return;
        }
        self.add(NewEntry::label(source.clone(), self.time));
        if self.keeps_content() {
            self.add(NewEntry::content(opened, source.clone(), self.time, Some(Vec::new())));
            for texts in typed {
                self.add_content(id(texts), source.clone(), texts, || Some(Echoes::default()));
            }
        }
    }
}
