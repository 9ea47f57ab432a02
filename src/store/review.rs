//! What a person does to the findings in a store. Each change is written when it is made.

use rusqlite::params;

use super::entries::{Row, edited};
use super::{Entry, PageId, PageResult, Sheet, Store};
use crate::edit::edits::{Edit, Edits};
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Finding};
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
        let (current, slots) = self.under(scanner, &row, &row.latest())?;
        let edits = row.latest().with(edit, &current, &slots)?;
        row.current = self.under(scanner, &row, &edits)?.0;
        row.edits.push(edits);
        self.write(|database| row.save(database)).map(|()| row.into())
    }

    /// Takes back an entry's latest edit, if it has any.
    ///
    /// # Errors
    ///
    /// If there is no such entry.
    pub fn undo(&self, scanner: &Scanner, id: i64) -> Result<Entry> {
        let mut row = self.row(id)?;
        row.edits.pop();
        row.current = self.under(scanner, &row, &row.latest())?.0;
        self.write(|database| row.save(database)).map(|()| row.into())
    }

    /// Makes one game of two scoresheet entries, for good.
    ///
    /// # Errors
    ///
    /// If either is not a scoresheet, or their corrections contradict each other.
    pub fn join(&self, scanner: &Scanner, id: i64, other: i64) -> Result<Entry> {
        let mut sheets = self.sheets_of(&self.row(id)?)?;
        sheets.extend(self.sheets_of(&self.row(other)?)?);
        self.save_sheets(scanner, sheets, true).map(Into::into)
    }

    /// Makes one page of a scoresheet entry a game of its own, for good. Gives the rest.
    ///
    /// # Errors
    ///
    /// If the entry is not a scoresheet with that page and another.
    pub fn split(&self, scanner: &Scanner, id: i64, page: &PageId) -> Result<Entry> {
        let sheets = self.sheets_of(&self.row(id)?)?;
        let (parted, rest): (Vec<Sheet>, Vec<Sheet>) =
            sheets.into_iter().partition(|sheet| sheet.id == *page);
        if parted.is_empty() || rest.is_empty() {
            return Err(Error::Invalid("only one of several pages can be split off".into()));
        }
        // The part that is saved first inherits the edits, which belong with the game's start.
        let opens = |sheets: &[Sheet]| sheets.iter().any(|sheet| sheet.page.opens_game);
        if opens(&parted) && !opens(&rest) {
            self.save_sheets(scanner, parted, true)?;
            return self.save_sheets(scanner, rest, true).map(Into::into);
        }
        let kept = self.save_sheets(scanner, rest, true)?;
        self.save_sheets(scanner, parted, true).map(|_| kept.into())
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
        let mut row = Row::new(
            format!("drawn {page} {corners:?}"),
            vec![page.clone()],
            Finding::Diagram(diagram.clone()),
        );
        if let Some(old) = replaces
            .map(|id| self.row(id))
            .transpose()?
            .filter(|old| matches!(old.current, Finding::Diagram(_)))
        {
            // Kept as an edit, the new reading outlives a rescan.
            let edits = Edits::default().with(
                &Edit::Position(diagram.fen, diagram.white_at_bottom),
                &row.current,
                &[],
            )?;
            row = Row {
                id: old.id,
                key: old.key,
                edits: [old.edits, vec![edits]].concat(),
                stored_edits: old.stored_edits,
                ..row
            };
        } else if let Some(same) = Row::select(&self.database(), "key = ?", [&row.key])?.pop() {
            return Ok(same.into());
        }
        self.write(|database| row.save(database)).map(|()| row.into())
    }

    /// Reads the grid of moves within `corners` of an imported page.
    ///
    /// # Errors
    ///
    /// If the page cannot be had, or no grid with moves is found there.
    pub fn add_sheet(&self, scanner: &Scanner, page: &PageId, corners: &Corners) -> Result<Entry> {
        let read = scanner.sheet_page_at(&self.page(page)?, corners)?.ok_or_else(|| {
            Error::Invalid("no grid with moves was found within those corners".into())
        })?;
        self.keep(page, super::BY_HAND, &PageResult::Sheet(read))?;
        let together = "(file, page) IN (SELECT file, page FROM sheets WHERE entry IN (SELECT entry FROM sheets WHERE file = ?1 AND page = ?2) UNION VALUES (?1, ?2))";
        let mut sheets = self.sheets(together, params![page.file, page.page as i64])?;
        sheets.iter_mut().for_each(|sheet| sheet.is_known = sheet.id != *page);
        self.save_sheets(scanner, sheets, true).map(Into::into)
    }

    fn sheets_of(&self, row: &Row) -> Result<Vec<Sheet>> {
        let sheets = self
            .sheets("(file, page) IN (SELECT file, page FROM sheets WHERE entry = ?)", [row.id])?;
        if sheets.is_empty() {
            Err(Error::Invalid("that entry is not a scoresheet".into()))
        } else {
            Ok(sheets)
        }
    }

    /// A row's finding under `edits`, and the slot of each of its plies.
    fn under(
        &self,
        scanner: &Scanner,
        row: &Row,
        edits: &Edits,
    ) -> Result<(Finding, Vec<Option<usize>>)> {
        if !row.is_sheet() {
            return edited(&row.scanned, edits);
        }
        let open = self
            .open
            .lock()
            .ok()
            .and_then(|mut open| open.take())
            .filter(|(key, _)| *key == row.key);
        let mut sheet = match open {
            Some((_, sheet)) => sheet,
            None => {
                let mut options = scanner.options.clone();
                options.start = if let Finding::Game(game) = &row.scanned {
                    game.start.as_ref().map(|_| game.position_before(0))
                } else {
                    None
                };
                Scoresheet::new(
                    &options,
                    self.sheets_of(row)?.into_iter().map(|sheet| sheet.page).collect(),
                    edits.constraints.clone(),
                )?
            }
        };
        let outcome = sheet.constrain(edits.constraints.clone()).map(|()| {
            let mut game = sheet.game().clone();
            // The tags were read, or given, when the sheet was imported.
            if let Finding::Game(scanned) = &row.scanned {
                (game.tags, game.unsure_tags) = (scanned.tags.clone(), scanned.unsure_tags.clone());
            }
            (edits.over(Finding::Game(game)), sheet.slots().to_vec())
        });
        self.open
            .lock()
            .into_iter()
            .for_each(|mut open| *open = Some((row.key.clone(), sheet.clone())));
        outcome
    }
}
