//! Pairs the columns of a form as White's and Black's.

use super::columns::Column;
use crate::vision::{Quad, median};

/// White's and Black's cells in one block of rows, with one extrapolated row at each end.
///
/// The extra rows are read too, so that ink can overrule the model on where a block ends.
pub(super) type Block = Vec<[Quad; 2]>;

/// The first two columns count this much more. Of an odd number of columns, the one that a picture
/// cuts off is rarely the first.
const FIRST_PAIR_WEIGHT: f32 = 1.5;
/// The two columns of a block are less than this many of their widths apart, and share this many rows.
const WIDEST_GAP: f32 = 1.2;
const FEWEST_SHARED_ROWS: i32 = 3;
/// A cell for a move is at least this many times as wide as it is high.
const NARROWEST_CELL: f32 = 1.1;
/// The merit that a block loses for a gap of one column's width. It prefers the nearer neighbour.
const GAP_PENALTY: f32 = 0.3;
/// The blocks of one form are alike. One whose step from White's cell to Black's differs from the
/// first block's by more than this share of a cell keeps only that share of its merit.
const STEP_TOLERANCE: f32 = 0.2;
const UNLIKE_MERIT: f32 = 0.5;
/// The rows of two columns are matched at this many heights, and searched this many rows each way.
const LEVEL_SAMPLES: i32 = 7;
const LEVEL_REACH: i32 = 4;

/// Some blocks, and how much they look like blocks: about one for each row.
#[derive(Clone, Default)]
struct Pairing {
    blocks: Vec<Block>,
    merit: f32,
}

/// The best way to pair neighbouring `columns`, left to right.
pub(super) fn pair(columns: &[Column]) -> Vec<Block> {
    match best_pairing(columns, None).first() {
        Some(first) => best_pairing(columns, Some(step(first))),
        None => Vec::new(),
    }
}

/// The same, preferring blocks with the form's `usual_step` if that is known.
fn best_pairing(columns: &[Column], usual_step: Option<f32>) -> Vec<Block> {
    // `best[n]` is the best pairing of the first `n` columns.
    let mut best = vec![Pairing::default(); 2];
    for (white, neighbours) in columns.windows(2).enumerate() {
        let (block, mut merit) = side_by_side(&neighbours[0], &neighbours[1]);
        if usual_step.is_some_and(|usual| (step(&block) - usual).abs() > STEP_TOLERANCE) {
            merit *= UNLIKE_MERIT;
        }
        let mut paired = best[white].clone();
        paired.blocks.push(block);
        paired.merit += if white == 0 { FIRST_PAIR_WEIGHT * merit } else { merit };
        let unpaired = &best[white + 1];
        best.push(if paired.merit > unpaired.merit { paired } else { unpaired.clone() });
    }
    best.pop().unwrap_or_default().blocks
}

/// The way from White's cell to Black's, in widths of a cell.
fn step(block: &Block) -> f32 {
    let [white, black] = block[block.len() / 2];
    2.0 * (black.centre().x - white.centre().x) / (white.width() + black.width())
}

/// Two columns as one block, and its merit, which is negative if they cannot be one.
fn side_by_side(white: &Column, black: &Column) -> (Block, f32) {
    let offset = row_offset(white, black);
    // Rows are counted as in White's column.
    let black_rows = -offset..black.row_count() - offset;
    let first = black_rows.start.min(0);
    let end = black_rows.end.max(white.row_count());
    let shared = black_rows.end.min(white.row_count()) - black_rows.start.max(0);
    let block: Block =
        (first - 1..=end).map(|row| [white.cell(row), black.cell(row + offset)]).collect();

    let [left, right] = block[block.len() / 2];
    let gap = (right.at(0.0, 0.5).x - left.at(1.0, 0.5).x) / left.width();
    let is_plausible = gap < WIDEST_GAP
        && shared >= FEWEST_SHARED_ROWS
        && left.width() > NARROWEST_CELL * left.height();
    if !is_plausible {
        return (block, -1.0);
    }
    let likeness = left.width().min(right.width()) / left.width().max(right.width());
    (block, shared as f32 * likeness * (1.0 - GAP_PENALTY * gap.abs()))
}

/// What must be added to a row of White's column to give the row of Black's that is level with it.
fn row_offset(white: &Column, black: &Column) -> i32 {
    let rows = (1..=LEVEL_SAMPLES).map(|sample| white.row_count() * sample / (LEVEL_SAMPLES + 1));
    let offsets = rows.map(|row| (level_row(&white.cell(row), black) - row) as f32);
    median(offsets).unwrap_or_default() as i32
}

/// The row of `column` that the line through `cell` runs into.
fn level_row(cell: &Quad, column: &Column) -> i32 {
    let miss = |row: i32| {
        let start = column.cell(row).at(0.0, 0.5);
        let reach = (start.x - cell.at(0.0, 0.5).x) / cell.width();
        (cell.at(reach, 0.5).y - start.y).abs()
    };
    let pitch = column.cell(column.row_count() / 2).height();
    let guess = ((cell.centre().y - column.cell(0).centre().y) / pitch) as i32;
    let near = guess - LEVEL_REACH..=guess + LEVEL_REACH;
    near.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(guess)
}
