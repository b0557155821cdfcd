//! Puts a sidecar together, and takes it down again.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Event;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};

use crate::config::settings::Settings;
use crate::config::state::{self, State};
use crate::config::{self, Loader};
use crate::control::{self, Control, LedgerApi, OperatorAuth};
use crate::exporters::Exporters;
use crate::gate::GateHandle;
use crate::guardrails::checks::Checks;
use crate::guardrails::screening::DeliveredCalls;
use crate::guardrails::{PendingApprovals, People, Services, Webhooks, run_start};
use crate::inbound::{Proxy, Server};
use crate::keyfile;
use crate::limits::OriginLimiter;
use crate::limits::breakers::Breakers;
use crate::limits::bytes::ByteBudget;
use crate::limits::descriptors::Shares;
use crate::limits::tasks::Tasks;
use crate::metrics::Metrics;
use crate::net::ca::CertificateAuthority;
use crate::net::{Dialer, InternalClient};
use crate::pipeline::{FixedAgent, Pipeline};
use crate::traffic::TrafficWriter;
use crate::upstream::Upstream;
use holdshort_ledger::answers::Answers;
use holdshort_ledger::database::Location;
use holdshort_ledger::questions::QuestionStore;

/// How long the control API has to finish its answers, once the proxy has stopped.
const CONTROL_DRAIN: Duration = Duration::from_secs(1);
const BACKLOG: u32 = 4096;

pub struct Sidecar {
    pub proxy: SocketAddr,
    pub control: SocketAddr,
    pub ca_file: PathBuf,
    pub pipeline: Arc<Pipeline>,
    /// The servers that wait for the sandbox's listeners.
    pub for_sandbox: Option<(Arc<Proxy>, Control)>,
    control_tasks: Tasks,
    exporters: Exporters,
    state: State,
}

impl Sidecar {
    /// Returns once everything that a request needs is in place. `ports` are those of the proxy and
    /// the control API, where the settings give none.
    pub async fn start(settings: &Settings, ports: (u16, u16)) -> Result<Self> {
        Self::build(settings, ports, false, None).await
    }

    /// As [`start`](Self::start), but the proxy will listen only inside the sandbox.
    pub async fn start_for_sandbox(settings: &Settings, agent: Option<FixedAgent>) -> Result<Self> {
        config::create_policy_if_learning(settings)?;
        let listen = Some((Ipv4Addr::LOCALHOST, settings.listen.map_or(0, |it| it.port())).into());
        let sidecar =
            Self::build(&Settings { listen, ..settings.clone() }, (0, 0), true, agent).await?;
        if let Pipeline { gate, people, fixed_agent: Some(agent), .. } = &*sidecar.pipeline {
            run_start::admit(gate, &people.key, &agent.run, &agent.name).await?;
        }
        Ok(sidecar)
    }

    async fn build(
        settings: &Settings,
        ports: (u16, u16),
        is_sandboxed: bool,
        fixed_agent: Option<FixedAgent>,
    ) -> Result<Self> {
        let (limits, shares) = (settings.limits, Shares::of_hard_limit());
        let hangups = signal(SignalKind::hangup())?;
        // With a handler, a file that may not grow fails the write as a full disk does.
        drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);

        let dialer = settings.dialer()?;
        let client = Arc::new(InternalClient::new(dialer.with_limit(shares.own_calls)));
        let (mut loader, mut policy) = Loader::start(settings, client.clone()).await?;
        let password =
            settings.proxy_password_file.as_deref().map(keyfile::read_secret).transpose()?;
        let tls = settings.control_cert.as_deref().zip(settings.control_key.as_deref());
        let tls = tls.map(|(certificate, key)| control::tls(certificate, key)).transpose()?;

        let state = State::open(&settings.state)?;
        let ca = open_ca(settings, &state)?;
        let secret =
            settings.openid_secret_file.as_deref().map(keyfile::read_secret).transpose()?;
        let token = state.operator_token(settings.operator_token_file.as_deref())?;
        let auth = OperatorAuth::new(&token, &settings.control_hosts(), secret);
        let operator_key = match &settings.operator_key {
            Some(path) => keyfile::read_signing_key(path)?,
            None => state.operator_key()?,
        };
        let operator = operator_key.verifying_key().into();
        policy.policy.set_operator_key(&operator);
        if fixed_agent.is_some() {
            policy.policy.add_issuer(run_start::ISSUER, operator_key.verifying_key().into());
        }
        loader.keep(&policy)?;
        let proxy_listener = listen(settings.listen, ports.0, "--listen")?;
        let control_listener = listen(settings.control, ports.1, "--control")?;
        let (proxy, control) = (proxy_listener.local_addr()?, control_listener.local_addr()?);
        if password.is_none() && !proxy.ip().is_loopback() {
            tracing::warn!(
                "whoever can reach {proxy} can use the proxy; see --proxy-password-file"
            );
        }

