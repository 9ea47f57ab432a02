//! Results that are not simply written in their field: chosen, split over two boxes, or in words.
//!
//! Lengths are in rows of the grid.

use shakmaty::Color;

use super::labels::{Kind, Label};
use super::layout::comes_first;
use super::lines::Line;
use crate::chess::notation::words;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::sheet::cells::{is_a_clear_move, looks_like_a_move};
use crate::read::sheet::names::capitalised;
use crate::read::sheet::page::{Field, SheetPage};
use crate::vision::Point;

/// A tick is at most this far before its words, and a mark this far above or below them.
const TICK_REACH: f32 = 1.2;
const MARK_OFFSET: f32 = 0.6;
/// The results to choose from stand within this distance of each other.
const OPTIONS_REACH: f32 = 20.0;

/// The boxes for the two players' points are at most this far apart, and this far out of line.
const BOXES_REACH: f32 = 3.5;
const BOXES_OFFSET: f32 = 0.7;
/// Ink is taken for a player's points if it spells them with this probability.
const LIKELY_POINTS: f64 = 0.2;
/// More pairs of lines than this are moves that were not read.
const MOST_PAIRS: usize = 12;
/// The most characters in a part of a result, as in `1/2-1`.
const LONGEST_PART: usize = 5;
const POINTS: [&str; 3] = ["1", "0", "1/2"];

/// "Resigns" as players shorten it.
const SHORT_RESIGNATIONS: [&str; 6] = ["resign", "res.", "ab.", "aband.", "aufg.", "aufg"];
/// Each letter of such a word must be this likely on average, after the first few. Those must be
/// clear, since they could begin a move.
const CLEAR_LETTER: f64 = 0.45;
const LETTERS_OF_A_MOVE: i32 = 2;

/// A field that says `result` beyond doubt.
fn plain(result: &str) -> Field {
    Field::new("Result", vec![Lattice::of_text(result, Alphabet::ink())], None)
}

/// The result that a printed option stands for.
fn option(label: &Label) -> Option<&'static str> {
    let digits: String = label.text.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    let digits: String = digits.chars().filter(|symbol| symbol.is_alphanumeric()).collect();
    match (label.kind, digits.as_str()) {
        (Some(Kind::Side(winner)), _) => Some(winner.fold_wb("1-0", "0-1")),
        (Some(Kind::Draw), _) | (_, "1212" | "12" | "½½" | "½") => Some("1/2-1/2"),
        (_, "10") => Some("1-0"),
        (_, "01") => Some("0-1"),
        _ => None,
    }
}

/// The results that are ticked or circled. Beside "White" a tick may only mean the player's colour,
/// so a draw must be among the options.
pub(super) fn chosen(marks: &[Point], labels: &[Label]) -> Vec<Field> {
    let marked = |mark: &Point| {
        let before = |label: &Label| (label.line.start.x - mark.x).max(0.0);
        let near = labels.iter().filter(|label| {
            (label.line.start.y - mark.y).abs() < MARK_OFFSET
                && before(label) < TICK_REACH
                && mark.x < label.line.end.x
        });
        let label = near.min_by(|a, b| before(a).total_cmp(&before(b)))?;
        let others =
            labels.iter().filter(|other| other.line.centre().distance(*mark) < OPTIONS_REACH);
        let options: Vec<&str> = others.filter_map(option).collect();
        let is_a_choice =
            options.contains(&"1/2-1/2") && options.iter().any(|&own| own != "1/2-1/2");
        option(label).filter(|_| is_a_choice)
    };
    marks.iter().filter_map(marked).map(plain).collect()
}

fn is_points(field: &Field) -> bool {
    field.probability(&POINTS) > LIKELY_POINTS
}

/// White's points and Black's as one result.
fn joined(white: &Field, black: &Field) -> Field {
    let dash = Lattice::of_text("-", Alphabet::ink());
    let pairs = white.views.iter().zip(&black.views);
    let views = pairs.map(|(white, black)| Lattice::joined(&[white, &dash, black])).collect();
    Field::new("Result", views, white.corners)
}

