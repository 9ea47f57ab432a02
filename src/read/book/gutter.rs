//! Finds the gutter between two columns. Lengths are in heights of the page's capitals.

use crate::vision::Bounds;

/// A gutter is at least this wide and this tall.
const NARROWEST: f32 = 0.8;
const SHORTEST: f32 = 8.0;
/// A gap of no more area than this is a river: spaces that happen to line up.
const RIVER: f32 = 18.0;
/// So is a gap narrower than this, unless so many rows stand on each side of it.
const WIDE: f32 = 2.5;
const FEWEST_ROWS: usize = 5;
/// Anything narrower than this is a column of a table, and is read across.
const NARROWEST_COLUMN: f32 = 9.5;
const SHORTEST_COLUMN: f32 = 3.0;
/// Two columns stand side by side for at least this share of the shorter one.
const SIDE_BY_SIDE: f32 = 0.3;
/// Gutters are tried at this many places in each height of a capital.
const STEPS: f32 = 4.0;
/// A table's inner gaps are about this tall, against the gutter beside it, but narrower.
const ABOUT_AS_TALL: f32 = 0.85;

/// The gutter among `words` that is to be cut at first.
pub(super) fn find(words: impl Iterator<Item = Bounds>, capital: f32) -> Option<Bounds> {
    let mut words: Vec<Bounds> = words.filter(|word| !is_sliver(word, capital)).collect();
    words.sort_by(|a, b| a.top.total_cmp(&b.top));
    let all = Bounds::around(words.iter().copied());
    let step = capital / STEPS;
    let mut found: Vec<Bounds> = Vec::new();
    for x in (0..(all.width() / step) as usize).map(|count| all.left + count as f32 * step) {
        let is_in_the_way = |word: &&Bounds| word.left < x + NARROWEST * capital && word.right > x;
        let foot = Bounds { top: all.bottom, ..all };
        let mut top = all.top;
        for blocker in words.iter().filter(is_in_the_way).chain([&foot]) {
            if blocker.top - top > SHORTEST * capital {
                let gap = Bounds { left: x, top, right: x, bottom: blocker.top };
                found.extend(between_columns(&words, gap, capital));
            }
            top = top.max(blocker.bottom);
        }
    }
    let tallest = found.iter().map(Bounds::height).fold(0.0, f32::max);
    found.retain(|gutter| gutter.height() > ABOUT_AS_TALL * tallest);
    let widest = *found.iter().max_by(|a, b| a.width().total_cmp(&b.width()))?;
    let is_same = |gutter: &Bounds| gutter.left < widest.right && widest.left < gutter.right;
    found.into_iter().filter(is_same).max_by(|a, b| a.height().total_cmp(&b.height()))
}

/// Whether a mark is too thin for a word, and not as tall as an `I`: a scrap of a rule.
fn is_sliver(mark: &Bounds, capital: f32) -> bool {
    const THINNEST_WORD: f32 = 0.4;
    const LETTER_HEIGHTS: std::ops::Range<f32> = 0.8..1.2;
    mark.width() <= THINNEST_WORD * capital && !LETTER_HEIGHTS.contains(&(mark.height() / capital))
}

/// The upright line `gap`, widened to the words on either side, if those are two columns.
fn between_columns(words: &[Bounds], gap: Bounds, capital: f32) -> Option<Bounds> {
    let beside = words.iter().filter(|word| (gap.top..gap.bottom).contains(&word.centre().y));
    let (left, right): (Vec<Bounds>, Vec<Bounds>) = beside.partition(|word| word.right <= gap.left);
    let sides = [rows(&left), rows(&right)];
    let [left, right] = [left, right].map(Bounds::around);
    let gutter = Bounds { left: left.right, right: right.left, ..gap };
    let is_column = |rows: &Vec<Bounds>| {
        let holds_diagram = rows.iter().any(|row| row.height() > SHORTEST * capital);
        let is_long = rows.len() >= FEWEST_ROWS || holds_diagram || gutter.width() > WIDE * capital;
        is_long && usual_width(rows) > NARROWEST_COLUMN * capital
    };
    let is_gutter = left.height().min(right.height()) > SHORTEST_COLUMN * capital
        && left.level_with(&right) > SIDE_BY_SIDE
        && gutter.width() * gutter.height() > RIVER * capital * capital
        && sides.iter().all(is_column);
    if is_gutter { Some(gutter) } else { None }
}

/// The rows that `words`, from the top down, stand in; the widest first.
fn rows(words: &[Bounds]) -> Vec<Bounds> {
    const SAME_ROW: f32 = 0.4;
    let mut rows: Vec<Bounds> = Vec::new();
    for &word in words {
        match rows.last_mut() {
            Some(row) if row.level_with(&word) > SAME_ROW => *row = Bounds::around([*row, word]),
            _ => rows.push(word),
        }
    }
    rows.sort_by(|a, b| b.width().total_cmp(&a.width()));
    rows
}

/// The width that nearly half of the `rows` reach, weighed by their height.
fn usual_width(rows: &[Bounds]) -> f32 {
    const NEARLY_HALF: f32 = 0.45;
    let mut left = NEARLY_HALF * rows.iter().map(Bounds::height).sum::<f32>();
    for row in rows {
        left -= row.height();
        if left <= 0.0 {
            return row.width();
        }
    }
    0.0
}
