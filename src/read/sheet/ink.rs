//! The ink of a game's copies, made ready for the search: lined up, and adapted to each writer.

use super::adapt;
use super::align::{SquareHistogram, align};
use super::page::SheetPage;
use crate::chess::notation::{Habits, Letters, Script};
use crate::chess::search::Constraints;
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Glance, Pixels, Slot, Style};

/// One copy's cells, and its writer's ways.
struct Hand {
    lattices: Vec<Lattice>,
    /// Kept, so that a correction is answered at once.
    glances: Vec<Glance>,
    /// The place of its script in [`Script::all`].
    script: usize,
    habits: Habits,
    omits_check: f32,
}

pub(super) struct Ink {
    letters: Option<Vec<Letters>>,
    hands: Vec<Hand>,
    slots: Vec<Slot>,
}

impl Ink {
    pub fn new(copies: &[Vec<SheetPage>], start: &State, letters: Option<Vec<Letters>>) -> Self {
        let cells_of =
            |pages: &Vec<SheetPage>| pages.iter().flat_map(|page| page.lattices.clone()).collect();
        let lattices: Vec<Vec<Lattice>> = copies.iter().map(cells_of).collect();
        let slots = lined_up(&lattices);
        let copies = lattices.iter().map(|cells| {
            let own_slots = lined_up(std::slice::from_ref(cells));
            let script = pixels::choose_script(
                cells,
                Alphabet::ink(),
                &own_slots,
                start,
                letters.as_deref(),
            );
            CellScorer::new(cells, Alphabet::ink(), Style::new(script))
        });
        let mut first = Pixels::new(copies.collect(), slots.clone());
        let rough = pixels::solve(&mut first, start, &Constraints::default(), pixels::ROUGH);
        let hand = |(index, (cells, copy)): (usize, (&Vec<Lattice>, &CellScorer))| {
            let (style, lattices) = match &rough {
                Some(rough) => adapt::to_writer(index, cells, copy.style, &slots, start, rough),
                None => (copy.style, cells.clone()),
            };
            let script = Script::all(letters.as_deref()).position(|script| script == style.script);
            let mut adapted = CellScorer::new(&lattices, Alphabet::ink(), style);
            Hand {
                glances: (0..lattices.len()).map(|cell| adapted.glance(cell).clone()).collect(),
                lattices,
                script: script.unwrap_or(0),
                habits: style.habits,
                omits_check: style.omits_check,
            }
        };
        let hands = lattices.iter().zip(&first.copies).enumerate().map(hand).collect();
        Self { letters: letters.clone(), hands, slots }
    }

    pub fn evidence(&self) -> Pixels<'_> {
        let copies =
            self.hands.iter().map(|Hand { lattices, glances, script, habits, omits_check }| {
                let script = Script::all(self.letters.as_deref())
                    .nth(*script)
                    .unwrap_or(Style::default().script);
                CellScorer::new(
                    lattices,
                    Alphabet::ink(),
                    Style { script, habits: *habits, omits_check: *omits_check },
                )
                .with_glances(glances)
            });
        Pixels::new(copies.collect(), self.slots.clone())
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// What a cell looks like, chess apart.
    pub fn text(&self, copy: usize, cell: usize) -> String {
        self.hands[copy].lattices[cell].text(Alphabet::ink())
    }
}

/// The slots of all copies: each further copy is aligned with the first.
fn lined_up(copies: &[Vec<Lattice>]) -> Vec<Slot> {
    let cell = |copy: usize, cell: usize| (copy, cell, Some(SheetPage::column(cell)));
    let mut slots: Vec<Slot> =
        (0..copies[0].len()).map(|at| Slot { cells: vec![cell(0, at)] }).collect();
    for (copy, cells) in copies.iter().enumerate().skip(1) {
        let known: Vec<SquareHistogram> = slots
            .iter()
            .map(|slot| SquareHistogram::of(&copies[slot.cells[0].0][slot.cells[0].1]))
            .collect();
        let (_, pairs) = align(&known, &cells.iter().map(SquareHistogram::of).collect::<Vec<_>>());
        let joint = |(old, new): (Option<usize>, Option<usize>)| Slot {
            cells: old
                .into_iter()
                .flat_map(|old| slots[old].cells.clone())
                .chain(new.map(|at| cell(copy, at)))
                .collect(),
        };
        slots = pairs.into_iter().map(joint).collect();
    }
    slots
}
