//! Cuts a long text between its games, so that it is read in constant memory.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use crate::finding::tags::RESULTS;
use crate::input::limits::MAX_TEXT_BYTES;

/// A part ends at the first boundary after this many bytes: some hundred games. Its findings take
/// about thirty times as much, and each thread has a few parts under way.
const PART_BYTES: usize = 128 << 10;

/// Whole games of a text.
pub(super) struct Part {
    pub bytes: Vec<u8>,
    pub is_last: bool,
}

pub(super) struct Parts<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// The first line of the next part. `None` after the last part.
    pending: Option<Vec<u8>>,
}

impl<'a> Parts<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        // This turns UTF-16 into UTF-8, in which a line's end is one byte. The rest passes through.
        let reader = Box::new(BufReader::new(DecodeReaderBytes::new(reader)));
        Self { reader, pending: Some(Vec::new()) }
    }

    /// Reads on after `bytes`, to the end of a part. One that finds no end stops past the limit.
    fn complete(&mut self, mut bytes: Vec<u8>) -> io::Result<Part> {
        while bytes.len() <= MAX_TEXT_BYTES {
            let line_start = bytes.len();
            if !self.read_line(&mut bytes)? {
                break;
            }
            let (before, line) = bytes.split_at(line_start);
            if line_start >= PART_BYTES && begins_a_game(before, line) {
                self.pending = Some(bytes.split_off(line_start));
                return Ok(Part { bytes, is_last: false });
            }
        }
        Ok(Part { bytes, is_last: true })
    }

    /// Adds one line to `bytes`, whichever way it ends. `false` at the end of the text.
    fn read_line(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        let line_start = bytes.len();
        while bytes.len() <= MAX_TEXT_BYTES {
            let buffer = self.reader.fill_buf()?;
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let count = end.map_or(buffer.len(), |end| end + 1);
            bytes.extend_from_slice(&buffer[..count]);
            self.reader.consume(count);
            if end.is_some() || count == 0 {
                break;
            }
        }
        Ok(bytes.len() > line_start)
    }
}

impl Iterator for Parts<'_> {
    type Item = io::Result<Part>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.pending.take()?;
        Some(self.complete(start))
    }
}

/// Whether `line` is a first tag after moves, or a first move after a result.
fn begins_a_game(before: &[u8], line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_tag = line.starts_with(b"[") && line.ends_with(b"\"]");
    if !is_tag && !line.starts_with(b"1.") {
        return false;
    }
    let before = before.trim_ascii_end();
    let follows_result = RESULTS.iter().any(|result| before.ends_with(result.as_bytes()));
    follows_result || line.starts_with(b"[Event ") && !before.ends_with(b"]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_hold_whole_games_and_add_up_to_the_text() {
        for game in [
            "[Event \"A\"]\n[Site \"B\"]\n\n1. e4 e5\n2. Nf3 {the score is 1-0\nnow} 1-0\n\n",
            "[Event \"A\"]\r[Site \"B\"]\r\r1. e4 e5\r\r",
            "1. d4 d5 *\r\n",
        ] {
            let text = game.repeat(3 * PART_BYTES / game.len());
            let parts: Vec<Part> = Parts::new(text.as_bytes()).map(Result::unwrap).collect();
            assert_eq!(
                parts.iter().map(|part| part.is_last).collect::<Vec<_>>(),
                [false, false, true]
            );
            assert!(parts.iter().all(|part| part.bytes.len() % game.len() == 0));
            assert_eq!(
                parts.into_iter().flat_map(|part| part.bytes).collect::<Vec<_>>(),
                text.as_bytes()
            );
        }
    }
}
