//! The games on stored scoresheets.

use super::database::Store;
use super::entry::PageId;
use super::rows::{Origin, Row};
use crate::edit::history::History;
use crate::edit::regroup::{self, Predecessor};
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Source};
use crate::read::sheet::{Scoresheet, SheetPage};
use crate::scanner::Scanner;

/// A page of a scoresheet.
pub(crate) struct Sheet {
    pub id: PageId,
    pub page: SheetPage,
    /// Whether it was already stored as it is.
    pub is_cached: bool,
}

/// Who says that some pages are one game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grouping {
    Automatic,
    /// A person. Then they stay together, whatever later scans make of them.
    ByHand,
}

impl Store {
    /// The pages of each game that a person has grouped.
    pub(crate) fn groups_by_hand(&self) -> Result<Vec<Vec<PageId>>> {
        let rows = self.read(|database| Row::select(database, "origin = 'sheets by hand'", []))?;
        Ok(rows.into_iter().map(|row| row.pages).collect())
    }

    /// These stored pages, in the order of their ids.
    pub(super) fn stored_sheets(&self, ids: &[PageId]) -> Result<Vec<Sheet>> {
        let mut ids = ids.to_vec();
        ids.sort();
        let sheet = |id: PageId| Ok(Sheet { page: self.sheet_page(&id)?, id, is_cached: true });
        ids.into_iter().map(sheet).collect()
    }

    /// The game on `sheets`, with any earlier edits. It is searched for only if one of them is new.
    pub(crate) fn record_sheets(
        &self,
        scanner: &Scanner,
        sheets: Vec<Sheet>,
        grouping: Grouping,
    ) -> Result<Finding> {
        self.save_sheets(scanner, sheets, grouping).map(|row| row.history.current)
    }

    pub(super) fn save_sheets(
        &self,
        scanner: &Scanner,
        mut sheets: Vec<Sheet>,
        grouping: Grouping,
    ) -> Result<Row> {
        sheets.sort_by(|a, b| a.id.cmp(&b.id));
        sheets.dedup_by(|a, b| a.id == b.id);
        let earlier = self.entries_with_any_of(&sheets)?;
        let same = earlier.iter().find(|row| has_exactly(row, &sheets));
        let stored = same.filter(|_| sheets.iter().all(|sheet| sheet.is_cached));

        let outcome = match (stored, same) {
            (Some(stored), _) => Ok(stored.clone()),
            (None, Some(same)) => search(scanner, &sheets, Some(same.clone())),
            (None, None) => {
                successor(&earlier, &sheets).and_then(|old| search(scanner, &sheets, old))
            }
        };
        let is_regrouped_by_hand = grouping == Grouping::ByHand && same.is_none();
        let mut row = match (outcome, earlier.first()) {
            // If the edits do not fit a new reading, the person's version stands.
            (Err(Error::Invalid(_)), Some(first)) if !is_regrouped_by_hand => {
                return Ok(first.clone());
            }
            (outcome, _) => outcome?,
        };

        let sheet_of = |id: &PageId| sheets.iter().find(|sheet| sheet.id == *id);
        let sources: Vec<Source> =
            row.pages.iter().filter_map(sheet_of).map(|sheet| sheet.page.source.clone()).collect();
        let origin = if grouping == Grouping::ByHand { Origin::SheetsByHand } else { row.origin };
        if stored.is_none() || row.history.current.sources() != sources || row.origin != origin {
            row.history.set_sources(sources);
            row.origin = origin;
            self.write(|transaction| row.save(transaction))?;
        }
        Ok(row)
    }

    /// The entries that have one of these pages, oldest first.
    fn entries_with_any_of(&self, sheets: &[Sheet]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for sheet in sheets {
            rows.extend(self.read(|database| Row::of_sheet(database, &sheet.id))?);
        }
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        Ok(rows)
    }
}

fn has_exactly(row: &Row, sheets: &[Sheet]) -> bool {
    row.pages.len() == sheets.len() && sheets.iter().all(|sheet| row.pages.contains(&sheet.id))
}

/// The one row that goes on when pages of the `earlier` ones are regrouped as `sheets`, with all of
/// their edits that still apply.
fn successor(earlier: &[Row], sheets: &[Sheet]) -> Result<Option<Row>> {
    let first_pages: Vec<&PageId> =
        sheets.iter().filter(|sheet| sheet.page.opens_game).map(|sheet| &sheet.id).collect();
    let is_kept = |id: &PageId| sheets.iter().any(|sheet| sheet.id == *id);
    let mut predecessors = Vec::new();
    for row in earlier {
        predecessors.push(Predecessor {
            history: &row.history,
            is_kept: row.pages.iter().map(is_kept).collect(),
            had_the_start: first_pages.is_empty()
                || first_pages.iter().any(|id| row.pages.contains(id)),
        });
    }
    let Some(succession) = regroup::succession(&predecessors)? else { return Ok(None) };
    let mut row = earlier[succession.index].clone();
    row.history.steps = succession.steps;
    Ok(Some(row))
}

/// Searches for the game on `sheets`, under the edits of `old`. The caller names its sources.
fn search(scanner: &Scanner, sheets: &[Sheet], old: Option<Row>) -> Result<Row> {
    // Two uploads may share a name, so here the pages go by their indices.
    let mut pages = Vec::new();
    for (index, sheet) in sheets.iter().enumerate() {
        let source = Source { page: Some(index), ..sheet.page.source.clone() };
        pages.push(SheetPage { source, ..sheet.page.clone() });
    }
    let edits = old.as_ref().map(|old| old.history.latest()).unwrap_or_default();
    let game = Scoresheet::new(&scanner.options, pages, edits.constraints.clone())?.game().clone();
    let indices = game.sources.iter().filter_map(|source| source.page);
    let pages = indices.map(|index| sheets[index].id.clone()).collect();
    let scanned = Finding::Game(game);
    Ok(match old {
        None => Row::new(Origin::Sheets, pages, scanned),
        Some(old) => {
            let current = edits.over(scanned.clone());
            Row { pages, history: History { scanned, current, steps: old.history.steps }, ..old }
        }
    })
}
