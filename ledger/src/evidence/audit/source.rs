//! Supplies the lines of an audit, from a file as someone saved it or from a store.

use std::fs::File;
use std::io::{BufRead as _, BufReader, Read as _};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::Reader;
use crate::evidence::export::{Export, ExportLine};

/// No record comes near this size. The limit keeps a file with no line breaks from filling memory.
const LONGEST_LINE: u64 = 16 << 20;

enum Input {
    File { file: BufReader<File>, line_number: u64, ended: bool },
    Store(Export),
}

pub struct RecordSource {
    name: String,
    input: Input,
    pub(super) put_back: Option<ExportLine>,
    /// For the progress bar: bytes of a file, or records of a store.
    pub(super) progress: u64,
    pub(super) total: u64,
}

impl RecordSource {
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let total = file.metadata()?.len();
        let input = Input::File { file: BufReader::new(file), line_number: 0, ended: false };
        Ok(Self { name, input, put_back: None, progress: 0, total })
    }

    pub async fn store(reader: Reader) -> Result<Self> {
        let name = if reader.log == 0 { "the store".into() } else { format!("log {}", reader.log) };
        let export = Export::all(&reader).await?;
        let total = export.range.end.saturating_sub(export.range.start);
        Ok(Self { name, input: Input::Store(export), put_back: None, progress: 0, total })
    }

    pub(super) fn is_store(&self) -> bool {
        matches!(self.input, Input::Store(_))
    }

    /// Returns the whole text if it is a receipt. The file may be a pipe, so the test only peeks.
    pub fn read_receipt(&mut self) -> Result<Option<String>> {
        let Input::File { file, .. } = &mut self.input else { return Ok(None) };
        let start = file.fill_buf().with_context(|| format!("cannot read {}", self.name))?;
        let start = String::from_utf8_lossy(start);
        let Some("receipt" | "records" | "proofs") = start.split('"').nth(1) else {
            return Ok(None);
        };
        Ok(Some(std::io::read_to_string(file)?.trim_start_matches('\u{feff}').to_owned()))
    }

    /// Names the source and its last line, for an error message.
    pub(super) fn position(&self) -> String {
        match &self.input {
            Input::File { line_number, .. } => format!("{}:{}", self.name, line_number.max(&1)),
            Input::Store(_) => self.name.clone(),
        }
    }

    pub(crate) async fn next(&mut self) -> Result<Option<ExportLine>> {
        match &mut self.input {
            _ if self.put_back.is_some() => Ok(self.put_back.take()),
            Input::Store(export) => {
                let line = export.next().await?;
                self.progress += u64::from(matches!(line, Some(ExportLine::Record(_))));
                Ok(line)
            }
            Input::File { file, line_number, ended } => {
                while !file.fill_buf()?.is_empty() {
                    let mut text = String::new();
                    *line_number += 1;
                    let read = file.take(LONGEST_LINE).read_line(&mut text)? as u64;
                    ensure!(read < LONGEST_LINE, "the line is too long to be a record");
                    self.progress += read;
                    let text = text.trim_start_matches('\u{feff}').trim();
                    if !text.is_empty() {
                        ensure!(!*ended, "something follows the checkpoint");
                        let line = serde_json::from_str(text).ok();
                        *ended = matches!(line, Some(ExportLine::Checkpoint(_)));
                        return Ok(line.or_else(|| Some(ExportLine::Record(text.into()))));
                    }
                }
                Ok(None)
            }
        }
    }
}
