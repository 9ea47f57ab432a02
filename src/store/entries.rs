//! The rows of findings, and how a new scan takes the place of an old one.

use rusqlite::{Connection, OptionalExtension, params};

use super::edit::Edits;
use super::{PageId, Sheet, Store};
use crate::error::{Error, Result};
use crate::finding::{Finding, Source};
use crate::scanner::Scanner;
use crate::sheet::{self, Scoresheet};
use crate::text;

/// One stored finding.
#[derive(Clone)]
pub(super) struct Row {
    pub id: i64,
    /// Made of its pages' content, so that the same finding has the same key in every scan.
    pub key: String,
    /// One for each of the finding's sources.
    pub pages: Vec<PageId>,
    pub scanned: Finding,
    pub current: Finding,
    /// The state after each edit, oldest first.
    pub edits: Vec<Edits>,
    /// Whether a person has said which pages belong to it.
    pub by_hand: bool,
}

const SHEET_KEY: &str = "sheet";

impl Row {
    pub fn new(key: String, pages: Vec<PageId>, finding: Finding) -> Self {
        Self {
            id: 0,
            key,
            pages,
            scanned: finding.clone(),
            current: finding,
            edits: Vec::new(),
            by_hand: false,
        }
    }

    pub fn is_sheet(&self) -> bool {
        self.key.starts_with(SHEET_KEY)
    }

    pub fn latest(&self) -> Edits {
        self.edits.last().cloned().unwrap_or_default()
    }

