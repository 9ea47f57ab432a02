//! Turns paths into files: walks folders and ZIP archives in natural order, and skips litter.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Packed, Reopened};
use crate::finding::error::{Error, Result};

/// The most bytes of one file, on disk or unpacked from an archive. SQLite stores no more.
pub(super) const MAX_FILE_BYTES: u64 = 990_000_000;
/// Inside a folder or an archive, files with these endings are expected to be readable.
pub(super) const ENDINGS: [&str; 14] = [
    "jpg", "jpeg", "png", "webp", "tif", "tiff", "bmp", "gif", "heic", "heif", "pdf", "zip", "txt",
    "pgn",
];

/// One file to read.
#[derive(Clone)]
pub struct Input {
    pub(crate) name: String,
    content: Content,
    /// Whether it was named itself, and not just met in a folder or an archive.
    pub(super) is_named: bool,
}

#[derive(Clone)]
enum Content {
    Path(PathBuf),
    Bytes(Arc<Vec<u8>>),
    Packed(Packed),
    Unreadable(String),
}

impl Input {
    /// A file, a folder or a ZIP archive.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            name: path.to_string_lossy().into_owned(),
            content: Content::Path(path),
            is_named: true,
        }
    }

    /// A file's content, under the name by which to report it.
    pub fn bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), content: Content::Bytes(Arc::new(bytes)), is_named: true }
    }

    /// Standard input, under the name `-`.
    pub fn stdin() -> Self {
        match limited(io::stdin().lock()) {
            Ok(bytes) => Self::bytes("-", bytes),
            Err(error) => Self::bytes("-", Vec::new()).failed(error),
        }
    }

    /// Where it lies on disk, if it does.
    pub fn as_path(&self) -> Option<&Path> {
        if let Content::Path(path) = &self.content { Some(path) } else { None }
    }

    /// The files that `inputs` are or hold, in order.
    pub fn expand(inputs: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut files = Vec::new();
        inputs.into_iter().for_each(|input| input.add_to(&mut files, &mut HashSet::new()));
        files
    }

    /// Whether being unreadable is worth a word: a folder may hold all sorts of things.
    pub(super) fn is_expected(&self) -> bool {
        self.is_named
            || self
                .name
                .rsplit_once('.')
                .is_some_and(|(_, ending)| ENDINGS.contains(&ending.to_lowercase().as_str()))
    }

    /// The name by which it is reported.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its content.
    ///
    /// # Errors
    ///
    /// If it cannot be opened or unpacked, or is larger than 990 MB.
    pub fn read(&self) -> Result<Arc<Vec<u8>>> {
        match &self.content {
            Content::Bytes(bytes) => return Ok(bytes.clone()),
            Content::Path(path) => check_size(path.metadata()?.len())?,
            _ => {}
        }
        self.open(|reader| limited(reader)).map(Arc::new)
    }

    /// Enough of its start to tell its kind.
    pub(super) fn head(&self) -> Result<Vec<u8>> {
        self.open(|reader| limited(reader.take(4096)))
    }

    fn open(&self, read: impl FnOnce(&mut dyn Read) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        match &self.content {
            Content::Bytes(bytes) => read(&mut &bytes[..]),
            Content::Path(path) => read(&mut File::open(path)?),
            Content::Packed(entry) => entry.open(read),
            Content::Unreadable(cause) => Err(Error::Unreadable(cause.clone())),
        }
    }

    fn failed(self, error: Error) -> Self {
        Self { content: Content::Unreadable(error.to_string()), is_named: true, ..self }
    }

    fn add_to(self, files: &mut Vec<Self>, folders: &mut HashSet<PathBuf>) {
        let held = match &self.content {
            Content::Path(path) if path.is_dir() => Some(children(path, folders)),
            Content::Path(path) if path.is_file() && self.is_expected() => {
                self.unpack(Reopened::buffered(path))
            }
            Content::Bytes(bytes) if bytes.starts_with(b"PK") => {
                self.unpack(Cursor::new(bytes.to_vec()))
            }
            _ => None,
        };
        match held {
            Some(Ok(held)) => held.into_iter().for_each(|input| input.add_to(files, folders)),
            Some(Err(error)) => files.push(self.failed(error)),
            None => files.push(self),
        }
    }

    /// The files in an archive, or `None` if this is none.
    fn unpack(&self, reader: impl Read + Seek + Send + 'static) -> Option<Result<Vec<Self>>> {
        let file = |(name, entry): (String, Packed)| Self {
            name: format!("{}/{name}", self.name),
            content: Content::Packed(entry),
            is_named: false,
        };
        let is_wanted = |(name, _): &(String, Packed)| !name.split(['/', '\\']).any(is_litter);
        Some(
            archive::entries(reader)?
                .map(|all| all.into_iter().filter(is_wanted).map(file).collect()),
        )
    }
}

fn children(folder: &Path, seen: &mut HashSet<PathBuf>) -> Result<Vec<Input>> {
    // A link may lead back to a folder above it.
    if !seen.insert(folder.canonicalize()?) {
        return Ok(Vec::new());
    }
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    // Opening a pipe or a device could wait for ever.
    paths.retain(|path| {
        !is_litter(&path.file_name().unwrap_or_default().to_string_lossy())
            && path.metadata().is_ok_and(|found| found.is_file() || found.is_dir()) == path.exists()
    });
    let mut inputs: Vec<Input> =
        paths.into_iter().map(|path| Input { is_named: false, ..Input::path(path) }).collect();
    inputs.sort_by(|a, b| {
        natord::compare_ignore_case(&a.name, &b.name).then_with(|| a.as_path().cmp(&b.as_path()))
    });
    Ok(inputs)
}

fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && name != "." && name != "..")
        || ["__MACOSX", "Thumbs.db", "desktop.ini", "@eaDir", "$RECYCLE.BIN"]
            .iter()
            .any(|litter| litter.eq_ignore_ascii_case(name))
}

fn limited(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        Err(Error::TooLarge("the file is larger than 990 MB".into()))
    } else {
        Ok(())
    }
}
