//! Puts the marks of a page into lines, and the lines into reading order.
//!
//! A mark is a letter of a text layer, a blot of ink or a diagram. Lengths are judged in the
//! height of the page's capitals.

use crate::vision::Bounds;

/// A gutter between columns is at least this wide and this tall.
const GUTTER: (f32, f32) = (0.8, 8.0);
/// Anything narrower than this is a column of a table, and is read across.
const NARROWEST_COLUMN: f32 = 9.5;

/// Marks that stand side by side, left to right.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub marks: Vec<usize>,
    pub bounds: Bounds,
}

/// The lines of each column or block, in reading order.
pub(super) fn blocks(marks: &[Bounds], capital: f32) -> Vec<Vec<Group>> {
    let singles = marks.iter().enumerate().map(|(index, &bounds)| Group { marks: vec![index], bounds }).collect();
    let mut blocks = Vec::new();
    divide(chained(singles, 0.55 * capital, capital), capital, &mut blocks);
    blocks
}

/// Joins groups that are level and at most `reach` apart. Diagrams stay alone.
fn chained(mut groups: Vec<Group>, reach: f32, capital: f32) -> Vec<Group> {
    groups.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
    // Each chain with the bounds of its last full-height link, which follow a line that slopes.
    let (mut open, mut done): (Vec<(Group, Bounds)>, Vec<Group>) = Default::default();
    for group in groups {
        if group.bounds.height() > 6.0 * capital {
            done.push(group);
            continue;
        }
        done.extend(open.extract_if(.., |(chain, _)| group.bounds.left - chain.bounds.right > reach).map(|(chain, _)| chain));
        let is_small = group.bounds.height() < 0.5 * capital;
        let fit = |end: &Bounds| Bounds { top: end.top.min(end.bottom - 0.8 * capital), bottom: end.bottom + if is_small { 0.2 * capital } else { 0.0 }, ..*end }.level_with(&group.bounds);
        let distance = |end: &Bounds| (end.centre().y - group.bounds.centre().y).abs();
        match open.iter_mut().filter(|(_, end)| fit(end) > 0.45).min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1))) {
            Some((chain, end)) => {
                chain.bounds = Bounds::around([chain.bounds, group.bounds]);
                chain.marks.extend(group.marks);
                *end = if is_small { *end } else { group.bounds };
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
        parts[if centre.y < gutter.top { 0 } else if centre.y > gutter.bottom { 3 } else { 1 + usize::from(centre.x > gutter.left) }].push(word);
    }
    parts.into_iter().for_each(|part| divide(part, capital, blocks));
}

fn gutter(words: &[Group], capital: f32) -> Option<Bounds> {
    let mut solid: Vec<Bounds> = words.iter().map(|word| word.bounds).filter(|word| word.height() > 0.5 * capital && word.width() > 0.4 * capital).collect();
    solid.sort_by(|a, b| a.top.total_cmp(&b.top));
    let (all, step) = (Bounds::around(solid.iter().copied()), capital / 4.0);
    let mut found: Vec<Bounds> = Vec::new();
    for x in (0..(all.width() / step) as usize).map(|count| all.left + count as f32 * step) {
        let blockers = solid.iter().filter(|word| word.left < x + GUTTER.0 * capital && word.right > x).map(|word| (word.top, word.bottom));
        let mut top = all.top;
        for (bottom, next) in blockers.chain([(all.bottom, all.bottom)]) {
            if bottom - top > GUTTER.1 * capital {
                let beside = solid.iter().filter(|word| (top..bottom).contains(&word.centre().y));
                let [left, right] = [true, false].map(|is_left| Bounds::around(beside.clone().filter(|word| (word.right <= x) == is_left).copied()));
                let is_column = |is_left: bool| usual_width(beside.clone().filter(|word| (word.right <= x) == is_left)) > NARROWEST_COLUMN * capital;
                if left.height().min(right.height()) > 3.0 * capital && left.level_with(&right) > 0.3 && is_column(true) && is_column(false) {
                    found.push(Bounds { left: left.right, top, right: right.left, bottom });
                }
            }
            top = top.max(next);
        }
    }
    let tallest = found.iter().map(Bounds::height).fold(0.0, f32::max);
    found.into_iter().filter(|gutter| gutter.height() > 0.85 * tallest).max_by(|a, b| a.width().total_cmp(&b.width()))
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
    rows.iter().find(|row| {
        left -= row.height();
        left <= 0.0
    }).map_or(0.0, Bounds::width)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(left: f32, row: usize, width: f32) -> Bounds {
        Bounds { left, top: row as f32 * 18.0, right: left + width, bottom: row as f32 * 18.0 + 10.0 }
    }

    #[test]
    fn columns_are_read_down_and_tables_across() {
        let mut marks = vec![line(0.0, 0, 420.0)];
        marks.extend((1..9).map(|row| line(220.0, row, 200.0)));
        marks.extend((1..9).flat_map(|row| [line(0.0, row, 20.0), line(50.0, row, 40.0), line(140.0, row, 40.0)]));
        let order: Vec<usize> = blocks(&marks, 10.0).into_iter().flatten().flat_map(|line| line.marks).collect();
        assert_eq!(order, [0].into_iter().chain(9..33).chain(1..9).collect::<Vec<_>>());
    }
}
