//! Where a ply may be written, in each copy of a score.

use shakmaty::Color;

/// One place in the score.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    /// One cell for each copy that has this place.
    pub cells: Vec<SlotCell>,
}

/// One copy's cell or word in a [`Slot`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotCell {
    pub copy: usize,
    /// The index among that copy's cells.
    pub cell: usize,
    /// The side in whose column it stands, if that is known.
    pub column: Option<Color>,
}

impl Slot {
    /// A slot of a score that has only one copy.
    pub fn single(cell: usize, column: Option<Color>) -> Self {
        Self { cells: vec![SlotCell { copy: 0, cell, column }] }
    }
}
