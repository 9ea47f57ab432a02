//! The pages that wait to be grouped into games. Of most, only an outline stays in memory.

use super::page::SheetPage;
use crate::batch::spill::SpillVec;
use crate::finding::error::Result;

#[derive(Default)]
pub(crate) struct Pile {
    pub(super) outlines: Vec<Outline>,
    pages: SpillVec<SheetPage>,
}

/// What of a [`SheetPage`] says where in a game it may stand.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub opens_game: bool,
    pub weak_opening: Option<f32>,
    pub first_number: Option<usize>,
    pub is_full: bool,
    pub rows: usize,
    pub move_count: usize,
}

impl Pile {
    pub fn push(&mut self, page: SheetPage) {
        let SheetPage { opens_game, weak_opening, first_number, is_full, .. } = page;
        self.outlines.push(Outline {
            opens_game,
            weak_opening,
            first_number,
            is_full,
            rows: page.lattices.len() / 2,
            move_count: page.move_count(),
        });
        self.pages.push(page);
    }

    pub fn page(&self, index: usize) -> Result<SheetPage> {
        self.pages.get(index)
    }
}
