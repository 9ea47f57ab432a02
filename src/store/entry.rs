//! What a store gives out.

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Source};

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

/// A stored finding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its number, which stays the same through edits and rescans.
    pub id: i64,
    /// The finding with all edits.
    pub finding: Finding,
    /// The page behind each of its sources.
    pub pages: Vec<PageId>,
    /// Whether it is a handwritten scoresheet, which can be joined and split.
    pub is_sheet: bool,
    /// How many edits can be undone.
    pub edits: usize,
}

/// An imported page on which nothing was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blank {
    /// The page.
    pub page: PageId,
    /// The name under which it was imported.
    pub source: Source,
    /// What was looked for, and what may help.
    pub advice: String,
}
