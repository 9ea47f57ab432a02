//! Reads a form's printed move numbers, which put blocks and pages in order.

use super::grid::Block;
use crate::finding::error::Result;
use crate::read::networks::Networks;
use crate::read::print;
use crate::vision::{Pyramid, Quad};

/// The blocks in playing order, and the number of the very first row if it can be read.
pub(super) fn in_order<'a>(
    networks: &Networks,
    page: &Pyramid,
    blocks: &'a [Block],
) -> Result<(Vec<&'a Block>, Option<usize>)> {
    let mut numbered: Vec<(Option<usize>, &Block)> = Vec::new();
    for block in blocks {
        numbered.push((first_number(networks, page, block)?, block));
    }
    // Blocks run from left to right, unless their numbers clearly follow on in another order.
    let mut sorted = numbered.clone();
    sorted.sort_by_key(|&(number, _)| number);
    let follows = |pair: &[(Option<usize>, &Block)]| {
        pair[0]
            .0
            .zip(pair[1].0)
            .is_some_and(|(first, next)| (first + pair[0].1.len() - 2).abs_diff(next) <= 2)
    };
    let ordered = if sorted.windows(2).all(follows) { sorted } else { numbered };
    Ok((
        ordered.iter().map(|&(_, block)| block).collect(),
        ordered.first().and_then(|&(number, _)| number),
    ))
}

/// The number of a block's first row, on which most of a few sampled rows agree.
fn first_number(networks: &Networks, page: &Pyramid, block: &Block) -> Result<Option<usize>> {
    const SAMPLES: usize = 5;
    let mut votes = Vec::new();
    for sample in 0..SAMPLES {
        let row = (block.len() - 3) * (sample + 1) / SAMPLES;
        let [white, black] = block[row + 1];
        // The number stands between the two cells if they are apart, and else before White's.
        let is_between = white.at(1.0, 0.5).distance(black.at(0.0, 0.5)) > 0.5 * white.height();
        let (cell, reach) = (
            if is_between { black } else { white },
            if is_between {
                white.at(1.0, 0.5).distance(black.at(0.0, 0.5))
            } else {
                1.4 * white.height()
            },
        );
        let window =
            Quad::rectangle(-reach / cell.width(), 0.08, 0.0, 0.96).map(|at| cell.at(at.x, at.y));
        let digits: String = print::read_line(&networks.print, page, &window)?
            .text()
            .chars()
            .filter(char::is_ascii_digit)
            .collect();
        votes.extend(digits.parse::<usize>().ok().and_then(|number| number.checked_sub(row)));
    }
    Ok(votes
        .iter()
        .copied()
        .find(|vote| votes.iter().filter(|other| *other == vote).count() > SAMPLES / 2))
}
