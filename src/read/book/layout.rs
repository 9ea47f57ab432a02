//! Puts the marks of a page into lines, and the lines into reading order.
//!
//! A mark is a letter of a text layer, a blot of ink or a diagram. Lengths are judged in the
//! height of the page's capitals.

use crate::vision::{Bounds, Quad};

/// A gutter between columns is at least this wide and this tall.
const GUTTER: (f32, f32) = (0.8, 8.0);
/// A gap of no more area than this is a river of spaces that happen to line up.
const RIVER: f32 = 18.0;
/// Anything narrower than this is a column of a table, and is read across.
const NARROWEST_COLUMN: f32 = 9.5;

/// Anything taller than this is a diagram.
const DIAGRAM: f32 = 6.0;

/// Marks that stand side by side, left to right.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub marks: Vec<usize>,
    pub bounds: Bounds,
}

/// A board with the coordinates that stand close around it, which are no text.
pub(super) fn with_coordinates(board: &Quad) -> Quad {
    Quad::rectangle(-0.1, -0.02, 1.03, 1.1).map(|at| board.at(at.x, at.y))
}

/// The lines of each column or block, in reading order. The first `diagrams` marks are diagrams.
pub(super) fn blocks(marks: &[Bounds], diagrams: usize, capital: f32) -> Vec<Vec<Group>> {
    // However large the type, a diagram must stand out by its height.
    let capital = marks[..diagrams]
        .iter()
        .map(|board| board.height() / (DIAGRAM + 0.5))
        .fold(capital, f32::min);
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
    divide(chained(solid, 0.55 * capital, capital), capital, &mut blocks);
    let mut lines: Vec<&mut Group> = blocks
        .iter_mut()
        .flatten()
        .filter(|line| line.bounds.height() < DIAGRAM * capital)
        .collect();
    for Group { marks, bounds } in small {
        let beside =
            |line: &Bounds| (line.left - bounds.right).max(bounds.left - line.right).max(0.0);
        let is_near = |line: &Bounds| {
            beside(line) < 0.6 * capital
                && (line.top..line.bottom + 0.1 * capital).contains(&bounds.centre().y)
        };
        lines
            .iter_mut()
            .find(|line| is_near(&line.bounds))
            .into_iter()
            .for_each(|line| line.marks.extend(&marks));
    }
    for line in blocks.iter_mut().flatten() {
        line.bounds = Bounds::around(line.marks.iter().map(|&mark| marks[mark]));
    }
    blocks
}

/// Whether a mark is tall enough for a letter.
pub(super) fn is_solid(mark: &Bounds, capital: f32) -> bool {
    mark.height() > 0.5 * capital
}

/// How far the columns lean once the lines are level, as they do in a photo: x for each y.
fn lean(marks: &[Bounds], capital: f32) -> f32 {
    const STEP: f32 = 0.002;
    let (all, bin) = (Bounds::around(marks.iter().copied()), capital / 4.0);
    let sharpness = |steps: &i32| {
        let mut ink = vec![0_i64; ((all.width() + 0.1 * all.height()) / bin) as usize + 2];
        for mark in marks.iter().filter(|mark| is_solid(mark, capital)) {
            let shift =
                all.left + *steps as f32 * STEP * (mark.centre().y - all.top) - 0.05 * all.height();
            ink.iter_mut()
                .take(((mark.right - shift) / bin) as usize + 1)
                .skip(((mark.left - shift) / bin) as usize)
                .for_each(|count| *count += 1);
        }
        (ink.iter().zip(&ink[2..]).map(|(a, b)| (a - b).pow(2)).sum::<i64>(), -steps.abs())
    };
    (-20..=20).max_by_key(sharpness).unwrap_or(0) as f32 * STEP
}

/// Joins groups that are level and at most `reach` apart. Diagrams stay alone.
fn chained(mut groups: Vec<Group>, reach: f32, capital: f32) -> Vec<Group> {
    groups.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
    // Each chain with the bounds of its last link, which follow a line that slopes.
    let (mut open, mut done): (Vec<(Group, Bounds)>, Vec<Group>) = Default::default();
    for group in groups {
        if group.bounds.height() > DIAGRAM * capital {
            done.push(group);
            continue;
        }
        done.extend(
            open.extract_if(.., |(chain, _)| group.bounds.left - chain.bounds.right > reach)
                .map(|(chain, _)| chain),
        );
        let fit = |end: &Bounds| {
            Bounds { top: end.top.min(end.bottom - capital), ..*end }.level_with(&group.bounds)
        };
        let distance = |end: &Bounds| (end.centre().y - group.bounds.centre().y).abs();
        match open
            .iter_mut()
            .filter(|(_, end)| fit(end) > 0.45)
            .min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)))
        {
            Some((chain, end)) => {
                chain.bounds = Bounds::around([chain.bounds, group.bounds]);
                chain.marks.extend(group.marks);
                *end = group.bounds;
            }
            None => open.push((group.clone(), group.bounds)),
        }
    }
    done.extend(open.into_iter().map(|(chain, _)| chain));
    done
}

