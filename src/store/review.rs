//! What a person does to the findings in a store. Each change is written when it is made.

use super::database::{OpenSheet, Store};
use super::entry::{Entry, PageId};
use super::rows::{Origin, Row};
use super::sheets::{Grouping, Sheet};
use crate::edit::edits::{Edit, Edited, Edits, GivenPosition};
use crate::edit::history::History;
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Finding, Game};
use crate::read::options::Options;
use crate::read::sheet::Scoresheet;
use crate::scanner::Scanner;

impl Store {
    /// Applies an edit. A correction to a game searches again, which may mend later moves too.
    ///
    /// # Errors
    ///
    /// If there is no such entry, or the edit makes no sense for it. Nothing changes then.
    pub fn edit(&self, scanner: &Scanner, id: i64, edit: &Edit) -> Result<Entry> {
        let mut row = self.row(id)?;
        let ink = row.is_sheet().then_some(&row.pages[..]);
        row.history.edit(edit, |scanned, edits| self.apply(scanner, ink, scanned, edits))?;
        self.save(row)
    }

    /// Takes back an entry's latest edit, if it has any.
    ///
    /// # Errors
    ///
    /// If there is no such entry.
    pub fn undo(&self, scanner: &Scanner, id: i64) -> Result<Entry> {
        let mut row = self.row(id)?;
        let ink = row.is_sheet().then_some(&row.pages[..]);
        row.history.undo(|scanned, edits| self.apply(scanner, ink, scanned, edits))?;
        self.save(row)
    }

    /// Makes one game of two scoresheet entries, for good.
    ///
    /// # Errors
    ///
    /// If either is not a scoresheet, or their corrections contradict each other.
    pub fn join(&self, scanner: &Scanner, id: i64, other: i64) -> Result<Entry> {
        let mut sheets = self.sheets_of(id)?;
        sheets.extend(self.sheets_of(other)?);
        self.group_by_hand(scanner, sheets)
    }

    /// Makes one page of a scoresheet entry a game of its own, for good. Gives the rest.
    ///
    /// # Errors
    ///
    /// If the entry is not a scoresheet with that page and another.
    pub fn split(&self, scanner: &Scanner, id: i64, page: &PageId) -> Result<Entry> {
        let (parted, rest): (Vec<Sheet>, Vec<Sheet>) =
            self.sheets_of(id)?.into_iter().partition(|sheet| sheet.id == *page);
        if parted.is_empty() || rest.is_empty() {
            return Err(Error::Invalid("only one of several pages can be split off".into()));
        }
        // The part that is saved first inherits the edits, which belong with the game's start.
        let has_the_start = |sheets: &[Sheet]| sheets.iter().any(|sheet| sheet.page.opens_game);
        if has_the_start(&parted) && !has_the_start(&rest) {
            self.group_by_hand(scanner, parted)?;
            self.group_by_hand(scanner, rest)
        } else {
            let rest = self.group_by_hand(scanner, rest)?;
            self.group_by_hand(scanner, parted)?;
            Ok(rest)
        }
    }

    /// Reads the board within `corners` of an imported page, in place of the entry `replaces`.
    ///
    /// # Errors
    ///
    /// If the page cannot be had, or the corners enclose nothing.
    pub fn add_diagram(
        &self,
        scanner: &Scanner,
        page: &PageId,
        corners: &Corners,
        replaces: Option<i64>,
    ) -> Result<Entry> {
        let diagram = scanner.diagram_at(&self.page(page)?, corners)?;
        let replaced = replaces.map(|id| self.row(id)).transpose()?;
        if let Some(mut row) = replaced
            && let Finding::Diagram(_) = row.history.current
        {
            // Kept as an edit, the new reading outlives a rescan.
            let mut steps = row.history.steps;
            steps.push(Edits { position: Some(GivenPosition::of(&diagram)), ..Edits::default() });
            row.history = History { steps, ..History::new(Finding::Diagram(diagram)) };
            row.pages = vec![page.clone()];
            return self.save(row);
        }
        let condition = "origin = 'drawn' AND file = ? AND page = ?";
        for row in self.read(|database| Row::select(database, condition, page.key()))? {
            if matches!(&row.history.scanned, Finding::Diagram(old) if old.corners == diagram.corners)
            {
                return Ok(row.into_entry());
            }
        }
        self.save(Row::new(Origin::Drawn, vec![page.clone()], Finding::Diagram(diagram)))
    }

    /// Reads the grid of moves within `corners` of an imported page.
    ///
    /// # Errors
    ///
    /// If the page cannot be had, or no grid with moves is found there.
    pub fn add_sheet(&self, scanner: &Scanner, page: &PageId, corners: &Corners) -> Result<Entry> {
        let Some(marked) = scanner.sheet_page_at(&self.page(page)?, corners)? else {
            return Err(Error::Invalid("no grid with moves was found within those corners".into()));
        };
        self.keep_marked(page, marked)?;
        let entry = self.read(|database| Row::of_sheet(database, page))?;
        let pages = entry.map_or_else(|| vec![page.clone()], |row| row.pages);
        let mut sheets = self.stored_sheets(&pages)?;
        for sheet in &mut sheets {
            sheet.is_cached = sheet.id != *page;
        }
        self.group_by_hand(scanner, sheets)
    }

    fn row(&self, id: i64) -> Result<Row> {
        self.read(|database| Row::get(database, id))
    }

    fn save(&self, mut row: Row) -> Result<Entry> {
        self.write(|transaction| row.save(transaction))?;
        Ok(row.into_entry())
    }

    fn group_by_hand(&self, scanner: &Scanner, sheets: Vec<Sheet>) -> Result<Entry> {
        self.save_sheets(scanner, sheets, Grouping::ByHand).map(Row::into_entry)
    }

    fn sheets_of(&self, id: i64) -> Result<Vec<Sheet>> {
        let row = self.row(id)?;
        if !row.is_sheet() {
            return Err(Error::Invalid("that entry is not a scoresheet".into()));
        }
        self.stored_sheets(&row.pages)
    }

    /// The `scanned` finding under `edits`. `ink` has its pages, if it is a scoresheet's game.
    fn apply(
        &self,
        scanner: &Scanner,
        ink: Option<&[PageId]>,
        scanned: &Finding,
        edits: &Edits,
    ) -> Result<Edited> {
        let (Some(pages), Finding::Game(game)) = (ink, scanned) else {
            return edits.apply(scanned);
        };
        let mut sheet = match self.replace_open_sheet(None) {
            Some(open) if open.pages == pages => open.sheet,
            _ => self.reopen(scanner, pages, game, edits)?,
        };
        let outcome = edits.apply_to_sheet(&mut sheet, game);
        self.replace_open_sheet(Some(OpenSheet { pages: pages.to_vec(), sheet }));
        outcome
    }

    /// Searches the stored ink of `game` again, from the position that it was read from.
    fn reopen(
        &self,
        scanner: &Scanner,
        pages: &[PageId],
        game: &Game,
        edits: &Edits,
    ) -> Result<Scoresheet> {
        let start = game.start.is_some().then(|| game.position_before(0));
        let options = Options { start, ..scanner.options.clone() };
        let pages = self.stored_sheets(pages)?.into_iter().map(|sheet| sheet.page).collect();
        Scoresheet::new(&options, pages, edits.constraints.clone())
    }
}
