//! The labels that recorded actions would have given, kept as the gate keeps them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{LabelScope, Subject};
use holdshort_policy::labels::{HashKey, LabelSet, Labels, NewEntry};
use holdshort_policy::rules::{
    Action, BodyLimits, Caller, Decision, HIDDEN, Http, Policy, decode_content, may_be_conversation,
};
use memchr::memmem;

#[derive(Default)]
pub struct ReplayedLabels {
    sets: HashMap<Subject, Arc<LabelSet>>,
    hashes: HashMap<Digest, Arc<[u64]>>,
    /// Those that would have kept an answer or a hidden value, which the file does not have.
    lack_content: HashSet<Subject>,
    /// Those that an action with an unknown outcome may have labelled.
    doubtful: HashSet<Subject>,
    /// What the action that was judged last adds, if it is released.
    pending: Option<Pending>,
}

struct Pending {
    subjects: Vec<Subject>,
    entries: Vec<NewEntry>,
    lacks_content: bool,
}

/// The entries that stand for what was hidden in a request's new messages.
fn hidden_content(request: &Http<'_>, entries: &[NewEntry], limits: BodyLimits) -> Vec<NewEntry> {
    let body = request.body.filter(|_| !entries.is_empty());
    let body = body.and_then(|it| decode_content(request.headers, it, limits.max_bytes).ok());
    let has_any = body.is_some_and(|body| memmem::find(&body, HIDDEN.as_bytes()).is_some());
    let has_hidden = |new: &&NewEntry| {
        let mut alone = Labels::new(HashKey::default(), Vec::new(), new.entry.time);
        alone.add(new);
        // Brackets end a word, so the word between them is what was hashed.
        alone.seen(HIDDEN.trim_matches(['(', ')']), &new.entry.source.label) != Some(false)
    };
    let hashed = entries.iter().filter(|new| has_any && !new.hashes.is_empty());
    hashed
        .filter(has_hidden)
        .map(|it| NewEntry::lost(it.entry.source.clone(), it.entry.time))
        .collect()
}

impl ReplayedLabels {
    /// A run that read something before its start takes its labels to the runs that it joins. The
    /// file does not say just when that happened.
    pub fn note_start(&mut self, caller: &Caller<'_>) {
        let own = LabelScope::of(&Caller { run: caller.run, ..Caller::default() }).read;
        if own.iter().any(|it| self.sets.contains_key(it) || self.doubtful.contains(it)) {
            let joined = LabelScope::of(caller).written;
            self.doubtful.extend(joined.into_iter().filter(|it| !own.contains(it)));
        }
    }

    fn view(&self, policy: &Policy, caller: &Caller<'_>, scope: &LabelScope) -> Labels {
        if caller.run.is_none() {
            return Labels::unknown(policy.labels().iter().cloned());
        }
        let sets = Vec::from_iter(scope.read.iter().filter_map(|it| self.sets.get(it).cloned()));
        let mut view =
            Labels::new(HashKey::default(), sets.clone(), caller.now.unwrap_or_default());
        for entry in sets.iter().flat_map(|set| set.names().flat_map(|it| set.entries(it))) {
            view.add_hashes(entry.id, self.hashes.get(&entry.id).cloned().unwrap_or_default());
        }
        view
    }

    /// Has `decide` judge the action with its caller's labels.
    pub fn judge(
        &mut self,
        (policy, limits): (&Policy, BodyLimits),
        action: &Action<'_>,
        caller: &Caller<'_>,
        decide: impl FnOnce(&Caller<'_>) -> Result<Decision, &'static str>,
    ) -> Result<Decision, &'static str> {
        let scope = LabelScope::of(caller);
        let mut view = self.view(policy, caller, &scope);
        let (mut entries, mut lacks_content, mut has_messages) = (Vec::new(), false, false);
        if let Action::Http(request) = action {
            entries =
                policy.label_messages(request, &Caller { labels: Some(&view), ..*caller }, limits);
            let hidden = hidden_content(request, &entries, limits);
            (lacks_content, has_messages) = (!hidden.is_empty(), may_be_conversation(request));
            entries.extend(hidden);
        }
        entries.iter().for_each(|new| view.add_name(new.entry.source.label.clone()));
        let is_among = |subjects: &HashSet<_>| scope.read.iter().any(|it| subjects.contains(it));
        let decision = match decide(&Caller { labels: Some(&view), ..*caller }) {
            Ok(_) if is_among(&self.doubtful) && policy.reads_labels(action, limits) => {
                Err("an earlier action may have given its run a label")
            }
            Ok(_) if is_among(&self.lack_content) && view.was_in_doubt() => {
                Err("`seen` needs a hidden value or an answer, and answers are not recorded")
            }
            decision => decision,
        };
        match &decision {
            Ok(Decision::Pass(terms)) => {
                let now = caller.now.unwrap_or_default();
                for label in &terms.labels {
                    entries.push(NewEntry::label(label.source(), now));
                    let is_tool = matches!(action, Action::Tool { .. });
                    if !is_tool && policy.searched_labels().contains(&label.name) {
                        entries.push(NewEntry::lost(label.source(), now));
                        lacks_content = true;
                    }
                }
                self.pending = Some(Pending { subjects: scope.written, entries, lacks_content });
            }
            Err(_) if has_messages || policy.may_label(action, limits) => {
                self.doubtful.extend(scope.written);
            }
            _ => {}
        }
        decision
    }

    /// Stores what the action that was judged last adds. `None` says that it may have been released.
    pub fn conclude(&mut self, is_released: Option<bool>) {
        let pending = self.pending.take().filter(|it| !it.entries.is_empty());
        let Some(Pending { subjects, entries, lacks_content }) = pending else { return };
        if is_released != Some(true) {
            return self.doubtful.extend(subjects.into_iter().filter(|_| is_released.is_none()));
        }
        for subject in subjects {
            self.lack_content.extend(lacks_content.then(|| subject.clone()));
            let set = Arc::make_mut(self.sets.entry(subject).or_default());
            for new in &entries {
                if let Some(NewEntry { entry, hashes }) = set.bounded(new) {
                    self.hashes.extend((!hashes.is_empty()).then_some((entry.id, hashes)));
                    set.insert(entry);
                }
            }
        }
    }
}
