//! One thing to read, and the files that it holds.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::archive::{self, Member, Reopened};
use super::file;
use super::folder::{self, Found, is_litter};
use crate::finding::error::{Error, Result};
use crate::input::Document;
use crate::input::file_kind::{self, FileKind, HEAD_BYTES};

/// This much of a pipe is kept in memory. A longer one goes to a temporary file, where there are files.
const PIPE_IN_MEMORY: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 8 << 20 };

/// One file to read.
#[derive(Clone)]
pub struct Input {
    name: String,
    content: Content,
    /// Whether it was named itself, and not just met in a folder or an archive.
    pub(super) is_named: bool,
}

#[derive(Clone)]
enum Content {
    Path(PathBuf),
    Bytes(Arc<Vec<u8>>),
    /// What came through a pipe, which can be read only once.
    Piped(Spool),
    /// With the archive's path, if it is on disk.
    Member(Member, Option<PathBuf>),
    Unreadable(String),
}

impl Input {
    /// A file, a folder or a ZIP archive.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::named(&path.to_string_lossy(), Content::Path(path.clone()))
    }

    /// A file's content, under the name by which to report it.
    pub fn bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self::named(name, Content::Bytes(Arc::new(bytes)))
    }

    /// Standard input, under the name `-`.
    pub fn stdin() -> Self {
        Self::piped("-", Spool::of(io::stdin().lock()))
    }

    fn named(name: &str, content: Content) -> Self {
        Self { name: name.into(), content, is_named: true }
    }

    fn piped(name: &str, spool: Result<Spool>) -> Self {
        match spool {
            Ok(spool) => Self::named(name, Content::Piped(spool)),
            Err(error) => Self::failed(name, &error),
        }
    }

    fn failed(name: &str, error: &Error) -> Self {
        Self::named(name, Content::Unreadable(error.to_string()))
    }

    /// The name by which it is reported.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it lies on disk, if it does.
    pub fn as_path(&self) -> Option<&Path> {
        if let Content::Path(path) = &self.content { Some(path) } else { None }
    }

    /// Its canonical path, which leads into its archive if it has one.
    pub(super) fn place(&self) -> Option<String> {
        let canonical = |path: &Path| path.canonicalize().ok()?.into_os_string().into_string().ok();
        match &self.content {
            Content::Path(path) => canonical(path),
            Content::Member(member, Some(archive)) => {
                Some(format!("{}/{}", canonical(archive)?, member.name))
            }
            _ => None,
        }
    }

    /// Its content.
    ///
    /// # Errors
    ///
    /// If it cannot be opened or unpacked, or is larger than 990 MB.
    pub fn read(&self) -> Result<Arc<Vec<u8>>> {
        let bytes = match &self.content {
            Content::Bytes(bytes) => return Ok(bytes.clone()),
            Content::Path(path) => file::read(path)?,
            Content::Member(member, _) => member.open(|reader| file::read_to_end(reader))?,
            _ => file::read_to_end(self.reader()?)?,
        };
        Ok(Arc::new(bytes))
    }

    /// Its pages, under its name.
    ///
    /// # Errors
    ///
    /// As for [`Self::read`] and [`Document::new`].
    pub fn document(&self) -> Result<Document> {
        self.document_of(self.read()?)
    }

    pub(super) fn document_of(&self, content: Arc<Vec<u8>>) -> Result<Document> {
        let document = match self.as_path() {
            Some(path) => Document::at(path, content)?,
            None => Document::new(content)?,
        };
        Ok(document.with_name(&self.name))
    }

    /// Enough of its start to tell its kind.
    pub(super) fn head(&self) -> Result<Vec<u8>> {
        let head = |reader: &mut dyn Read| file::read_to_end(reader.take(HEAD_BYTES as u64));
        match &self.content {
            Content::Member(member, _) => member.open(head),
            _ => head(&mut self.reader()?),
        }
    }

    /// Its content as a stream, which need not fit in memory.
    pub(super) fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match &self.content {
            Content::Path(path) => Box::new(File::open(path)?),
            Content::Bytes(bytes) => Box::new(&bytes[..]),
            Content::Piped(spool) => Box::new(spool.clone()),
            Content::Member(member, _) => Box::new(member.open(|reader| Spool::of(reader))?),
            Content::Unreadable(cause) => return Err(Error::Unreadable(cause.clone())),
        })
    }

    /// The files that `inputs` are or hold, in order.
    pub fn expand(inputs: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut files = Vec::new();
        for input in inputs {
            match input.as_path() {
                Some(path) if path.is_dir() => {
                    files.extend(folder::walk(path).into_iter().flat_map(Self::in_folder));
                }
                Some(path) if path.exists() && !path.is_file() => {
                    let spool = File::open(path).map_err(Error::from).and_then(Spool::of);
                    files.extend(Self::piped(&input.name, spool).unpacked());
                }
                _ => files.extend(input.unpacked()),
            }
        }
        files
    }

    /// The files that something in a folder is or holds.
    pub(crate) fn in_folder(found: Found) -> Vec<Self> {
        match found {
            Found::File(path) => Self { is_named: false, ..Self::path(path) }.unpacked(),
            Found::UnreadableFolder(path, cause) => {
                vec![Self::failed(&path.to_string_lossy(), &cause.into())]
            }
        }
    }

    /// The files in it if it is an archive, and else itself.
    fn unpacked(self) -> Vec<Self> {
        let members = match &self.content {
            Content::Path(path) if self.is_archive() => archive::members(Reopened::buffered(path)),
            Content::Bytes(bytes) if self.is_archive() => {
                archive::members(Cursor::new(bytes.to_vec()))
            }
            Content::Piped(spool) if self.is_archive() => archive::members(spool.clone()),
            _ => return vec![self],
        };
        let mut members = match members {
            Ok(members) => members,
            Err(error) => return vec![Self::failed(&self.name, &error)],
        };
        members.retain(|member| !member.name.split(['/', '\\']).any(is_litter));
        let file = |member: Member| Self {
            name: format!("{}/{}", self.name, member.name),
            content: Content::Member(member, self.as_path().map(Path::to_owned)),
            is_named: false,
        };
        members.into_iter().map(file).collect()
    }

    /// A folder may hold archives that are programs' own files, so there the name must agree.
    fn is_archive(&self) -> bool {
        let is_zip = |head: Vec<u8>| {
            file_kind::by_content(&head).is_some()
                && file_kind::of(&self.name, &head) == Some(FileKind::Zip)
        };
        (self.is_named || file_kind::by_name(&self.name).is_some()) && self.head().is_ok_and(is_zip)
    }
}

/// A copy of a stream. Each clone reads it from a position of its own.
#[derive(Clone)]
struct Spool {
    copy: Arc<Mutex<SpooledTempFile>>,
    position: u64,
}

impl Spool {
    fn of(stream: impl Read) -> Result<Self> {
        let mut copy = SpooledTempFile::new(PIPE_IN_MEMORY);
        file::check_size(io::copy(&mut stream.take(file::MAX_FILE_BYTES + 1), &mut copy)?)?;
        Ok(Self { copy: Arc::new(Mutex::new(copy)), position: 0 })
    }

    fn with_copy<T>(
        &mut self,
        act: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut copy = self.copy.lock().unwrap_or_else(PoisonError::into_inner);
        copy.seek(SeekFrom::Start(self.position))?;
        let outcome = act(&mut copy)?;
        self.position = copy.stream_position()?;
        Ok(outcome)
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_copy(|copy| copy.read(buffer))
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_copy(|copy| copy.seek(to))
    }
}
