//! The files that a document is made of: the members of its archive, or the files beside it.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::finding::error::{Error, Result};
use crate::input::limits::MAX_TEXT_BYTES;

/// The most bytes of one picture in a document.
const MAX_PICTURE_BYTES: usize = 256 << 20;

/// Opens a file by its path from a web page's folder.
pub(crate) type Neighbours = Box<dyn Fn(&str) -> Result<Box<dyn Read>> + Send + Sync>;

struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

enum Place {
    Archive(Mutex<ZipArchive<Cursor<Shared>>>),
    Folder(Option<Neighbours>),
}

pub(super) struct Files {
    place: Place,
    /// The work so far, in bytes of markup.
    spent: AtomicUsize,
}

impl Files {
    pub fn in_archive(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(Shared(bytes))).map_err(unzipping)?;
        Ok(Self { place: Place::Archive(Mutex::new(archive)), spent: 0.into() })
    }

    pub fn beside(neighbours: Option<Neighbours>) -> Self {
        Self { place: Place::Folder(neighbours), spent: 0.into() }
    }

    /// The names in an archive.
    pub fn names(&self) -> Vec<String> {
        let Place::Archive(archive) = &self.place else { return Vec::new() };
        let archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
        archive.file_names().flatten().map(Into::into).collect()
    }

    /// Counts work. A document may use one file any number of times.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return Err(Error::TooLarge(format!("it has over {limit} MiB of markup; split it")));
        }
        Ok(())
    }

    pub fn markup(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = self.head(name, MAX_TEXT_BYTES + 1)?;
        self.spend(bytes.len())?;
        Ok(bytes)
    }

    pub fn picture(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = self.head(name, MAX_PICTURE_BYTES + 1)?;
        if bytes.len() > MAX_PICTURE_BYTES {
            let limit = MAX_PICTURE_BYTES >> 20;
            return Err(Error::TooLarge(format!("a picture in it is larger than {limit} MiB")));
        }
        Ok(bytes)
    }

    /// Up to `limit` bytes of a file, or of a `data:` address.
    pub fn head(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        let read = |reader: &mut dyn Read| {
            let mut bytes = Vec::new();
            reader.take(limit as u64).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        if let Some(data) = name.strip_prefix("data:") {
            let encoded = data.split_once("base64,").map_or("", |(_, encoded)| encoded);
            let encoded: String = encoded.split_whitespace().collect();
            return STANDARD.decode(encoded).map_err(|error| Error::Unreadable(error.to_string()));
        }
        if is_on_the_web(name) {
            return Err(Error::Unreadable(format!("{name} is on the web, and is not fetched")));
        }
        let missing = || Error::Unreadable(format!("{name} is missing"));
        match &self.place {
            Place::Folder(None) => Err(missing()),
            Place::Folder(Some(open)) => read(&mut open(name).map_err(|_| missing())?),
            Place::Archive(archive) => {
                match archive.lock().unwrap_or_else(PoisonError::into_inner).by_name(name) {
                    Ok(mut member) => read(&mut member),
                    Err(ZipError::FileNotFound) => Err(missing()),
                    Err(error) => Err(unzipping(error)),
                }
            }
        }
    }
}

fn unzipping(error: ZipError) -> Error {
    Error::Unreadable(format!("the document is damaged or ends early: {error}"))
}

fn is_on_the_web(link: &str) -> bool {
    link.starts_with("//") || link.contains("://")
}

/// The name of the file that `link` leads to from the file `base`.
pub(super) fn resolve(base: &str, link: &str) -> String {
    let link = link.trim();
    if link.starts_with("data:") || is_on_the_web(link) {
        return link.into();
    }
    let path = percent_decode_str(link.split(['#', '?']).next().unwrap_or_default());
    let path = path.decode_utf8_lossy();
    let mut parts: Vec<&str> = base.split('/').collect();
    parts.pop();
    if path.starts_with('/') {
        parts.clear();
    }
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_resolved_from_their_file() {
        assert_eq!(resolve("book/text/1.xhtml", "../art/a%20b.png#top"), "book/art/a b.png");
        assert_eq!(resolve("word/document.xml", "/word/media/1.png"), "word/media/1.png");
        assert_eq!(resolve("", "../a.png"), "../a.png");
    }
}
