//! Scoresheets in the store: their pages, their grouping, and the games on them.

use std::collections::HashSet;

use rusqlite::params;
use rustc_hash::FxHashMap;

use super::entries::{Row, SHEET_KEY};
use super::{PageId, PageResult, Store};
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Ply, Source};
use crate::read::sheet::{self, Pile, Scoresheet, SheetPage};
use crate::scanner::Scanner;

/// A page of a scoresheet, and whether it was already stored as it is.
pub(crate) struct Sheet {
    pub id: PageId,
    pub page: SheetPage,
    pub is_known: bool,
}

impl Store {
    /// The ids of the scoresheets' pages that meet an SQL `condition`, in order.
    fn sheet_ids(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<PageId>> {
        let query = format!(
            "SELECT file, page FROM pages WHERE is_sheet AND {condition} ORDER BY file, page"
        );
        let id = |row: &rusqlite::Row| {
            Ok(PageId { file: row.get(0)?, page: row.get::<_, i64>(1)? as usize })
        };
        self.database().prepare(&query)?.query_and_then(values, id)?.collect()
    }

    /// Those pages themselves.
    pub(super) fn sheets(
        &self,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Sheet>> {
        let sheet = |id: PageId| Ok(Sheet { page: self.sheet_page(&id)?, id, is_known: true });
        self.sheet_ids(condition, values)?.into_iter().map(sheet).collect()
    }

    fn sheet_page(&self, id: &PageId) -> Result<SheetPage> {
        let query =
            "SELECT name, seen FROM pages JOIN files ON hash = file WHERE file = ? AND page = ?";
        let (name, seen): (String, String) =
            self.database()
                .query_row(query, params![id.file, id.page as i64], |row| row.try_into())?;
        match serde_json::from_str::<PageResult>(&seen)?
            .with_source(&Source::new(&name, Some(id.page)))
        {
            PageResult::Sheet(page) => Ok(page),
            _ => Err(Error::Store(format!("{name} is no longer read as a scoresheet"))),
        }
    }

    /// Groups the pile, whose pages are `ids`, into games. Stored pages are added to both, since
    /// they may belong to the same games. Groups made by hand stay.
    pub(crate) fn group(&self, pile: &mut Pile, ids: &mut Vec<PageId>) -> Result<Vec<Vec<usize>>> {
        let (new, given) = (ids.len(), ids.iter().cloned().collect::<HashSet<PageId>>());
        for id in self.sheet_ids("TRUE", [])?.into_iter().filter(|id| !given.contains(id)) {
            pile.push(self.sheet_page(&id)?);
            ids.push(id);
        }
        let by_hand = Row::select(&self.database(), "by_hand", [])?;
        let game_of: FxHashMap<&PageId, usize> = (by_hand.iter().enumerate())
            .flat_map(|(game, row)| row.pages.iter().map(move |id| (id, game)))
            .collect();
        let (mut games, mut free) = (vec![Vec::new(); by_hand.len()], Vec::new());
        for (at, id) in ids.iter().enumerate() {
            game_of.get(id).map_or(&mut free, |&game| &mut games[game]).push(at);
        }
        games.extend(sheet::into_games(pile, &free)?);
        games.retain(|game| game.first().is_some_and(|&first| first < new));
        games.sort();
        Ok(games)
    }

    /// The game on `sheets`, with any earlier edits; searched for only if one of them is new.
    pub(crate) fn record_sheets(
        &self,
        scanner: &Scanner,
        sheets: Vec<Sheet>,
        by_hand: bool,
    ) -> Result<Finding> {
        self.save_sheets(scanner, sheets, by_hand).map(|row| row.current)
    }

    /// With `by_hand`, the pages stay together whatever later scans make of them.
    pub(super) fn save_sheets(
        &self,
        scanner: &Scanner,
        mut sheets: Vec<Sheet>,
        by_hand: bool,
    ) -> Result<Row> {
        sheets.sort_by(|a, b| a.id.cmp(&b.id));
        sheets.dedup_by(|a, b| a.id == b.id);
        let key =
            sheets.iter().fold(SHEET_KEY.to_owned(), |key, sheet| format!("{key} {}", sheet.id));
        let mut earlier = Vec::new();
        for Sheet { id, .. } in &sheets {
            let condition = "id IN (SELECT entry FROM sheets WHERE file = ? AND page = ?)";
            earlier.extend(Row::select(
                &self.database(),
                condition,
                params![id.file, id.page as i64],
            )?);
        }
        earlier.sort_by_key(|row| row.id);
        earlier.dedup_by_key(|row| row.id);
        let same = earlier.iter().find(|row| row.key == key).cloned();
        let may_refuse = by_hand && same.is_none();
        let is_stored = same.is_some() && sheets.iter().all(|sheet| sheet.is_known);
        let mut row = match same {
            Some(same) if is_stored => same,
            _ => {
                let first = earlier.first().map(|row| row.id);
                let old = same.map_or_else(|| heir(earlier, &sheets), |same| Ok(Some(same)));
                match (old.and_then(|old| read(scanner, key, &sheets, old.as_ref())), first) {
                    // If the edits do not fit the new reading, the person's version stands.
                    (Err(Error::Invalid(_)), Some(id)) if !may_refuse => return self.row(id),
                    (row, _) => row?,
                }
            }
        };
        let of_page = |id: &PageId| sheets.iter().find(|sheet| sheet.id == *id);
        let sources: Vec<Source> =
            row.pages.iter().filter_map(of_page).map(|sheet| sheet.page.source.clone()).collect();
        if is_stored && row.current.sources() == sources && (row.by_hand || !by_hand) {
            return Ok(row);
        }
        row.scanned.sources_mut().clone_from(&sources);
        *row.current.sources_mut() = sources;
        row.by_hand |= by_hand;
        self.write(|database| row.save(database)).map(|()| row)
    }
}

/// The one row that goes on when the pages of the `earlier` ones are regrouped as `sheets`. It has
/// all of their edits that still apply.
fn heir(mut earlier: Vec<Row>, sheets: &[Sheet]) -> Result<Option<Row>> {
    let is_kept = |id: &PageId| sheets.iter().any(|sheet| sheet.id == *id);
    let mut openers = sheets.iter().filter(|sheet| sheet.page.opens_game).peekable();
    for row in &mut earlier {
        let (Finding::Game(scanned), Finding::Game(current)) = (&row.scanned, &row.current) else {
            continue;
        };
        // Corrections count plies from the start, so those made without the first page mean nothing.
        let has_the_start =
            openers.peek().is_none() || openers.clone().any(|sheet| row.pages.contains(&sheet.id));
        let is_gone = |ply: &Ply| {
            let mut pages = ply.places.iter().filter_map(|place| row.pages.get(place.source));
            !ply.places.is_empty() && !pages.any(is_kept)
        };
        let lost = if has_the_start { current.moves.iter().position(is_gone) } else { Some(0) };
        row.edits.iter_mut().for_each(|edits| edits.fit_other_pages(lost, scanned.moves.len()));
    }
    earlier.sort_by_key(|row| {
        (row.latest().constraints != Default::default(), row.edits.len(), -row.id)
    });
    let Some(mut heir) = earlier.pop() else { return Ok(None) };
    for other in earlier {
        heir.edits.extend(heir.latest().joined_with(&other.latest())?);
    }
    Ok(Some(heir))
}

/// Searches for the game on `sheets`, as the successor of `old`. The caller names its sources.
fn read(scanner: &Scanner, key: String, sheets: &[Sheet], old: Option<&Row>) -> Result<Row> {
    // Two uploads may share a name, so the pages go by their numbers here.
    let numbered = |(at, sheet): (usize, &Sheet)| {
        let mut page = sheet.page.clone();
        page.source.page = Some(at);
        page
    };
    let edits = old.map(Row::latest).unwrap_or_default();
    let pages = sheets.iter().enumerate().map(numbered).collect();
    let game = Scoresheet::new(&scanner.options, pages, edits.constraints.clone())?.game().clone();
    let pages =
        game.sources.iter().filter_map(|source| Some(sheets[source.page?].id.clone())).collect();
    let new = Row::new(key, pages, Finding::Game(game));
    Ok(match old {
        Some(old) => Row {
            current: edits.over(new.current),
            key: new.key,
            pages: new.pages,
            scanned: new.scanned,
            ..old.clone()
        },
        None => new,
    })
}
