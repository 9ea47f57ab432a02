//! The games on stored scoresheets, as an import groups them.

use super::database::Store;
use super::{journal, rows};
use crate::edit::ids::PageId;
use crate::edit::record::{Change, Origin, Record, Stored, Write};
use crate::edit::regroup::{self, Group};
use crate::edit::transfer::transfer;
use crate::finding::Finding;
use crate::finding::error::{Error, Result};
use crate::read::sheet::SheetPage;
use crate::scanner::Scanner;

/// A game is read this often before an import gives way to a person who keeps editing it.
const ATTEMPTS: usize = 8;

/// A page of a scoresheet.
pub(crate) struct Sheet {
    pub id: PageId,
    pub page: SheetPage,
    /// Whether it was already stored as it is.
    pub is_cached: bool,
}

/// Who says that some pages are one game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grouping {
    Automatic,
    /// A person. Then they stay together, whatever later scans make of them.
    ByHand,
}

impl Store {
    /// The pages of each game that a person has grouped.
    pub(crate) fn groups_by_hand(&self) -> Result<Vec<Vec<PageId>>> {
        let found =
            self.read(|database| rows::select(database, "origin = 'sheets by hand'", []))?;
        Ok(found.into_iter().map(|stored| stored.record.pages).collect())
    }

    pub(super) fn stored_sheets(&self, ids: &[PageId]) -> Result<Vec<Sheet>> {
        let sheet =
            |id: &PageId| Ok(Sheet { page: self.sheet_page(id)?, id: id.clone(), is_cached: true });
        ids.iter().map(sheet).collect()
    }

    /// The game on `sheets`, with any earlier edits. It is searched for only if one of them is new.
    /// `None` if a person has removed it.
    pub(crate) fn record_sheets(
        &self,
        scanner: &Scanner,
        sheets: Vec<Sheet>,
        grouping: Grouping,
    ) -> Result<Option<Finding>> {
        for _ in 0..ATTEMPTS {
            match self.try_sheets(scanner, &sheets, grouping) {
                Err(Error::Stale) => {}
                outcome => return outcome.map(|own| (!own.work.is_removed).then_some(own.current)),
            }
        }
        Err(Error::Stale)
    }

    fn try_sheets(
        &self,
        scanner: &Scanner,
        sheets: &[Sheet],
        grouping: Grouping,
    ) -> Result<Record> {
        let origin =
            if grouping == Grouping::ByHand { Origin::SheetsByHand } else { Origin::Sheets };
        let has = |page: &PageId| sheets.iter().any(|sheet| sheet.id == *page);
        let mut earlier = self.entries_with_any_of(sheets)?;
        let is_known =
            |sheet: &Sheet| earlier.iter().any(|old| old.record.pages.contains(&sheet.id));
        let new_pages = group(sheets.iter().filter(|sheet| !is_known(sheet)));
        if let [same] = &earlier[..]
            && new_pages.is_empty()
            && same.record.pages.iter().all(has)
        {
            return self.read_again(scanner, same, sheets, origin);
        }
        // A person has regrouped these pages while they were being read.
        if let Some(by_hand) = earlier.iter().find(|old| old.record.origin == Origin::SheetsByHand)
            && grouping == Grouping::Automatic
        {
            return self.keep_apart(scanner, new_pages).map(|_| by_hand.record.clone());
        }

        // Joining pages to a person's work is an action, so that it can be undone.
        let is_action = earlier.iter().any(|old| old.record.work.is_edited);
        if is_action {
            earlier.extend(self.keep_apart(scanner, new_pages)?);
        }
        let mut groups = vec![group(sheets)];
        for old in &earlier {
            let rest: Vec<PageId> =
                old.record.pages.iter().filter(|page| !has(page)).cloned().collect();
            if !rest.is_empty() {
                groups.push(group(&self.stored_sheets(&rest)?));
            }
        }
        let mut writes = match regroup::regroup(&scanner.options, &earlier, groups, origin) {
            // Games that were corrected to different moves stay apart.
            Err(Error::Invalid(_)) if grouping == Grouping::Automatic => {
                return Ok(earlier.swap_remove(0).record);
            }
            writes => writes?,
        };
        for record in writes.iter_mut().filter_map(|write| write.record.as_mut()) {
            record.work.is_edited |= is_action;
        }
        let mut change =
            Change { label: "the join of a further page".into(), writes, marked: None };
        self.write(|transaction| {
            journal::forget_undone(transaction)?;
            let commit = if is_action { journal::commit_action } else { journal::commit };
            commit(transaction, &change)
        })?;
        change.writes.swap_remove(0).record.ok_or(Error::Stale)
    }

    /// Brings an entry up to date with the `sheets` that are its pages.
    fn read_again(
        &self,
        scanner: &Scanner,
        old: &Stored,
        sheets: &[Sheet],
        origin: Origin,
    ) -> Result<Record> {
        let mut record = old.record.clone();
        if !sheets.iter().all(|sheet| sheet.is_cached) {
            record =
                transfer(&record, regroup::read(&scanner.options, group(sheets), record.origin));
        }
        let sheet_of = |page: &PageId| sheets.iter().find(|sheet| sheet.id == *page);
        let sources =
            record.pages.iter().filter_map(sheet_of).map(|sheet| sheet.page.source.clone());
        record.set_sources(sources.collect());
        if origin == Origin::SheetsByHand {
            record.origin = origin;
        }
        let change = Change { writes: vec![old.replaced_by(record.clone())], ..Change::default() };
        self.write(|transaction| journal::commit(transaction, &change))?;
        Ok(record)
    }

    /// Makes `pages` a game of their own, if there are any.
    fn keep_apart(&self, scanner: &Scanner, pages: Group) -> Result<Option<Stored>> {
        if pages.is_empty() {
            return Ok(None);
        }
        let record = Some(regroup::read(&scanner.options, pages, Origin::Sheets));
        let change = Change { writes: vec![Write { target: None, record }], ..Change::default() };
        self.write(|transaction| {
            journal::forget_undone(transaction)?;
            rows::get(transaction, journal::commit(transaction, &change)?[0]).map(Some)
        })
    }

    /// The entries that have one of these pages, oldest first.
    fn entries_with_any_of(&self, sheets: &[Sheet]) -> Result<Vec<Stored>> {
        self.read(|database| {
            let mut found = Vec::new();
            for sheet in sheets {
                found.extend(rows::of_sheet(database, &sheet.id)?);
            }
            found.sort_by_key(|stored| stored.id);
            found.dedup_by_key(|stored| stored.id);
            Ok(found)
        })
    }
}

fn group<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> Group {
    sheets.into_iter().map(|sheet| (sheet.id.clone(), sheet.page.clone())).collect()
}
