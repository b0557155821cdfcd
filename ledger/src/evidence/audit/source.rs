//! Where an audit's lines come from: a file as someone saved it, or a store.

use std::fs::File;
use std::io::{BufRead as _, BufReader, Read as _};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::Reader;
use crate::evidence::export::{Line, Lines};
use crate::evidence::frame::Frame;

/// No record comes near this, and it keeps a file that has no lines from filling the memory.
const LONGEST_LINE: u64 = 16 << 20;

enum Origin {
    File { file: BufReader<File>, lines: u64, ended: bool },
    Store { reader: Reader, lines: Lines },
}

pub struct Source {
    name: String,
    origin: Origin,
    put_back: Option<Line>,
    /// In bytes or in records.
    pub(super) done: u64,
    pub(super) total: u64,
}

impl Source {
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let total = file.metadata()?.len();
        let origin = Origin::File { file: BufReader::new(file), lines: 0, ended: false };
        Ok(Self { name, origin, put_back: None, done: 0, total })
    }

    pub async fn store(reader: Reader) -> Result<Self> {
        let name = match reader.log {
            0 => "the store".into(),
            log => format!("log {log}"),
        };
        let lines = Lines::all(&reader).await?;
        let total = lines.end.saturating_sub(lines.start);
        let origin = Origin::Store { reader, lines };
        Ok(Self { name, origin, put_back: None, done: 0, total })
    }

    /// Whether it is all that there is of its log, so that no other source can come before it.
    pub fn is_store(&self) -> bool {
        matches!(self.origin, Origin::Store { .. })
    }

    /// Whether it begins as a receipt does, and no export can. It may be a pipe, so this only peeks.
    pub fn is_receipt(&mut self) -> Result<bool> {
        let Origin::File { file, .. } = &mut self.origin else { return Ok(false) };
        let start = file.fill_buf().with_context(|| format!("cannot read {}", self.name))?;
        let start = String::from_utf8_lossy(start);
        Ok(matches!(start.split('"').nth(1), Some("receipt" | "records" | "proofs")))
    }

    pub fn into_text(self) -> Result<String> {
        let mut text = String::new();
        if let Origin::File { mut file, .. } = self.origin {
            file.read_to_string(&mut text)?;
        }
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    /// Where the last line came from.
    pub fn place(&self) -> String {
        match &self.origin {
            Origin::File { lines, .. } => format!("{}:{}", self.name, lines.max(&1)),
            Origin::Store { .. } => self.name.clone(),
        }
    }

    pub fn put_back(&mut self, line: Option<Line>) {
        self.put_back = line;
    }

    pub async fn next(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.put_back.take() {
            return Ok(Some(line));
        }
        match &mut self.origin {
            Origin::Store { reader, lines } => {
                let line = lines.next(reader).await?;
                self.done += u64::from(matches!(line, Some(Line::Record(_))));
                Ok(line)
            }
            Origin::File { file, lines, ended } => loop {
                let mut line = String::new();
                *lines += 1;
                let read = file.take(LONGEST_LINE).read_line(&mut line)? as u64;
                ensure!(read < LONGEST_LINE, "the line is too long to be a record");
                self.done += read;
                let line = line.trim_start_matches('\u{feff}').trim();
                if read == 0 {
                    *lines -= 1;
                    return Ok(None);
                } else if !line.is_empty() {
                    ensure!(!*ended, "something follows the checkpoint");
                    let frame = serde_json::from_str(line).ok();
                    *ended = matches!(frame, Some(Frame::Checkpoint(_)));
                    return Ok(Some(frame.map_or_else(|| Line::Record(line.into()), Line::Frame)));
                }
            },
        }
    }
}