/// Cuts at the tallest gutter into what lies above, left, right and below it, and so on.
fn divide(words: Vec<Group>, capital: f32, blocks: &mut Vec<Vec<Group>>) {
    let Some(gutter) = gutter(&words, capital) else {
        let mut lines = chained(words, f32::MAX, capital);
        lines.sort_by(|a, b| a.bounds.centre().y.total_cmp(&b.bounds.centre().y));
        return blocks.extend(Some(lines).filter(|lines| !lines.is_empty()));
    };
    let mut parts: [Vec<Group>; 4] = Default::default();
    for word in words {
        let centre = word.bounds.centre();
        parts[if centre.y < gutter.top {
            0
        } else if centre.y > gutter.bottom {
            3
        } else {
            1 + usize::from(centre.x > gutter.left)
        }]
        .push(word);
    }
    parts.into_iter().for_each(|part| divide(part, capital, blocks));
}

fn gutter(words: &[Group], capital: f32) -> Option<Bounds> {
    let mut solid: Vec<Bounds> = words
        .iter()
        .map(|word| word.bounds)
        .filter(|word| {
            word.width() > 0.4 * capital
                || word.height() > 0.8 * capital && word.height() < 1.2 * capital
        })
        .collect();
    solid.sort_by(|a, b| a.top.total_cmp(&b.top));
    let (all, step) = (Bounds::around(solid.iter().copied()), capital / 4.0);
    let mut found: Vec<Bounds> = Vec::new();
    for x in (0..(all.width() / step) as usize).map(|count| all.left + count as f32 * step) {
        let blockers = solid
            .iter()
            .filter(|word| word.left < x + GUTTER.0 * capital && word.right > x)
            .map(|word| (word.top, word.bottom));
        let mut top = all.top;
        for (bottom, next) in blockers.chain([(all.bottom, all.bottom)]) {
            if bottom - top > GUTTER.1 * capital {
                let beside = solid.iter().filter(|word| (top..bottom).contains(&word.centre().y));
                let [left, right] = [true, false].map(|is_left| {
                    Bounds::around(
                        beside.clone().filter(|word| (word.right <= x) == is_left).copied(),
                    )
                });
                let is_column = |is_left: bool| {
                    usual_width(beside.clone().filter(|word| (word.right <= x) == is_left))
                        > NARROWEST_COLUMN * capital
                };
                if left.height().min(right.height()) > 3.0 * capital
                    && left.level_with(&right) > 0.3
                    && is_column(true)
                    && is_column(false)
                {
                    found.push(Bounds { left: left.right, top, right: right.left, bottom });
                }
            }
            top = top.max(next);
        }
    }
    found.retain(|gutter| gutter.width() * gutter.height() > RIVER * capital * capital);
    // A table's inner gaps are about as tall as the gutter beside it, but narrower.
    let tallest = found.iter().map(Bounds::height).fold(0.0, f32::max);
    found.retain(|gutter| gutter.height() > 0.85 * tallest);
    let widest = *found.iter().max_by(|a, b| a.width().total_cmp(&b.width()))?;
    let is_same = |gutter: &Bounds| gutter.left < widest.right && widest.left < gutter.right;
    found.into_iter().filter(is_same).max_by(|a, b| a.height().total_cmp(&b.height()))
}

/// The width that about half of the rows reach, weighed by their height. `words` come from the top down.
fn usual_width<'a>(words: impl Iterator<Item = &'a Bounds>) -> f32 {
    let mut rows: Vec<Bounds> = Vec::new();
    for &word in words {
        match rows.last_mut().filter(|row| row.level_with(&word) > 0.4) {
            Some(row) => *row = Bounds::around([*row, word]),
            None => rows.push(word),
        }
    }
    rows.sort_by(|a, b| b.width().total_cmp(&a.width()));
    let mut left = 0.45 * rows.iter().map(Bounds::height).sum::<f32>();
    rows.iter()
        .find(|row| {
            left -= row.height();
            left <= 0.0
        })
        .map_or(0.0, Bounds::width)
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
