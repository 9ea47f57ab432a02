//! Reads and writes the rows of findings.

use rusqlite::{Connection, params};

use super::entry::{Entry, PageId};
use super::records::{self, EditsRecord};
use crate::edit::edits::Edits;
use crate::edit::history::History;
use crate::finding::Finding;
use crate::finding::error::{Error, Result};

/// The SQL condition for the entries of scoresheets.
pub(super) const IS_SHEET: &str = "origin IN ('sheets', 'sheets by hand')";

/// How a finding came into the store.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Origin {
    /// A scan found it, and the next scan of its page replaces it.
    Scan,
    /// A person marked its corners.
    Drawn,
    /// It is the game on some pages of scoresheets.
    Sheets,
    /// The same, and a person has said which pages.
    #[strum(serialize = "sheets by hand")]
    SheetsByHand,
}

/// One stored finding.
#[derive(Clone)]
pub(super) struct Row {
    /// `None` until it is saved.
    pub id: Option<i64>,
    pub origin: Origin,
    /// As in the table `entries`.
    pub ordinal: Option<usize>,
    /// One for each of the finding's sources.
    pub pages: Vec<PageId>,
    pub history: History,
    /// The edits as they were stored when the row was read.
    pub stored_steps: Vec<Edits>,
}

impl Row {
    pub fn new(origin: Origin, pages: Vec<PageId>, finding: Finding) -> Self {
        let history = History::new(finding);
        Self { id: None, origin, ordinal: None, pages, history, stored_steps: Vec::new() }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.origin, Origin::Sheets | Origin::SheetsByHand)
    }

    pub fn into_entry(self) -> Entry {
        Entry {
            id: self.id.unwrap_or_default(),
            is_sheet: self.is_sheet(),
            edits: self.history.steps.len(),
            finding: self.history.current,
            pages: self.pages,
        }
    }

    pub fn get(database: &Connection, id: i64) -> Result<Self> {
        let row = Self::select(database, "id = ?", [id])?.pop();
        row.ok_or_else(|| Error::Invalid(format!("there is no entry {id}")))
    }

    /// The entry of a scoresheet that has this page.
    pub fn of_sheet(database: &Connection, page: &PageId) -> Result<Option<Self>> {
        let condition = format!(
            "{IS_SHEET} AND id IN (SELECT entry FROM entry_pages WHERE file = ? AND page = ?)"
        );
        Ok(Self::select(database, &condition, page.key())?.pop())
    }

    /// The rows that meet an SQL `condition`, oldest first.
    pub fn select(
        database: &Connection,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Self>> {
        let mut query = database.prepare_cached(&format!(
            "SELECT id, origin, ordinal, scanned, current FROM entries WHERE {condition} ORDER BY id"
        ))?;
        query.query_and_then(values, |row| Self::from_columns(database, row))?.collect()
    }

    fn from_columns(database: &Connection, row: &rusqlite::Row) -> Result<Self> {
        let id = row.get("id")?;
        let text = |column: &str| row.get::<_, String>(column);
        let steps = steps_of(database, id)?;
        Ok(Self {
            id: Some(id),
            origin: text("origin")?
                .parse()
                .map_err(|_| Error::Store("an entry is damaged".into()))?,
            ordinal: row.get::<_, Option<i64>>("ordinal")?.map(|ordinal| ordinal as usize),
            pages: pages_of(database, id)?,
            history: History {
                scanned: records::finding(&text("scanned")?)?,
                current: records::finding(&text("current")?)?,
                steps: steps.clone(),
            },
            stored_steps: steps,
        })
    }

    /// Writes the row, under its own id if it has one. A scoresheet displaces any entry that has
    /// one of its pages.
    ///
    /// It refuses to undo an edit that another program has made since the row was read.
    pub fn save(&mut self, transaction: &Connection) -> Result<()> {
        let mut displaced = Vec::new();
        if self.is_sheet() {
            for page in &self.pages {
                displaced.extend(Self::of_sheet(transaction, page)?);
            }
        }
        let is_outdated = match self.id {
            Some(id) => steps_of(transaction, id)? != self.stored_steps,
            None => displaced.iter().any(|other| other.history.is_edited()),
        };
        if is_outdated {
            return Err(Error::Store(
                "another program has just edited this entry; try again".into(),
            ));
        }
        for row in displaced.iter().chain([&*self]) {
            row.delete(transaction)?;
        }
        self.insert(transaction)
    }

    pub fn delete(&self, transaction: &Connection) -> Result<()> {
        transaction.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([self.id])?;
        Ok(())
    }

    /// Writes a row that is not in the table.
    pub fn insert(&mut self, transaction: &Connection) -> Result<()> {
        let first = self.pages.first().cloned().unwrap_or_default();
        transaction.prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(
            params![
                self.id,
                <&str>::from(self.origin),
                first.file,
                first.page as i64,
                self.ordinal.map(|ordinal| ordinal as i64),
                serde_json::to_string(&self.history.scanned)?,
                serde_json::to_string(&self.history.current)?,
            ],
        )?;
        let id = transaction.last_insert_rowid();
        for (page, source) in self.pages.iter().zip(0_i64..) {
            transaction
                .prepare_cached("INSERT INTO entry_pages VALUES (?, ?, ?, ?)")?
                .execute(params![id, source, page.file, page.page as i64])?;
        }
        for (edits, step) in self.history.steps.iter().zip(0_i64..) {
            let record = serde_json::to_string(&EditsRecord::from(edits.clone()))?;
            transaction
                .prepare_cached("INSERT INTO edits VALUES (?, ?, ?)")?
                .execute(params![id, step, record])?;
        }
        self.id = Some(id);
        self.stored_steps.clone_from(&self.history.steps);
        Ok(())
    }
}

impl PageId {
    /// The values of the columns `file` and `page`.
    pub(super) fn key(&self) -> (&str, i64) {
        (&self.file, self.page as i64)
    }

    pub(super) fn from_columns(row: &rusqlite::Row) -> Result<Self> {
        Ok(Self { file: row.get("file")?, page: row.get::<_, i64>("page")? as usize })
    }
}

fn pages_of(database: &Connection, entry: i64) -> Result<Vec<PageId>> {
    let mut query = database
        .prepare_cached("SELECT file, page FROM entry_pages WHERE entry = ? ORDER BY source")?;
    query.query_and_then([entry], PageId::from_columns)?.collect()
}

fn steps_of(database: &Connection, entry: i64) -> Result<Vec<Edits>> {
    let edits = |row: &rusqlite::Row| {
        Ok(serde_json::from_str::<EditsRecord>(&row.get::<_, String>("record")?)?.into())
    };
    let mut query =
        database.prepare_cached("SELECT record FROM edits WHERE entry = ? ORDER BY step")?;
    query.query_and_then([entry], edits)?.collect()
}
