//! Where the policy comes from: a file, or an authority's signed bundle in a file or at a URL.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use bytes::Bytes;
use holdshort_policy::clearance::PublicKey;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Policy, is_bundle};
use http::{Request, Uri};
use tokio::time::Instant;

use super::policy::{LoadedPolicy, Sources};
use crate::config::settings::{DEFAULT_POLICY, Settings};
use crate::config::state::POLICY_BUNDLE;
use crate::keyfile::{self, PRIVATE, PUBLIC};
use crate::net::InternalClient;

const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BUNDLE: usize = 16 << 20;
const NO_RULES: &str =
    "# Replace this with the output of `holdshort policy draft`.\nversion: 1\nrules: []\n";

pub struct Loader {
    /// The file. For a URL it is only a name, and files to inject are found from where we run.
    path: PathBuf,
    remote: Option<Remote>,
    authority: Option<PublicKey>,
    /// Where the newest bundle that has been in force is kept, so that no older one ever is again.
    kept: PathBuf,
    newest: Option<(u64, Digest)>,
    /// The bundle as last read, or as last fetched.
    bundle: Bytes,
    sources: Sources,
    is_learning: bool,
    /// Learning needs no policy file. Once there has been one, its loss is an error as ever.
    may_lack_file: bool,
}

/// A sandbox can protect only a file that exists. Without one, a confined command could write the
/// policy of the next run.
pub fn create_policy_if_learning(settings: &Settings) -> Result<()> {
    let path = Path::new(&settings.policy);
    let is_needed = may_lack_file(settings) && !path.exists();
    if is_needed { keyfile::create(path, NO_RULES, PUBLIC) } else { Ok(()) }
}

/// A policy under any other name must exist, so that a misspelt name does not lift its denies.
fn may_lack_file(settings: &Settings) -> bool {
    settings.learn.is_some()
        && settings.policy == DEFAULT_POLICY
        && settings.policy_authority.is_none()
        && !Path::new(DEFAULT_POLICY).is_symlink()
}

struct Remote {
    url: Uri,
    client: Arc<InternalClient>,
    every: Duration,
    due: Instant,
}

impl Loader {
    /// Loads the first policy. If a URL gives none that is good, the one that was kept stands in.
    pub async fn start(
        settings: &Settings,
        client: Arc<InternalClient>,
    ) -> Result<(Self, LoadedPolicy)> {
        let mut loader = Self::new(settings, client)?;
        let kept = loader.read_kept();
        let loaded = loader.fetch().await.and_then(|_| loader.load());
        let policy = match (loaded, kept.filter(|_| loader.remote.is_some())) {
            (Err(error), Some(kept)) => {
                tracing::error!(error = format!("{error:#}"), "starting with the last good bundle");
                loader.bundle = kept;
                loader.load()?
            }
            (loaded, _) => loaded?,
        };
        Ok((loader, policy))
    }

    fn new(settings: &Settings, client: Arc<InternalClient>) -> Result<Self> {
        let authority = settings.policy_authority.as_deref().map(|path| {
            let key = PublicKey::from_pem(&keyfile::read(path)?);
            key.with_context(|| format!("cannot use {}", path.display()))
        });
        let place = settings.policy.to_ascii_lowercase();
        let (path, remote) = if place.starts_with("http://") || place.starts_with("https://") {
            ensure!(
                authority.is_some(),
                "a policy from a URL must be signed; give --policy-authority"
            );
            let url = settings.policy.parse().ok().context("--policy is not a URL")?;
            let remote = Remote { url, client, every: settings.policy_poll, due: Instant::now() };
            (POLICY_BUNDLE, Some(remote))
        } else {
            (settings.policy.as_str(), None)
        };
        Ok(Self {
            path: path.into(),
            remote,
            authority: authority.transpose()?,
            kept: settings.state.join(POLICY_BUNDLE),
            newest: None,
            bundle: Bytes::new(),
            sources: Sources::default(),
            is_learning: settings.learn.is_some(),
            may_lack_file: may_lack_file(settings),
        })
    }

    /// One that an earlier authority signed says nothing of this one's serials.
    fn read_kept(&mut self) -> Option<Bytes> {
        let bytes = std::fs::read(&self.kept).ok()?;
        let policy = Policy::load_bundle(&self.path, &bytes, self.authority.as_ref()?).ok()?;
        self.newest = Some((policy.serial()?, policy.digest()));
        Some(bytes.into())
    }

    /// How often the URL is fetched, if there is one.
    pub fn interval(&self) -> Option<Duration> {
        self.remote.as_ref().map(|remote| remote.every)
    }

    pub fn is_due(&self) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.due <= Instant::now())
    }

    /// Fetches the bundle, if it is at a URL. Returns whether it has changed.
    pub async fn fetch(&mut self) -> Result<bool> {
        let Some(remote) = &mut self.remote else { return Ok(false) };
        remote.due = Instant::now() + remote.every;
        let request = Request::get(&remote.url).body(Bytes::new())?;
        let answer = remote.client.call_within(FETCH_TIMEOUT, request, MAX_BUNDLE).await;
        let answer = answer.context("cannot fetch the policy")?;
        ensure!(answer.status().is_success(), "cannot fetch the policy: {}", answer.status());
        Ok(std::mem::replace(&mut self.bundle, answer.into_body()) != self.bundle)
    }

    /// Whether a file is no longer as the last load read it.
    pub fn files_changed(&self) -> bool {
        self.sources.again() != self.sources
    }

    pub fn load(&mut self) -> Result<LoadedPolicy> {
        self.sources = Sources::default();
        let (path, sources) = (&self.path, &mut self.sources);
        if self.remote.is_none() {
            let mut text = sources.read(path);
            self.may_lack_file &= text.as_ref().is_err_and(|it| it.kind() == ErrorKind::NotFound);
            if self.may_lack_file {
                text = Ok(NO_RULES.into());
            }
            let text = text.with_context(|| {
                format!("cannot read the policy {}; `holdshort init` makes one", path.display())
            });
            self.bundle = text?.into();
        }
        let mut policy = match &self.authority {
            Some(authority) => Policy::load_bundle(path, &self.bundle, authority)?,
            None if is_bundle(&self.bundle) => {
                bail!("{} is a signed bundle; give its key with --policy-authority", path.display())
            }
            None => {
                let mut read = |path: &Path| sources.read(path).map_err(|error| error.to_string());
                Policy::load(path, &self.bundle, &mut read)?
            }
        };
        if let Some((serial, (newest, digest))) = policy.serial().zip(self.newest) {
            ensure!(
                serial > newest || (serial, policy.digest()) == (newest, digest),
                "the bundle's serial is {serial}, and an older bundle is never taken: sign it \
                 again with a serial above {newest}"
            );
        }
        if self.is_learning {
            policy.start_learning();
        }
        LoadedPolicy::new(policy, sources)
    }

    /// Keeps the bundle last loaded. It must be on disk before it is put in force.
    pub fn keep(&mut self, policy: &Policy) -> Result<()> {
        let Some(serial) = policy.serial() else { return Ok(()) };
        if self.newest != Some((serial, policy.digest())) {
            keyfile::replace(&self.kept, &self.bundle, PRIVATE)?;
            self.newest = Some((serial, policy.digest()));
        }
        Ok(())
    }
}
