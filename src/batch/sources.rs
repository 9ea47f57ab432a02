//! Turns paths into files: walks folders and ZIP archives in natural order, and skips litter.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use crate::error::{Error, Result};

/// The most bytes of one file, on disk or unpacked from an archive.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The most that an archive may unpack to, in times its own size; small ones may reach 1 GiB.
const MAX_EXPANSION: u64 = 100;
/// Inside a folder or an archive, files with these endings are expected to be readable.
pub(super) const ENDINGS: [&str; 14] = [
    "jpg", "jpeg", "png", "webp", "tif", "tiff", "bmp", "gif", "heic", "heif", "pdf", "zip", "txt",
    "pgn",
];

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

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
    Packed(Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>, usize),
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
    /// If it cannot be opened or unpacked, or is larger than 1 GiB.
    pub fn read(&self) -> Result<Arc<Vec<u8>>> {
        Ok(match &self.content {
            Content::Bytes(bytes) => bytes.clone(),
            Content::Path(path) => {
                let file = File::open(path)?;
                check_size(file.metadata()?.len())?;
                limited(file)?.into()
            }
            Content::Packed(archive, index) => limited(
                archive
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .by_index(*index)
                    .map_err(unzipping)?,
            )?
            .into(),
            Content::Unreadable(cause) => return Err(Error::Unreadable(cause.clone())),
        })
    }

    fn failed(self, error: Error) -> Self {
        Self { content: Content::Unreadable(error.to_string()), is_named: true, ..self }
    }

    fn add_to(self, files: &mut Vec<Self>, folders: &mut HashSet<PathBuf>) {
        let held = match &self.content {
            Content::Path(path) if path.is_dir() => Some(children(path, folders)),
            Content::Path(path) if path.is_file() && self.is_expected() => {
                File::open(path).ok().and_then(|file| self.unpack(Box::new(file)))
            }
            Content::Bytes(bytes) if bytes.starts_with(b"PK") => {
                self.unpack(Box::new(Cursor::new(bytes.to_vec())))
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
    fn unpack(&self, mut reader: Box<dyn Seekable>) -> Option<Result<Vec<Self>>> {
        let mut magic = [0; 4];
        (reader.read_exact(&mut magic).is_ok() && magic == *b"PK\x03\x04").then(|| {
            let size = reader.seek(io::SeekFrom::End(0))?;
            let mut archive = ZipArchive::new(reader).map_err(unzipping)?;
            let (mut entries, mut total) = (Vec::new(), 0_u64);
            for index in 0..archive.len() {
                let entry = archive.by_index_raw(index).map_err(unzipping)?;
                total = total.saturating_add(entry.size());
                let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                entries.extend(
                    (entry.is_file() && !name.split('/').any(is_litter)).then_some((name, index)),
                );
            }
            if total > MAX_FILE_BYTES.max(size * MAX_EXPANSION) {
                return Err(Error::TooLarge(format!(
                    "the archive unpacks to more than {MAX_EXPANSION} times its size"
                )));
            }
            entries.sort_by(|a, b| natord::compare_ignore_case(&a.0, &b.0));
            let archive = Arc::new(Mutex::new(archive));
            Ok(entries
                .into_iter()
                .map(|(name, index)| Self {
                    name: format!("{}/{name}", self.name),
                    content: Content::Packed(archive.clone(), index),
                    is_named: false,
                })
                .collect())
        })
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
        Err(Error::TooLarge("the file is larger than 1 GiB".into()))
    } else {
        Ok(())
    }
}

fn unzipping(error: zip::result::ZipError) -> Error {
    Error::Unreadable(format!("the ZIP archive cannot be read: {error}"))
}
