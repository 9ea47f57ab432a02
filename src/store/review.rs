//! What a person does to the findings in a store. Each change is written when it is made.

use super::database::Store;
use super::journal::{self, Step};
use super::rows;
use crate::edit::action::{Action, Library, Planner};
use crate::edit::edits::Edit;
use crate::edit::entry::Entry;
use crate::edit::ids::PageId;
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Finding};
use crate::scanner::Scanner;

impl Store {
    /// Takes an action, and gives the entries that it leaves. The one to go on with comes first.
    ///
    /// ```
    /// use scanmate::{Action, Batch, Edit, Error, Input, MovePath, Scanner, Store};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let (scanner, store) = (Scanner::new(), Store::open(&folder.path().join("event.db"))?);
    /// let mut batch = Batch::new(&scanner);
    /// batch.store = Some(&store);
    /// batch.run(&[Input::bytes("game.txt", "1. e4 e5 2. Nf3".into())], |_| Ok(()))?;
    ///
    /// let seen = store.entries()?[0].target();
    /// store.act(&scanner, &Action::Edit(seen, Edit::Branch(MovePath::main(2), "f2f4".parse()?)))?;
    /// assert!(matches!(store.act(&scanner, &Action::Remove(seen)), Err(Error::Stale)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the action makes no sense, or an entry has changed since it was seen. Nothing changes then.
    pub fn act(&self, scanner: &Scanner, action: &Action) -> Result<Vec<Entry>> {
        let change = Planner { library: self, scanner }.plan(action)?;
        let entries = self.write(|transaction| {
            entries(transaction, journal::commit_action(transaction, &change)?)
        })?;
        if let Some((page, _)) = &change.marked {
            self.close_sheets_with(page);
        }
        Ok(entries)
    }

