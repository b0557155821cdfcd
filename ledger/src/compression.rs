//! Compresses the records of a large group in SQLite. What is hashed and exported stays the same.

use anyhow::{Context as _, Result, ensure};
use lz4_flex::block;

/// A group that fits in a page repeats too little to gain much, and stays text.
const SMALLEST: usize = 4096;
/// No LZ4 block grows by more, so a damaged length cannot ask for much memory.
const MAX_RATIO: usize = 255;

pub(crate) fn compress(records: &str) -> Option<Vec<u8>> {
    (records.len() > SMALLEST).then(|| block::compress_prepend_size(records.as_bytes()))
}

pub(crate) fn decompress(compressed: &[u8]) -> Result<String> {
    let read = || {
        let (length, block) = block::uncompressed_size(compressed)?;
        ensure!(length / MAX_RATIO <= block.len(), "their length is impossible");
        let records = block::decompress(block, length)?;
        // A block has no end mark, so one that is cut in certain places still decompresses.
        ensure!(records.len() == length, "they are cut short");
        Ok(String::from_utf8(records)?)
    };
    read().context("its records cannot be decompressed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_group_is_compressed_and_damage_is_an_error() {
        assert!(compress("{}\n").is_none());
        let records = "{\"event\":\"allow\"}\n".repeat(100_000);
        let mut compressed = compress(&records).unwrap();
        assert_eq!(decompress(&compressed).unwrap(), records);
        assert!(decompress(&compressed[..compressed.len() / 2]).is_err());
        compressed[3] = 0xff;
        assert!(decompress(&compressed).is_err());
    }

    #[test]
    fn a_block_that_is_cut_anywhere_is_an_error() {
        let record = |seq: u32| format!("{{\"seq\":{seq},\"event\":\"allow\"}}\n");
        let compressed = compress(&(0..200).map(record).collect::<String>()).unwrap();
        for length in 0..compressed.len() {
            assert!(decompress(&compressed[..length]).is_err(), "it was cut to {length} bytes");
        }
    }
}
