//! The files in a ZIP archive.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::sources::MAX_FILE_BYTES;
use crate::finding::error::{Error, Result};

/// The most that an archive may unpack to, in times its own size, unless that is one file's worth.
const MAX_EXPANSION: u64 = 100;

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// One file in an archive.
#[derive(Clone)]
pub(super) struct Packed(Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>, usize);

impl Packed {
    pub fn open<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let mut archive = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        read(&mut archive.by_index(self.1).map_err(unzipping)?)
    }
}

/// The files under their names, in natural order; `None` if `reader` holds no archive.
pub(super) fn entries(
    mut reader: impl Read + Seek + Send + 'static,
) -> Option<Result<Vec<(String, Packed)>>> {
    let mut magic = [0; 4];
    reader.read_exact(&mut magic).ok()?;
    match &magic {
        b"PK\x03\x04" => Some(list(Box::new(reader))),
        b"PK\x05\x06" => Some(Err(Error::Unreadable("the ZIP archive is empty".into()))),
        _ => None,
    }
}

fn list(mut reader: Box<dyn Seekable>) -> Result<Vec<(String, Packed)>> {
    let size = reader.seek(SeekFrom::End(0))?;
    let mut archive = ZipArchive::new(reader).map_err(unzipping)?;
    let (mut files, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unzipping)?;
        total = total.saturating_add(entry.size());
        if entry.is_file() {
            files.push((entry.name().map_err(unzipping)?.into_owned(), index));
        }
    }
    if total > MAX_FILE_BYTES.max(size * MAX_EXPANSION) {
        return Err(Error::TooLarge(format!(
            "the archive unpacks to more than {MAX_EXPANSION} times its size"
        )));
    }
    files.sort_by(|a, b| natord::compare_ignore_case(&a.0, &b.0));
    let archive = Arc::new(Mutex::new(archive));
    Ok(files.into_iter().map(|(name, index)| (name, Packed(archive.clone(), index))).collect())
}

fn unzipping(error: zip::result::ZipError) -> Error {
    Error::Unreadable(format!("the ZIP archive cannot be read: {error}"))
}

/// A file that is open only while it is read: a folder may hold more archives than can be open.
pub(super) struct Reopened {
    path: PathBuf,
    position: u64,
}

impl Reopened {
    pub fn buffered(path: &Path) -> BufReader<Self> {
        BufReader::new(Self { path: path.into(), position: 0 })
    }

    fn with_file<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        let outcome = act(&mut file)?;
        self.position = file.stream_position()?;
        Ok(outcome)
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_file(|file| file.read(buffer))
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_file(|file| file.seek(to))
    }
}
