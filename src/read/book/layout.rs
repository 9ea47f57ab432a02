//! Puts the marks of a page into lines, and the lines into reading order.
//!
//! A mark is a letter of a text layer, a blot of ink or a diagram. Lengths are in heights of the
//! page's capitals.

use super::gutter;
use crate::vision::{Bounds, Quad};

/// Anything taller than this is a diagram, and anything lower than that is no letter.
const DIAGRAM: f32 = 6.0;
const LOWEST_LETTER: f32 = 0.5;
/// Letters that stand closer than this are one word.
const WORD_GAP: f32 = 0.55;
/// A stop or a dash joins a line that ends closer to it than this, or whose foot is that far above it.
const STOP_GAP: f32 = 0.6;
const STOP_DROP: f32 = 0.1;
/// Two marks are in one line if they share this much of their height.
const SAME_LINE: f32 = 0.45;

/// Marks that stand side by side, left to right.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub marks: Vec<usize>,
    pub bounds: Bounds,
}

/// For each mark, whether it is on one of the `boards` or is one of its coordinates.
///
/// Coordinates stand a square apart. A line of text may stand as near to the board as they do, but
/// its letters have neighbours.
pub(super) fn of_boards(marks: &[Bounds], boards: &[Quad]) -> Vec<bool> {
    /// In sides of the board: how far its coordinates reach, its frame, and a letter's neighbours.
    const REACH: f32 = 0.1;
    const FRAME: f32 = 0.02;
    const NEIGHBOURHOOD: f32 = 0.105;
    /// A coordinate may be broken in two, so one neighbour is not enough.
    const FEWEST_NEIGHBOURS: usize = 2;
    let mut is_of_board = vec![false; marks.len()];
    for board in boards {
        let inside = |[left, top, right, bottom]: [f32; 4]| {
            let area = Quad::rectangle(left, top, right, bottom).map(|at| board.at(at.x, at.y));
            move |mark: &Bounds| area.contains(mark.centre())
        };
        let is_on_board = inside([-FRAME, -FRAME, 1.0 + FRAME, 1.0 + FRAME]);
        let is_in_reach = inside([-REACH, -FRAME, 1.0 + 1.5 * FRAME, 1.0 + REACH]);
        let is_near = inside([-2.0 * REACH, -REACH, 1.0 + REACH, 1.0 + 1.5 * REACH]);
        let letters: Vec<&Bounds> = marks
            .iter()
            .filter(|mark| {
                is_near(mark) && !is_on_board(mark) && mark.height() > FRAME * board.height()
            })
            .collect();
        let is_text = |mark: &Bounds| {
            let is_neighbour = |other: &&&Bounds| {
                let distance = (other.centre().x - mark.centre().x).abs();
                distance > 0.0
                    && distance < NEIGHBOURHOOD * board.width()
                    && other.level_with(mark) > SAME_LINE
            };
            letters.iter().filter(is_neighbour).count() >= FEWEST_NEIGHBOURS
        };
        for (mark, is_of_board) in marks.iter().zip(&mut is_of_board) {
            *is_of_board |= is_on_board(mark) || is_in_reach(mark) && !is_text(mark);
        }
    }
    is_of_board
}

/// The lines of each column or block, in reading order. The first `diagrams` marks are diagrams.
pub(super) fn blocks(marks: &[Bounds], diagrams: usize, capital: f32) -> Vec<Vec<Group>> {
    // However large the type, a diagram must stand out by its height.
    let largest_capitals =
        marks[..diagrams].iter().map(|board| board.height() / (DIAGRAM + LOWEST_LETTER));
    let capital = largest_capitals.fold(capital, f32::min);
    let lean = lean(marks, capital);
    let upright = |(index, mark): (usize, &Bounds)| {
        let shift = lean * mark.centre().y;
        Group {
            marks: vec![index],
            bounds: Bounds { left: mark.left - shift, right: mark.right - shift, ..*mark },
        }
    };
    // Stops, dashes and specks join their lines last, so that they neither bridge gutters nor bend lines.
    let (solid, small): (Vec<Group>, Vec<Group>) =
        marks.iter().enumerate().map(upright).partition(|mark| is_solid(&mark.bounds, capital));
    let mut blocks = Vec::new();
    divide(chained(solid, WORD_GAP * capital, capital), capital, &mut blocks);
    for mark in small {
        let mut lines = blocks.iter_mut().flatten();
        if let Some(line) = lines.find(|line| is_beside(&line.bounds, &mark.bounds, capital)) {
            line.marks.extend(mark.marks);
        }
    }
    for line in blocks.iter_mut().flatten() {
        line.bounds = Bounds::around(line.marks.iter().map(|&mark| marks[mark]));
    }
    blocks
}

/// Whether a small `mark` belongs to `line`.
fn is_beside(line: &Bounds, mark: &Bounds, capital: f32) -> bool {
    let gap = (line.left - mark.right).max(mark.left - line.right);
    line.height() < DIAGRAM * capital
        && gap < STOP_GAP * capital
        && (line.top..line.bottom + STOP_DROP * capital).contains(&mark.centre().y)
}

