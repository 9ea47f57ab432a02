//! Opens the database, and refuses what is not ours to change.

use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use crate::error::{Error, Result};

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

pub(super) fn open(path: &Path) -> Result<Connection> {
    let mut database = Connection::open(path)?;
    database.busy_timeout(Duration::from_secs(30))?;
    let transaction =
        database.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
    let pragma =
        |name: &str| transaction.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty =
        transaction.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION, VERSION) => {}
        (APPLICATION, newer) => {
            return Err(Error::Store(format!(
                "it was made by a newer scanmate (format {newer}; this one reads {VERSION})"
            )));
        }
        (0, 0) if is_empty => transaction.execute_batch(&format!(
            "{TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
        ))?,
        _ => return Err(Error::Store("it is a database of some other program".into())),
    }
    transaction.commit()?;
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")?;
    Ok(database)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Store(format!("a record is damaged: {error}"))
    }
}
