//! Which handwriting belongs to which printed label. Lengths are in rows of the grid.

use std::ops::Range;

use shakmaty::Color;

use super::labels::{Kind, Label};
use super::lines::Line;
use crate::vision::Point;

/// Words that are nearer than this, along the line and across it, are one value.
const WORD_GAP: f32 = 1.8;
const WORD_OFFSET: f32 = 0.35;
/// After no more than a space, a word goes on even if another label stands above it.
const SPACE: f32 = 0.8;
/// Narrower writing is a number, which may stand close to that of another field.
const NARROWEST_WORD: f32 = 1.2;
/// No narrower part is cut off a line.
const NARROWEST_PART: f32 = 0.5;

/// Beside its label, a value begins after the label does, and within this distance of its end.
const FARTHEST_BESIDE: f32 = 7.0;
/// It is lower than the label by this much: a label may be in the upper corner of a box.
const LEVEL: Range<f32> = -0.3..0.45;
/// The cost of each row of gap, and of each row by which it is higher or lower than that.
const GAP_COST: f32 = 0.3;
const OFF_LEVEL_COST: f32 = 5.0;
/// A value may also stand under its label, or on a line whose label is under it. Both cost more.
const UNDER: Range<f32> = 0.3..1.7;
const UNDER_COST: f32 = 0.5;
const OVER: Range<f32> = -1.0..-0.3;
const OVER_COST: f32 = 2.0;
/// A label that is no known word is likelier a title, or part of an advertisement.
const UNKNOWN_LABEL_COST: f32 = 0.5;
const HIGHEST_COST: f32 = 3.5;

/// Handwriting, and the index of its label.
pub(super) type Value = (Line, Option<usize>);

/// Sorts the `printed` lines by how near they are to any of the `written` ones or the `marks`.
pub(super) fn nearest_first(printed: &mut [Line], written: &[Line], marks: &[Point]) {
    let distance = |label: &Line| {
        let ink = written.iter().map(|line| line.start).chain(marks.iter().copied());
        let distances = ink.map(|at| at.distance(label.at(at.x.clamp(label.start.x, label.end.x))));
        distances.fold(f32::MAX, f32::min)
    };
    printed.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
}

/// The values that the `written` lines make up.
pub(super) fn values(written: &[Line], labels: &[Label]) -> Vec<Value> {
    let mut lines: Vec<Line> = written.iter().flat_map(|line| parted(*line, labels)).collect();
    lines.sort_by(|a, b| a.start.x.total_cmp(&b.start.x));
    let kind = |label: Option<usize>| label.and_then(|index| labels[index].kind);
    let mut values: Vec<Value> = Vec::new();
    for (&line, label) in lines.iter().zip(assign(&lines, labels)) {
        // A word without a label of its own goes on from a text, but not from a number.
        let goes_on = |(value, own): &&mut Value| {
            let step = line.start - value.end;
            let is_a_text = match kind(*own) {
                Some(Kind::Round | Kind::Board | Kind::Result) => false,
                Some(Kind::Other) | None => value.width().min(line.width()) > NARROWEST_WORD,
                Some(_) => true,
            };
            let reach = match label.map(|index| &labels[index]) {
                Some(Label { kind: Some(_), line: print, .. }) => {
                    let is_above = line.start.y - print.end.y > LEVEL.end + WORD_OFFSET;
                    if is_above { SPACE } else { 0.0 }
                }
                _ => WORD_GAP,
            };
            is_a_text && step.x.abs() < reach && step.y.abs() < WORD_OFFSET
        };
        match values.iter_mut().find(goes_on) {
            Some((value, _)) => value.extend(&line),
            None => values.push((line, label)),
        }
    }
    values
}

/// `line`, cut wherever a label begins in it: in a crowded header, one value runs into the next.
fn parted(mut line: Line, labels: &[Label]) -> Vec<Line> {
    let mut known: Vec<&Line> =
        labels.iter().filter(|label| label.kind.is_some()).map(|label| &label.line).collect();
    known.sort_by(|a, b| a.start.x.total_cmp(&b.start.x));
    let mut parts = Vec::new();
    for label in known {
        let is_inside = label.start.x > line.start.x + NARROWEST_PART
            && label.centre().x + NARROWEST_PART < line.end.x;
        if is_inside && LEVEL.contains(&(line.at(label.start.x).y - label.start.y)) {
            parts.push(Line { end: line.at(label.start.x), ..line });
            line.start = line.at(label.centre().x + NARROWEST_PART / 2.0);
        }
    }
    parts.push(line);
    parts
}