/// The results in two boxes, of which White's is the left or the upper one.
pub(super) fn in_two_boxes<'a>(values: impl IntoIterator<Item = &'a (Line, Field)>) -> Vec<Field> {
    let boxes: Vec<_> = values.into_iter().filter(|(_, field)| is_points(field)).collect();
    let mut results = Vec::new();
    for (white_line, white) in &boxes {
        for (black_line, black) in &boxes {
            let step = black_line.centre() - white_line.centre();
            if comes_first(white_line, black_line)
                && step.length() < BOXES_REACH
                && step.x.abs().min(step.y.abs()) < BOXES_OFFSET
            {
                results.push(joined(white, black));
            }
        }
    }
    results
}

/// The lines of each two neighbouring `values` as one, since a result across the table is written
/// wide. A move or a long word is no part of one.
pub(super) fn spread_out(values: &[(Line, Field)]) -> Vec<Line> {
    let may_be_a_part = |ink: &Lattice| ink.peaks().len() <= LONGEST_PART && !is_a_clear_move(ink);
    let parts = values.iter().filter(|(_, field)| may_be_a_part(&field.views[0]));
    let lines: Vec<Line> = parts.map(|&(line, _)| line).collect();
    let mut pairs = Vec::new();
    for first in &lines {
        for second in &lines {
            let step = second.start - first.end;
            if (0.0..BOXES_REACH).contains(&step.x) && step.y.abs() < BOXES_OFFSET {
                let mut both = *first;
                both.extend(second);
                pairs.push(both);
            }
        }
    }
    pairs.truncate(MOST_PAIRS);
    pairs
}

/// The results in the `cells` after the game: in one cell, in a row's two, or as a resignation.
pub(super) fn after_the_moves(cells: &[Lattice]) -> Vec<Field> {
    let field = |cell: usize| Field::new("Result", vec![cells[cell].clone()], None);
    let moves = cells.iter().rposition(is_a_clear_move).map_or(0, |last| last + 1);
    let mut results = Vec::new();
    for (cell, ink) in cells.iter().enumerate() {
        let side = SheetPage::column(cell);
        // Notes on the game may follow a resignation, and look like moves.
        if resigns(ink, words::RESIGNS) || cell >= moves && resigns(ink, &SHORT_RESIGNATIONS) {
            results.push(plain(side.fold_wb("0-1", "1-0")));
        } else if cell < moves {
            continue;
        } else if side == Color::Black && is_points(&field(cell - 1)) && is_points(&field(cell)) {
            results.push(joined(&field(cell - 1), &field(cell)));
        } else if !looks_like_a_move(ink) {
            results.push(field(cell));
        }
    }
    results.retain(Field::is_likely_a_result);
    results
}

fn resigns(ink: &Lattice, words: &[&str]) -> bool {
    let is_written = |word: &str| {
        let spellings = [word.into(), capitalised(word)];
        let probability: f64 =
            spellings.iter().map(|own| ink.probability(own, Alphabet::ink())).sum();
        probability > CLEAR_LETTER.powi(word.len() as i32 - LETTERS_OF_A_MOVE)
    };
    !is_a_clear_move(ink) && words.iter().any(|word| word.is_ascii() && is_written(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::sheet::tags::written_result;

    #[test]
    fn a_result_after_the_moves_may_be_split_or_in_words() {
        for (cells, result) in [
            ("e4 e5 0 1", "0-1"),
            ("e4 e5 1/2 1/2", "1/2-1/2"),
            ("e4 e5 Nf3 Resigns", "1-0"),
            ("e4 e5 Resigns better Nf3", "0-1"),
            ("e4 e5 Ab.", "0-1"),
            ("e4 e5 Ab5 0-0", "*"),
        ] {
            let lattice = |text| Lattice::of_text(text, Alphabet::ink());
            let fields = after_the_moves(&Vec::from_iter(cells.split(' ').map(lattice)));
            assert_eq!(written_result(fields.iter()), result, "{cells}");
        }
    }

    #[test]
    fn a_tick_is_a_result_only_among_results() {
        let label = |x: f32, kind| Label {
            line: Line { start: Point::new(x, 0.0), end: Point::new(x + 2.0, 0.0), height: 0.4 },
            text: String::new(),
            word: "",
            kind: Some(kind),
        };
        let mut labels =
            vec![label(1.0, Kind::Side(Color::White)), label(5.0, Kind::Side(Color::Black))];
        let tick = [Point::new(4.5, 0.0)];
        assert!(chosen(&tick, &labels).is_empty());
        labels.push(label(9.0, Kind::Draw));
        assert_eq!(written_result(chosen(&tick, &labels).iter()), "0-1");
    }
}
