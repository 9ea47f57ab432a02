//! Opens the database, and refuses what is not ours to change.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::format_1;
use super::schema::{self, FORMAT};
use crate::finding::error::{Error, Result};

/// "Scmt", in SQLite's header.
const APPLICATION: i32 = 0x5363_6d74;
/// How long to wait for another program that is using the store.
const TIMEOUT: Duration = Duration::from_secs(30);

enum Contents {
    Empty,
    Format1,
    Current,
}

pub(super) fn for_writing(path: &Path) -> Result<Connection> {
    // SQLite would take a relative name that starts with `file:` for a URI.
    #[cfg(not(target_family = "wasm"))]
    let path = std::path::absolute(path)?;
    made_current(Connection::open(path)?)
}

/// Gives the database the tables of the present format.
pub(super) fn made_current(mut database: Connection) -> Result<Connection> {
    database.busy_timeout(TIMEOUT)?;
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let contents = contents(&transaction)?;
    match contents {
        Contents::Empty => schema::create(&transaction)?,
        Contents::Format1 => format_1::migrate(&transaction)?,
        Contents::Current => {}
    }
    if !matches!(contents, Contents::Current) {
        transaction.pragma_update(None, "application_id", APPLICATION)?;
        transaction.pragma_update(None, "user_version", FORMAT)?;
    }
    transaction.commit()?;
    database.pragma_update(None, "foreign_keys", true)?;
    // Unlike the write-ahead log of format 1, a rollback journal exists only during a change, so the
    // store is one file. The switch fails while another program has it open, and is made next time.
    if let Err(error) = database.pragma_update(None, "journal_mode", "DELETE") {
        log::debug!("the store keeps its write-ahead log for now: {error}");
    }
    Ok(database)
}

pub(super) fn for_reading(path: &Path) -> Result<Connection> {
    let path = std::path::absolute(path)?;
    // Only a connection that could write finishes what a killed program left in a journal or log.
    let error = match open_to_read(&path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
        Ok(database) => return Ok(database),
        Err(error) => error,
    };
    // Format 1 needs a log, which a read-only folder cannot take. Without one, the file is whole.
    let has = |suffix: &str| Path::new(&format!("{}{suffix}", path.display())).exists();
    let Some(name) = path.to_str().filter(|_| !has("-wal") && !has("-journal")) else {
        return Err(error);
    };
    let escaped = name.replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let uri = format!("file:{escaped}?immutable=1");
    open_to_read(Path::new(&uri), OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn open_to_read(name: &Path, access: OpenFlags) -> Result<Connection> {
    let mut database = Connection::open_with_flags(name, access | OpenFlags::SQLITE_OPEN_URI)?;
    database.busy_timeout(TIMEOUT)?;
    let transaction = database.transaction()?;
    match contents(&transaction)? {
        Contents::Empty => return Err(Error::Store("it is empty".into())),
        Contents::Format1 => format_1::overlay(&transaction)?,
        Contents::Current => {}
    }
    transaction.commit()?;
    database.pragma_update(None, "query_only", true)?;
    Ok(database)
}

/// What the database holds. Anything but a store of a known format, or nothing, is refused.
fn contents(database: &Connection) -> Result<Contents> {
    let pragma = |name: &str| database.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty =
        database.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION, FORMAT) => Ok(Contents::Current),
        (APPLICATION, 1) => Ok(Contents::Format1),
        (APPLICATION, newer) => Err(Error::Store(format!(
            "it was made by a newer scanmate (format {newer}; this one reads {FORMAT})"
        ))),
        (0, 0) if is_empty => Ok(Contents::Empty),
        _ => Err(Error::Store("it is a database of some other program".into())),
    }
}