    /// The rows that meet an SQL `condition`, oldest first.
    pub fn select(
        database: &Connection,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Self>> {
        let mut query = database.prepare_cached(&format!("SELECT id, key, pages, scanned, current, edits, by_hand FROM entries WHERE {condition} ORDER BY id"))?;
        let rows = query.query_and_then(values, |row| {
            let json = |column: usize| row.get::<_, String>(column);
            let (pages, edits) =
                (serde_json::from_str(&json(2)?)?, serde_json::from_str(&json(5)?)?);
            Ok(Self {
                id: row.get(0)?,
                key: row.get(1)?,
                pages,
                scanned: serde_json::from_str(&json(3)?)?,
                current: serde_json::from_str(&json(4)?)?,
                edits,
                by_hand: row.get(6)?,
            })
        });
        rows?.collect()
    }

    /// Writes the row, under its own id if it has one. A scoresheet displaces any entry that has one of its pages.
    pub fn save(&mut self, database: &mut Connection) -> Result<()> {
        let transaction = database.transaction()?;
        let sheets = if self.is_sheet() { &self.pages[..] } else { &[] };
        for id in sheets {
            transaction.execute("DELETE FROM entries WHERE id IN (SELECT entry FROM sheets WHERE file = ? AND page = ?)", params![id.file, id.page as i64])?;
        }
        let json = [
            serde_json::to_string(&self.pages)?,
            serde_json::to_string(&self.scanned)?,
            serde_json::to_string(&self.current)?,
            serde_json::to_string(&self.edits)?,
        ];
        let id = Some(self.id).filter(|&id| id != 0);
        transaction.execute(
            "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![id, self.key, json[0], json[1], json[2], json[3], self.by_hand],
        )?;
        self.id = transaction.last_insert_rowid();
        for id in sheets {
            transaction.execute(
                "REPLACE INTO sheets VALUES (?, ?, ?)",
                params![id.file, id.page as i64, self.id],
            )?;
        }
        Ok(transaction.commit()?)
    }
}

fn ids_of(finding: &Finding, pages: &[(PageId, Source)]) -> Vec<PageId> {
    finding
        .sources()
        .iter()
        .filter_map(|source| pages.iter().find(|(_, own)| own == source))
        .map(|(id, _)| id.clone())
        .collect()
}

/// A finding that has no lattices, under `edits`; and where its plies stood at first.
pub(super) fn edited(scanned: &Finding, edits: &Edits) -> Result<(Finding, Vec<Option<usize>>)> {
    let Finding::Game(game) = scanned else { return Ok((edits.over(scanned.clone()), Vec::new())) };
    let (game, slots) = text::revise(game, &edits.constraints)?;
    Ok((edits.over(Finding::Game(game)), slots))
}

impl Store {
    /// Stores what was found on `pages`, and gives it back with any earlier edits.
    pub(crate) fn record(
        &self,
        findings: Vec<Finding>,
        pages: &[(PageId, Source)],
    ) -> Result<Vec<Finding>> {
        let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
        let mut record = |finding: Finding| {
            let ids = ids_of(&finding, pages);
            let place = format!(
                "{} {}",
                if matches!(finding, Finding::Game(_)) { "game" } else { "diagram" },
                ids.first().cloned().unwrap_or_default()
            );
            let count = counts.entry(place.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut row = Row::new(format!("{place} {count}"), ids, finding);
            if let Some(old) = Row::select(&self.database(), "key = ?", [&row.key])?.pop() {
                (row.id, row.edits) = (old.id, old.edits.clone());
                // If the edits do not fit the new reading, the person's version stands.
                match edited(&row.scanned, &row.latest()) {
                    Ok((current, _)) => row.current = current,
                    Err(_) => row = old,
                }
            }
            row.save(&mut self.database()).map(|()| row.current)
        };
        findings.into_iter().map(&mut record).collect()
    }

    /// Groups `sheets` into games, adding the stored pages that belong with them. Groups made by hand stay.
    pub(crate) fn group(&self, sheets: &mut Vec<Sheet>) -> Result<Vec<Vec<usize>>> {
        let new = sheets.len();
        let ids: std::collections::HashSet<PageId> =
            sheets.iter().map(|sheet| sheet.id.clone()).collect();
        sheets.extend(
            self.sheets("TRUE", [])?.into_iter().filter(|stored| !ids.contains(&stored.id)),
        );
        let members = |row: Row| {
            (0..sheets.len()).filter(|&at| row.pages.contains(&sheets[at].id)).collect::<Vec<_>>()
        };
        let mut games: Vec<Vec<usize>> =
            Row::select(&self.database(), "by_hand", [])?.into_iter().map(members).collect();
        let free: Vec<usize> =
            (0..sheets.len()).filter(|at| !games.iter().any(|game| game.contains(at))).collect();
        let found = sheet::into_games(&free.iter().map(|&at| &sheets[at].page).collect::<Vec<_>>());
        games.extend(found.into_iter().map(|game| game.into_iter().map(|at| free[at]).collect()));
        games.retain(|game| game.first().is_some_and(|&first| first < new));
        games.sort();
        Ok(games)
    }

    /// The game on `sheets`, with any earlier edits; searched for only if one of them is new.
    pub(crate) fn record_sheets(&self, scanner: &Scanner, sheets: &[&Sheet]) -> Result<Finding> {
        self.save_sheets(scanner, sheets, false).map(|row| row.current)
    }

    pub(super) fn save_sheets(
        &self,
        scanner: &Scanner,
        sheets: &[&Sheet],
        by_hand: bool,
    ) -> Result<Row> {
        let mut sheets = sheets.to_vec();
        sheets.sort_by_key(|sheet| &sheet.id);
        sheets.dedup_by_key(|sheet| &sheet.id);
        let key =
            sheets.iter().fold(SHEET_KEY.to_owned(), |key, sheet| format!("{key} {}", sheet.id));
        let mut earlier = Vec::new();
        for Sheet { id, .. } in &sheets {
            earlier.extend(Row::select(
                &self.database(),
                "id IN (SELECT entry FROM sheets WHERE file = ? AND page = ?)",
                params![id.file, id.page as i64],
            )?);
        }
        let old = earlier.into_iter().max_by_key(|row| (row.edits.len(), -row.id));
        if let Some(same) = old
            .as_ref()
            .filter(|old| old.key == key && !by_hand && sheets.iter().all(|sheet| sheet.is_known))
        {
            return Ok(same.clone());
        }
        let mut edits = old.as_ref().map(|old| old.edits.clone()).unwrap_or_default();
        // Slots are numbered anew when the pages change.
        edits
            .iter_mut()
            .filter(|_| old.as_ref().is_some_and(|old| old.key != key))
            .for_each(|edits| edits.constraints.struck.clear());
        let latest = edits.last().cloned().unwrap_or_default();
        let read = match (
            Scoresheet::new(
                &scanner.options,
                sheets.iter().map(|sheet| sheet.page.clone()).collect(),
                latest.constraints.clone(),
            ),
            &old,
        ) {
            (Err(Error::Invalid(_)), Some(old)) => return Ok(old.clone()),
            (read, _) => Finding::Game(read?.game().clone()),
        };
        let ids = ids_of(
            &read,
            &sheets
                .iter()
                .map(|sheet| (sheet.id.clone(), sheet.page.source.clone()))
                .collect::<Vec<_>>(),
        );
        let (id, was_by_hand) = old.map_or((0, false), |old| (old.id, old.by_hand));
        let mut row = Row {
            id,
            edits,
            by_hand: by_hand || was_by_hand,
            current: latest.over(read.clone()),
            ..Row::new(key, ids, read)
        };
        row.save(&mut self.database())?;
        Ok(row)
    }

    pub(super) fn row(&self, id: i64) -> Result<Row> {
        Row::select(&self.database(), "id = ?", [id])?
            .pop()
            .ok_or_else(|| Error::Invalid(format!("there is no entry {id}")))
    }

    pub(super) fn file_name(&self, page: &PageId) -> Result<String> {
        let name = self
            .database()
            .query_row("SELECT name FROM files WHERE hash = ?", [&page.file], |row| row.get(0))
            .optional()?;
        name.ok_or_else(|| Error::Invalid("no such page was imported".into()))
    }
}
