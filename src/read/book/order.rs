//! The reading order of a PDF page, from the order in which it is drawn.
//!
//! Typesetters draw a column line by line, so the drawing order tells lines and blocks apart
//! even where a box or a long word closes the gutter. Only the blocks are ordered by their places.

use super::layout::Group;
use super::line::{Block, Item};
use crate::read::text;
use crate::vision::Bounds;

/// With more blocks than this, the page is not drawn in any useful order.
const MOST_BLOCKS: usize = 60;
/// Two blocks are in one column if they share this much of the narrower one's width.
const SHARED_WIDTH: f32 = 0.2;

/// The lines of each block, in reading order. The first `diagrams` marks are diagrams.
pub(super) fn as_drawn(marks: &[Bounds], diagrams: usize, capital: f32) -> Option<Vec<Vec<Group>>> {
    let mut blocks: Vec<Vec<Group>> = Vec::new();
    for line in lines(marks, diagrams, capital) {
        match blocks.last_mut() {
            Some(block) if continues(block, &line.bounds, capital) => block.push(line),
            _ => blocks.push(vec![line]),
        }
        if blocks.len() > MOST_BLOCKS {
            return None;
        }
    }
    for (mark, &bounds) in marks[..diagrams].iter().enumerate() {
        place_diagram(&mut blocks, Group { marks: vec![mark], bounds });
    }
    Some(sorted(blocks))
}

fn lines(marks: &[Bounds], diagrams: usize, capital: f32) -> Vec<Group> {
    let mut lines: Vec<Group> = Vec::new();
    for (mark, &bounds) in marks.iter().enumerate().skip(diagrams) {
        let goes_on = |line: &Group| {
            let last = &marks[mark - 1];
            line.bounds.level_with(&bounds) > 0.3 && bounds.left > last.left - 2.0 * capital
        };
        match lines.last_mut() {
            Some(line) if goes_on(line) => {
                line.marks.push(mark);
                line.bounds = Bounds::around([line.bounds, bounds]);
            }
            _ => lines.push(Group { marks: vec![mark], bounds }),
        }
    }
    lines
}

fn bounds_of(block: &[Group]) -> Bounds {
    Bounds::around(block.iter().map(|line| line.bounds))
}

fn share_column(one: &Bounds, other: &Bounds) -> bool {
    let shared = one.right.min(other.right) - one.left.max(other.left);
    shared > SHARED_WIDTH * one.width().min(other.width())
}

/// Whether `line` lies below the block's last one, and does not stick far out of its column.
fn continues(block: &[Group], line: &Bounds, capital: f32) -> bool {
    /// In heights of a capital. A shorter step down stays in the block, however the line is aligned.
    const NEAR: f32 = 4.0;
    /// A longer step from a lone line is that from a running head to the page number.
    const FAR: f32 = 45.0;
    let (all, last) = (bounds_of(block), block[block.len() - 1].bounds);
    let step = line.top - last.bottom;
    let is_across_page = step > FAR * capital && block.len() == 1;
    step > -0.5 * capital && !is_across_page && (step < NEAR * capital || share_column(&all, line))
}

/// Puts a diagram between the lines of the block that leaves room for it, or else on its own.
fn place_diagram(blocks: &mut Vec<Vec<Group>>, diagram: Group) {
    let board = diagram.bounds;
    // For a block that surrounds the board: how far apart its lines are there, and how many are above.
    let room = |block: &Vec<Group>| {
        let all = bounds_of(block);
        let above = block.partition_point(|line| line.bounds.centre().y < board.top + 1.0);
        let height = block.get(above)?.bounds.top - block[above.checked_sub(1)?].bounds.bottom;
        (all.left..all.right).contains(&board.centre().x).then_some((height, above))
    };
    // A running head and a page number surround everything, so the tightest room is taken.
    let rooms = blocks.iter().enumerate().filter_map(|(index, block)| Some((index, room(block)?)));
    match rooms.min_by(|(_, one), (_, other)| one.0.total_cmp(&other.0)) {
        Some((index, (_, above))) => blocks[index].insert(above, diagram),
        None => blocks.push(vec![diagram]),
    }
}

/// Breuel's order: a block comes before those below it in its column, and before those to its
/// right unless a wide block stands between the two.
fn sorted(blocks: Vec<Vec<Group>>) -> Vec<Vec<Group>> {
    let all: Vec<Bounds> = blocks.iter().map(|block| bounds_of(block)).collect();
    let precedes = |one: &Bounds, other: &Bounds| {
        if share_column(one, other) {
            return one.top < other.top;
        }
        let stands_between = |wide: &Bounds| {
            other.bottom <= wide.centre().y
                && wide.centre().y <= one.top
                && share_column(wide, one)
                && share_column(wide, other)
        };
        one.left < other.left && !all.iter().any(stands_between)
    };
    let mut waiting: Vec<(Bounds, Vec<Group>)> = all.iter().copied().zip(blocks).collect();
    waiting.sort_by(|a, b| a.0.top.total_cmp(&b.0.top));
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_next =
            |(own, _): &(Bounds, _)| !waiting.iter().any(|(other, _)| precedes(other, own));
        let next = waiting.iter().position(is_next).unwrap_or(0);
        ordered.push(waiting.remove(next).1);
    }
    ordered
}

/// How many moves in `blocks` have a number that follows on from the moves before them.
pub(super) fn following_numbers(blocks: &[Block]) -> usize {
    let mut page = Vec::new();
    for item in blocks.iter().flatten() {
        if let Item::Line(line) = item {
            page.extend(line.text());
            page.push('\n');
        }
    }
    text::following_numbers(&page)
}
