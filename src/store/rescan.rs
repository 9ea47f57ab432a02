//! How a new reading of some pages takes the place of the old one.

use std::mem::{Discriminant, discriminant};

use rusqlite::{Connection, params};
use rustc_hash::FxHashMap;

use super::database::Store;
use super::{journal, rows};
use crate::edit::ids::PageId;
use crate::edit::record::{Origin, Record};
use crate::edit::transfer::{likeness, transfer};
use crate::finding::error::Result;
use crate::finding::{Finding, Source};

/// Which of their page's findings some are. A long text is recorded part by part.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// How many findings came before them.
    pub offset: usize,
    pub is_last: bool,
}

impl Share {
    pub const ALL: Self = Self { offset: 0, is_last: true };
}

/// A finding of a scan.
struct Row {
    /// `None` as long as it follows no earlier one.
    id: Option<i64>,
    /// As in the table `entries`.
    ordinal: Option<usize>,
    record: Record,
}

/// What stays the same for a finding from scan to scan, as long as the others on its page do.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    first_page: Option<PageId>,
    kind: Discriminant<Finding>,
    ordinal: Option<usize>,
}

impl Identity {
    fn of(row: &Row) -> Self {
        let kind = discriminant(&row.record.scanned);
        Self { first_page: row.record.pages.first().cloned(), kind, ordinal: row.ordinal }
    }
}

impl Store {
    /// Stores what was found on `pages`, and gives it back with any earlier edits.
    pub(crate) fn record(
        &self,
        findings: Vec<Finding>,
        pages: &[(PageId, Source)],
        share: Share,
    ) -> Result<Vec<Finding>> {
        let mut new = numbered(findings, pages, share.offset);
        let end = if share.is_last { i64::MAX } else { (share.offset + new.len()) as i64 };
        self.write(|transaction| {
            let mut untouched = FxHashMap::default();
            let mut gone = Vec::new();
            for old in earlier(transaction, pages, share.offset as i64..end)? {
                let Some(id) = old.id else { continue };
                if !old.record.work.is_edited {
                    gone.extend(untouched.insert(Identity::of(&old), id));
                } else if let Some(successor) = successor_of(&old, &mut new) {
                    successor.id = old.id;
                    successor.record = transfer(&old.record, successor.record.clone());
                } else {
                    // A person's work is never dropped, even if the new reading lacks the finding.
                    rows::set_ordinal(transaction, id, None)?;
                }
            }
            for row in &new {
                let id = row.id.or_else(|| untouched.remove(&Identity::of(row)));
                rows::set_ordinal(
                    transaction,
                    rows::put(transaction, id, &row.record)?,
                    row.ordinal,
                )?;
            }
            for id in gone.into_iter().chain(untouched.into_values()) {
                rows::delete(transaction, id)?;
                journal::forget_undone(transaction)?;
            }
            Ok(())
        })?;
        let kept = new.into_iter().filter(|row| !row.record.work.is_removed);
        Ok(kept.map(|row| row.record.current).collect())
    }
}

/// The findings as new rows, with their ordinals counted from `offset`.
fn numbered(findings: Vec<Finding>, pages: &[(PageId, Source)], offset: usize) -> Vec<Row> {
    let ids: FxHashMap<&Source, &PageId> = pages.iter().map(|(id, source)| (source, id)).collect();
    let mut next_ordinals = FxHashMap::default();
    let mut rows = Vec::new();
    for finding in findings {
        let own = finding.sources().iter().filter_map(|source| ids.get(source));
        let record = Record::new(Origin::Scan, own.map(|&id| id.clone()).collect(), finding);
        let mut row = Row { id: None, ordinal: None, record };
        let next = next_ordinals.entry(Identity::of(&row)).or_insert(offset);
        row.ordinal = Some(*next);
        *next += 1;
        rows.push(row);
    }
    rows
}

/// The rows that earlier scans made of `pages`: those with these `ordinals`, and those that stayed
/// only for their edits.
fn earlier(
    database: &Connection,
    pages: &[(PageId, Source)],
    ordinals: std::ops::Range<i64>,
) -> Result<Vec<Row>> {
    let query = "SELECT * FROM entries WHERE origin = 'scan' AND (
        file = ?1 AND page = ?2 AND ordinal >= ?3 AND ordinal < ?4
        OR file = ?1 AND page = ?2 AND ordinal IS NULL) ORDER BY id";
    let row = |row: &rusqlite::Row| -> Result<Row> {
        let ordinal = row.get::<_, Option<i64>>("ordinal")?.map(|ordinal| ordinal as usize);
        Ok(Row { id: row.get("id")?, ordinal, record: rows::stored(row)?.record })
    };
    let mut found: Vec<Row> = Vec::new();
    let mut seen = Vec::new();
    for (id, _) in pages {
        // One picture may have been given twice.
        if !seen.contains(&id) {
            let values = params![id.file, id.page as i64, ordinals.start, ordinals.end];
            for row in database.prepare_cached(query)?.query_and_then(values, row)? {
                found.push(row?);
            }
            seen.push(id);
        }
    }
    Ok(found)
}

/// The new row that shows the same thing as `old`, among those that have no predecessor yet.
fn successor_of<'a>(old: &Row, rows: &'a mut [Row]) -> Option<&'a mut Row> {
    rows.iter_mut()
        .filter(|row| row.id.is_none() && row.record.pages.first() == old.record.pages.first())
        .filter_map(|row| Some((likeness(&old.record.scanned, &row.record.scanned)?, row)))
        .max_by_key(|(likeness, row)| (*likeness, row.ordinal == old.ordinal))
        .map(|(_, row)| row)
}
