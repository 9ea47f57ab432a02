//! Reads a page of print from its pixels: which way up it is, and then its lines.

use std::f32::consts::FRAC_PI_2;

use super::layout::Group;
use super::line::{Block, Item, Symbol, TextLine};
use super::lines::Marks;
use crate::finding::error::Result;
use crate::input::Page;
use crate::read::networks::Network;
use crate::read::text::ILLEGIBLE;
use crate::vision::{Quad, View, dominant_angle, line_angle};

/// The sizes between which a page's longer side is kept while its print is searched for.
const SHORTEST_SIDE: f32 = 1400.0;
const LONGEST_SIDE: f32 = 4400.0;
/// A line that is read with less certainty than this is a picture or handwriting.
const LEGIBLE: f32 = 0.72;
/// A page whose longest lines are read with this certainty is upright: no other turn is tried.
const UPRIGHT: f32 = 0.93;
/// By this much a later turn must be more certain, since most pages are upright.
const CLEARLY_BETTER: f32 = 0.03;

/// The lines and diagrams of each block, in reading order. `rotation` is in quarter turns.
pub(super) fn blocks(
    model: &Network,
    page: &Page,
    boards: &[Quad],
    rotation: Option<u8>,
) -> Result<Vec<Block>> {
    let Some(marks) = upright_marks(model, page, boards, rotation)? else { return Ok(Vec::new()) };
    let mut blocks = Vec::new();
    for lines in marks.blocks() {
        let mut block = Block::new();
        for line in &lines {
            block.extend(legible(marks.read(model, page.grey(), line)?));
        }
        blocks.push(block);
    }
    Ok(blocks)
}

/// The page's marks, in the quarter turn in which its print reads best.
fn upright_marks(
    model: &Network,
    page: &Page,
    boards: &[Quad],
    rotation: Option<u8>,
) -> Result<Option<Marks>> {
    /// With fewer marks there is no print to judge by.
    const FEWEST_MARKS: usize = 10;
    let (grey, size) = (page.grey(), page.extent());
    let side = size.x.max(size.y).clamp(SHORTEST_SIDE, LONGEST_SIDE);
    // A diagram has already shown which way is up. Its hatching would mislead a search by edges.
    let by_board =
        boards.first().map(|board| board.0[1] - board.0[0]).map(|top| top.y.atan2(top.x));
    let angles = match by_board {
        Some(angle) => vec![angle],
        None => {
            let skew = dominant_angle(&grey.view(&View::whole(size, 0.0, 700.0)));
            let turns = rotation.map_or(vec![0, 1, 3, 2], |turns| vec![turns]);
            turns.into_iter().map(|turns| skew - f32::from(turns) * FRAC_PI_2).collect()
        }
    };
    let mut best: Option<(f32, Marks)> = None;
    for angle in angles {
        let marks = Marks::find(grey, View::whole(size, line_angle(grey, angle), side), boards);
        if by_board.is_some() || marks.count() < FEWEST_MARKS && best.is_none() {
            return Ok(Some(marks));
        }
        let certainty = certainty(model, page, &marks)?;
        if best.as_ref().is_none_or(|(known, _)| certainty >= known + CLEARLY_BETTER) {
            best = Some((certainty, marks));
        }
        if certainty > UPRIGHT {
            break;
        }
    }
    Ok(best.map(|(_, marks)| marks))
}

/// How well a few of the longest lines read.
fn certainty(model: &Network, page: &Page, marks: &Marks) -> Result<f32> {
    const SAMPLE: usize = 5;
    const LONG_LINE: usize = 30;
    let mut lines: Vec<Group> = marks.blocks().into_iter().flatten().collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.marks.len().min(LONG_LINE)));
    lines.truncate(SAMPLE);
    let mut sum = 0.0;
    for line in &lines {
        if let Item::Line(line) = marks.read(model, page.grey(), line)? {
            sum += line.certainty;
        }
    }
    Ok(sum / lines.len().max(1) as f32)
}

/// Whether a line is what the rules of a table or a crossword look like to the model.
fn is_ruling(line: &TextLine) -> bool {
    /// Print has fewer upright strokes and square brackets than this share of its characters.
    const MOST_STROKES: f32 = 0.2;
    let text = line.text();
    let strokes = text.iter().filter(|symbol| matches!(symbol, '[' | ']' | '|')).count();
    text.is_empty() || strokes > 2 && strokes as f32 > MOST_STROKES * text.len() as f32
}

/// Drops what cannot be read, but leaves a mark where that may have been a line of moves.
fn legible(item: Item) -> Option<Item> {
    match item {
        Item::Line(line) if line.certainty < LEGIBLE || is_ruling(&line) => {
            let digits = line.text().iter().filter(|symbol| symbol.is_ascii_digit()).count();
            if digits < 2 {
                return None;
            }
            let symbols = vec![Symbol { symbol: ILLEGIBLE, ..line.symbols[0] }];
            Some(Item::Line(TextLine { symbols, lattices: Vec::new(), ..line }))
        }
        other => Some(other),
    }
}
