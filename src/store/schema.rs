//! The tables of the store.

use rusqlite::Connection;

use crate::finding::error::Result;

/// The store's format, in SQLite's `user_version`.
pub(super) const FORMAT: i32 = 2;

/// This table is the same as in format 1.
const FILES: &str = "
    -- A file by the hash of its content. One that is not on disk is kept whole.
    CREATE TABLE files (hash TEXT PRIMARY KEY, name TEXT NOT NULL, path TEXT, content BLOB);
";

const TABLES: &str = "
    -- Each place from which a file was imported. An upload has none.
    CREATE TABLE {schema}.imports (
        file TEXT NOT NULL,
        name TEXT NOT NULL,
        -- A path, which may lead into an archive.
        place TEXT);
    CREATE INDEX {schema}.imports_by_file ON imports (file);
    CREATE INDEX {schema}.imports_by_place ON imports (place);

    -- What each page was read as. A text is page 0.
    CREATE TABLE {schema}.pages (
        file TEXT NOT NULL,
        page INTEGER NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('diagrams', 'sheet', 'print', 'games', 'nothing')),
        -- The hash of the code, the models and the options that read it.
        reader TEXT NOT NULL,
        -- Whether a person marked the corners of its grid. Then no rescan replaces it.
        is_marked INTEGER NOT NULL,
        -- For a sheet, a SheetRecord. For nothing, the advice. Otherwise a cache, for its reader only.
        seen TEXT NOT NULL,
        PRIMARY KEY (file, page));

    -- Each finding, as it was scanned and as it stands, in the JSON of the output.
    CREATE TABLE {schema}.entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        origin TEXT NOT NULL CHECK (origin IN ('scan', 'drawn', 'sheets', 'sheets by hand')),
        -- Its first page.
        file TEXT NOT NULL,
        page INTEGER NOT NULL,
        -- Of a scan's finding, how many of its type came before it on that page. NULL if the latest
        -- scan did not find it, and it stays for its edits.
        ordinal INTEGER,
        -- The store's revision at its latest change.
        revision INTEGER NOT NULL,
        -- These three repeat what the other columns say, so that a list need not decode them.
        is_edited INTEGER NOT NULL,
        is_removed INTEGER NOT NULL,
        summary TEXT NOT NULL,
        -- The page behind each source.
        pages TEXT NOT NULL,
        scanned TEXT NOT NULL,
        current TEXT NOT NULL,
        -- What a person has said of it.
        work TEXT NOT NULL);
    CREATE INDEX {schema}.entries_by_page ON entries (file, page, ordinal);

    -- The same pages, to find entries by.
    CREATE TABLE {schema}.entry_pages (
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        source INTEGER NOT NULL,
        file TEXT NOT NULL,
        page INTEGER NOT NULL,
        PRIMARY KEY (entry, source));
    CREATE INDEX {schema}.entry_pages_by_page ON entry_pages (file, page);

    -- How many changes the entries have seen.
    CREATE TABLE {schema}.revision (number INTEGER NOT NULL);
    INSERT INTO {schema}.revision VALUES (0);

    -- What a person has done, in order.
    CREATE TABLE {schema}.actions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        -- The store's revision when it was undone, if it is.
        undone INTEGER,
        -- If it marked a grid: that page, and its other row of the table pages or null.
        page TEXT);
    CREATE INDEX {schema}.actions_by_undone ON actions (undone);

    -- What each entry becomes when an action is undone, or redone. Without an origin, it goes.
    CREATE TABLE {schema}.action_entries (
        action INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
        entry INTEGER NOT NULL,
        origin TEXT,
        pages TEXT,
        -- NULL if the action left it alone.
        scanned TEXT,
        current TEXT,
        work TEXT,
        -- Edits of format 1 that lead from that state to the true one.
        replay TEXT NOT NULL,
        PRIMARY KEY (action, entry));
    CREATE INDEX {schema}.action_entries_by_entry ON action_entries (entry);

    -- What the review page keeps besides: the pairings, and the files that could not be read.
    CREATE TABLE {schema}.notes (name TEXT PRIMARY KEY, content BLOB NOT NULL);
";

pub(super) fn create(database: &Connection) -> Result<()> {
    database.execute_batch(FILES)?;
    create_all_but_files(database, "main")
}

/// `schema` is `main`, or `temp` for tables that last only as long as the connection.
pub(super) fn create_all_but_files(database: &Connection, schema: &str) -> Result<()> {
    Ok(database.execute_batch(&TABLES.replace("{schema}", schema))?)
}
