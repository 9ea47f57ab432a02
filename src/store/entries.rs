//! The rows of findings.

use rusqlite::{Connection, OptionalExtension, params};

use super::{PageId, Store};
use crate::edit::edits::Edits;
use crate::edit::revise::revise;
use crate::finding::Finding;
use crate::finding::error::{Error, Result};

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
    /// The edits as they were stored when the row was read.
    pub stored_edits: String,
}

pub(super) const SHEET_KEY: &str = "sheet";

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
            stored_edits: "[]".into(),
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
                stored_edits: json(5)?,
            })
        });
        rows?.collect()
    }

    /// Writes the row, under its own id if it has one. A scoresheet displaces any entry that has one of its pages.
    ///
    /// It refuses to undo an edit that another program has made since the row was read.
    pub fn save(&mut self, transaction: &Connection) -> Result<()> {
        let query = "SELECT id, edits FROM entries WHERE id = ?1 OR key = ?2 ORDER BY id = ?1 DESC";
        let stored: Option<(i64, String)> = transaction
            .query_row(query, params![self.id, self.key], |row| row.try_into())
            .optional()?;
        if let Some((id, edits)) = stored {
            if edits != self.stored_edits {
                return Err(Error::Store(
                    "another program has just edited this entry; try again".into(),
                ));
            }
            self.id = id;
        }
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
        Ok(())
    }
}

/// A finding that has no lattices, under `edits`; and where its plies stood at first.
pub(super) fn edited(scanned: &Finding, edits: &Edits) -> Result<(Finding, Vec<Option<usize>>)> {
    let Finding::Game(game) = scanned else { return Ok((edits.over(scanned.clone()), Vec::new())) };
    let (game, slots) = revise(game, &edits.constraints)?;
    Ok((edits.over(Finding::Game(game)), slots))
}

impl Store {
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
