//! What a person does to the entries, and the change that each action makes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::diagram::DiagramEditor;
use super::edits::Edit;
use super::game::GameEditor;
use super::ids::{PageId, Target};
use super::main_line::assess;
use super::record::{Change, Origin, Record, Stored, Write};
use super::regroup::{Group, regroup};
use super::work::{for_each_ply, renumber};
use super::{fragments, pairings};
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Finding, Game, Reason, Source, Status};
use crate::input::Page;
use crate::read::sheet::{Copies, SheetPage};
use crate::scanner::Scanner;

/// One step of a review. Each can be undone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Changes one finding.
    Edit(Target, Edit),
    /// Leaves a finding out of lists and exports, also after a rescan.
    Remove(Target),
    /// Brings a removed finding back.
    Restore(Target),
    /// Makes one game of two scoresheets, of two fragments of a game, or of a game and the diagram
    /// that it starts from.
    Join(Target, Target),
    /// Makes one page of a scoresheet's game a game of its own.
    Split(Target, PageId),
    /// Reads a diagram again within other corners. The squares that a person has set stay.
    MoveCorners(Target, PageId, Corners),
    /// Reads a board that was missed.
    AddDiagram(PageId, Corners),
    /// Reads the grid of moves within these corners, in place of any that was found on the page.
    AddSheet(PageId, Corners),
    /// Adds a game to a page, with the moves in this text if it has any.
    AddGame(PageId, String),
    /// Matches all scoresheets against the scanner's players and pairings. Tags that a person has
    /// set stay.
    MatchPlayers,
}

/// Where entries and pages are kept.
pub(crate) trait Library {
    fn stored(&self, id: i64) -> Result<Stored>;

    /// The entries that have this page.
    fn on_page(&self, page: &PageId) -> Result<Vec<Stored>>;

    /// The entries of all scoresheets.
    fn sheets(&self) -> Result<Vec<Stored>>;

    fn source(&self, page: &PageId) -> Result<Source>;

    fn picture(&self, page: &PageId) -> Result<Page>;

    fn ink(&self, page: &PageId) -> Result<SheetPage>;

    /// The ink of `game`, which stands on `pages`.
    fn copies(&self, scanner: &Scanner, pages: &[PageId], game: &Game) -> Result<Arc<Copies>>;
}

/// Works out what actions change. It changes nothing itself.
pub(crate) struct Planner<'a> {
    pub library: &'a dyn Library,
    pub scanner: &'a Scanner,
}

