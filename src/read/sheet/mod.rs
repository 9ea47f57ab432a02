//! Reads scoresheets: find the grid, cut the cells, read the ink, and search for the game.

mod adapt;
mod align;
mod cells;
mod chain;
mod columns;
mod game;
mod grid;
mod group;
mod header;
mod ink;
mod numbers;
mod page;
mod pile;
mod tags;

use image::GrayImage;

pub use self::game::Scoresheet;
pub(crate) use self::group::into_games;
pub use self::page::SheetPage;
pub(crate) use self::page::read as read_page;
pub(crate) use self::pile::Pile;
use crate::finding::error::Result;
use crate::input::Page;
use crate::read::networks::Networks;

/// Every cell of the grid in move order, at twice the size that the handwriting model sees.
pub(crate) fn cut_cells(networks: &Networks, page: &Page) -> Result<Vec<GrayImage>> {
    let grid = grid::find(&networks.grid, &page.grey, None)?.unwrap_or_default();
    Ok(grid.cells().map(|cell| cells::cut(&page.grey, cell, 2).to_image()).collect())
}
