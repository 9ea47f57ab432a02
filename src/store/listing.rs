//! Lists what a store holds.

use rustc_hash::FxHashMap;

use super::database::Store;
use super::entry::{Blank, Entry, PageId};
use super::rows::Row;
use crate::finding::Source;
use crate::finding::error::Result;

impl Store {
    /// Every finding, in the order of its file and page.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        self.read(|database| {
            let import_order: FxHashMap<String, i64> = database
                .prepare("SELECT hash, rowid FROM files")?
                .query_map([], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
            let place = |page: &PageId| (import_order.get(&page.file).copied(), page.page);
            let mut rows = Row::select(database, "TRUE", [])?;
            rows.sort_by_cached_key(|row| row.pages.iter().map(place).min());
            Ok(rows.into_iter().map(Row::into_entry).collect())
        })
    }

    /// One finding.
    ///
    /// # Errors
    ///
    /// If there is none with that number.
    pub fn entry(&self, id: i64) -> Result<Entry> {
        self.read(|database| Row::get(database, id)).map(Row::into_entry)
    }

    /// The imported pictures in which nothing was found, each with its advice.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn blanks(&self) -> Result<Vec<Blank>> {
        let query = "
            SELECT file, page, name, seen FROM pages JOIN files ON hash = file
            WHERE kind = 'nothing' AND page > 0
                AND (file, page) NOT IN (SELECT file, page FROM entries WHERE origin = 'drawn')
            ORDER BY files.rowid, page";
        let blank = |row: &rusqlite::Row| {
            let page = PageId::from_columns(row)?;
            let source = Source { file: row.get("name")?, page: Some(page.page) };
            Ok(Blank { page, source, advice: row.get("seen")? })
        };
        self.read(|database| database.prepare(query)?.query_and_then([], blank)?.collect())
    }
}
