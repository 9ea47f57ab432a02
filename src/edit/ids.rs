//! How pages and entries are named.

use serde::{Deserialize, Serialize};

/// A page, named by its file's content.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageId {
    /// The BLAKE3 hash of the file, in hexadecimal.
    pub file: String,
    /// The page, counting from 1; 0 for a text.
    pub page: usize,
}

impl PageId {
    /// The page `page` of the file with the hash `file`.
    pub fn new(file: &str, page: usize) -> Self {
        Self { file: file.into(), page }
    }
}

impl std::fmt::Display for PageId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.file, self.page)
    }
}

/// An entry as a person saw it. An action on it is refused if it has changed since.
///
/// [`Entry::target`](crate::Entry::target) gives one. A bare id stands for the entry as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Target {
    /// The entry's number.
    pub id: i64,
    /// Its revision.
    pub revision: Option<i64>,
}

impl From<i64> for Target {
    fn from(id: i64) -> Self {
        Self { id, revision: None }
    }
}
