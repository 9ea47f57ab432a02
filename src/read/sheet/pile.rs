//! The pages that wait to be grouped into games. Only their outlines need to be in memory.

use super::page::SheetPage;
use crate::finding::error::Result;

#[derive(Clone, Copy)]
pub(crate) struct Pile<'a> {
    pub outlines: &'a [Outline],
    /// Fetches the page at an index of `outlines`.
    pub load: &'a dyn Fn(usize) -> Result<SheetPage>,
}

/// The part of a [`SheetPage`] that says where in a game it may stand.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(super) opens_game: bool,
    pub(super) weak_opening: Option<f32>,
    pub(super) first_number: Option<usize>,
    pub(super) is_full: bool,
    pub(super) rows: usize,
    pub(super) move_count: usize,
}

impl Outline {
    pub fn of(page: &SheetPage) -> Self {
        Self {
            opens_game: page.opens_game,
            weak_opening: page.weak_opening,
            first_number: page.first_number,
            is_full: page.is_full,
            rows: page.lattices.len() / 2,
            move_count: page.move_count(),
        }
    }
}

impl Pile<'_> {
    pub fn page(&self, index: usize) -> Result<SheetPage> {
        (self.load)(index)
    }
}

/// Runs `work` on a pile of pages that are all in memory.
pub(crate) fn in_memory<T>(pages: &[SheetPage], work: impl FnOnce(Pile) -> Result<T>) -> T {
    let outlines: Vec<Outline> = pages.iter().map(Outline::of).collect();
    let pile = Pile { outlines: &outlines, load: &|index| Ok(pages[index].clone()) };
    work(pile).expect("only loading a page can fail")
}
