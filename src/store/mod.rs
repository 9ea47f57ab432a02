//! Keeps findings, evidence and corrections in one SQLite file, keyed by content.

mod entries;
mod rescan;
mod review;
mod schema;

mod sheets;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use self::entries::Row;
pub(crate) use self::sheets::Sheet;
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Source};
use crate::input::{Document, Page};
pub(crate) use crate::read::page_result::PageResult;
use crate::read::sheet::Scoresheet;

/// The reader of a page whose grid a person has marked. No rescan replaces it.
const BY_HAND: &str = "by hand";

/// A page, named by its file's content.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageId {
    /// The BLAKE3 hash of the file, in hexadecimal.
    pub file: String,
    /// The page, counting from 1; 0 for a text.
    pub page: usize,
}

impl PageId {
    /// The page `page` of the file with the hash `file`.
    pub fn new(file: &str, page: usize) -> Self {
        Self { file: file.into(), page }
    }
}

impl std::fmt::Display for PageId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.file, self.page)
    }
}

/// A stored finding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its number, which stays the same through edits and rescans.
    pub id: i64,
    /// The finding with all edits.
    pub finding: Finding,
    /// The page behind each of its sources.
    pub pages: Vec<PageId>,
    /// Whether it is a handwritten scoresheet, which can be joined and split.
    pub is_sheet: bool,
    /// How many edits can be undone.
    pub edits: usize,
}

impl From<Row> for Entry {
    fn from(row: Row) -> Self {
        Self {
            id: row.id,
            is_sheet: row.is_sheet(),
            edits: row.edits.len(),
            finding: row.current,
            pages: row.pages,
        }
    }
}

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

/// Findings, the evidence behind them and a person's corrections, in one file.
///
/// Give it to a [`crate::Batch`] to fill it. A page that it knows is not read again, and
/// corrections are applied to any later reading of the same content.
///
/// ```
/// use scanmate::{Batch, Correction, Edit, Finding, Input, Scanner, Store};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("event.db");
/// let (scanner, store) = (Scanner::new(), Store::open(&path)?);
/// let mut batch = Batch::new(&scanner);
/// batch.store = Some(&store);
/// batch.run(&[Input::bytes("game.txt", "1. e4 e5 2. Nf3".into())], |_| Ok(()))?;
///
/// let id = store.entries()?[0].id;
/// let entry = store.edit(&scanner, id, &Edit::Moves(Correction::Set(2, "Nc3".parse()?)))?;
/// assert!(matches!(entry.finding, Finding::Game(game) if game.moves[2].san.to_string() == "Nc3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Store {
    database: Mutex<Connection>,
    /// The scoresheet that was corrected last, under its key, ready for the next correction.
    open: Mutex<Option<(String, Scoresheet)>>,
}

