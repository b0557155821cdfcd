//! Makes prepared statements work through a pooler in transaction mode.
//!
//! Such a pooler may give each transaction another server connection, which lacks the statements
//! that were prepared on the last one. So each use of a statement is sent with its text.

use std::collections::HashMap;

use anyhow::{Context as _, Result};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt as _, BufReader};

use super::wire::{self, message, split_text};

/// Relays the client's messages, with every statement rewritten as the unnamed one.
pub async fn relay(
    mut client: BufReader<impl AsyncRead + Unpin>,
    mut server: impl AsyncWrite + Unpin,
) -> Result<()> {
    let (mut pending, mut statements) = (Vec::new(), HashMap::new());
    loop {
        let (tag, body) = wire::read(&mut client, usize::MAX).await?;
        let (first, rest) = split_text(&body);
        pending.extend(match (tag, first) {
            (b'P', name) => {
                let parse = message(b"P", &[b"\0", rest]);
                statements.insert(name.to_vec(), parse.clone());
                parse
            }
            (b'D', [b'S', ..]) => message(b"D", &[b"S\0"]),
            (b'B', portal) => {
                let (name, values) = split_text(rest);
                let parse = statements.get(name).context("a statement was never prepared")?;
                [parse.clone(), message(b"B", &[portal, b"\0\0", values])].concat()
            }
            (b'C', [b'S', name @ ..]) => {
                statements.remove(name);
                message(b"C", &[b"S\0"])
            }
            _ => message(&[tag], &[&body]),
        });
        if client.buffer().is_empty() {
            server.write_all(&std::mem::take(&mut pending)).await?;
            server.flush().await?;
        }
    }
}
