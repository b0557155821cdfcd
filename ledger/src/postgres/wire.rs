//! Reads and writes whole messages of PostgreSQL's protocol.

use anyhow::{Context as _, Result};
use tokio::io::{AsyncRead, AsyncReadExt as _, AsyncWrite, AsyncWriteExt as _};

pub trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Socket for T {}

/// Far above any message of a login, which may come from a server that has not yet proved itself.
pub const LOGIN_LIMIT: usize = 1 << 20;

/// Reads a message's length and body. A startup message has no tag before them.
pub async fn read_body(from: &mut (impl AsyncRead + Unpin), limit: usize) -> Result<Vec<u8>> {
    let length = (from.read_u32().await? as usize).checked_sub(4).filter(|it| *it <= limit);
    let mut body = vec![0; length.context("it does not speak PostgreSQL's protocol")?];
    from.read_exact(&mut body).await?;
    Ok(body)
}

pub async fn read(from: &mut (impl AsyncRead + Unpin), limit: usize) -> Result<(u8, Vec<u8>)> {
    let tag = from.read_u8().await.context("the connection was closed")?;
    Ok((tag, read_body(from, limit).await?))
}

/// `tag` is one byte, or none for the messages that open a connection.
pub fn message(tag: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let length = 4 + parts.iter().map(|part| part.len() as u32).sum::<u32>();
    [&[tag, &length.to_be_bytes()], parts].concat().concat()
}

pub async fn send(to: &mut (impl AsyncWrite + Unpin), tag: &[u8], parts: &[&[u8]]) -> Result<()> {
    to.write_all(&message(tag, parts)).await?;
    Ok(to.flush().await?)
}

/// Splits off the text up to the first NUL byte.
pub fn split_text(bytes: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = bytes.splitn(2, |byte| *byte == 0);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// An ErrorResponse from the server.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ServerError {
    pub code: String,
    message: String,
}

impl ServerError {
    pub fn parse(body: &[u8]) -> Self {
        let field = |tag| body.split(|byte| *byte == 0).find_map(|it| it.strip_prefix(&[tag]));
        let text = |tag| String::from_utf8_lossy(field(tag).unwrap_or_default()).into_owned();
        Self { code: text(b'C'), message: text(b'M') }
    }
}
