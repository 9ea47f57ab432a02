//! Reads scoresheets: find the grid, cut the cells, read the ink, and search for the game.

mod adapt;
mod align;
mod blocks;
mod cells;
mod chain;
mod columns;
mod copies;
mod dates;
mod describe;
mod grid;
mod group;
mod header;
mod ink;
mod last_move;
mod names;
mod numbers;
pub(crate) mod page;
mod passage;
pub(crate) mod pile;
mod reader;
pub(crate) mod round;
mod shapes;
pub(crate) mod tags;
mod typeset;

pub(crate) use self::copies::Copies;
pub(crate) use self::describe::Description;
pub(crate) use self::group::into_games;
pub use self::page::SheetPage;
pub(crate) use self::reader::{cut_cells, read as read_page};
pub(crate) use self::typeset::may_be_typeset;
