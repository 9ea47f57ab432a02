//! How a new reading of some pages takes the place of the old one.

use std::mem::{Discriminant, discriminant};

use rusqlite::{Connection, params};
use rustc_hash::FxHashMap;

use super::database::Store;
use super::entry::PageId;
use super::rows::{Origin, Row};
use crate::edit::transfer::{likeness, transfer_edits};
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

/// What stays the same for a finding from scan to scan, as long as the others on its page do.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    first_page: Option<PageId>,
    kind: Discriminant<Finding>,
    ordinal: Option<usize>,
}

impl Identity {
    fn of(row: &Row) -> Self {
        let kind = discriminant(&row.history.scanned);
        Self { first_page: row.pages.first().cloned(), kind, ordinal: row.ordinal }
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
        let mut rows = numbered(findings, pages, share.offset);
        let end = if share.is_last { i64::MAX } else { (share.offset + rows.len()) as i64 };
        self.write(|transaction| {
            let mut ids = FxHashMap::default();
            for mut old in take_out(transaction, pages, share.offset as i64..end)? {
                if !old.history.is_edited() {
                    ids.insert(Identity::of(&old), old.id);
                } else if let Some(successor) = successor_of(&old, &mut rows) {
                    successor.id = old.id;
                    match transfer_edits(&old.history, &successor.history.scanned) {
                        Some(history) => successor.history = history,
                        // If the edits do not fit the new reading, the person's version stands.
                        None => *successor = Row { ordinal: successor.ordinal, ..old },
                    }
                } else {
                    // A person's work is never dropped, even if the new reading lacks the finding.
                    old.ordinal = None;
                    old.insert(transaction)?;
                }
            }
            for row in &mut rows {
                row.id = row.id.or_else(|| ids.get(&Identity::of(row)).copied().flatten());
                row.insert(transaction)?;
            }
            Ok(())
        })?;
        Ok(rows.into_iter().map(|row| row.history.current).collect())
    }
}

/// The findings as new rows, with their ordinals counted from `offset`.
fn numbered(findings: Vec<Finding>, pages: &[(PageId, Source)], offset: usize) -> Vec<Row> {
    let ids: FxHashMap<&Source, &PageId> = pages.iter().map(|(id, source)| (source, id)).collect();
    let mut next_ordinals = FxHashMap::default();
    let mut rows = Vec::new();
    for finding in findings {
        let own = finding.sources().iter().filter_map(|source| ids.get(source));
        let mut row = Row::new(Origin::Scan, own.map(|&id| id.clone()).collect(), finding);
        let next = next_ordinals.entry(Identity::of(&row)).or_insert(offset);
        row.ordinal = Some(*next);
        *next += 1;
        rows.push(row);
    }
    rows
}

/// Removes and gives the rows that earlier scans made of `pages`: those with these `ordinals`, and
/// those that stayed only for their edits.
fn take_out(
    transaction: &Connection,
    pages: &[(PageId, Source)],
    ordinals: std::ops::Range<i64>,
) -> Result<Vec<Row>> {
    let condition = "origin = 'scan' AND (
        file = ?1 AND page = ?2 AND ordinal >= ?3 AND ordinal < ?4
        OR file = ?1 AND page = ?2 AND ordinal IS NULL)";
    let mut rows = Vec::new();
    for (id, _) in pages {
        let values = params![id.file, id.page as i64, ordinals.start, ordinals.end];
        for row in Row::select(transaction, condition, values)? {
            row.delete(transaction)?;
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The new row that shows the same thing as `old`, among those that have no predecessor yet.
fn successor_of<'a>(old: &Row, rows: &'a mut [Row]) -> Option<&'a mut Row> {
    rows.iter_mut()
        .filter(|row| row.id.is_none() && row.pages.first() == old.pages.first())
        .filter_map(|row| Some((likeness(&old.history.scanned, &row.history.scanned)?, row)))
        .max_by_key(|(likeness, row)| (*likeness, row.ordinal == old.ordinal))
        .map(|(_, row)| row)
}
