//! The store itself: one connection, and its transactions.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rusqlite::{Connection, TransactionBehavior};
use shakmaty::fen::Fen;

use super::connect;
use crate::edit::ids::PageId;
use crate::finding::error::{Error, Result};
use crate::input::Document;
use crate::read::sheet::Copies;

/// Findings, the evidence behind them and a person's corrections, in one file.
///
/// Give it to a [`crate::Batch`] to fill it. A page that it knows is not read again, and
/// a person's corrections outlive any later reading of the same content.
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
    /// The most recently used first.
    open_sheets: Mutex<Vec<Arc<OpenSheet>>>,
    /// The file whose pages were looked at last, with its hash.
    open_document: Mutex<Option<(String, Arc<Document>)>>,
}

/// A scoresheet that is kept ready for its next correction.
pub(super) struct OpenSheet {
    pub pages: Vec<PageId>,
    pub start: Option<Fen>,
    pub copies: OnceLock<Arc<Copies>>,
}

impl Store {
    /// Opens a store, or makes an empty one. One from an earlier version is brought up to date.
    ///
    /// # Errors
    ///
    /// If the file is not a store, or is one from a newer version. It is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        connect::for_writing(path).map(Self::on)
    }

    /// Opens a store that exists, only to read it. That needs no right to write to its folder.
    ///
    /// # Errors
    ///
    /// If the file is not a store, or is one from a newer version.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        connect::for_reading(path).map(Self::on)
    }

    /// An empty store that is gone with the process.
    #[cfg(feature = "cli")]
    pub(crate) fn in_memory() -> Result<Self> {
        connect::made_current(Connection::open_in_memory()?).map(Self::on)
    }

    fn on(database: Connection) -> Self {
        Self {
            database: Mutex::new(database),
            open_sheets: Mutex::default(),
            open_document: Mutex::default(),
        }
    }

    /// Runs `act` between two changes, when the store is one whole file. That is the moment to copy
    /// it, or to end the process. `act` must not use the store.
    pub fn while_idle<T>(&self, act: impl FnOnce() -> T) -> T {
        let _no_change_can_begin = self.database();
        act()
    }

    /// Runs `change` as one transaction, during which no other program can write.
    pub(super) fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Immediate, change)
    }

    /// Runs `queries` on one state of the store.
    pub(super) fn read<T>(&self, queries: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Deferred, queries)
    }

    fn transaction<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut database = self.database();
        let transaction = database.transaction_with_behavior(behavior)?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn open_sheets(&self) -> MutexGuard<'_, Vec<Arc<OpenSheet>>> {
        self.open_sheets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets what was worked out from the ink of `page`, which has changed.
    pub(super) fn close_sheets_with(&self, page: &PageId) {
        self.open_sheets().retain(|sheet| !sheet.pages.contains(page));
    }

    pub(super) fn open_document(&self) -> MutexGuard<'_, Option<(String, Arc<Document>)>> {
        self.open_document.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// These two serve `?` inside the store, and are no part of the public API.
#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}

#[doc(hidden)]
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Store(format!("a record is damaged: {error}"))
    }
}
