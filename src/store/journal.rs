//! The actions that can be undone and redone.
//!
//! For each entry that an action touched, the journal holds the state that the entry does not have
//! now. Undoing and redoing both swap the two, so neither works anything out.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::pages::StoredPage;
use super::rows::{self, Columns};
use crate::edit::edits::Edit;
use crate::edit::ids::PageId;
use crate::edit::record::{Change, Record, Write};
use crate::finding::error::{Error, Result};

/// Older actions are forgotten. Each holds a copy of a finding, which for a game is some 15 kB.
const MOST_ACTIONS: i64 = 2000;

/// An action that can be undone or redone.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its number.
    pub id: i64,
    /// What it did, in words that can follow "Undo".
    pub label: String,
}

/// The state that an entry had, or would have again.
pub(super) struct OtherState {
    pub entry: i64,
    /// `None` if it did not exist.
    pub record: Option<Record>,
    /// Edits that are still to be applied to that record. Only a converted store has any.
    pub replay: Vec<Edit>,
}

/// Makes `change`, and gives the ids of the entries that it leaves. It is refused if an entry has
/// changed since it was planned.
pub(super) fn commit(transaction: &Connection, change: &Change) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for Write { target, record } in &change.writes {
        if let Some(target) = target {
            let query = "SELECT revision FROM entries WHERE id = ?";
            let now = transaction.query_row(query, [target.id], |row| row.get(0)).optional()?;
            if now != target.revision {
                return Err(Error::Stale);
            }
        }
        let id = target.map(|target| target.id);
        match (id, record) {
            (_, Some(record)) => ids.push(rows::put(transaction, id, record)?),
            (Some(id), None) => rows::delete(transaction, id)?,
            (None, None) => {}
        }
    }
    if let Some((page, ink)) = &change.marked {
        StoredPage::marked(ink)?.put(transaction, page)?;
    }
    let records = change.writes.iter().filter_map(|write| write.record.as_ref());
    let query =
        format!("SELECT count(*) FROM entries WHERE {} AND {}", rows::IS_SHEET, rows::HAS_PAGE);
    for page in records.filter(|record| record.is_sheet()).flat_map(|record| &record.pages) {
        if transaction.query_row(&query, page.key(), |row| row.get::<_, i64>(0))? > 1 {
            return Err(Error::Stale);
        }
    }
    Ok(ids)
}

/// The same, as an action that can be undone. One that changes nothing leaves no trace.
pub(super) fn commit_action(transaction: &Connection, change: &Change) -> Result<Vec<i64>> {
    let mut before = Vec::new();
    for target in change.writes.iter().filter_map(|write| write.target) {
        before.push((target.id, Columns::get(transaction, target.id)?));
    }
    let page = match &change.marked {
        Some((id, _)) => Some(serde_json::to_string(&(id, StoredPage::get(transaction, id)?))?),
        None => None,
    };
    let revision = revision(transaction)?;
    let ids = commit(transaction, change)?;
    if self::revision(transaction)? == revision && page.is_none() {
        return Ok(ids);
    }
    forget_undone(transaction)?;
    let action = begin(transaction, &change.label, page)?;
    let is_new = |id: &&i64| before.iter().all(|(known, _)| known != *id);
    let added: Vec<(i64, Option<Columns>)> =
        ids.iter().filter(is_new).map(|&id| (id, None)).collect();
    for (entry, columns) in before.into_iter().chain(added) {
        keep(transaction, action, entry, columns, &[])?;
    }
    transaction.execute("DELETE FROM actions WHERE id <= ?", [action - MOST_ACTIONS])?;
    Ok(ids)
}

/// Adds an action, and gives its id. `page` is as in the table `actions`.
pub(super) fn begin(transaction: &Connection, label: &str, page: Option<String>) -> Result<i64> {
    transaction.execute("INSERT INTO actions VALUES (NULL, ?, NULL, ?)", params![label, page])?;
    Ok(transaction.last_insert_rowid())
}

