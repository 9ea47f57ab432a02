//! Converts a store of format 1, with its corrections and their history.

use rusqlite::{Connection, params};
use serde::Deserialize;

use super::format_1_edits::Sum;
use super::format_1_notes::with_reasons;
use super::records::{CellRecord, FieldRecord, SheetRecord};
use super::rows::{self, Columns};
use super::{journal, schema};
use crate::edit::ids::PageId;
use crate::edit::record::{Origin, Record};
use crate::finding::Corners;
use crate::finding::error::Result;

/// The classes of the only handwriting model that wrote this format.
const ALPHABET: &str = include_str!("format_1.alphabet");

/// Turns the store into one of the present format.
pub(super) fn migrate(transaction: &Connection) -> Result<()> {
    transaction.execute_batch(
        "DROP TABLE sheets;
        ALTER TABLE pages RENAME TO old_pages;
        ALTER TABLE entries RENAME TO old_entries;",
    )?;
    schema::create_all_but_files(transaction, "main")?;
    convert(transaction)?;
    Ok(transaction.execute_batch("DROP TABLE old_pages; DROP TABLE old_entries;")?)
}

/// Leaves the file as it is, and hides its tables behind temporary ones of the present format.
pub(super) fn overlay(transaction: &Connection) -> Result<()> {
    transaction.execute_batch(
        "CREATE TEMP VIEW old_pages AS SELECT * FROM main.pages;
        CREATE TEMP VIEW old_entries AS SELECT * FROM main.entries;",
    )?;
    schema::create_all_but_files(transaction, "temp")?;
    convert(transaction)
}

/// Fills the new tables. Cached readings are left behind, since no present reader would use them.
fn convert(transaction: &Connection) -> Result<()> {
    transaction.execute_batch(
        "INSERT INTO imports SELECT hash, name, path FROM files ORDER BY rowid;
        INSERT INTO pages SELECT file, page, 'nothing', '', FALSE, seen ->> 'nothing'
            FROM old_pages WHERE NOT is_sheet AND seen ->> 'nothing' NOT NULL;",
    )?;
    let mut query = transaction.prepare("SELECT * FROM old_pages WHERE is_sheet")?;
    let mut pages = query.query([])?;
    while let Some(page) = pages.next()? {
        convert_sheet(transaction, page)?;
    }
    let mut query = transaction.prepare("SELECT * FROM old_entries ORDER BY id")?;
    let mut entries = query.query([])?;
    while let Some(entry) = entries.next()? {
        convert_entry(transaction, entry)?;
    }
    Ok(())
}

fn convert_sheet(transaction: &Connection, old: &rusqlite::Row) -> Result<()> {
    let id = PageId::from_columns(old)?;
    let is_marked = old.get::<_, String>("reader")? == "by hand";
    let OldPage { sheet } = serde_json::from_str(&old.get::<_, String>("seen")?)?;
    let record = serde_json::to_string(&SheetRecord::from(sheet))?;
    transaction.execute(
        "INSERT INTO pages VALUES (?, ?, 'sheet', '', ?, ?)",
        params![id.file, id.page as i64, is_marked, record],
    )?;
    Ok(())
}

fn convert_entry(transaction: &Connection, old: &rusqlite::Row) -> Result<()> {
    let text = |column: &str| old.get::<_, String>(column);
    // A key is `sheet PAGES`, `drawn PAGE CORNERS`, or a type, a page and a count from 1.
    let key = text("key")?;
    let origin = match key.split(' ').next() {
        Some("sheet") if old.get("by_hand")? => Origin::SheetsByHand,
        Some("sheet") => Origin::Sheets,
        Some("drawn") => Origin::Drawn,
        _ => Origin::Scan,
    };
    let count = key.rsplit(' ').next().and_then(|count| count.parse::<usize>().ok());
    let sums: Vec<Sum> = serde_json::from_str(&text("edits")?)?;
    let scanned = with_reasons(serde_json::from_str(&text("scanned")?)?);
    let mut first = Record::new(origin, serde_json::from_str(&text("pages")?)?, scanned);
    let current = with_reasons(serde_json::from_str(&text("current")?)?);
    let mut record = Record { current, ..first.clone() };
    if let Some(sum) = sums.last() {
        sum.mark(&mut record);
    }
    let id = rows::put(transaction, old.get("id")?, &record)?;
    rows::set_ordinal(transaction, id, count.and_then(|count| count.checked_sub(1)))?;

    // The states in between would take a search each, so they are worked out only when undone.
    let mut edits = Vec::new();
    let mut before = &Sum::default();
    for sum in &sums {
        let action = journal::begin(transaction, "an earlier edit", None)?;
        journal::keep(transaction, action, id, Some(Columns::of(&first)?), &edits)?;
        edits.extend(sum.edits_since(before));
        first.work.is_edited = true;
        before = sum;
    }
    Ok(())
}

#[derive(Deserialize)]
struct OldPage {
    sheet: OldSheet,
}

/// The count of classes, and the levels in hexadecimal.
type OldLattice = (usize, String);

#[derive(Deserialize)]
struct OldSheet {
    lattices: Vec<OldLattice>,
    corners: Vec<Corners>,
    first_number: Option<usize>,
    is_full: bool,
    opens_game: bool,
    weak_opening: Option<f32>,
    is_cut_off: bool,
    header: Vec<OldField>,
}

#[derive(Deserialize)]
struct OldField {
    tag: String,
    ink: OldLattice,
}

impl From<OldSheet> for SheetRecord {
    fn from(old: OldSheet) -> Self {
        let cell = |(corners, (_, ink))| CellRecord { corners, ink };
        let field =
            |OldField { tag, ink: (_, ink) }| FieldRecord { tag, ink, ..FieldRecord::default() };
        Self {
            alphabet: ALPHABET.into(),
            cells: old.corners.into_iter().zip(old.lattices).map(cell).collect(),
            beside: None,
            header: old.header.into_iter().map(field).collect(),
            first_number: old.first_number,
            is_full: old.is_full,
            is_cut_off: old.is_cut_off,
            opens_game: old.opens_game,
            weak_opening: old.weak_opening,
        }
    }
}
