//! The game on a scoresheet, from one copy or both, under a person's corrections.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::describe::Description;
use super::group;
use super::ink::Ink;
use super::page::SheetPage;
use crate::chess::search::Constraints;
use crate::finding::Game;
use crate::finding::error::{Error, Result};
use crate::read::options::Options;
use crate::read::pixels::{self, THOROUGH};

/// The search after a correction keeps about this many readings, summed over the plies that are
/// still open, and a number within these bounds at each. That answers a person at once.
const QUICK_READINGS: usize = 4500;
const QUICK_WIDTHS: RangeInclusive<usize> = 32..=120;

/// The pages of one game, and the game that they show.
///
/// It keeps what the models saw, so a [`Correction`](crate::Correction) searches again without
/// reading any pixels.
#[derive(Clone)]
pub struct Scoresheet {
    options: Options,
    /// Each copy's pages, in playing order.
    copies: Vec<Vec<SheetPage>>,
    ink: Arc<Ink>,
    constraints: Constraints,
    game: Game,
    /// The slot that holds each ply of `game`.
    slots: Vec<Option<usize>>,
}

impl Scoresheet {
    /// Reads `pages`, in any order, as one game.
    pub(crate) fn new(
        options: &Options,
        pages: Vec<SheetPage>,
        constraints: Constraints,
    ) -> Result<Self> {
        let copies = group::into_copies(pages);
        let mut sheet = Self {
            ink: Arc::new(Ink::new(&copies, &options.start_state(), options.letter_sets())),
            options: options.clone(),
            copies,
            constraints,
            game: Game::default(),
            slots: Vec::new(),
        };
        sheet.search(THOROUGH)?;
        Ok(sheet)
    }

    /// The best reading under all corrections so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    pub(crate) fn slots(&self) -> &[Option<usize>] {
        &self.slots
    }

    /// Searches again under other `constraints`. Nothing changes if no game fits them.
    pub(crate) fn constrain(&mut self, constraints: Constraints) -> Result<()> {
        if constraints == self.constraints {
            return Ok(());
        }
        let open_plies = self.ink.slot_count().saturating_sub(constraints.settled.len());
        let width =
            (QUICK_READINGS / (open_plies + 1)).clamp(*QUICK_WIDTHS.start(), *QUICK_WIDTHS.end());
        let before = std::mem::replace(&mut self.constraints, constraints);
        let outcome = self.search(&[width]).or_else(|_| self.search(THOROUGH));
        if outcome.is_err() {
            self.constraints = before;
        }
        outcome
    }

    fn search(&mut self, widths: &[usize]) -> Result<()> {
        let start = self.options.start_state();
        let mut evidence = self.ink.evidence();
        let reading = pixels::solve(&mut evidence, &start, &self.constraints, widths)
            .ok_or_else(|| Error::Invalid("no legal game fits these corrections".into()))?;
        let description = Description {
            options: &self.options,
            copies: &self.copies,
            ink: &self.ink,
            constraints: &self.constraints,
            reading: &reading,
            evidence,
        };
        self.game = description.into_game();
        self.slots = reading.choices.iter().map(|choice| choice.slot).collect();
        Ok(())
    }
}
