//! `--files-from`: paths in a file or a pipe, one a line or ended by NUL bytes.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// Names that follow one another within this time are read together, since they may be pages of
/// one game. A longer time would delay each answer to a program that waits for it.
const PAUSE: Duration = Duration::from_millis(150);

/// All the paths in `list`, which may be `-`.
pub fn whole(list: &Path) -> io::Result<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    if list == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = std::fs::read(list)?;
    }
    Ok(paths_in(&bytes))
}

/// The paths on standard input. Each item has those that have come before a pause.
pub struct Piped {
    chunks: Receiver<io::Result<Vec<u8>>>,
    /// What has come and is not given yet.
    bytes: Vec<u8>,
}

impl Piped {
    pub fn new() -> Self {
        let (sender, chunks) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            loop {
                let chunk = match io::stdin().read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    outcome => outcome.map(|count| buffer[..count].to_vec()),
                };
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    return;
                }
            }
        });
        Self { chunks, bytes: Vec::new() }
    }

    /// Takes the paths whose ends have come.
    fn take_complete(&mut self) -> Vec<PathBuf> {
        let ends = ends_in(&self.bytes);
        let length = self.bytes.iter().rposition(|byte| ends.contains(byte)).map_or(0, |at| at + 1);
        paths_in(self.bytes.drain(..length).as_slice())
    }
}

impl Iterator for Piped {
    type Item = io::Result<Vec<PathBuf>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let paths = match self.chunks.recv_timeout(PAUSE) {
                Ok(Ok(chunk)) => {
                    self.bytes.extend(chunk);
                    continue;
                }
                Ok(Err(error)) => return Some(Err(error)),
                Err(RecvTimeoutError::Timeout) => self.take_complete(),
                Err(RecvTimeoutError::Disconnected) if self.bytes.is_empty() => return None,
                Err(RecvTimeoutError::Disconnected) => paths_in(&std::mem::take(&mut self.bytes)),
            };
            if !paths.is_empty() {
                return Some(Ok(paths));
            }
        }
    }
}

fn ends_in(list: &[u8]) -> &'static [u8] {
    if list.contains(&0) { b"\0" } else { b"\r\n" }
}

fn paths_in(list: &[u8]) -> Vec<PathBuf> {
    let list = list.strip_prefix("\u{feff}".as_bytes()).unwrap_or(list);
    let ends = ends_in(list);
    list.split(|byte| ends.contains(byte)).filter(|name| !name.is_empty()).map(path_of).collect()
}

#[cfg(unix)]
fn path_of(name: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_of(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
