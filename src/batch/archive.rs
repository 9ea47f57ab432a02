//! The files in a ZIP archive.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::file::MAX_FILE_BYTES;
use crate::finding::error::{Error, Result};

/// The most that an archive may unpack to, in times its own size, unless that is one file's worth.
const MAX_EXPANSION: u64 = 100;

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// One file in an archive.
#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    archive: Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>,
    index: usize,
}

impl Member {
    pub fn open<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        read(&mut archive.by_index(self.index).map_err(unzipping)?)
    }
}

/// The files in an archive, in natural order.
pub(super) fn members(reader: impl Read + Seek + Send + 'static) -> Result<Vec<Member>> {
    let mut reader: Box<dyn Seekable> = Box::new(reader);
    let size = reader.seek(SeekFrom::End(0))?;
    let mut archive = ZipArchive::new(reader).map_err(unzipping)?;
    if archive.is_empty() {
        return Err(Error::Unreadable("the ZIP archive is empty".into()));
    }
    let mut files = Vec::new();
    let mut total = 0_u64;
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
    files.sort_by(|(a, _), (b, _)| natord::compare_ignore_case(a, b));
    let archive = Arc::new(Mutex::new(archive));
    Ok(files
        .into_iter()
        .map(|(name, index)| Member { name, archive: archive.clone(), index })
        .collect())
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
