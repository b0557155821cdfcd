//! Appends actions to the file of `--learn`, from a thread of its own. No request waits for it.

use std::fs::{File, OpenOptions, Permissions};
use std::io::Write as _;
use std::os::unix::fs::{FileExt as _, OpenOptionsExt as _, PermissionsExt as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};

use anyhow::{Context as _, Result, ensure};
use rustix::fs::OFlags;
use tokio::sync::oneshot;

use super::entry::{Action, End, Entry, Line, MAX_FILE, PolicyOutcome, Start, VERSION};
use super::reader::version_of;
use super::redact::{MAX_BODY, Pseudonyms, RawContent, redact};
use crate::config::LoadedPolicy;
use crate::http::refusal::{Code, Refusal};
use crate::keyfile::PRIVATE;
use crate::metrics::Metrics;

/// Past half of this, bodies are left out. Past all of it, whole actions are.
const MAX_QUEUED_BYTES: usize = 128 << 20;
/// What a queued line is taken to cost, besides its URL, headers and body.
const LINE_BYTES: usize = 1024;
/// Once the file is half full, a larger body is left out, so that more actions fit.
const SMALL_BODY: usize = 16 << 10;
/// The start of a file is within this many bytes.
const MAX_START: usize = 1 << 20;

/// An action that still has its credentials.
struct Unredacted {
    entry: Entry,
    content: RawContent,
    policy: Arc<LoadedPolicy>,
}

enum Message {
    Action(Box<Unredacted>),
    End(End),
    Finish(oneshot::Sender<()>),
}

#[derive(Default)]
struct Backlog {
    bytes: AtomicUsize,
    has_overflowed: AtomicBool,
}

#[derive(Clone)]
pub struct TrafficWriter {
    queue: Sender<(Message, usize)>,
    backlog: Arc<Backlog>,
    metrics: Arc<Metrics>,
}

impl TrafficWriter {
    /// `secret` keys the pseudonyms, so a run keeps its name for as long as the secret stays.
    pub fn start(
        path: &Path,
        limit: usize,
        policy: &LoadedPolicy,
        secret: &[u8],
        metrics: Arc<Metrics>,
    ) -> Result<Self> {
        ensure!(limit <= MAX_FILE, "--max-learn-bytes may be 1GiB at most");
        let names = Pseudonyms::new(secret);
        let file = TrafficFile::open(path, limit, policy, metrics.clone());
        let mut file = file.with_context(|| format!("cannot learn into {}", path.display()))?;
        let ((queue, messages), backlog) = (channel(), Arc::<Backlog>::default());
        let writer = Self { queue, backlog: backlog.clone(), metrics };
        std::thread::Builder::new().name("learn".into()).spawn(move || {
            for (message, size) in messages {
                if backlog.has_overflowed.swap(false, Relaxed) {
                    file.append(&Line::Gap);
                }
                file.take(message, names);
                backlog.bytes.fetch_sub(size, Relaxed);
            }
        })?;
        writer.metrics.learning.set(1);
        tracing::warn!(
            "learning: what no rule covers is allowed, and requests are recorded in {}",
            path.display()
        );
        Ok(writer)
    }

    /// Keeps an action, with its credentials, until the gate has decided on it.
    pub fn pending(
        &self,
        entry: Entry,
        content: RawContent,
        policy: Arc<LoadedPolicy>,
    ) -> Box<PendingEntry> {
        let (id, is_tool) = (entry.id.clone(), matches!(entry.action, Action::Tool { .. }));
        let action = Some(Box::new(Unredacted { entry, content, policy }));
        Box::new(PendingEntry { writer: self.clone(), id, is_tool, action, is_released: false })
    }

    fn send(&self, mut message: Message) {
        let (queued, mut size) = (self.backlog.bytes.load(Relaxed), LINE_BYTES);
        if let Message::Action(action) = &mut message {
            if action.content.size() > MAX_BODY || queued > MAX_QUEUED_BYTES / 2 {
                action.content = RawContent::Missing;
            }
            size += action.content.size();
            if let Action::Http(request) = &action.entry.action {
                let headers = request.headers.iter().map(|(name, value)| name.len() + value.len());
                size += request.url.len() + headers.sum::<usize>();
            }
        }
        if queued > MAX_QUEUED_BYTES {
            self.backlog.has_overflowed.store(true, Relaxed);
            self.metrics.learning_omitted.inc_by(matches!(message, Message::Action(_)).into());
            return;
        }
        self.backlog.bytes.fetch_add(size, Relaxed);
        let _ = self.queue.send((message, size));
    }

    /// Returns once all that has been queued is on disk.
    pub async fn finish(&self) {
        let (done, is_done) = oneshot::channel();
        let _ = self.queue.send((Message::Finish(done), 0));
        let _ = is_done.await;
    }
}

/// One action on its way to the file. Its methods are called under the gate's lock, and only queue.
pub struct PendingEntry {
    writer: TrafficWriter,
    id: Arc<str>,
    is_tool: bool,
    /// It is taken when the gate decides.
    action: Option<Box<Unredacted>>,
    is_released: bool,
}

impl PendingEntry {
    pub fn is_decided(&self) -> bool {
        self.action.is_none()
    }

    /// Writes the action with the outcome that the rules gave it.
    pub fn decided(&mut self) {
        let Some(action) = self.action.take() else { return };
        self.is_released = action.entry.outcome.passes() && action.entry.stopped.is_none();
        self.writer.metrics.uncovered.inc_by((self.is_released && action.entry.uncovered).into());
        self.writer.send(Message::Action(action));
    }