    /// The entries as [`Action::MatchPlayers`] would leave them. The store is only read.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn entries_with_players(&self, scanner: &Scanner) -> Result<Vec<Entry>> {
        let mut entries = self.entries()?;
        for write in (Planner { library: self, scanner }).plan(&Action::MatchPlayers)?.writes {
            if let (Some(target), Some(record)) = (write.target, write.record)
                && let Some(entry) = entries.iter_mut().find(|entry| entry.id == target.id)
            {
                entry.finding = record.current;
            }
        }
        Ok(entries)
    }

    /// The latest action on any entry, unless all are undone.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn next_to_undo(&self) -> Result<Option<Step>> {
        self.read(journal::next_to_undo)
    }

    /// The action that was undone last, unless another has been taken since.
    ///
    /// # Errors
    ///
    /// If the store is damaged.
    pub fn next_to_redo(&self) -> Result<Option<Step>> {
        self.read(journal::next_to_redo)
    }

    /// Undoes or redoes the [`Step`] with this id, and gives the entries that this leaves. Each is
    /// exactly as it was.
    ///
    /// # Errors
    ///
    /// If it is not the next to undo, or with `is_redo` the next to redo.
    pub fn turn_back(&self, scanner: &Scanner, step: i64, is_redo: bool) -> Result<Vec<Entry>> {
        let next = if is_redo { journal::next_to_redo } else { journal::next_to_undo };
        self.swap(scanner, step, |database, _| match next(database)? {
            Some(next) if next.id == step => Ok(()),
            _ => Err(Error::Stale),
        })
    }

    /// Swaps the states of an `action`'s entries, if `check` allows that for their ids.
    fn swap(
        &self,
        scanner: &Scanner,
        action: i64,
        check: impl Fn(&rusqlite::Connection, &[i64]) -> Result<()>,
    ) -> Result<Vec<Entry>> {
        let mut states = self.read(|database| journal::other_states(database, action))?;
        let planner = Planner { library: self, scanner };
        for state in &mut states {
            let Some(record) = &mut state.record else { continue };
            for edit in &state.replay {
                // An edit of an earlier version may not fit what this one has made of the last.
                if let Ok(edited) = planner.edited(record, edit) {
                    *record = edited;
                }
            }
        }
        let ids: Vec<i64> = states.iter().map(|state| state.entry).collect();
        let left = states.iter().filter(|state| state.record.is_some()).map(|state| state.entry);
        let (page, entries) = self.write(|transaction| {
            check(transaction, &ids)?;
            Ok((journal::swap(transaction, action, &states)?, entries(transaction, left)?))
        })?;
        if let Some(page) = &page {
            self.close_sheets_with(page);
        }
        Ok(entries)
    }

    /// Applies an edit. A correction to a game searches again, which may mend later moves too.
    ///
    /// # Errors
    ///
    /// If there is no such entry, or the edit makes no sense for it. Nothing changes then.
    pub fn edit(&self, scanner: &Scanner, id: i64, edit: &Edit) -> Result<Entry> {
        self.act_on_one(scanner, &Action::Edit(id.into(), edit.clone()))
    }

    /// Takes back the latest action on an entry, if it has any. If that had made the entry, the
    /// one that it came from is given, or else the entry is given as removed.
    ///
    /// # Errors
    ///
    /// If there is no such entry, or that action also touched another which has been edited since.
    pub fn undo(&self, scanner: &Scanner, id: i64) -> Result<Entry> {
        let mut entry = self.entry(id)?;
        let Some(step) = self.read(|database| journal::latest_on(database, id))? else {
            return Ok(entry);
        };
        let mut left = self.swap(scanner, step.id, |database, ids| {
            for &id in ids {
                if journal::latest_on(database, id)?.is_none_or(|latest| latest.id != step.id) {
                    return Err(Error::Invalid(format!(
                        "undo the later edits of entry {id} first"
                    )));
                }
            }
            Ok(())
        })?;
        left.sort_by_key(|other| other.id != id);
        entry.is_removed = true;
        Ok(left.into_iter().next().unwrap_or(entry))
    }

    /// Makes one game of two entries, as [`Action::Join`] does. Rescans keep it so.
    ///
    /// # Errors
    ///
    /// If they cannot be one game, or their corrections contradict each other.
    pub fn join(&self, scanner: &Scanner, id: i64, other: i64) -> Result<Entry> {
        self.act_on_one(scanner, &Action::Join(id.into(), other.into()))
    }

    /// Makes one page of a scoresheet entry a game of its own, and gives the rest. Rescans keep it so.
    ///
    /// # Errors
    ///
    /// If the entry is not a scoresheet with that page and another.
    pub fn split(&self, scanner: &Scanner, id: i64, page: &PageId) -> Result<Entry> {
        self.act_on_one(scanner, &Action::Split(id.into(), page.clone()))
    }

    /// Reads the board within `corners` of an imported page, in place of the entry `replaces`.
    ///
    /// # Errors
    ///
    /// If the page cannot be had, or the corners enclose nothing.
    pub fn add_diagram(
        &self,
        scanner: &Scanner,
        page: &PageId,
        corners: &Corners,
        replaces: Option<i64>,
    ) -> Result<Entry> {
        let action = match replaces.map(|id| self.entry(id)).transpose()? {
            Some(old) if matches!(old.finding, Finding::Diagram(_)) => {
                Action::MoveCorners(old.target(), page.clone(), *corners)
            }
            _ => Action::AddDiagram(page.clone(), *corners),
        };
        self.act_on_one(scanner, &action)
    }

    /// Reads the grid of moves within `corners` of an imported page.
    ///
    /// # Errors
    ///
    /// If the page cannot be had, or no grid with moves is found there.
    pub fn add_sheet(&self, scanner: &Scanner, page: &PageId, corners: &Corners) -> Result<Entry> {
        self.act_on_one(scanner, &Action::AddSheet(page.clone(), *corners))
    }

    /// Gets a scoresheet's ink ready, so that its first correction is answered as quickly as the rest.
    #[doc(hidden)]
    pub fn prepare(&self, scanner: &Scanner, entry: &Entry) -> Result<()> {
        if let (true, Finding::Game(game)) = (entry.is_sheet, &entry.finding) {
            self.copies(scanner, &entry.pages, game)?;
        }
        Ok(())
    }

    fn act_on_one(&self, scanner: &Scanner, action: &Action) -> Result<Entry> {
        Ok(self.act(scanner, action)?.swap_remove(0))
    }
}

fn entries(
    database: &rusqlite::Connection,
    ids: impl IntoIterator<Item = i64>,
) -> Result<Vec<Entry>> {
    ids.into_iter().map(|id| rows::into_entry(database, rows::get(database, id)?)).collect()
}