/// Whether a mark is tall enough for a letter.
pub(super) fn is_solid(mark: &Bounds, capital: f32) -> bool {
    mark.height() > LOWEST_LETTER * capital
}

/// How far the columns lean once the lines are level, as they do in a photo: x for each y. At the
/// right lean, the ink that is summed down the page has the sharpest edges.
fn lean(marks: &[Bounds], capital: f32) -> f32 {
    const STEP: f32 = 0.002;
    const MOST_STEPS: i32 = 20;
    /// Room on each side for the steepest lean, as a share of the height.
    const ROOM: f32 = 0.05;
    let all = Bounds::around(marks.iter().copied());
    let bin = capital / 4.0;
    let room = ROOM * all.height();
    let sharpness = |steps: i32| {
        let mut ink = vec![0_i64; ((all.width() + 2.0 * room) / bin) as usize + 3];
        let end = ink.len() - 1;
        // Each mark adds one where it begins and takes it away where it ends, and a running sum follows.
        for mark in marks.iter().filter(|mark| is_solid(mark, capital)) {
            let shift = all.left - room + steps as f32 * STEP * (mark.centre().y - all.top);
            let [first, last] =
                [mark.left, mark.right].map(|x| ((x - shift) / bin) as u32 as usize);
            ink[first.min(end)] += 1;
            ink[(last + 1).min(end)] -= 1;
        }
        for at in 1..ink.len() {
            ink[at] += ink[at - 1];
        }
        ink.iter().zip(&ink[2..]).map(|(a, b)| (a - b).pow(2)).sum::<i64>()
    };
    let best = (-MOST_STEPS..=MOST_STEPS).max_by_key(|&steps| (sharpness(steps), -steps.abs()));
    best.unwrap_or(0) as f32 * STEP
}

/// Groups that have been joined so far, and the last of them, which follows a line that slopes.
struct Chain {
    all: Group,
    end: Bounds,
}

/// Joins groups that are level and at most `reach` apart. Diagrams stay alone.
fn chained(mut groups: Vec<Group>, reach: f32, capital: f32) -> Vec<Group> {
    groups.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
    let mut open: Vec<Chain> = Vec::new();
    let mut done: Vec<Group> = Vec::new();
    for group in groups {
        if group.bounds.height() > DIAGRAM * capital {
            done.push(group);
            continue;
        }
        let passed =
            open.extract_if(.., |chain| group.bounds.left - chain.all.bounds.right > reach);
        done.extend(passed.map(|chain| chain.all));
        let is_level = |Chain { end, .. }: &&mut Chain| {
            let with_capitals = Bounds { top: end.top.min(end.bottom - capital), ..*end };
            with_capitals.level_with(&group.bounds) > SAME_LINE
        };
        let distance = |chain: &Chain| (chain.end.centre().y - group.bounds.centre().y).abs();
        match open.iter_mut().filter(is_level).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(Chain { all, end }) => {
                all.bounds = Bounds::around([all.bounds, group.bounds]);
                all.marks.extend(group.marks);
                *end = group.bounds;
            }
            None => open.push(Chain { end: group.bounds, all: group }),
        }
    }
    done.extend(open.into_iter().map(|chain| chain.all));
    done
}

/// Cuts at the tallest gutter into what lies above, left, right and below it, and so on.
fn divide(words: Vec<Group>, capital: f32, blocks: &mut Vec<Vec<Group>>) {
    if words.is_empty() {
        return;
    }
    let Some(gutter) = gutter::find(words.iter().map(|word| word.bounds), capital) else {
        let mut lines = chained(words, f32::MAX, capital);
        lines.sort_by(|a, b| a.bounds.centre().y.total_cmp(&b.bounds.centre().y));
        blocks.push(lines);
        return;
    };
    let [mut above, mut left, mut right, mut below]: [Vec<Group>; 4] = Default::default();
    for word in words {
        let centre = word.bounds.centre();
        if centre.y < gutter.top {
            above.push(word);
        } else if centre.y > gutter.bottom {
            below.push(word);
        } else if centre.x > gutter.left {
            right.push(word);
        } else {
            left.push(word);
        }
    }
    for part in [above, left, right, below] {
        divide(part, capital, blocks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(left: f32, row: usize, width: f32) -> Bounds {
        Bounds {
            left,
            top: row as f32 * 18.0,
            right: left + width,
            bottom: row as f32 * 18.0 + 10.0,
        }
    }

    #[test]
    fn columns_are_read_down_and_tables_across() {
        let mut marks = vec![line(0.0, 0, 420.0)];
        marks.extend((1..9).map(|row| line(220.0, row, 200.0)));
        marks.extend(
            (1..9).flat_map(|row| {
                [line(0.0, row, 20.0), line(50.0, row, 40.0), line(140.0, row, 40.0)]
            }),
        );
        let order: Vec<usize> =
            blocks(&marks, 0, 10.0).into_iter().flatten().flat_map(|line| line.marks).collect();
        assert_eq!(order, [0].into_iter().chain(9..33).chain(1..9).collect::<Vec<_>>());
    }
}
