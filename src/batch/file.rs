//! Reads whole files, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::finding::error::{Error, Result};
use crate::input::Document;

/// The most bytes of one file that is held whole. SQLite stores no more.
pub(super) const MAX_FILE_BYTES: u64 = 990_000_000;

impl Document {
    /// Reads a file, under its path as its name. A web page's pictures are looked for in its folder.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is larger than 990 MB, or as for [`Self::new`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::at(path, read(path)?.into())?.with_name(&path.to_string_lossy()))
    }

    /// The document whose content was read from `path`.
    pub(crate) fn at(path: &Path, bytes: Arc<Vec<u8>>) -> Result<Self> {
        let folder = path.canonicalize().ok().and_then(|path| Some(path.parent()?.to_owned()));
        Self::among(
            bytes,
            folder.map(|folder| Box::new(move |name: &str| open_in(&folder, name)) as _),
        )
    }
}

/// Opens an ordinary file in `folder` or below it. A document cannot name any other.
fn open_in(folder: &Path, name: &str) -> Result<Box<dyn Read>> {
    let path = folder.join(name).canonicalize()?;
    if !path.starts_with(folder) || !path.is_file() {
        return Err(std::io::Error::from(std::io::ErrorKind::NotFound).into());
    }
    Ok(Box::new(File::open(path)?))
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    read_to_end(file)
}

/// A pipe, a device or a member of an archive does not tell its true size beforehand.
pub(super) fn read_to_end(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(super) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::TooLarge("the file is larger than 990 MB".into()));
    }
    Ok(())
}
