//! The ink of a game's copies, made ready for the search: lined up, and adapted to each writer.

use super::adapt::{self, FirstReading};
use super::align::{SquareHistogram, align};
use super::page::SheetPage;
use crate::chess::notation::{Habits, Letters, Script};
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Glance, Pixels, Slot, SlotCell, Style};

/// One copy's cells, and its writer's ways.
struct Hand {
    lattices: Vec<Lattice>,
    /// Kept, so that a correction is answered at once.
    glances: Vec<Glance>,
    /// The index of its script in [`Script::all`].
    script: usize,
    habits: Habits,
    omits_check: f32,
}

impl Hand {
    fn new(lattices: Vec<Lattice>, style: Style, letters: Option<&[Letters]>) -> Self {
        let mut scorer = CellScorer::new(&lattices, Alphabet::ink(), style);
        let glances = (0..lattices.len()).map(|cell| scorer.glance(cell).clone()).collect();
        let script = Script::all(letters).position(|script| script == style.script).unwrap_or(0);
        Self { lattices, glances, script, habits: style.habits, omits_check: style.omits_check }
    }

    fn scorer<'a>(&'a self, letters: Option<&'a [Letters]>) -> CellScorer<'a> {
        let script = Script::all(letters).nth(self.script).unwrap_or(Style::default().script);
        let style = Style { script, habits: self.habits, omits_check: self.omits_check };
        CellScorer::new(&self.lattices, Alphabet::ink(), style).with_glances(&self.glances)
    }
}

pub(super) struct Ink {
    letters: Option<Vec<Letters>>,
    hands: Vec<Hand>,
    slots: Vec<Slot>,
}

impl Ink {
    /// Reads the `copies` roughly, to find each one's letters and its writer's ways.
    pub fn new(copies: &[Vec<SheetPage>], start: &State, letters: Option<Vec<Letters>>) -> Self {
        let cells_of =
            |pages: &Vec<SheetPage>| pages.iter().flat_map(|page| page.lattices.clone()).collect();
        let copies: Vec<Vec<Lattice>> = copies.iter().map(cells_of).collect();
        let slots = lined_up(&copies);
        let allowed = letters.as_deref();

        let mut scorers = Vec::new();
        for cells in &copies {
            let own_slots = slots_of_one_copy(0, cells.len());
            let script = pixels::choose_script(cells, Alphabet::ink(), &own_slots, start, allowed);
            scorers.push(CellScorer::new(cells, Alphabet::ink(), Style::new(script)));
        }
        let mut evidence = Pixels::new(scorers, slots.clone());
        let rough = pixels::solve(&mut evidence, start, pixels::ROUGH);
        let first = rough.as_ref().map(|reading| FirstReading { reading, slots: &slots, start });

        let mut hands = Vec::new();
        for (copy, cells) in copies.iter().enumerate() {
            let usual = evidence.copies[copy].style;
            let (style, lattices) = match &first {
                Some(first) => adapt::to_writer(first, copy, cells, usual),
                None => (usual, cells.clone()),
            };
            hands.push(Hand::new(lattices, style, allowed));
        }
        Self { letters, hands, slots }
    }

    pub fn evidence(&self) -> Pixels<'_> {
        let scorers = self.hands.iter().map(|hand| hand.scorer(self.letters.as_deref()));
        Pixels::new(scorers.collect(), self.slots.clone())
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// What a cell looks like, whatever the position.
    pub fn text(&self, at: SlotCell) -> String {
        self.hands[at.copy].lattices[at.cell].text(Alphabet::ink())
    }
}

/// The slots of `count` cells that follow `offset` others in their copy.
pub(super) fn slots_of_one_copy(offset: usize, count: usize) -> Vec<Slot> {
    (0..count).map(|cell| Slot::single(cell, Some(SheetPage::column(offset + cell)))).collect()
}

/// The slots of all copies. Each further copy is aligned with those before it.
fn lined_up(copies: &[Vec<Lattice>]) -> Vec<Slot> {
    let mut slots = slots_of_one_copy(0, copies[0].len());
    for (copy, cells) in copies.iter().enumerate().skip(1) {
        let first_cells = slots.iter().map(|slot| slot.cells[0]);
        let known: Vec<SquareHistogram> =
            first_cells.map(|at| SquareHistogram::of(&copies[at.copy][at.cell])).collect();
        let mut joint = Vec::new();
        for pair in align(&known, &SquareHistogram::of_all(cells)).pairs {
            let mut cells = pair.first.map(|slot| slots[slot].cells.clone()).unwrap_or_default();
            if let Some(cell) = pair.second {
                cells.push(SlotCell { copy, cell, column: Some(SheetPage::column(cell)) });
            }
            joint.push(Slot { cells });
        }
        slots = joint;
    }
    slots
}