impl Planner<'_> {
    pub fn plan(&self, action: &Action) -> Result<Change> {
        let mut marked = None;
        let (label, mut writes) = match action {
            Action::Edit(target, edit) => {
                let old = self.current(*target)?;
                (edit.label(), vec![old.replaced_by(self.edited(&old.record, edit)?)])
            }
            Action::Remove(target) => ("the removal".into(), self.remove(*target, true)?),
            Action::Restore(target) => ("the restoring".into(), self.remove(*target, false)?),
            Action::Join(one, other) => ("the join".into(), self.join(*one, *other)?),
            Action::Split(target, page) => ("the split".into(), self.split(*target, page)?),
            Action::MoveCorners(target, page, corners) => {
                ("the corners".into(), self.move_corners(*target, page, corners)?)
            }
            Action::AddDiagram(page, corners) => {
                ("an added board".into(), self.add_diagram(page, corners)?)
            }
            Action::AddSheet(page, corners) => {
                let ink = self.scanner.sheet_page_at(&self.library.picture(page)?, corners)?;
                let ink = ink.ok_or_else(|| {
                    Error::Invalid("no grid with moves was found within those corners".into())
                })?;
                marked = Some((page.clone(), ink.clone()));
                ("the marked grid".into(), self.add_sheet(page, ink)?)
            }
            Action::AddGame(page, text) => ("an added game".into(), self.add_game(page, text)?),
            Action::MatchPlayers => ("the names from the pairings".into(), self.match_players()?),
        };
        for record in writes.iter_mut().filter_map(|write| write.record.as_mut()) {
            record.work.is_edited = true;
        }
        Ok(Change { label, writes, marked })
    }

    pub fn edited(&self, record: &Record, edit: &Edit) -> Result<Record> {
        record
            .edited(edit, &|game| self.library.copies(self.scanner, &record.pages, game).map(Some))
    }

    fn seen(&self, target: Target) -> Result<Stored> {
        let stored = self.library.stored(target.id);
        match (stored, target.revision) {
            (Ok(stored), Some(seen)) if stored.revision != seen => Err(Error::Stale),
            (Err(Error::Invalid(_)), Some(_)) => Err(Error::Stale),
            (stored, _) => stored,
        }
    }

    /// The entry as a person has seen it, unless it is removed.
    fn current(&self, target: Target) -> Result<Stored> {
        let stored = self.seen(target)?;
        if stored.record.work.is_removed {
            return Err(Error::Invalid("that entry is removed; restore it first".into()));
        }
        Ok(stored)
    }

    fn remove(&self, target: Target, is_removed: bool) -> Result<Vec<Write>> {
        let old = self.seen(target)?;
        let mut record = old.record.clone();
        record.work.is_removed = is_removed;
        // The pages of a removed game must not be joined to another.
        if record.is_sheet() {
            record.origin = Origin::SheetsByHand;
        }
        Ok(vec![old.replaced_by(record)])
    }

    fn group<'p>(&self, pages: impl IntoIterator<Item = &'p PageId>) -> Result<Group> {
        pages.into_iter().map(|page| Ok((page.clone(), self.library.ink(page)?))).collect()
    }

    fn join(&self, one: Target, other: Target) -> Result<Vec<Write>> {
        if one.id == other.id {
            return Err(Error::Invalid("an entry cannot be joined with itself".into()));
        }
        let (one, other) = (self.current(one)?, self.current(other)?);
        if one.record.is_sheet() && other.record.is_sheet() {
            let group = self.group(one.record.pages.iter().chain(&other.record.pages))?;
            return regroup(
                &self.scanner.options,
                &[one, other],
                vec![group],
                Origin::SheetsByHand,
            );
        }
        if one.record.is_sheet() || other.record.is_sheet() {
            return Err(Error::Invalid("a scoresheet is joined only with another".into()));
        }
        let is_reversed = match (one.record.game(), other.record.game()) {
            (Some(game), Some(other)) => fragments::follows(game, other),
            (game, _) => game.is_none(),
        };
        let (first, second) = if is_reversed { (other, one) } else { (one, other) };
        let mut absorbed = second.record.clone();
        absorbed.work.is_removed = true;
        let joined = with_fragment(first.record.clone(), &second.record)?;
        Ok(vec![first.replaced_by(joined), second.replaced_by(absorbed)])
    }

    fn split(&self, target: Target, page: &PageId) -> Result<Vec<Write>> {
        let old = self.current(target)?;
        let (parted, rest): (Vec<_>, Vec<_>) =
            old.record.pages.iter().partition(|own| *own == page);
        if !old.record.is_sheet() || parted.is_empty() || rest.is_empty() {
            let cause = "only one of a scoresheet's several pages can be split off";
            return Err(Error::Invalid(cause.into()));
        }
        let groups = vec![self.group(rest)?, self.group(parted)?];
        regroup(&self.scanner.options, &[old], groups, Origin::SheetsByHand)
    }

    fn move_corners(&self, target: Target, page: &PageId, corners: &Corners) -> Result<Vec<Write>> {
        let old = self.current(target)?;
        let mut record = old.record.clone();
        let Finding::Diagram(diagram) = &mut record.current else { return Err(Edit::misapplied()) };
        let new = self.scanner.diagram_at(&self.library.picture(page)?, corners)?;
        if record.pages != [page.clone()] {
            record.pages = vec![page.clone()];
            record.scanned = Finding::Diagram(new.clone());
        }
        DiagramEditor { diagram, work: &mut record.work }.read_anew(new);
        Ok(vec![old.replaced_by(record)])
    }

    fn add_diagram(&self, page: &PageId, corners: &Corners) -> Result<Vec<Write>> {
        let diagram = self.scanner.diagram_at(&self.library.picture(page)?, corners)?;
        for old in self.library.on_page(page)? {
            if old.record.origin == Origin::Drawn
                && matches!(&old.record.scanned, Finding::Diagram(own) if own.corners == diagram.corners)
            {
                return self.remove(old.target(), false);
            }
        }
        Ok(added(page, Finding::Diagram(diagram)))
    }

    fn add_sheet(&self, page: &PageId, ink: SheetPage) -> Result<Vec<Write>> {
        let mut earlier = self.library.on_page(page)?;
        earlier.retain(|old| old.record.is_sheet());
        let others = earlier.iter().flat_map(|old| &old.record.pages).filter(|own| *own != page);
        let mut group = self.group(others)?;
        group.push((page.clone(), ink));
        regroup(&self.scanner.options, &earlier, vec![group], Origin::SheetsByHand)
    }

    fn add_game(&self, page: &PageId, text: &str) -> Result<Vec<Write>> {
        let mut game = match self.scanner.text(text).into_iter().next() {
            Some(game) => game,
            None if text.trim().is_empty() => Game {
                locale: "en".into(),
                tags: self.scanner.options.tags.clone(),
                result: "*".into(),
                ..Game::default()
            },
            None => return Err(Error::Invalid("no moves were found in that text".into())),
        };
        game.sources = vec![self.library.source(page)?];
        assess(&mut game);
        Ok(added(page, Finding::Game(game)))
    }

    fn match_players(&self) -> Result<Vec<Write>> {
        let mut sheets = self.library.sheets()?;
        sheets.retain(|old| !old.record.work.is_removed);
        pairings::match_all(&self.scanner.options, &sheets, &|page| self.library.ink(page))
    }
}

fn added(page: &PageId, finding: Finding) -> Vec<Write> {
    let record = Record::new(Origin::Drawn, vec![page.clone()], finding);
    vec![Write { target: None, record: Some(record) }]
}

/// The game of `record` with a `fragment`: further moves, or the diagram that it starts from.
fn with_fragment(mut record: Record, fragment: &Record) -> Result<Record> {
    let Finding::Game(game) = &mut record.current else {
        return Err(Error::Invalid("two diagrams cannot be joined".into()));
    };
    for (page, source) in fragment.pages.iter().zip(fragment.current.sources()) {
        if !record.pages.contains(page) {
            record.pages.push(page.clone());
            game.sources.push(source.clone());
        }
    }
    record.work.is_corrected = true;
    let mut editor = GameEditor { game, work: &mut record.work, ink: &|_| Ok(None) };
    match fragment.current.clone() {
        Finding::Game(mut other) => {
            let new_source = |source: usize| {
                record.pages.iter().position(|page| Some(page) == fragment.pages.get(source))
            };
            for_each_ply(&mut other.moves, &mut |ply| renumber(&mut ply.places, &new_source));
            editor.join(&other)?;
        }
        Finding::Diagram(diagram) => {
            editor.start(&fragments::numbered(&diagram.fen, editor.game, false)?)?;
            if diagram.status == Status::Check {
                let doubts = diagram.reasons().join("; ");
                editor.game.reasons.push(Reason::DoubtfulStart { doubts });
            }
        }
        Finding::Error(_) => return Err(Edit::misapplied()),
    }
    editor.finish()?;
    Ok(record)
}
