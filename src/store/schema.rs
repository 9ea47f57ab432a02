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
        scanned TEXT NOT NULL,
        current TEXT NOT NULL);
    CREATE INDEX {schema}.entries_by_page ON entries (file, page, ordinal);

    -- The page behind each source of a finding.
    CREATE TABLE {schema}.entry_pages (
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        source INTEGER NOT NULL,
        file TEXT NOT NULL,
        page INTEGER NOT NULL,
        PRIMARY KEY (entry, source));
    CREATE INDEX {schema}.entry_pages_by_page ON entry_pages (file, page);

    -- The sum of a finding's edits after each one, as an EditsRecord.
    CREATE TABLE {schema}.edits (
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        step INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (entry, step));
";

pub(super) fn create(database: &Connection) -> Result<()> {
    database.execute_batch(FILES)?;
    create_all_but_files(database, "main")
}

/// `schema` is `main`, or `temp` for tables that last only as long as the connection.
pub(super) fn create_all_but_files(database: &Connection, schema: &str) -> Result<()> {
    Ok(database.execute_batch(&TABLES.replace("{schema}", schema))?)
}
