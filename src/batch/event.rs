//! What a batch tells its caller.

use crate::finding::{Finding, Source};

/// What a running batch reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly every event that is kept is a finding")]
pub enum Event {
    /// A finding, or an input that could not be read. These come in input order.
    Found(Finding),
    /// An input that was read and holds no chess.
    #[non_exhaustive]
    Nothing {
        /// The input.
        source: Source,
        /// What was looked for, and what may help.
        advice: String,
    },
    /// A page of a book that none of the book's findings comes from.
    #[non_exhaustive]
    UnusedPage {
        /// The page.
        source: Source,
    },
    /// A file in a folder that may hold chess, and was left alone on purpose.
    #[non_exhaustive]
    Skipped {
        /// The file.
        source: Source,
        /// Why.
        reason: String,
    },
    /// How far the reading has come.
    #[non_exhaustive]
    Progress {
        /// The files that are done, of those that [`crate::Input::expand`] lists; a document's pages count as fractions.
        files: f64,
        /// The file or page that was read last.
        source: Source,
        /// How many pages its file has; 0 for a text.
        page_count: usize,
    },
}
