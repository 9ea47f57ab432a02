//! What each page was read as, so that nothing is read twice.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::database::Store;

use super::records::SheetRecord;
use super::rows;
use crate::edit::ids::PageId;
use crate::finding::Source;
use crate::finding::error::{Error, Result};
use crate::read::options::Options;
use crate::read::page_result::PageResult;
use crate::read::route::Kind;
use crate::read::sheet::SheetPage;
use crate::scanner::Scanner;

/// A hash that changes whenever a page could be read as something else: with the readers' source
/// and tables, which `build.rs` hashes, with any network or its back end, and with the options.
pub(crate) fn reader_key(scanner: &Scanner, kind: Kind) -> String {
    // Which pages are asked for does not change what each holds.
    let options = Options { pages: Vec::new(), ..scanner.options.clone() };
    let networks = scanner.networks.fingerprint();
    let all = format!("{} {networks} {kind:?} {options:?}", env!("SCANMATE_READERS"));
    blake3::hash(all.as_bytes()).to_hex().to_string()
}

/// What a page holds, and where that came from.
pub(crate) struct Lookup {
    pub result: PageResult,
    /// Whether the same reader has been through the page before.
    pub is_cached: bool,
}

/// A row of the table `pages`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredPage {
    kind: String,
    reader: String,
    is_marked: bool,
    seen: String,
}

impl StoredPage {
    pub fn get(database: &Connection, id: &PageId) -> Result<Option<Self>> {
        let query = "SELECT kind, reader, is_marked, seen FROM pages WHERE file = ? AND page = ?";
        let page = |row: &rusqlite::Row| {
            Ok(Self {
                kind: row.get("kind")?,
                reader: row.get("reader")?,
                is_marked: row.get("is_marked")?,
                seen: row.get("seen")?,
            })
        };
        Ok(database.query_row(query, id.key(), page).optional()?)
    }

    fn new(result: &PageResult, reader: &str) -> Result<Self> {
        let (kind, seen) = match result {
            PageResult::Sheet(page) => ("sheet", serde_json::to_string(&SheetRecord::of(page))?),
            PageResult::Nothing(advice) => ("nothing", advice.clone()),
            PageResult::Diagrams(_) => ("diagrams", serde_json::to_string(result)?),
            PageResult::Print(_) => ("print", serde_json::to_string(result)?),
            PageResult::Games(_) => ("games", serde_json::to_string(result)?),
        };
        Ok(Self { kind: kind.into(), reader: reader.into(), is_marked: false, seen })
    }

    /// The ink within the corners that a person has marked.
    pub fn marked(ink: &SheetPage) -> Result<Self> {
        Ok(Self { is_marked: true, ..Self::new(&PageResult::Sheet(ink.clone()), "")? })
    }

    pub fn put(&self, transaction: &Connection, id: &PageId) -> Result<()> {
        transaction.execute(
            "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)",
            params![id.file, id.page as i64, self.kind, self.reader, self.is_marked, self.seen],
        )?;
        Ok(())
    }

    fn result(&self) -> Result<PageResult> {
        Ok(match self.kind.as_str() {
            "sheet" => {
                let record: SheetRecord = serde_json::from_str(&self.seen)?;
                PageResult::Sheet(record.into_page(Source::default())?)
            }
            "nothing" => PageResult::Nothing(self.seen.clone()),
            _ => serde_json::from_str(&self.seen)?,
        })
    }
}

impl Store {
    /// The cached result for this page, unless `reader` must read it.
    pub(crate) fn cached(&self, id: &PageId, reader: &str) -> Result<Option<Lookup>> {
        match self.read(|database| StoredPage::get(database, id))? {
            // A damaged cache costs only a second reading.
            Some(stored) if stored.reader == reader => {
                Ok(stored.result().ok().map(|result| Lookup { result, is_cached: true }))
            }
            // The ink within a person's corners stays, but its game is searched again.
            Some(stored) if stored.is_marked => {
                let stored = StoredPage { reader: reader.into(), ..stored };
                self.keep(id, &stored)?;
                Ok(Some(Lookup { result: stored.result()?, is_cached: false }))
            }
            _ => Ok(None),
        }
    }

    /// Keeps what `reader` has read on this page.
    pub(crate) fn cache(&self, id: &PageId, reader: &str, result: &PageResult) -> Result<()> {
        self.keep(id, &StoredPage::new(result, reader)?)
    }

    fn keep(&self, id: &PageId, page: &StoredPage) -> Result<()> {
        self.write(|transaction| {
            // A scoresheet's entry needs its ink, whatever another reader makes of the page.
            if page.kind == "sheet" || rows::of_sheet(transaction, id)?.is_empty() {
                page.put(transaction, id)?;
            }
            // A blank page is listed with the entries.
            if page.kind == "nothing" {
                rows::next_revision(transaction)?;
            }
            Ok(())
        })?;
        self.close_sheets_with(id);
        Ok(())
    }

    /// Every stored page of a scoresheet.
    pub(crate) fn sheet_ids(&self) -> Result<Vec<PageId>> {
        let query = "SELECT file, page FROM pages WHERE kind = 'sheet' ORDER BY file, page";
        self.read(|database| {
            database.prepare(query)?.query_and_then([], PageId::from_columns)?.collect()
        })
    }

    /// One of those pages, under the name by which it was last imported.
    pub(crate) fn sheet_page(&self, id: &PageId) -> Result<SheetPage> {
        let name = self.file_name(id)?;
        let stored = self.read(|database| StoredPage::get(database, id))?;
        match stored.map(|stored| stored.result()).transpose()? {
            Some(PageResult::Sheet(page)) => {
                Ok(SheetPage { source: Source::new(&name, Some(id.page)), ..page })
            }
            _ => Err(Error::Store(format!("{name} is no longer read as a scoresheet"))),
        }
    }

    pub(super) fn file_name(&self, page: &PageId) -> Result<String> {
        let query = "SELECT name FROM files WHERE hash = ?";
        let name = self.read(|database| {
            Ok(database.query_row(query, [&page.file], |row| row.get("name")).optional()?)
        })?;
        name.ok_or_else(|| Error::Invalid("no such page was imported".into()))
    }
}
