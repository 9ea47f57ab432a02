//! Finds the caption of a composed problem, which is stacked higher than others and on both sides.

use super::glyphs;
use super::line::{Symbol, TextLine};
use super::problem::{self, Problem};
use crate::finding::Diagram;
use crate::read::text::following_numbers;
use crate::vision::{Point, Quad, median};

/// In sides of the board: how far a caption may stick out, and how far its rows may be from the board.
const BESIDE: f32 = 0.2;
const REACH: f32 = 0.6;
/// In sides of the board: the longest step to a caption's next row above the board, and below it,
/// where the solution may follow closely.
const STEP_UP: f32 = 0.18;
const STEP_DOWN: f32 = 0.115;
/// In sides of the board: parts whose heights differ by less stand in one row.
const SAME_ROW: f32 = 0.035;
/// Composers' names are set alike: their strokes differ by less than this share.
const SAME_WEIGHT: f32 = 0.1;

/// A stretch of a line between wide gaps. Its place is in sides of the board, from the top left.
pub(super) struct Part {
    text: String,
    left: f32,
    right: f32,
    down: f32,
    weight: f32,
}

impl Part {
    /// `None` unless `symbols` stand near `board`, and above or below it.
    pub fn near(board: &Quad, symbols: &[Symbol]) -> Option<Self> {
        let origin = board.at(0.0, 0.0);
        let along = |side: Point, place: Point| (place - origin).dot(side) / side.dot(side);
        let (across, down) = (board.at(1.0, 0.0) - origin, board.at(0.0, 1.0) - origin);
        let ink = || symbols.iter().filter(|own| own.symbol != ' ');
        let (first, last) = (ink().next()?.place.centre(), ink().next_back()?.place.centre());
        let (left, right) = (along(across, first), along(across, last));
        let down = along(down, first.lerp(last, 0.5));
        let is_near = left < 1.0 && right > 0.0 && (-REACH..1.0 + REACH).contains(&down);
        let weight = median(ink().map(|own| own.style.weight))?;
        is_near.then(|| Self { text: text_of(symbols), left, right, down, weight })
    }

    /// The label that it starts with, and the composer's name if that follows closely.
    fn label(&self) -> Option<(&str, Option<&str>)> {
        if problem::label(&self.text).is_some() {
            return Some((&self.text, None));
        }
        let (label, name) = self.text.split_once(' ')?;
        let is_long = problem::label(label)?.len() >= problem::SHORTEST_SERIAL_NUMBER;
        (is_long && problem::composer(name).is_some()).then_some((label, Some(name)))
    }

    fn fits_caption(&self) -> bool {
        let has_moves = following_numbers(&Vec::from_iter(self.text.chars())) > 0;
        // The end of `0002.01 c8h1` looks like a first move.
        self.left > -BESIDE
            && self.right < 1.0 + BESIDE
            && (!has_moves || problem::is_foot(&self.text))
    }
}

/// The text of `symbols`, without the figurines of a font, which are not known yet.
fn text_of(symbols: &[Symbol]) -> String {
    let known = symbols.iter().filter(|own| glyphs::behind_stand_in(own.symbol).is_none());
    known.map(|own| own.symbol).collect::<String>().trim().into()
}

fn joined(row: &[&Part]) -> String {
    row.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The caption among the `parts` around a board as [`Problem`] reads it, if it is a problem's.
pub(super) fn lines(parts: &[Part]) -> Option<Vec<String>> {
    let mut foot = rows(parts, |part| part.down - 1.0, STEP_DOWN);
    if !problem::is_foot(&joined(foot.first()?)) {
        return None;
    }
    // In a grid of problems, one's last row stands right over the next one's first.
    let has_label = |row: &Vec<&Part>| row[0].label().is_some();
    let is_next_head = |row: &Vec<&Part>| has_label(row) && !problem::is_foot(&joined(row));
    foot.truncate(foot.iter().position(is_next_head).unwrap_or(foot.len()));
    let mut head_rows = rows(parts, |part| -part.down, STEP_UP);
    head_rows.truncate(
        head_rows.iter().position(|row| problem::is_foot(&joined(row))).unwrap_or(head_rows.len()),
    );
    head_rows.truncate(head_rows.iter().position(has_label).map_or(head_rows.len(), |top| top + 1));

    let mut head: Vec<(&str, f32)> = Vec::new();
    let mut lines: Vec<String> = Vec::new();
    for (at, part) in head_rows.into_iter().rev().flatten().enumerate() {
        match part.label().filter(|_| at == 0) {
            Some((label, name)) => {
                lines.push(label.into());
                head.extend(name.map(|name| (name, part.weight)));
            }
            None => head.push((&part.text, part.weight)),
        }
    }
    let is_composer = |&&(text, weight): &&(&str, f32)| {
        problem::composer(text).is_some() && (weight - head[0].1).abs() <= SAME_WEIGHT * head[0].1
    };
    let composers: Vec<&str> = head.iter().take_while(is_composer).map(|&(text, _)| text).collect();
    if !composers.is_empty() {
        lines.push(composers.join(" & "));
    }
    lines.extend(head[composers.len()..].iter().map(|&(text, _)| text.into()));
    lines.extend(foot.iter().map(|row| joined(row)));
    Some(lines)
}

/// The rows of a caption on one side of the board, by their `distance` from it.
fn rows(parts: &[Part], distance: fn(&Part) -> f32, longest_step: f32) -> Vec<Vec<&Part>> {
    let mut side: Vec<&Part> = parts.iter().filter(|part| distance(part) > 0.0).collect();
    side.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut rows = Vec::new();
    let mut limit = STEP_UP;
    for row in side.chunk_by(|a, b| distance(b) - distance(a) < SAME_ROW) {
        if distance(row[0]) > limit || !row.iter().all(|part| part.fits_caption()) {
            break;
        }
        limit = distance(row[0]) + longest_step;
        let mut row = row.to_vec();
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        rows.push(row);
    }
    rows
}

/// The captions of the problems on a page. They are kept out of its text, where they would fall into
/// the comments of whatever solution stands near them.
pub(super) struct Captions(String);

impl Captions {
    pub fn of(diagrams: &[Diagram]) -> Self {
        let problems = diagrams.iter().filter(|diagram| Problem::of(diagram).is_some());
        let captions = problems.filter_map(|diagram| diagram.caption.as_ref());
        Self(captions.map(|caption| format!(" {} ", caption.replace('\n', " "))).collect())
    }

    pub fn hold(&self, line: &TextLine) -> bool {
        let mut texts = line.parts().map(text_of);
        !self.0.is_empty()
            && texts.all(|text| text.is_empty() || self.0.contains(&format!(" {text} ")))
    }
}