/// Notes the state that `entry` gets when `action` is undone or redone.
pub(super) fn keep(
    transaction: &Connection,
    action: i64,
    entry: i64,
    columns: Option<Columns>,
    replay: &[Edit],
) -> Result<()> {
    let now = Columns::get(transaction, entry)?;
    let columns = columns.as_ref();
    let scanned = columns.map(|own| &own.scanned);
    // Most actions leave the first reading alone, and it would double the journal.
    let scanned = scanned.filter(|own| now.as_ref().is_none_or(|now| now.scanned != **own));
    let query = "REPLACE INTO action_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    transaction.prepare_cached(query)?.execute(params![
        action,
        entry,
        columns.map(|own| &own.origin),
        columns.map(|own| &own.pages),
        scanned,
        columns.map(|own| &own.current),
        columns.map(|own| &own.work),
        serde_json::to_string(replay)?,
    ])?;
    Ok(())
}

/// What can be redone no longer fits once anything else has changed.
pub(super) fn forget_undone(transaction: &Connection) -> Result<()> {
    transaction.prepare_cached("DELETE FROM actions WHERE undone NOT NULL")?.execute([])?;
    Ok(())
}

/// How many changes the store has seen.
pub(super) fn revision(database: &Connection) -> Result<i64> {
    Ok(database.query_row("SELECT number FROM revision", [], |row| row.get(0))?)
}

fn step(
    database: &Connection,
    clauses: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Step>> {
    let query = format!("SELECT id, label FROM actions {clauses} LIMIT 1");
    let step = |row: &rusqlite::Row| Ok(Step { id: row.get("id")?, label: row.get("label")? });
    Ok(database.query_row(&query, values, step).optional()?)
}

pub(super) fn next_to_undo(database: &Connection) -> Result<Option<Step>> {
    step(database, "WHERE undone IS NULL ORDER BY id DESC", [])
}

pub(super) fn next_to_redo(database: &Connection) -> Result<Option<Step>> {
    step(database, "WHERE undone NOT NULL ORDER BY undone DESC", [])
}

/// The latest action on `entry` that is not undone.
pub(super) fn latest_on(database: &Connection, entry: i64) -> Result<Option<Step>> {
    let clauses =
        "JOIN action_entries ON action = id WHERE entry = ? AND undone IS NULL ORDER BY id DESC";
    step(database, clauses, [entry])
}

/// The states that undoing or redoing `action` brings.
pub(super) fn other_states(database: &Connection, action: i64) -> Result<Vec<OtherState>> {
    let query = "
        SELECT entry, replay, kept.origin, kept.pages, kept.current, kept.work,
            coalesce(kept.scanned, entries.scanned) AS scanned
        FROM action_entries AS kept LEFT JOIN entries ON id = entry WHERE action = ? ORDER BY entry";
    let state = |row: &rusqlite::Row| {
        let exists = row.get::<_, Option<String>>("origin")?.is_some();
        Ok(OtherState {
            entry: row.get("entry")?,
            record: exists.then(|| Columns::from_row(row)?.record()).transpose()?,
            replay: serde_json::from_str(&row.get::<_, String>("replay")?)?,
        })
    };
    database.prepare(query)?.query_and_then([action], state)?.collect()
}

/// Undoes or redoes `action`, whose entries get these `states`. Gives the page whose ink changed.
pub(super) fn swap(
    transaction: &Connection,
    action: i64,
    states: &[OtherState],
) -> Result<Option<PageId>> {
    for OtherState { entry, record, .. } in states {
        let now = Columns::get(transaction, *entry)?;
        match record {
            Some(record) => drop(rows::put(transaction, Some(*entry), record)?),
            None => rows::delete(transaction, *entry)?,
        }
        keep(transaction, action, *entry, now, &[])?;
    }
    transaction.execute(
        "UPDATE actions SET undone = iif(undone IS NULL, ?, NULL) WHERE id = ?",
        [revision(transaction)?, action],
    )?;
    let query = "SELECT page FROM actions WHERE id = ?";
    let page: Option<String> = transaction.query_row(query, [action], |row| row.get(0))?;
    let Some(page) = page else { return Ok(None) };
    let (id, other): (PageId, Option<StoredPage>) = serde_json::from_str(&page)?;
    let now = serde_json::to_string(&(&id, StoredPage::get(transaction, &id)?))?;
    transaction.execute("UPDATE actions SET page = ? WHERE id = ?", params![now, action])?;
    transaction.execute("DELETE FROM pages WHERE file = ? AND page = ?", id.key())?;
    if let Some(other) = other {
        other.put(transaction, &id)?;
    }
    Ok(Some(id))
}
