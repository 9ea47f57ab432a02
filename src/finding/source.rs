//! Where a finding comes from.

use serde::{Deserialize, Serialize};

/// Four `[x, y]` corners in pixels of the upright input, clockwise from the content's top left.
pub type Corners = [[i32; 2]; 4];

/// A file, or a page of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// The path as it was given.
    pub file: String,
    /// The page, counting from 1; `None` for text and for a file as a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<usize>,
}

impl Source {
    pub(crate) fn new(file: &str, page: Option<usize>) -> Self {
        Self { file: file.to_owned(), page }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.page {
            Some(page) if page > 1 || self.file.to_lowercase().ends_with(".pdf") => {
                write!(f, "{}, page {page}", self.file)
            }
            _ => f.write_str(&self.file),
        }
    }
}
