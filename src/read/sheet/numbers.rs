//! Reads a form's printed move numbers, which put blocks and pages in order.

use super::blocks::Block;
use crate::finding::error::Result;
use crate::read::networks::Networks;
use crate::read::print;
use crate::vision::{Pyramid, Quad};

/// At most this many rows of a block are read, and most must agree. Ink covers some numbers.
const SAMPLES: usize = 5;
/// A block follows another if its number is off by no more than this: a row may be missed or added.
const NUMBER_TOLERANCE: usize = 2;
/// A gap of this many row heights between White's and Black's cells holds the number.
const NARROWEST_GAP: f32 = 0.5;
/// Otherwise it stands within this many row heights before White's cell.
const NUMBER_WIDTH: f32 = 1.4;
/// The part of a row's height that is read, which leaves out its lines.
const TOP: f32 = 0.08;
const BOTTOM: f32 = 0.96;

#[derive(Clone, Copy)]
pub(super) struct NumberedBlock<'a> {
    pub rows: &'a Block,
    /// The printed number of its first row, if that can be read.
    pub first_number: Option<usize>,
}

impl NumberedBlock<'_> {
    fn is_followed_by(&self, next: &Self) -> bool {
        let (Some(first), Some(next)) = (self.first_number, next.first_number) else {
            return false;
        };
        let printed_rows = self.rows.len() - 2;
        (first + printed_rows).abs_diff(next) <= NUMBER_TOLERANCE
    }
}

/// The blocks in playing order: left to right, unless their numbers follow on in another order.
pub(super) fn in_order<'a>(
    networks: &Networks,
    page: &Pyramid,
    blocks: &'a [Block],
) -> Result<Vec<NumberedBlock<'a>>> {
    let mut left_to_right = Vec::new();
    for rows in blocks {
        left_to_right
            .push(NumberedBlock { rows, first_number: first_number(networks, page, rows)? });
    }
    let mut by_number = left_to_right.clone();
    by_number.sort_by_key(|block| block.first_number);
    let follow_on = by_number.windows(2).all(|pair| pair[0].is_followed_by(&pair[1]));
    Ok(if follow_on { by_number } else { left_to_right })
}

/// The number of a block's first row, on which most of a few sampled rows agree.
fn first_number(networks: &Networks, page: &Pyramid, block: &Block) -> Result<Option<usize>> {
    let printed_rows = &block[1..block.len() - 1];
    let mut votes = Vec::new();
    for sample in 1..=SAMPLES {
        let row = (printed_rows.len() - 1) * sample / SAMPLES;
        let text =
            print::read_line(&networks.print, page, &number_window(printed_rows[row]))?.text();
        let digits: String = text.chars().filter(char::is_ascii_digit).collect();
        if let Some(first) = digits.parse().ok().and_then(|number: usize| number.checked_sub(row)) {
            votes.push(first);
            if votes.iter().filter(|&&vote| vote == first).count() > SAMPLES / 2 {
                return Ok(Some(first));
            }
        }
    }
    Ok(None)
}

/// Where a row's number stands: between its two cells if they are apart, and else before White's.
fn number_window([white, black]: [Quad; 2]) -> Quad {
    let before = |cell: Quad, reach: f32| {
        Quad::rectangle(-reach / cell.width(), TOP, 0.0, BOTTOM).map(|at| cell.at(at.x, at.y))
    };
    let gap = white.at(1.0, 0.5).distance(black.at(0.0, 0.5));
    if gap > NARROWEST_GAP * white.height() {
        before(black, gap)
    } else {
        before(white, NUMBER_WIDTH * white.height())
    }
}
