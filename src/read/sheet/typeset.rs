//! Tells most handwritten grids from printed tables of moves, by a few of their cells.

use super::cells::looks_like_a_move;
use super::page::SheetPage;
use crate::finding::error::Result;
use crate::input::Page;
use crate::read::networks::Networks;
use crate::read::print;

/// So many cells are read as print, spread over the whole grid.
const SAMPLES: usize = 12;
/// The model of print is this certain of nearly all print, and of little handwriting.
const CLEAR_PRINT: f32 = 0.95;
/// If fewer samples than this share are so clear, the page is not worth reading as print.
const FEWEST_CLEAR: f32 = 0.2;
const SHORTEST_MOVE: usize = 2;

/// Whether the moves of the `sheet` on this `page` may be printed ones.
pub(crate) fn may_be_typeset(networks: &Networks, page: &Page, sheet: &SheetPage) -> Result<bool> {
    let cells = sheet.lattices.iter().zip(&sheet.corners);
    let moves: Vec<_> = cells.filter(|(ink, _)| looks_like_a_move(ink)).collect();
    let samples = moves.iter().step_by(moves.len().div_ceil(SAMPLES).max(1));
    let needed = FEWEST_CLEAR * samples.len() as f32;
    let mut clear = 0.0;
    for (_, corners) in samples {
        let line = print::read_line(&networks.print, page.grey(), &page.quad(corners))?;
        let characters = line.symbols.iter().filter(|(symbol, _)| symbol.is_alphanumeric());
        if line.certainty() > CLEAR_PRINT && characters.count() >= SHORTEST_MOVE {
            clear += 1.0;
        }
    }
    Ok(clear >= needed)
}
