//! Opens a session on one host: it dials, negotiates TLS, logs in and checks the kind of server.

use anyhow::{Context as _, Result, bail, ensure};
use postgres_protocol::authentication::md5_hash;
use postgres_protocol::authentication::sasl::{self, ChannelBinding, ScramSha256};
use rustls::pki_types::ServerName;
use tokio::io::AsyncReadExt as _;
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;

use super::tls;
use super::url::{DatabaseUrl, Host};
use super::wire::{self, LOGIN_LIMIT, ServerError, Socket};

const SSL_REQUEST: u32 = 80_877_103;
/// The SQLSTATE with which `pg_hba.conf` refuses a connection.
const NOT_AUTHORIZED: &str = "28000";

const SETTINGS: &[&str] = &[
    "synchronous_commit = on",
    // A replica that is cut off in mid-commit must not keep its locks.
    "idle_in_transaction_session_timeout = '3s'",
    // These do the same in mid-statement, when the session is not idle.
    "tcp_user_timeout = '4s'",
    "tcp_keepalives_idle = '2s'",
    "tcp_keepalives_interval = '1s'",
    // A statement that the sidecar gave up on must not keep waiting with locks held.
    "lock_timeout = '6s'",
    "statement_timeout = '30s'",
];

/// An SQL condition that holds unless the session goes through a pooler.
pub const IS_DIRECT: &str = "coalesce(current_setting('holdshort.direct', true), '') = 'on'";

/// Returns the statements that apply the settings, where `scope` is `SESSION` or `LOCAL`.
pub fn set_statements(scope: &str) -> String {
    SETTINGS.iter().map(|setting| format!("SET {scope} {setting};")).collect()
}

pub struct Login {
    /// The body of the client's startup message.
    pub startup: Vec<u8>,
    pub user: String,
    pub password: Vec<u8>,
}

pub struct Session {
    pub socket: Box<dyn Socket>,
    /// What the server sent from the end of the login until it was ready, for the client to read.
    pub greeting: Vec<u8>,
    pub is_pooled: bool,
}

impl Session {
    pub async fn open(url: &DatabaseUrl, host: &Host, login: &Login) -> Result<Self> {
        let mode = tls::mode(url);
        let tries_tls = !matches!(mode, "disable" | "allow");
        let first = Self::try_open(url, host, login, tries_tls).await;
        let Err(error) = &first else { return first };
        // If the server refuses one kind of connection, these two modes try the other. Unlike libpq,
        // a certificate that fails its check never leads to a connection without TLS.
        let is_refused =
            error.downcast_ref().is_some_and(|it: &ServerError| it.code == NOT_AUTHORIZED);
        if is_refused && matches!(mode, "allow" | "prefer") {
            return Self::try_open(url, host, login, !tries_tls).await.or(first);
        }
        first
    }