/// For each value, the index of its label. The plainest pairs are made first, and a label has one value.
fn assign(values: &[Line], labels: &[Label]) -> Vec<Option<usize>> {
    let mut pairs = Vec::new();
    for (value, line) in values.iter().enumerate() {
        for (index, label) in labels.iter().enumerate() {
            let unknown = if label.kind.is_none() { UNKNOWN_LABEL_COST } else { 0.0 };
            let cost = cost(&label.line, line, labels) + unknown;
            if cost < HIGHEST_COST {
                pairs.push((cost, value, index));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut assigned = vec![None; values.len()];
    for (_, value, label) in pairs {
        if assigned[value].is_none() && !assigned.contains(&Some(label)) {
            assigned[value] = Some(label);
        }
    }
    assigned
}

/// How unusual it would be for `value` to belong to `label`.
fn cost(label: &Line, value: &Line, labels: &[Label]) -> f32 {
    let down = value.start.y - label.end.y;
    let gap = value.start.x - label.end.x;
    let is_between = |other: &Label| {
        let line = other.line;
        other.kind.is_some()
            && (label.end.x..value.start.x).contains(&line.start.x)
            && (line.start.y - label.end.y).abs() < LEVEL.end
    };
    let mut least = f32::MAX;
    if value.start.x > label.centre().x && gap < FARTHEST_BESIDE && !labels.iter().any(is_between) {
        let off_level = (LEVEL.start - down).max(down - LEVEL.end).max(0.0);
        least = GAP_COST * gap.max(0.0) + OFF_LEVEL_COST * off_level;
    }
    let aside = gap.max(label.start.x - value.end.x).max(0.0);
    if UNDER.contains(&down) {
        least = least.min(UNDER_COST + down - UNDER.start + OFF_LEVEL_COST * aside / 2.0);
    } else if OVER.contains(&down) {
        least = least.min(OVER_COST + OFF_LEVEL_COST * aside);
    }
    least
}

/// Two labels that only say "Name" are White's and then Black's, from the top or from the left.
pub(super) fn give_sides_to_players(labels: &mut [Label]) {
    if labels.iter().any(|label| label.kind == Some(Kind::Opponent)) {
        return;
    }
    let mut players = labels.iter_mut().filter(|label| label.kind == Some(Kind::Player));
    let Some(first) = players.next() else { return };
    if let Some(second) = players.find(|label| label.word == first.word) {
        let is_in_order = comes_first(&first.line, &second.line);
        first.kind = Some(Kind::Side(Color::from_white(is_in_order)));
        second.kind = Some(Kind::Side(Color::from_white(!is_in_order)));
    }
}

/// Whether `one` is to the left of `other`, or above it if they are further apart that way.
pub(super) fn comes_first(one: &Line, other: &Line) -> bool {
    let step = other.centre() - one.centre();
    if step.x.abs() > step.y.abs() { step.x > 0.0 } else { step.y > 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(left: f32, right: f32, y: f32) -> Line {
        Line { start: Point::new(left, y), end: Point::new(right, y), height: 0.5 }
    }

    fn labels(places: &[(f32, f32, f32)]) -> Vec<Label> {
        let label = |&(left, right, y)| Label {
            line: line(left, right, y),
            text: String::new(),
            word: "",
            kind: Some(Kind::Other),
        };
        places.iter().map(label).collect()
    }

    #[test]
    fn a_value_takes_the_label_before_it_and_not_the_one_above() {
        let labels = labels(&[(0.0, 2.0, 0.0), (4.0, 6.0, 0.0), (0.0, 2.0, 1.0)]);
        let values = [line(6.5, 7.0, 0.0), line(4.0, 8.0, 1.0)];
        assert_eq!(assign(&values, &labels), [Some(1), Some(2)]);
    }

    #[test]
    fn print_beside_a_value_comes_before_print_that_is_far_from_any() {
        let mut printed = [line(0.0, 9.0, 20.0), line(0.0, 9.0, 0.0), line(0.0, 2.0, 5.0)];
        nearest_first(&mut printed, &[line(9.5, 12.0, 0.0)], &[Point::new(-1.0, 5.0)]);
        assert_eq!(printed.map(|line| line.start.y), [0.0, 5.0, 20.0]);
    }

    #[test]
    fn a_value_under_a_heading_takes_that_heading() {
        let labels = labels(&[(0.0, 2.0, 0.0), (2.5, 4.5, 0.0)]);
        let values = [line(0.8, 1.2, 1.0), line(3.0, 4.0, 1.0)];
        assert_eq!(assign(&values, &labels), [Some(0), Some(1)]);
    }
}
