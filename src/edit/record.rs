//! The whole state of an entry, and the changes that replace such states.

use super::diagram::DiagramEditor;
use super::edits::Edit;
use super::game::{GameEditor, InkOf};
use super::ids::{PageId, Target};
use super::work::Work;
use crate::finding::error::Result;
use crate::finding::{Finding, Game, Source};
use crate::read::sheet::SheetPage;

/// How a finding came to be an entry.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Origin {
    /// A scan found it, and the next scan of its page replaces it.
    Scan,
    /// A person added it.
    Drawn,
    /// It is the game on some pages of scoresheets.
    Sheets,
    /// The same, and a person has said which pages.
    #[strum(serialize = "sheets by hand")]
    SheetsByHand,
}

#[derive(Clone)]
pub(crate) struct Record {
    pub origin: Origin,
    /// One for each of the finding's sources.
    pub pages: Vec<PageId>,
    /// The finding as it was read.
    pub scanned: Finding,
    /// The finding as it stands.
    pub current: Finding,
    pub work: Work,
}

/// A record as it is kept.
#[derive(Clone)]
pub(crate) struct Stored {
    pub id: i64,
    /// It is new after every change, and never comes back.
    pub revision: i64,
    pub record: Record,
}

/// What an action does. It is made whole or not at all.
#[derive(Default)]
pub(crate) struct Change {
    /// Words that can follow "Undo".
    pub label: String,
    /// The one that a person goes on with comes first.
    pub writes: Vec<Write>,
    /// The ink within corners that a person has marked.
    pub marked: Option<(PageId, SheetPage)>,
}

pub(crate) struct Write {
    /// The entry as the change has found it; `None` for a new one.
    pub target: Option<Target>,
    /// `None` if the entry goes.
    pub record: Option<Record>,
}

impl Record {
    pub fn new(origin: Origin, pages: Vec<PageId>, finding: Finding) -> Self {
        Self { origin, pages, scanned: finding.clone(), current: finding, work: Work::default() }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.origin, Origin::Sheets | Origin::SheetsByHand)
    }

    pub fn game(&self) -> Option<&Game> {
        if let Finding::Game(game) = &self.current { Some(game) } else { None }
    }

    pub fn set_sources(&mut self, sources: Vec<Source>) {
        self.scanned.sources_mut().clone_from(&sources);
        *self.current.sources_mut() = sources;
    }

    /// The record after `edit`. `ink` is asked only for a game on a scoresheet.
    pub fn edited(&self, edit: &Edit, ink: InkOf) -> Result<Self> {
        let mut new = self.clone();
        let ink: InkOf = if self.is_sheet() { ink } else { &|_| Ok(None) };
        let work = &mut new.work;
        match (edit, &mut new.current) {
            (Edit::Reset, current) => {
                current.clone_from(&self.scanned);
                // The pages of joined fragments come after its own.
                new.pages.truncate(current.sources().len());
                *work = Work { is_edited: work.is_edited, ..Work::default() };
            }
            (_, Finding::Game(game)) => GameEditor { game, work, ink }.apply(edit)?,
            (_, Finding::Diagram(diagram)) => DiagramEditor { diagram, work }.apply(edit)?,
            (_, Finding::Error(_)) => return Err(Edit::misapplied()),
        }
        Ok(new)
    }
}

impl Stored {
    pub fn target(&self) -> Target {
        Target { id: self.id, revision: Some(self.revision) }
    }

    pub fn replaced_by(&self, record: Record) -> Write {
        Write { target: Some(self.target()), record: Some(record) }
    }
}
