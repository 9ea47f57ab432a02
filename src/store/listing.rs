//! Lists what a store holds.

use rusqlite::{OptionalExtension, params};
use serde_json::{Value, json};

use super::database::Store;
use super::{journal, rows};
use crate::edit::action::Library;
use crate::edit::entry::{Entry, Summary};
use crate::edit::ids::PageId;
use crate::edit::view;
use crate::finding::Source;
use crate::finding::error::Result;

/// Puts entries in the order of their files and pages. No document has a million pages.
const IN_ORDER: &str = "ORDER BY (
    SELECT min(files.rowid * 1000000 + entry_pages.page)
    FROM entry_pages JOIN files ON hash = entry_pages.file WHERE entry = id), id";

/// An imported page on which nothing was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blank {
    /// The page.
    pub page: PageId,
    /// The name under which it was imported.
    pub source: Source,
    /// What was looked for, and what may help.
    pub advice: String,
}

impl Store {
    /// Every finding that is not removed, in the order of its file and page.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let query = format!("SELECT * FROM entries WHERE NOT is_removed {IN_ORDER}");
        self.read(|database| {
            let entry = |row: &rusqlite::Row| rows::into_entry(database, rows::stored(row)?);
            database.prepare(&query)?.query_and_then([], entry)?.collect()
        })
    }

    /// One finding, even if it is removed.
    ///
    /// # Errors
    ///
    /// If there is none with that number.
    pub fn entry(&self, id: i64) -> Result<Entry> {
        self.read(|database| rows::into_entry(database, rows::get(database, id)?))
    }

    /// The imported pictures in which nothing was found, each with its advice.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn blanks(&self) -> Result<Vec<Blank>> {
        let query = "
            SELECT file, page, name, seen FROM pages JOIN files ON hash = file
            WHERE kind = 'nothing' AND page > 0 AND (file, page) NOT IN
                (SELECT file, page FROM entries WHERE origin = 'drawn' AND NOT is_removed)
            ORDER BY files.rowid, page";
        let blank = |row: &rusqlite::Row| {
            let page = PageId::from_columns(row)?;
            let source = Source { file: row.get("name")?, page: Some(page.page) };
            Ok(Blank { page, source, advice: row.get("seen")? })
        };
        self.read(|database| database.prepare(query)?.query_and_then([], blank)?.collect())
    }
}

/// These serve the review page.
#[doc(hidden)]
impl Store {
    /// A count that rises by one with each entry that is added, changed or deleted.
    pub fn revision(&self) -> Result<i64> {
        self.read(journal::revision)
    }

    /// Every entry in short, with the removed ones. No finding is decoded for it.
    pub fn summaries(&self) -> Result<Vec<Summary>> {
        let query = format!("SELECT id, summary FROM entries {IN_ORDER}");
        let summary = |row: &rusqlite::Row| {
            let summary = serde_json::from_str(&row.get::<_, String>("summary")?)?;
            Ok(Summary { id: row.get("id")?, ..summary })
        };
        self.read(|database| database.prepare(&query)?.query_and_then([], summary)?.collect())
    }

    /// The hash and the name of each imported file that has pages.
    pub fn documents(&self) -> Result<Vec<(String, String)>> {
        let query = "SELECT hash, name FROM files
            WHERE EXISTS (SELECT * FROM pages WHERE file = hash AND page > 0) ORDER BY rowid";
        self.read(|database| {
            database.prepare(query)?.query_and_then([], |row| Ok(row.try_into()?))?.collect()
        })
    }

    /// A page's file, the findings on it, and its cells if it is a scoresheet.
    pub fn page_view(&self, id: &PageId) -> Result<Value> {
        let mut page = view::page(id, &self.on_page(id)?, self.sheet_page(id).ok().as_ref());
        page["name"] = self.file_name(id)?.into();
        // Asking for its picture says why a file cannot be opened.
        page["count"] = json!(self.document(id).map_or(id.page, |document| document.page_count()));
        Ok(page)
    }

    /// What the review page has kept under `name`.
    pub fn note(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT content FROM notes WHERE name = ?";
        self.read(|database| Ok(database.query_row(query, [name], |row| row.get(0)).optional()?))
    }

    pub fn set_note(&self, name: &str, content: &[u8]) -> Result<()> {
        self.write(|transaction| {
            transaction.execute("REPLACE INTO notes VALUES (?, ?)", params![name, content])?;
            Ok(())
        })
    }
}