impl Store {
    /// Opens a store, or makes an empty one.
    ///
    /// # Errors
    ///
    /// If the file is not a store, or is one from a newer version. It is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { database: Mutex::new(schema::open(path)?), open: Mutex::default() })
    }

    /// Opens a store that exists, only to read it. That needs no right to write to its folder.
    ///
    /// # Errors
    ///
    /// If the file is not a store, or is one from a newer version.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        Ok(Self { database: Mutex::new(schema::open_read_only(path)?), open: Mutex::default() })
    }

    /// Runs `change` as one transaction, during which no other program can write.
    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut database = self.database();
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every finding, in the order of its file and page.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let database = self.database();
        let files: rustc_hash::FxHashMap<String, i64> = database
            .prepare("SELECT hash, rowid FROM files")?
            .query_map([], |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?;
        let mut rows = Row::select(&database, "TRUE", [])?;
        rows.sort_by_key(|row| {
            row.pages.iter().map(|page| (files.get(&page.file).copied(), page.page)).min()
        });
        Ok(rows.into_iter().map(Into::into).collect())
    }

    /// One finding.
    ///
    /// # Errors
    ///
    /// If there is none with that number.
    pub fn entry(&self, id: i64) -> Result<Entry> {
        self.row(id).map(Into::into)
    }

    /// The imported pictures in which nothing was found, each with its advice.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn blanks(&self) -> Result<Vec<Blank>> {
        let query = "SELECT file, page, name, seen ->> 'nothing' AS advice FROM pages JOIN files ON hash = file
            WHERE NOT is_sheet AND page > 0 AND advice NOT NULL AND NOT EXISTS (SELECT * FROM entries WHERE key GLOB 'drawn ' || file || '/' || page || ' *') ORDER BY files.rowid, page";
        let blank = |row: &rusqlite::Row| {
            let page = row.get::<_, i64>(1)? as usize;
            Ok(Blank {
                page: PageId { file: row.get(0)?, page },
                source: Source { file: row.get(2)?, page: Some(page) },
                advice: row.get(3)?,
            })
        };
        Ok(self
            .database()
            .prepare(query)?
            .query_map([], blank)?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// Decodes an imported page again.
    ///
    /// # Errors
    ///
    /// If it was not imported, or its file has since been moved or changed.
    pub fn page(&self, id: &PageId) -> Result<Page> {
        let name = self.file_name(id)?;
        let (path, content): (Option<String>, Option<Vec<u8>>) = self.database().query_row(
            "SELECT path, content FROM files WHERE hash = ?",
            [&id.file],
            |row| row.try_into(),
        )?;
        let bytes = content
            .or_else(|| std::fs::read(path?).ok())
            .filter(|bytes| blake3::hash(bytes).to_hex().as_str() == id.file);
        Document::new(bytes.ok_or_else(|| {
            Error::Unreadable(format!("{name} has been moved or changed; import it again"))
        })?)?
        .with_name(&name)
        .page(id.page)
    }

    /// Notes where a file is, or keeps it whole if it is nowhere. Gives its hash.
    pub(crate) fn add_file(&self, name: &str, path: Option<&Path>, bytes: &[u8]) -> Result<String> {
        let hash = blake3::hash(bytes).to_hex().to_string();
        let path = path
            .filter(|path| path.is_file())
            .and_then(|path| path.canonicalize().ok()?.into_os_string().into_string().ok());
        let upsert = "INSERT INTO files VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET name = ?2, path = ?3, content = coalesce(content, ?4) WHERE name != ?2 OR path IS NOT ?3";
        self.database()
            .execute(upsert, params![hash, name, path, path.is_none().then_some(bytes)])?;
        Ok(hash)
    }

    /// What a page showed to `reader`, and `true`; or else what `read` makes of it, and `false`.
    pub(crate) fn seen_or(
        &self,
        id: &PageId,
        reader: &str,
        read: impl FnOnce() -> Result<PageResult>,
    ) -> Result<(PageResult, bool)> {
        let query = "SELECT seen FROM pages WHERE file = ? AND page = ? AND reader IN (?, ?)";
        let known: Option<String> = self
            .database()
            .query_row(query, params![id.file, id.page as i64, reader, BY_HAND], |row| row.get(0))
            .optional()?;
        if let Some(known) = known {
            return Ok((serde_json::from_str(&known)?, true));
        }
        let seen = read()?;
        self.keep(id, reader, &seen).map(|()| (seen, false))
    }

    fn keep(&self, id: &PageId, reader: &str, seen: &PageResult) -> Result<()> {
        let (is_sheet, json) = (matches!(seen, PageResult::Sheet(_)), serde_json::to_string(seen)?);
        // A scoresheet's entry needs its ink, whatever another reader makes of the page.
        self.database().execute(
            "REPLACE INTO pages SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?4 OR NOT EXISTS (SELECT * FROM sheets WHERE file = ?1 AND page = ?2)",
            params![id.file, id.page as i64, reader, is_sheet, json],
        )?;
        self.open.lock().into_iter().for_each(|mut open| *open = None);
        Ok(())
    }
}
