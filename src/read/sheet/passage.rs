//! Quick readings of a few cells, which tell where in a game a page stands.

use super::ink::slots_of_one_copy;
use super::page::SheetPage;
use crate::chess::notation::Script;
use crate::chess::search::Reading;
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Pixels, Style};

/// The log-odds of a game that cells do not reach by chance.
pub(super) const CLEAR: f32 = 50.0;
/// The log-odds that even a faint first page reaches.
const POSSIBLE: f32 = 6.0;
/// This many cells tell whether a page opens a game.
const OPENING_CELLS: usize = 16;
/// The next page may still put this many last plies right. More makes each trial slower.
const OPEN_PLIES: usize = 16;

/// Cells to be read from a position.
pub(super) struct Passage {
    script: Script<'static>,
    start: State,
    cells: Vec<Lattice>,
    /// How many cells of its copy come before these, which tells their columns.
    offset: usize,
}

impl Passage {
    /// Cells that start from the initial position.
    pub fn opening(cells: Vec<Lattice>) -> Self {
        let start = State::new(Default::default());
        let slots = slots_of_one_copy(0, cells.len());
        let script = pixels::choose_script(&cells, Alphabet::ink(), &slots, &start, None);
        Self { script, start, cells, offset: 0 }
    }

    /// The log-odds that these cells and `more` are a game, against none.
    pub fn odds_with(&self, more: &[Lattice]) -> f32 {
        self.read(more).map_or(0.0, |(_, odds)| odds)
    }

    /// The best reading of these cells and `more`, and its log-odds.
    fn read(&self, more: &[Lattice]) -> Option<(Reading, f32)> {
        let cells = [&self.cells, more].concat();
        let copy = CellScorer::new(&cells, Alphabet::ink(), Style::new(self.script));
        let mut evidence = Pixels::new(vec![copy], slots_of_one_copy(self.offset, cells.len()));
        let reading = pixels::solve(&mut evidence, &self.start, pixels::ROUGH)?;
        let odds = evidence.cost_of_no_game() - reading.cost;
        Some((reading, odds))
    }

    /// Only the last moves, which the next page may still put right.
    pub fn ending(mut self) -> Self {
        let Some((reading, _)) = self.read(&[]) else { return self };
        let settled = &reading.choices[..reading.choices.len().saturating_sub(OPEN_PLIES)];
        let last_slot = settled.iter().filter_map(|choice| choice.slot).max();
        let passed = last_slot.map_or(0, |slot| slot + 1);
        for choice in settled {
            self.start = self.start.after(choice.played);
        }
        self.cells.drain(..passed);
        self.offset += passed;
        self
    }
}

/// The log-odds that all of a page's cells are a game from the initial position, against none.
pub(super) fn odds_as_game(page: &SheetPage) -> f32 {
    Passage::opening(page.lattices.clone()).odds_with(&[])
}

/// Finds out whether `page` starts a game. Its printed numbers alone cannot tell, since a second
/// form restarts at 1.
pub(super) fn try_as_opening(page: &mut SheetPage) {
    let cells = page.lattices.iter().take(OPENING_CELLS).cloned().collect();
    let odds = Passage::opening(cells).odds_with(&[]);
    let needed = if page.later_number().is_some() { CLEAR } else { POSSIBLE };
    page.opens_game = odds > needed;
    if page.opens_game && odds < CLEAR {
        page.weak_opening = Some(odds);
    }
}