    pub fn dropped(&mut self, refusal: &Refusal) {
        let Some(Unredacted { entry, .. }) = self.action.as_deref_mut() else {
            // A tool call in an answer that was not delivered has no outcome of its own.
            if self.is_tool {
                self.ended(false, None, Some(refusal.code.name()));
            }
            return;
        };
        match refusal.code {
            _ if !entry.outcome.passes() => {}
            // The gate gives these, but they follow from the policy.
            Code::BudgetExceeded | Code::RunRequired => {
                entry.outcome = PolicyOutcome::named(refusal.code.name());
                entry.rule = refusal.rule.clone().or(entry.rule.take());
            }
            code => entry.stopped = Some(code.name().into()),
        }
        self.decided();
    }

    pub fn ended(&mut self, sent: bool, status: Option<u16>, code: Option<&str>) {
        if std::mem::take(&mut self.is_released) {
            let (id, code) = (self.id.clone(), code.map(str::to_owned));
            self.writer.send(Message::End(End { id, sent, status, code }));
        }
    }
}

struct TrafficFile {
    file: File,
    path: PathBuf,
    length: usize,
    limit: usize,
    /// It is full or has failed, and nothing more is written to it.
    is_closed: bool,
    has_explained_addresses: bool,
    metrics: Arc<Metrics>,
}

impl TrafficFile {
    fn open(
        path: &Path,
        limit: usize,
        policy: &LoadedPolicy,
        metrics: Arc<Metrics>,
    ) -> Result<Self> {
        ensure!(!path.is_symlink(), "it is a symbolic link; name the file itself");
        let mut options = OpenOptions::new();
        options.read(true).append(true).create(true).mode(PRIVATE);
        let file = options.custom_flags(OFlags::NOFOLLOW.bits().cast_signed()).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a regular file");
        ensure!(file.try_lock().is_ok(), "another sidecar is writing it; give each its own file");
        let length = usize::try_from(file.metadata()?.len())?;
        let (mut first, mut last) = (vec![0; length.min(MAX_START)], [b'\n']);
        if let Some(end) = length.checked_sub(1) {
            file.read_exact_at(&mut first, 0)?;
            file.read_exact_at(&mut last, end as u64)?;
            let is_ours = version_of(&String::from_utf8_lossy(&first)) == Some(VERSION);
            ensure!(is_ours, "it holds something else, and was left as it is; name a new file");
        }
        file.set_permissions(Permissions::from_mode(PRIVATE))?;

        let guardrails = policy.unasked_guardrails().map(|(name, it)| (name.clone(), it.clone()));
        let start = Line::Start(Start {
            holdshort_traffic: VERSION,
            policy: policy.digest(),
            rules: policy.rule_count(),
            audience: policy.keyring().audience.to_string(),
            guardrails: guardrails.collect(),
        });
        // A crash can leave the last line unfinished.
        let newline = if last == *b"\n" { "" } else { "\n" };
        let start = format!("{newline}{}\n", serde_json::to_string(&start)?);
        let length = length + start.len();
        ensure!(
            length + LINE_BYTES < limit,
            "it is full; name a new file, or raise --max-learn-bytes"
        );
        (&file).write_all(start.as_bytes())?;
        let (path, is_closed, has_explained_addresses) = (path.to_owned(), false, false);
        Ok(Self { file, path, length, limit, is_closed, has_explained_addresses, metrics })
    }

    fn take(&mut self, message: Message, names: Pseudonyms) {
        match message {
            Message::Action(action) => {
                let Unredacted { entry, mut content, policy } = *action;
                if self.length > self.limit / 2 && content.size() > SMALL_BODY {
                    content = RawContent::Missing;
                }
                if !self.is_closed {
                    self.append(&Line::Action(redact(entry, content, &policy, names).into()));
                }
                self.metrics.learning_omitted.inc_by(self.is_closed.into());
            }
            Message::End(end) => {
                if end.is_out_of_reach()
                    && !std::mem::replace(&mut self.has_explained_addresses, true)
                {
                    tracing::warn!(
                        "learning does not open private addresses; a rule must name such a host, \
                         as the draft from this traffic will"
                    );
                }
                self.append(&Line::End(End { id: names.id(&end.id), ..end }));
            }
            Message::Finish(done) => {
                if let Err(error) = self.file.sync_all() {
                    tracing::error!(%error, "{} may be incomplete", self.path.display());
                }
                let _ = done.send(());
            }
        }
    }

    fn append(&mut self, line: &Line) {
        let Err(error) = self.write(line, self.limit - LINE_BYTES) else { return };
        // Room is kept for this line, which tells a reader that the file is incomplete.
        let _ = self.file.set_len(self.length as u64);
        let _ = self.write(&Line::Gap, self.limit);
        self.is_closed = true;
        tracing::error!(
            "nothing more is recorded in {}: {error}. What no rule covers is still allowed",
            self.path.display()
        );
    }

    fn write(&mut self, line: &Line, limit: usize) -> Result<()> {
        if !self.is_closed {
            let text = serde_json::to_string(line)? + "\n";
            ensure!(self.length + text.len() <= limit, "it has reached --max-learn-bytes");
            self.file.write_all(text.as_bytes())?;
            self.length += text.len();
        }
        Ok(())
    }
}
