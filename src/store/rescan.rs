//! How a new reading of some pages takes the place of the old one, and inherits its edits.

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::entries::{Row, edited};
use super::{PageId, Store};
use crate::finding::error::Result;
use crate::finding::{Finding, Source};
use crate::vision::Quad;

impl Store {
    /// Stores what was found on `pages`, and gives it back with any earlier edits.
    pub(crate) fn record(
        &self,
        findings: Vec<Finding>,
        pages: &[(PageId, Source)],
    ) -> Result<Vec<Finding>> {
        let mut rows = keyed(findings, pages);
        self.write(|database| {
            let (touched, untouched): (Vec<Row>, Vec<Row>) =
                take_out(database, pages)?.into_iter().partition(|old| !old.edits.is_empty());
            for mut old in touched {
                if !transfer_edits(&old, &mut rows) {
                    // A person's work is never dropped, even if the new reading has no such finding.
                    old.key = format!(
                        "{} kept-{}",
                        old.key.rsplit_once(' ').unwrap_or_default().0,
                        old.id
                    );
                    old.save(database)?;
                }
            }
            let ids: FxHashMap<String, i64> =
                untouched.into_iter().map(|old| (old.key, old.id)).collect();
            for row in &mut rows {
                if row.id == 0 {
                    row.id = ids.get(&row.key).copied().unwrap_or(0);
                }
                row.save(database)?;
            }
            Ok(())
        })?;
        Ok(rows.into_iter().map(|row| row.current).collect())
    }
}

/// A key is a finding's kind, its first page, and its number among such findings.
fn keyed(findings: Vec<Finding>, pages: &[(PageId, Source)]) -> Vec<Row> {
    let ids: FxHashMap<&Source, &PageId> = pages.iter().map(|(id, source)| (source, id)).collect();
    let mut counts = FxHashMap::<String, usize>::default();
    let row = |finding: Finding| {
        let own: Vec<PageId> = finding
            .sources()
            .iter()
            .filter_map(|source| ids.get(source).copied().cloned())
            .collect();
        let kind = if matches!(finding, Finding::Game(_)) { "game" } else { "diagram" };
        let place = format!("{kind} {}", own.first().cloned().unwrap_or_default());
        let count = counts.entry(place.clone()).and_modify(|count| *count += 1).or_insert(1);
        Row::new(format!("{place} {count}"), own, finding)
    };
    findings.into_iter().map(row).collect()
}

/// Removes the rows that earlier scans made of `pages`, and gives them.
fn take_out(database: &Connection, pages: &[(PageId, Source)]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for place in pages.iter().flat_map(|(id, _)| [format!("game {id}"), format!("diagram {id}")]) {
        let (condition, range) =
            ("key BETWEEN ? AND ?", [format!("{place} "), format!("{place}!")]);
        rows.extend(Row::select(database, condition, range.clone())?);
        database
            .prepare_cached(&format!("DELETE FROM entries WHERE {condition}"))?
            .execute(range)?;
    }
    Ok(rows)
}

/// Hands the edits of `old` to the new row that shows the same thing, if there is one.
fn transfer_edits(old: &Row, rows: &mut [Row]) -> bool {
    let free = rows.iter_mut().filter(|row| row.id == 0 && row.pages.first() == old.pages.first());
    let alike = free.filter_map(|row| Some((likeness(&old.scanned, &row.scanned)?, row)));
    let Some((_, heir)) = alike.max_by_key(|(likeness, row)| (*likeness, row.key == old.key))
    else {
        return false;
    };
    *heir = match edited(&heir.scanned, &old.latest()) {
        Ok((current, _)) => Row { id: old.id, edits: old.edits.clone(), current, ..heir.clone() },
        // If the edits do not fit the new reading, the person's version stands.
        Err(_) => Row { key: heir.key.clone(), ..old.clone() },
    };
    true
}

/// How much two findings of one page have in common; `None` if they are not the same thing.
fn likeness(old: &Finding, new: &Finding) -> Option<usize> {
    match (old, new) {
        (Finding::Diagram(old), Finding::Diagram(new)) => {
            let [old, new] = [old, new].map(|diagram| Quad::from_pixels(diagram.corners));
            old.contains(new.centre()).then_some(0)
        }
        (Finding::Game(old), Finding::Game(new)) if old.start == new.start => {
            let pairs = old.moves.iter().zip(&new.moves);
            let shared = pairs.filter(|(old, new)| old.san.san == new.san.san).count();
            (3 * shared >= 2 * old.moves.len()).then_some(shared)
        }
        _ => None,
    }
}
