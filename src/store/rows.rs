//! Reads and writes the rows of entries.

use rusqlite::{Connection, OptionalExtension, params};

use super::records;
use crate::edit::entry::{Entry, Summary};
use crate::edit::ids::PageId;
use crate::edit::record::{Origin, Record, Stored};
use crate::finding::error::{Error, Result};

/// The SQL condition for the entries of scoresheets.
pub(super) const IS_SHEET: &str = "origin IN ('sheets', 'sheets by hand')";
/// The SQL condition for the entries that have the page `?1`, `?2`.
pub(super) const HAS_PAGE: &str =
    "id IN (SELECT entry FROM entry_pages WHERE file = ?1 AND page = ?2)";

/// A record as it is written, in the tables `entries` and `action_entries`.
#[derive(PartialEq)]
pub(super) struct Columns {
    pub origin: String,
    pub pages: String,
    pub scanned: String,
    pub current: String,
    pub work: String,
}

impl Columns {
    pub fn of(record: &Record) -> Result<Self> {
        Ok(Self {
            origin: <&str>::from(record.origin).into(),
            pages: serde_json::to_string(&record.pages)?,
            scanned: serde_json::to_string(&record.scanned)?,
            current: serde_json::to_string(&record.current)?,
            work: serde_json::to_string(&record.work)?,
        })
    }

    pub fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        Ok(Self {
            origin: row.get("origin")?,
            pages: row.get("pages")?,
            scanned: row.get("scanned")?,
            current: row.get("current")?,
            work: row.get("work")?,
        })
    }

    /// Those of the entry `id`, if there is one.
    pub fn get(database: &Connection, id: i64) -> Result<Option<Self>> {
        let mut query = database.prepare_cached("SELECT * FROM entries WHERE id = ?")?;
        Ok(query.query_row([id], Self::from_row).optional()?)
    }

    pub fn record(&self) -> Result<Record> {
        let origin = self.origin.parse::<Origin>();
        Ok(Record {
            origin: origin.map_err(|_| Error::Store("an entry is damaged".into()))?,
            pages: serde_json::from_str(&self.pages)?,
            scanned: records::finding(&self.scanned)?,
            current: records::finding(&self.current)?,
            work: serde_json::from_str(&self.work)?,
        })
    }
}

pub(super) fn get(database: &Connection, id: i64) -> Result<Stored> {
    let stored = select(database, "id = ?", [id])?.pop();
    stored.ok_or_else(|| Error::Invalid(format!("there is no entry {id}")))
}

/// The entries that meet an SQL `condition`, oldest first.
pub(super) fn select(
    database: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<Stored>> {
    let mut query =
        database.prepare_cached(&format!("SELECT * FROM entries WHERE {condition} ORDER BY id"))?;
    query.query_and_then(values, stored)?.collect()
}

pub(super) fn stored(row: &rusqlite::Row) -> Result<Stored> {
    let record = Columns::from_row(row)?.record()?;
    Ok(Stored { id: row.get("id")?, revision: row.get("revision")?, record })
}

/// The entries of scoresheets that have this page: one or none, between two changes.
pub(super) fn of_sheet(database: &Connection, page: &PageId) -> Result<Vec<Stored>> {
    select(database, &format!("{IS_SHEET} AND {HAS_PAGE}"), page.key())
}

pub(super) fn into_entry(database: &Connection, stored: Stored) -> Result<Entry> {
    let query = "SELECT count(*) FROM action_entries JOIN actions ON id = action
        WHERE entry = ? AND undone IS NULL";
    let edits: i64 = database.prepare_cached(query)?.query_row([stored.id], |row| row.get(0))?;
    Ok(Entry::new(stored, edits as usize))
}

/// Counts a change of the store, and gives the new count.
pub(super) fn next_revision(transaction: &Connection) -> Result<i64> {
    let query = "UPDATE revision SET number = number + 1 RETURNING number";
    Ok(transaction.prepare_cached(query)?.query_row([], |row| row.get(0))?)
}

/// Writes `record` as the entry `id`, or as a new one, and gives its id. The entry keeps its
/// ordinal, and its revision too if nothing has changed.
pub(super) fn put(transaction: &Connection, id: Option<i64>, record: &Record) -> Result<i64> {
    let columns = Columns::of(record)?;
    if let Some(id) = id
        && Columns::get(transaction, id)?.as_ref() == Some(&columns)
    {
        return Ok(id);
    }
    let first = record.pages.first().cloned().unwrap_or_default();
    let query = "REPLACE INTO entries
        VALUES (?1, ?2, ?3, ?4, (SELECT ordinal FROM entries WHERE id = ?1), ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)";
    transaction.prepare_cached(query)?.execute(params![
        id,
        columns.origin,
        first.file,
        first.page as i64,
        next_revision(transaction)?,
        record.work.is_edited,
        record.work.is_removed,
        serde_json::to_string(&Summary::of(record))?,
        columns.pages,
        columns.scanned,
        columns.current,
        columns.work,
    ])?;
    let id = transaction.last_insert_rowid();
    transaction.prepare_cached("DELETE FROM entry_pages WHERE entry = ?")?.execute([id])?;
    for (page, source) in record.pages.iter().zip(0_i64..) {
        transaction
            .prepare_cached("INSERT INTO entry_pages VALUES (?, ?, ?, ?)")?
            .execute(params![id, source, page.file, page.page as i64])?;
    }
    Ok(id)
}

pub(super) fn set_ordinal(transaction: &Connection, id: i64, ordinal: Option<usize>) -> Result<()> {
    transaction
        .prepare_cached("UPDATE entries SET ordinal = ?1 WHERE id = ?2 AND ordinal IS NOT ?1")?
        .execute(params![ordinal.map(|ordinal| ordinal as i64), id])?;
    Ok(())
}

pub(super) fn delete(transaction: &Connection, id: i64) -> Result<()> {
    transaction.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([id])?;
    next_revision(transaction).map(drop)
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