        let metrics = Arc::new(Metrics::new());
        let database = settings.database.as_deref();
        let ledger = state.ledger(database, metrics.clone()).await?;
        let answers = Location::new(database, state.path(state::ANSWERS))?;
        let answers =
            Answers::open(&answers, &ledger, limits.idempotency_ttl, limits.max_stored_bytes)
                .await?;
        let in_force = policy.digest();
        let traffic = settings.learn.as_deref().map(|file| {
            let (limit, secret) = (limits.max_learn_bytes, operator_key.as_bytes());
            TrafficWriter::start(file, limit, &policy, secret, metrics.clone())
        });
        let traffic = traffic.transpose()?;
        let gate =
            GateHandle::start(ledger.clone(), policy, limits, metrics.clone(), traffic).await?;
        let enforcer = gate.clone();
        let enforce = move |policy| enforcer.enforce(Arc::new(policy));
        // A sandbox protects only the files that the first policy named. A bundle needs no protection.
        if !is_sandboxed || settings.policy_authority.is_some() {
            tokio::spawn(config::keep_current(
                loader,
                operator,
                hangups,
                in_force,
                enforce,
                metrics.clone(),
            ));
        }

        let exporters = Exporters::start(&settings.evidence, &ledger, &client)?;
        let ledger_api = LedgerApi::new(&ledger, exporters.clone());
        let services = Services {
            key: operator_key.clone(),
            client: client.clone(),
            gate: gate.clone(),
            ledger: ledger.clone(),
            breakers: Breakers::default(),
            checks: Checks::new(client.clone(), operator_key.clone()),
            limits,
        };
        let questions = Location::new(database, state.path(state::QUESTIONS))?;
        let questions = QuestionStore::open(&questions).await?;
        let console_url = console_address(settings, control);
        let webhooks = Webhooks { key: operator_key.clone(), client, console_url };
        let budget = ByteBudget::new(limits.max_held_bytes);
        let approvals = PendingApprovals::new(
            questions,
            &ledger,
            gate.clone(),
            webhooks,
            (limits, budget.clone()),
        );
        tokio::spawn(approvals.clone().maintain());
        let people = People {
            approvals,
            key: operator_key,
            gate: gate.clone(),
            lifetime: limits.question_ttl,
        };
        let dialer =
            Dialer { listeners: vec![proxy, control], ..dialer.with_limit(shares.upstream) };
        let origins =
            OriginLimiter::new(shares.upstream, limits.max_in_flight.get(), limits.connect_timeout);
        let pipeline = Arc::new(Pipeline {
            gate,
            ledger,
            answers,
            upstream: Upstream::new(dialer, origins),
            services,
            people,
            limits,
            budget,
            breakers: Breakers::default(),
            shortened: Default::default(),
            delivered: DeliveredCalls::default(),
            mcp: Arc::default(),
            metrics,
            tasks: Tasks::default(),
            password: password.map(Digest::of),
            fixed_agent,
        });
        let ca_file = ca.certificate_path().to_owned();
        let server =
            Server { tasks: pipeline.tasks.clone(), limits, max_connections: shares.proxy };
        let proxy_server = Proxy { server, pipeline: pipeline.clone(), ca };

        let control_tasks = Tasks::default();
        let server =
            Server { tasks: control_tasks.clone(), limits, max_connections: shares.control };
        let for_sandbox = if is_sandboxed {
            let router = control::sandbox_router(pipeline.clone(), ledger_api.clone(), proxy);
            Some((Arc::new(proxy_server), Control { server: server.clone(), router, tls: None }))
        } else {
            tokio::spawn(proxy_server.listen(proxy_listener));
            None
        };
        let router = control::router(pipeline.clone(), ledger_api, auth, proxy);
        tokio::spawn(Control { server, router, tls }.listen(control_listener));

        tracing::info!(%proxy, %control, "listening");
        Ok(Self { proxy, control, ca_file, pipeline, for_sandbox, control_tasks, exporters, state })
    }

    /// Drops every hold, lets what is in flight finish, and writes the last records. The control
    /// API goes last, so a deny can still cut a stream during the drain.
    pub async fn stop(self) -> Result<()> {
        let Pipeline { gate, ledger, tasks, limits, .. } = &*self.pipeline;
        gate.step(Event::Shutdown);
        tracing::info!("draining");
        let unfinished = tasks.drain(limits.drain_timeout).await;
        if unfinished > 0 {
            tracing::warn!(unfinished, "connections were cut at the end of --drain-timeout");
        }
        self.control_tasks.drain(CONTROL_DRAIN).await;
        if let Some(traffic) = &gate.traffic {
            traffic.finish().await;
        }
        ledger.flush().await.context("the last records were not written")?;
        self.exporters.finish().await;
        self.state.close().await;
        tracing::info!("stopped");
        Ok(())
    }
}

/// Where a link to the console leads. A listener on every address does not say which one people use.
fn console_address(settings: &Settings, control: SocketAddr) -> Option<String> {
    let scheme = if settings.control_cert.is_some() { "https" } else { "http" };
    let given = settings.console_url.as_ref().map(|url| url.as_str().trim_end_matches('/').into());
    given.or_else(|| (!control.ip().is_unspecified()).then(|| format!("{scheme}://{control}")))
}

fn open_ca(settings: &Settings, state: &State) -> Result<CertificateAuthority> {
    if let (Some(certificate), Some(key)) = (&settings.ca_cert, &settings.ca_key) {
        return CertificateAuthority::open(certificate, key);
    }
    let (certificate, key) = (state.path("ca.pem"), state.path("ca.key"));
    let ca = CertificateAuthority::create(&certificate, &key)
        .and_then(|()| CertificateAuthority::open(&certificate, &key));
    ca.context(
        "the state folder's CA cannot be used; restore it, or delete ca.key to have a new one made",
    )
}

fn listen(address: Option<SocketAddr>, default_port: u16, flag: &str) -> Result<TcpListener> {
    let address = address.unwrap_or((Ipv4Addr::LOCALHOST, default_port).into());
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind()
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}
