//! The private socket to which sqlx connects. Each of its connections is relayed to a real session.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};
use sqlx::ConnectOptions as _;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tempfile::TempDir;
use tokio::io::{self, AsyncWriteExt as _, BufReader};
use tokio::net::{UnixListener, UnixStream};

use super::pooler;
use super::session::{Login, Session};
use super::thread;
use super::url::DatabaseUrl;
use super::wire::{self, LOGIN_LIMIT};

/// A busy commit's records fit in this, and so go to the server in one write.
const SEND_BUFFER: usize = 64 * 1024;

struct Tunnel {
    url: DatabaseUrl,
    user: String,
    /// The host to try first. It moves past one that fails, so that a dead host delays only once.
    first_host: AtomicUsize,
    _folder: Option<TempDir>,
}

/// Starts a tunnel to the database at `url`, and returns the options that connect through it.
pub fn start(url: &str) -> Result<PgConnectOptions> {
    let url = DatabaseUrl::parse(url, |variable| std::env::var(variable).ok())?;
    // An abstract socket needs no writable folder, but only Linux has them.
    let folder = (!cfg!(target_os = "linux")).then(TempDir::new).transpose()?;
    let name = match &folder {
        Some(folder) => folder.path().display().to_string(),
        None => format!("\0holdshort-{:x}", rand::random::<u128>()),
    };
    let options = url.login()?.socket(&name).ssl_mode(PgSslMode::Disable);
    let _entered = thread::runtime()?.enter();
    let listener = UnixListener::bind(format!("{name}/.s.PGSQL.{}", options.get_port()));
    let listener = listener.context("cannot open a local socket for the database's connections")?;
    let user = options.get_username().into();
    let tunnel = Tunnel { url, user, first_host: AtomicUsize::new(0), _folder: folder };
    tokio::spawn(Arc::new(tunnel).accept(listener));
    // PgBouncer refuses a client that sets `extra_float_digits`.
    Ok(options.extra_float_digits(None).disable_statement_logging())
}

impl Tunnel {
    async fn accept(self: Arc<Self>, listener: UnixListener) {
        let own_process = i32::try_from(std::process::id()).ok();
        loop {
            match listener.accept().await {
                // No other process may use this one's client certificate or its identity.
                Ok((client, _)) if client.peer_cred().is_ok_and(|it| it.pid() == own_process) => {
                    tokio::spawn(self.clone().serve(client));
                }
                Ok(_) => {}
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }

    async fn serve(self: Arc<Self>, mut client: UnixStream) -> Result<()> {
        let startup = wire::read_body(&mut client, LOGIN_LIMIT).await?;
        // The tunnel does the real login, so it asks sqlx for the password as it is.
        wire::send(&mut client, b"R", &[&3_u32.to_be_bytes()]).await?;
        let password = wire::split_text(&wire::read(&mut client, LOGIN_LIMIT).await?.1).0.into();
        let login = Login { startup, user: self.user.clone(), password };
        let Session { socket, greeting, is_pooled } = match self.connect(&login).await {
            Ok(session) => session,
            // As a server's error, the cause reaches the caller at once, even through sqlx's pool.
            Err(error) => {
                let fields =
                    format!("SFATAL\0C08001\0M{}\0\0", error.to_string().replace('\0', ""));
                return wire::send(&mut client, b"E", &[fields.as_bytes()]).await;
            }
        };
        wire::send(&mut client, b"R", &[&0_u32.to_be_bytes()]).await?;
        client.write_all(&greeting).await?;

        let (from_client, mut to_client) = client.split();
        let mut from_client = BufReader::with_capacity(SEND_BUFFER, from_client);
        let (mut from_server, mut to_server) = io::split(socket);
        // When either side closes, both are dropped, as the other may be on a link that is cut.
        tokio::select! {
            _ = io::copy(&mut from_server, &mut to_client) => {}
            _ = async {
                match is_pooled {
                    true => pooler::relay(from_client, to_server).await,
                    false => Ok(io::copy_buf(&mut from_client, &mut to_server).await.map(drop)?),
                }
            } => {}
        }
        Ok(())
    }

    async fn connect(&self, login: &Login) -> Result<Session> {
        let (hosts, first) = (&self.url.hosts, self.first_host.load(Ordering::Relaxed));
        let mut failures = Vec::new();
        for (index, host) in hosts.iter().enumerate().cycle().skip(first).take(hosts.len()) {
            let session = Session::open(&self.url, host, login);
            let session = tokio::time::timeout(self.url.connect_timeout, session).await;
            match session.unwrap_or_else(|_| Err(anyhow!("it did not answer in time"))) {
                Ok(session) => return Ok(session),
                Err(error) => failures.push(format!("{}:{}: {error:#}", host.name, host.port)),
            }
            self.first_host.store((index + 1) % hosts.len(), Ordering::Relaxed);
        }
        bail!("cannot connect to {}", failures.join("; nor to "))
    }
}
