//! The scoresheets of a batch, which are grouped into games once all have been read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ordered;
use super::settings::Settings;
use super::spill::SpillVec;
use crate::finding::Finding;
use crate::finding::error::Result;
use crate::read::options::{Options, Pairing};
use crate::read::players::Assigned;
use crate::read::sheet::pile::{Outline, Pile};
use crate::read::sheet::{self, SheetPage, round};
use crate::store::{Grouping, PageId, Sheet, Store};

/// Pages of scoresheets, by index. Of most, only an outline stays in memory.
#[derive(Default)]
pub(super) struct Sheets {
    ids: Vec<PageId>,
    are_cached: Vec<bool>,
    outlines: Vec<Outline>,
    pages: SpillVec<SheetPage>,
}

/// The indices of one game's pages, and its pairing.
pub(super) struct GamePages {
    pub pages: Vec<usize>,
    assigned: Option<Assigned>,
}

impl Sheets {
    pub fn push(&mut self, sheet: Sheet) {
        self.ids.push(sheet.id);
        self.are_cached.push(sheet.is_cached);
        self.outlines.push(Outline::of(&sheet.page));
        self.pages.push(sheet.page);
    }

    /// The games that have a page of this batch, in the order of their first pages.
    pub fn games(&mut self, settings: &Settings) -> Result<Vec<GamePages>> {
        let own_count = self.ids.len();
        let games = self.group(settings)?;
        let assigned = self.assign(settings, &games)?;
        let games = games.into_iter().zip(assigned);
        let own = games.filter(|(pages, _)| pages[0] < own_count);
        Ok(own.map(|(pages, assigned)| GamePages { pages, assigned }).collect())
    }

    /// The pairing of each game.
    fn assign(&self, settings: &Settings, games: &[Vec<usize>]) -> Result<Vec<Option<Assigned>>> {
        let Options { players, tags, .. } = settings.scanner.options();
        if players.pairings().is_empty() {
            return Ok(vec![None; games.len()]);
        }
        let weigh = |game: &Vec<usize>| -> Result<Vec<f32>> {
            let pages: Result<Vec<_>> = game.iter().map(|&index| self.pages.get(index)).collect();
            Ok(round::log_odds(players, &Vec::from_iter(&pages?), tags))
        };
        let mut log_odds = Vec::new();
        ordered::for_each(settings.threads, games.iter(), weigh, |odds| {
            log_odds.push(odds?);
            Ok(())
        })?;
        Ok(round::assign(&log_odds))
    }

    /// The pages of each game, in the order of their first pages. Pages from the store may be added.
    fn group(&mut self, settings: &Settings) -> Result<Vec<Vec<usize>>> {
        let all: Vec<usize> = (0..self.ids.len()).collect();
        match settings.store {
            _ if all.is_empty() => Ok(Vec::new()),
            _ if settings.is_one_game => Ok(vec![all]),
            Some(store) => self.group_with(store),
            None => self.group_by_ink(&all),
        }
    }

    fn group_by_ink(&self, pages: &[usize]) -> Result<Vec<Vec<usize>>> {
        let load = |index| self.pages.get(index);
        sheet::into_games(Pile { outlines: &self.outlines, load: &load }, pages)
    }

    /// Stored pages may belong to the same games, and groups that were made by hand stay.
    fn group_with(&mut self, store: &Store) -> Result<Vec<Vec<usize>>> {
        let own: FxHashSet<PageId> = self.ids.iter().cloned().collect();
        for id in store.sheet_ids()? {
            if !own.contains(&id) {
                self.push(Sheet { page: store.sheet_page(&id)?, id, is_cached: true });
            }
        }

        let mut games = Vec::new();
        let mut game_of = FxHashMap::default();
        for pages in store.groups_by_hand()? {
            game_of.extend(pages.into_iter().map(|id| (id, games.len())));
            games.push(Vec::new());
        }
        let mut free = Vec::new();
        for (index, id) in self.ids.iter().enumerate() {
            match game_of.get(id) {
                Some(&game) => games[game].push(index),
                None => free.push(index),
            }
        }
        games.extend(self.group_by_ink(&free)?);
        games.retain(|game| !game.is_empty());
        games.sort();
        Ok(games)
    }

    /// The game on some of the pages. `None` if a person has removed it from the store.
    pub fn game(&self, settings: &Settings, game: &GamePages) -> Result<Option<Finding>> {
        let mut scanner = settings.scanner.clone();
        scanner.options.pairing = Pairing::Settled(game.assigned);
        let mut sheets = Vec::new();
        for &index in &game.pages {
            let id = self.ids[index].clone();
            sheets.push(Sheet {
                id,
                page: self.pages.get(index)?,
                is_cached: self.are_cached[index],
            });
        }
        let names: Vec<String> = sheets.iter().map(|sheet| sheet.page.source.to_string()).collect();
        log::debug!("grouped as one game: {}", names.join("; "));
        let Some(store) = settings.store else {
            let pages = sheets.into_iter().map(|sheet| sheet.page).collect();
            return Ok(Some(Finding::Game(scanner.scoresheet(pages)?.game().clone())));
        };
        let grouping = if settings.is_one_game { Grouping::ByHand } else { Grouping::Automatic };
        store.record_sheets(&scanner, sheets, grouping)
    }
}