    async fn try_open(
        url: &DatabaseUrl,
        host: &Host,
        login: &Login,
        tries_tls: bool,
    ) -> Result<Self> {
        let (socket, binding) = dial(url, host, tries_tls).await?;
        let mut session = Self { socket, greeting: Vec::new(), is_pooled: false };
        wire::send(&mut session.socket, b"", &[&login.startup]).await?;
        session.authenticate(url, login, binding).await?;
        let mut process_id = None;
        for (tag, body) in session.until_ready().await? {
            if tag == b'K' {
                process_id = body.first_chunk().map(|id| i32::from_be_bytes(*id).to_string());
            }
            session.greeting.extend(wire::message(&[tag], &[&body]));
        }

        let sql = "SELECT concat_ws(' ', pg_backend_pid(),
            CASE current_setting('transaction_read_only') WHEN 'on' THEN 'read-only' ELSE 'read-write' END,
            CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE 'primary' END, 'any')";
        let facts = session.query(sql).await?;
        let wanted = url.get("target_session_attrs").unwrap_or("any");
        let is_wanted = facts.split(' ').any(|fact| fact == wanted);
        ensure!(is_wanted, "the server is not {wanted}, which target_session_attrs asks for");
        // A pooler makes up the process id in its greeting. Its sessions are shared, so they get
        // no settings here, and the writer applies those in each transaction.
        session.is_pooled = facts.split(' ').next() != process_id.as_deref();
        if !session.is_pooled {
            session.query(&(set_statements("SESSION") + "SET holdshort.direct = on")).await?;
        }
        Ok(session)
    }

    async fn authenticate(
        &mut self,
        url: &DatabaseUrl,
        login: &Login,
        binding: Option<Vec<u8>>,
    ) -> Result<()> {
        const OK: u32 = 0;
        const CLEARTEXT: u32 = 3;
        const MD5: u32 = 5;
        const SASL: u32 = 10;
        let (method, data) = self.challenge().await?;
        let offers_binding =
            data.split(|byte| *byte == 0).any(|it| it == sasl::SCRAM_SHA_256_PLUS.as_bytes());
        let wish = url.get("channel_binding").unwrap_or("disable");
        let binding = binding.filter(|_| method == SASL && offers_binding && wish != "disable");
        ensure!(
            binding.is_some() || wish != "require",
            "channel_binding=require needs TLS and a SCRAM login, and the server did not offer both"
        );
        match (method, data.first_chunk()) {
            (OK, _) => return Ok(()),
            (CLEARTEXT, _) => wire::send(&mut self.socket, b"p", &[&login.password, b"\0"]).await?,
            (MD5, Some(salt)) => {
                let hash = md5_hash(login.user.as_bytes(), &login.password, *salt);
                wire::send(&mut self.socket, b"p", &[hash.as_bytes(), b"\0"]).await?;
            }
            (SASL, _) => self.scram(&login.password, binding).await?,
            _ => {
                bail!("the server asks for a kind of login that is not a password or a certificate")
            }
        }
        ensure!(self.challenge().await?.0 == OK, "the server did not finish the login");
        Ok(())
    }

    async fn scram(&mut self, password: &[u8], binding: Option<Vec<u8>>) -> Result<()> {
        let (mechanism, binding) = match binding {
            Some(hash) => (sasl::SCRAM_SHA_256_PLUS, ChannelBinding::tls_server_end_point(hash)),
            None => (sasl::SCRAM_SHA_256, ChannelBinding::unsupported()),
        };
        let mut scram = ScramSha256::new(password, binding);
        let length = (scram.message().len() as u32).to_be_bytes();
        wire::send(
            &mut self.socket,
            b"p",
            &[mechanism.as_bytes(), b"\0", &length, scram.message()],
        )
        .await?;
        scram.update(&self.challenge().await?.1)?;
        wire::send(&mut self.socket, b"p", &[scram.message()]).await?;
        scram.finish(&self.challenge().await?.1).context("the server does not know the password")
    }

    /// Reads an authentication request, and returns its method and data.
    async fn challenge(&mut self) -> Result<(u32, Vec<u8>)> {
        let (tag, body) = self.next().await?;
        let request = body.split_first_chunk().filter(|_| tag == b'R');
        let (method, data) = request.context("it does not speak PostgreSQL's protocol")?;
        Ok((u32::from_be_bytes(*method), data.into()))
    }

    async fn next(&mut self) -> Result<(u8, Vec<u8>)> {
        match wire::read(&mut self.socket, LOGIN_LIMIT).await? {
            (b'E', body) => Err(ServerError::parse(&body).into()),
            message => Ok(message),
        }
    }

    async fn until_ready(&mut self) -> Result<Vec<(u8, Vec<u8>)>> {
        let mut messages = Vec::new();
        while messages.last().is_none_or(|(tag, _)| *tag != b'Z') {
            ensure!(messages.len() < 256, "the server does not become ready");
            messages.push(self.next().await?);
        }
        Ok(messages)
    }

    /// Runs SQL that returns at most one value.
    async fn query(&mut self, sql: &str) -> Result<String> {
        wire::send(&mut self.socket, b"Q", &[sql.as_bytes(), b"\0"]).await?;
        let (_, row) =
            self.until_ready().await?.into_iter().find(|(tag, _)| *tag == b'D').unwrap_or_default();
        // The value follows the number of columns and its own length.
        Ok(String::from_utf8_lossy(row.get(6..).unwrap_or_default()).into())
    }
}

/// Returns the socket and, if it has TLS, its channel binding.
async fn dial(
    url: &DatabaseUrl,
    host: &Host,
    tries_tls: bool,
) -> Result<(Box<dyn Socket>, Option<Vec<u8>>)> {
    let Host { name, address, port } = host;
    // As in libpq, `sslmode` does not apply to a Unix socket.
    if address.starts_with('/') {
        return Ok((
            Box::new(UnixStream::connect(format!("{address}/.s.PGSQL.{port}")).await?),
            None,
        ));
    }
    let mut socket = TcpStream::connect((address.as_str(), *port)).await?;
    socket.set_nodelay(true)?;
    if tries_tls {
        wire::send(&mut socket, b"", &[&SSL_REQUEST.to_be_bytes()]).await?;
        if socket.read_u8().await.context("the connection was closed")? == b'S' {
            let connector = TlsConnector::from(std::sync::Arc::new(tls::config(url)?));
            let socket = connector.connect(ServerName::try_from(name.clone())?, socket).await;
            let socket = socket.context("the TLS handshake failed")?;
            let leaf = socket.get_ref().1.peer_certificates().and_then(<[_]>::first);
            let binding = leaf.and_then(|leaf| tls::channel_binding(leaf));
            return Ok((Box::new(socket), binding));
        }
        let mode = tls::mode(url);
        ensure!(matches!(mode, "allow" | "prefer"), "the server has no TLS, and sslmode is {mode}");
    }
    Ok((Box::new(socket), None))
}
