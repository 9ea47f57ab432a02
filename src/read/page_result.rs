//! What one page or text holds.

use serde::{Deserialize, Serialize};

use crate::finding::{Diagram, Game, Source};
use crate::read::book::PrintedPage;
use crate::read::sheet::SheetPage;

/// What one page or text holds. It has no pixels, so it is cheap to keep.
///
/// Its serialised form may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PageResult {
    /// Diagrams without moves.
    Diagrams(#[serde(with = "crate::finding::with_glyphs")] Vec<Diagram>),
    /// A page of a scoresheet.
    Sheet(SheetPage),
    /// A page of a book.
    Print(PrintedPage),
    /// The games in a typed text.
    Games(Vec<Game>),
    /// No chess. The sentence says what was looked for, and what may help.
    Nothing(String),
}

impl PageResult {
    /// The same under another name: a file may have moved since it was read.
    pub(crate) fn with_source(mut self, source: &Source) -> Self {
        match &mut self {
            Self::Diagrams(diagrams) => {
                for diagram in diagrams {
                    diagram.sources = vec![source.clone()];
                }
            }
            Self::Games(games) => {
                for game in games {
                    game.sources = vec![source.clone()];
                }
            }
            Self::Sheet(sheet) => sheet.source = source.clone(),
            Self::Print(printed) => printed.set_source(source),
            Self::Nothing(_) => {}
        }
        self
    }
}
