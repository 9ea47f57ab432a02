//! What one page or text showed. This is what the store keeps, so that nothing is read twice.

use serde::{Deserialize, Serialize};

use crate::finding::{Diagram, Game, Source};
use crate::read::book::PrintedPage;
use crate::read::sheet::SheetPage;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PageResult {
    Diagrams(Vec<Diagram>),
    Sheet(SheetPage),
    Print(PrintedPage),
    Games(Vec<Game>),
    /// No chess, and advice on why.
    Nothing(String),
}

impl PageResult {
    /// The same under another name: a file may have moved since it was read.
    pub fn with_source(mut self, source: &Source) -> Self {
        let sources = || vec![source.clone()];
        match &mut self {
            Self::Diagrams(all) => all.iter_mut().for_each(|diagram| diagram.sources = sources()),
            Self::Games(all) => all.iter_mut().for_each(|game| game.sources = sources()),
            Self::Sheet(sheet) => sheet.source = source.clone(),
            Self::Print(printed) => printed.set_source(source),
            Self::Nothing(_) => {}
        }
        self
    }
}
