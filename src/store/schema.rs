//! Opens the database, and refuses what is not ours to change.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::finding::error::{Error, Result};

/// "Scmt", in SQLite's header.
const APPLICATION: i32 = 0x5363_6d74;
const VERSION: i32 = 1;

const TABLES: &str = "
    -- A file by the hash of its content. One that is not on disk is kept whole.
    CREATE TABLE files (hash TEXT PRIMARY KEY, name TEXT NOT NULL, path TEXT, content BLOB);
    -- What a page showed, and the hash of the models and options that read it. A text is page 0.
    CREATE TABLE pages (
        file TEXT NOT NULL REFERENCES files, page INTEGER NOT NULL, reader TEXT NOT NULL,
        is_sheet INTEGER NOT NULL, seen TEXT NOT NULL, PRIMARY KEY (file, page));
    -- A finding as it was scanned and as it stands, and the state after each edit.
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, pages TEXT NOT NULL,
        scanned TEXT NOT NULL, current TEXT NOT NULL, edits TEXT NOT NULL, by_hand INTEGER NOT NULL);
    -- The entry that each page of a scoresheet belongs to.
    CREATE TABLE sheets (
        file TEXT NOT NULL, page INTEGER NOT NULL,
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE, PRIMARY KEY (file, page));
    CREATE INDEX sheets_by_entry ON sheets (entry);
";

const TIMEOUT: Duration = Duration::from_secs(30);

pub(super) fn open(path: &Path) -> Result<Connection> {
    // SQLite would take a relative name that starts with `file:` for a URI.
    let mut database = Connection::open(std::path::absolute(path)?)?;
    database.busy_timeout(TIMEOUT)?;
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if !is_store(&transaction)? {
        transaction.execute_batch(&format!(
            "{TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
        ))?;
    }
    transaction.commit()?;
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")?;
    Ok(database)
}

pub(super) fn open_read_only(path: &Path) -> Result<Connection> {
    let open = |name: &Path, access: OpenFlags| {
        let database = Connection::open_with_flags(name, access | OpenFlags::SQLITE_OPEN_URI)?;
        database.busy_timeout(TIMEOUT)?;
        database.pragma_update(None, "query_only", true)?;
        is_store(&database)?.then_some(database).ok_or_else(|| Error::Store("it is empty".into()))
    };
    // Only a connection that could write tidies the write-ahead log away when it closes.
    let path = std::path::absolute(path)?;
    open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE).or_else(|error| {
        // In a read-only folder no log can be made. If none is there, the file is all there is.
        let has_log = Path::new(&format!("{}-wal", path.display())).exists();
        let name = path.to_str().filter(|_| !has_log).ok_or(error)?;
        let escaped = name.replace('%', "%25").replace('?', "%3f").replace('#', "%23");
        open(Path::new(&format!("file:{escaped}?immutable=1")), OpenFlags::SQLITE_OPEN_READ_ONLY)
    })
}

/// Whether the database is a store, and not empty. Anything else is refused.
fn is_store(database: &Connection) -> Result<bool> {
    let pragma = |name: &str| database.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty =
        database.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION, VERSION) => Ok(true),
        (APPLICATION, newer) => Err(Error::Store(format!(
            "it was made by a newer scanmate (format {newer}; this one reads {VERSION})"
        ))),
        (0, 0) if is_empty => Ok(false),
        _ => Err(Error::Store("it is a database of some other program".into())),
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
